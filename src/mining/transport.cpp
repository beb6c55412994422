#include "mining/transport.hpp"

#include "net/http.hpp"
#include "net/threads.hpp"
#include "util/text.hpp"

#include <algorithm>
#include <condition_variable>
#include <list>
#include <thread>

namespace sluice::mining {
namespace {

constexpr std::size_t max_open_requests = 128;
constexpr unsigned max_share_attempts = 6;
constexpr Seconds retry_delay(0.2);

class LineTransport final : public Transport {
public:
    LineTransport(const Pool& pool, const TlsOptions& tls, Seconds timeout,
                  const std::stop_token& stop)
        : socket_(stop, timeout) {
        socket_.connect(pool.endpoint, tls, pool.proxy);
    }

    void send(const OutgoingMessage& message) override { socket_.write(message.text + "\n"); }
    std::vector<std::string> receive(Seconds wait) override { return socket_.read_lines(wait); }
    void wake() override { socket_.wake(); }

private:
    net::Socket socket_;
};

/// Each request has its own connection and thread, so that a slow one delays no other.
class HttpTransport final : public Transport {
public:
    HttpTransport(Pool pool, TlsOptions tls, Seconds timeout, std::stop_token stop)
        : pool_(std::move(pool)), tls_(std::move(tls)), timeout_(timeout), stop_(std::move(stop)) {}
    HttpTransport(const HttpTransport&) = delete;
    HttpTransport& operator=(const HttpTransport&) = delete;
    ~HttpTransport() override { closing_.request_stop(); }

    void send(const OutgoingMessage& message) override {
        requests_.remove_if([](const std::future<void>& request) {
            return request.wait_for(Seconds(0)) == std::future_status::ready;
        });
        if (requests_.size() >= max_open_requests) {
            throw NetworkError("the node leaves too many requests unanswered");
        }
        const std::scoped_lock lock(mutex_);
        if (message.kind == MessageKind::poll && is_polling_) {
            return;
        }
        requests_.push_back(
            net::start_task("a request to the node", [this, message] { post(message); }));
        is_polling_ = is_polling_ || message.kind == MessageKind::poll;
        shares_in_flight_ += message.kind == MessageKind::share ? 1 : 0;
    }

    std::vector<std::string> receive(Seconds wait) override {
        std::unique_lock lock(mutex_);
        changed_.wait_for(lock, wait, [&] { return woken_ || !bodies_.empty() || has_failed(); });
        woken_ = false;
        if (bodies_.empty() && (has_failed() || stop_.stop_requested())) {
            throw NetworkError(failure_.value_or("stopped"));
        }
        return std::exchange(bodies_, {});
    }

    void wake() override {
        const std::scoped_lock lock(mutex_);
        woken_ = true;
        changed_.notify_all();
    }

private:
    [[nodiscard]] std::string exchange(const OutgoingMessage& message) const {
        net::Socket socket(closing_.get_token(), timeout_);
        socket.connect(pool_.endpoint, tls_, pool_.proxy);
        const std::string login = pool_.user.empty() ? "" : pool_.user + ":" + pool_.password;
        const Seconds wait =
            timeout_ * (message.kind == MessageKind::share ? share_timeout_factor : 1);
        const bool is_rest = !message.rest_path.empty();
        const std::string path =
            is_rest ? pool_.path.substr(0, pool_.path.find_last_not_of('/') + 1) + message.rest_path
                    : pool_.path;
        net::HttpResponse response = net::send_request(socket,
                                                       {message.text.empty() ? "GET" : "POST", path,
                                                        pool_.endpoint.text(), login, message.text},
                                                       wait);
        if (response.status == 401 || response.status == 403) {
            throw PoolRefusal(format("the node refused the login (HTTP {})", response.status));
        }
        // Nodes send JSON-RPC errors with a status other than 200, and the codec must see those.
        if (response.status != 200 && !response.body.starts_with('{')) {
            throw NetworkError(format("the node answered with HTTP {}", response.status));
        }
        if (is_rest) {
            return dump(
                {{"id", message.id}, {response.status == 200 ? "result" : "error", response.body}});
        }
        return std::move(response.body);
    }

    /// A block is sent up to six times, so that it is not lost while a node is briefly busy.
    [[nodiscard]] std::string post_with_retries(const OutgoingMessage& message) const {
        for (unsigned tries = 1;; ++tries) {
            try {
                return exchange(message);
            } catch (const PoolRefusal&) {
                throw;
            } catch (const NetworkError&) {
                if (closing_.stop_requested() || message.kind != MessageKind::share ||
                    tries == max_share_attempts) {
                    throw;
                }
            }
            sleep_unless_stopped(retry_delay * tries, closing_.get_token());
        }
    }

    void post(const OutgoingMessage& message) {
        std::vector<std::string> answer;
        std::optional<std::string> failure;
        try {
            answer.push_back(post_with_retries(message));
        } catch (const std::exception& error) {
            failure = error.what();
        }
        const std::scoped_lock lock(mutex_);
        std::ranges::move(answer, std::back_inserter(bodies_));
        failure_ = failure_ ? failure_ : failure;
        is_polling_ = is_polling_ && message.kind != MessageKind::poll;
        shares_in_flight_ -= message.kind == MessageKind::share ? 1 : 0;
        changed_.notify_all();
    }

    /// A failure is held back while shares are in flight, as ending the session would abandon them.
    [[nodiscard]] bool has_failed() const { return failure_ && shares_in_flight_ == 0; }

    Pool pool_;
    TlsOptions tls_;
    Seconds timeout_;
    std::stop_token stop_;
    std::stop_source closing_;
    /// Guards the members from here to `woken_`.
    std::mutex mutex_;
    std::condition_variable changed_;
    std::vector<std::string> bodies_;
    std::optional<std::string> failure_;
    unsigned shares_in_flight_ = 0;
    bool is_polling_ = false;
    bool woken_ = false;
    /// This comes last, because destroying it waits for threads that use the other members.
    std::list<std::future<void>> requests_;
};

} // namespace

// This polls, because a std::stop_callback can hang in its destructor with MinGW's GCC 12.
void sleep_unless_stopped(Seconds length, const std::stop_token& stop) {
    constexpr Seconds stop_check_interval(0.05);
    const auto start = Clock::now();
    for (Seconds left = length; left > Seconds(0) && !stop.stop_requested();
         left = length - (Clock::now() - start)) {
        std::this_thread::sleep_for(std::min(left, stop_check_interval));
    }
}

std::unique_ptr<Transport> connect(const Pool& pool, const TlsOptions& tls, Seconds timeout,
                                   const std::stop_token& stop) {
    if (pool.scheme == Scheme::http) {
        return std::make_unique<HttpTransport>(pool, tls, timeout, stop);
    }
    return std::make_unique<LineTransport>(pool, tls, timeout, stop);
}

} // namespace sluice::mining
