#include "mining/client.hpp"

#include "mining/login.hpp"
#include "net/threads.hpp"
#include "util/text.hpp"

#include <random>

namespace sluice::mining {
namespace {

constexpr Seconds first_retry_delay(1);
constexpr Seconds max_retry_delay(30);
/// A connection that lasts this long resets the retry delay and the count of retries.
constexpr double healthy_seconds = 10;
/// The wait before a redirect is followed, so that a loop of redirects does not flood a pool.
constexpr double min_redirect_seconds = 0.2;
/// The limits on redirects in a row, and on the sum of their waits. Both restart after an accepted
/// share, or after a healthy connection on which no share still awaits acceptance.
constexpr unsigned max_redirects = 3;
constexpr double max_redirect_seconds = 30;
constexpr std::size_t max_unanswered_shares = 64;
/// Shorter passwords, such as "x", are no secret, and hiding them would garble every message.
constexpr std::size_t min_secret_length = 3;
constexpr std::size_t max_shown_length = 300;

void redact(const std::string& secret, std::string& text) {
    for (std::size_t at = 0;
         secret.size() >= min_secret_length && (at = text.find(secret, at)) != std::string::npos;
         at += 3) {
        text.replace(at, secret.size(), "***");
    }
}

/// Opens a session to the first pool on another thread. The destructor cancels the attempt.
class Failback {
public:
    explicit Failback(const std::function<std::shared_ptr<Session>(const std::stop_token&)>& open)
        : opened_(net::start_task("returning to the first pool",
                                  [open, stop = stop_.get_token()] { return open(stop); })) {}
    Failback(const Failback&) = delete;
    Failback& operator=(const Failback&) = delete;
    ~Failback() {
        if (opened_.valid()) {
            stop_.request_stop();
        }
    }

    /// Returns the session if it is ready, and otherwise null. Once it has returned one, it must
    /// not be called again.
    std::shared_ptr<Session> take() {
        return opened_.wait_for(Seconds(0)) == std::future_status::ready ? opened_.get() : nullptr;
    }

private:
    std::stop_source stop_;
    std::future<std::shared_ptr<Session>> opened_;
};

std::string random_rig_id() {
    std::random_device entropy;
    std::string id;
    while (id.size() < 64) {
        id += format("{:08x}", entropy());
    }
    return id;
}

} // namespace

Client::Client(const std::vector<PoolOptions>& pools, const MineOptions& options, std::string agent)
    : options_(&options), coin_(&coin_of(options.algorithm)),
      login_(login_for(options, std::move(agent))), pools_(usable_pools(pools, options, login_)),
      order_(pools.size(), options.failback), memories_(pools.size()), rig_id_(random_rig_id()) {
    for (const auto& [name, seconds] : {std::pair{"response-timeout", options.response_timeout},
                                        {"work-timeout", options.work_timeout},
                                        {"failback", options.failback}}) {
        if (!(seconds > 0) || seconds > 1e6) {
            throw InputError(name, "must be above zero, and at most a million seconds");
        }
    }
    net::validate(options.tls);
}

void Client::run(ClientListener& listener, const std::stop_token& stop) {
    listener_ = &listener;
    login_.why_unusable = [&listener](const BlockHeader& block) {
        return listener.why_unusable(block);
    };
    Seconds delay = first_retry_delay;
    unsigned passes = 0;
    PoolFailure last;
    while (!stop.stop_requested()) {
        if (const auto pool = order_.next(seconds_since(started_))) {
            current_ = *pool;
            last = mine_on_current_pool(last.was_working, stop);
            delay = last.has_lasted ? Seconds(0) : delay;
            passes = last.has_lasted ? 0 : passes;
            continue;
        }
        if (options_->retries && ++passes > *options_->retries) {
            listener.on_pools_exhausted(last.message);
            return;
        }
        sleep_unless_stopped(delay, stop);
        delay = std::clamp(2 * delay, first_retry_delay, max_retry_delay);
    }
}

Client::PoolFailure Client::mine_on_current_pool(bool follows_working_pool,
                                                 const std::stop_token& stop) {
    std::shared_ptr<Session> session;
    PoolFailure failure;
    try {
        session = open(current_, pools_[current_], stop);
        begin_attempt(follows_working_pool);
        while (true) {
            session = run_session(session, stop);
        }
    } catch (const std::exception& error) {
        failure.message =
            format("{}: {}", (session ? session->pool() : pools_[current_]).endpoint.text(),
                   sanitized(error.what()));
        listener_->on_disconnected(stop.stop_requested() ? "" : failure.message,
                                   session ? session->codec().unanswered()
                                           : std::vector<PoolShare>{});
    }
    set_active_session(nullptr);
    if (!session) {
        return failure;
    }
    if (session->codec().awaits_extranonce_reply()) {
        memories_[current_].refuses_extranonce_subscription = true;
    }
    const bool has_lasted =
        seconds_since(attempt_.opened) - attempt_.redirect_seconds > healthy_seconds;
    failure.was_working = (attempt_.has_sent_share ? attempt_.accepts_shares : has_lasted) &&
                          !session->has_failed_shares();
    if (failure.was_working) {
        order_.on_working_pool_lost();
    } else {
        order_.on_wasted_work(current_, seconds_since(started_));
    }
    failure.has_lasted = has_lasted;
    return failure;
}

void Client::begin_attempt(bool follows_working_pool) {
    using enum ShareWatch::Role;
    attempt_ = {};
    // A node's rare shares are blocks, which are worth waiting for.
    if (pools_.size() > 1 && pools_[current_].scheme != Scheme::http) {
        attempt_.role = follows_working_pool && order_.is_suspect(current_) ? unproven : has_backup;
    }
}

void Client::set_active_session(const std::shared_ptr<Session>& session) {
    const std::scoped_lock lock(mutex_);
    session_ = session;
}

void Client::wake() {
    const std::scoped_lock lock(mutex_);
    if (const auto session = session_.lock()) {
        session->wake();
    }
}

std::shared_ptr<Session> Client::run_session(const std::shared_ptr<Session>& session,
                                             const std::stop_token& stop) {
    set_active_session(session);
    const Pool& pool = session->pool();
    session->set_role(attempt_.role);
    listener_->on_connected(pool, session->codec().dialect());
    std::optional<Failback> failback;
    if (current_ != 0) {
        const Seconds delay(order_.failback_wait(seconds_since(started_)));
        failback.emplace([this, delay](const std::stop_token& abandon) {
            return reach_first_pool(delay, abandon);
        });
    }
    while (!stop.stop_requested()) {
        if (options_->report_hashrate && coin_->takes_rate_reports) {
            session->report_rate(rate_, rig_id_);
        }
        const std::size_t room =
            max_unanswered_shares -
            std::min(max_unanswered_shares, session->codec().unanswered().size());
        std::vector<PoolShare> shares = listener_->take_shares(room);
        if (!shares.empty()) {
            attempt_.has_sent_share = attempt_.awaits_accepted_share = true;
        }
        CodecOutput output = session->step(std::move(shares), Seconds(0.1));
        forward_output(output, pool);
        if (const auto& redirect = output.redirect) {
            if (const auto next = redirected(pool, redirect->to)) {
                return follow_redirect(*session, *next, redirect->wait_seconds, stop);
            }
        }
        if (auto back = failback ? failback->take() : nullptr) {
            listener_->on_disconnected("the first pool is back", session->codec().unanswered());
            current_ = 0;
            order_.on_failback();
            begin_attempt(true);
            set_active_session(nullptr);
            return back;
        }
    }
    throw NetworkError("stopped");
}

std::shared_ptr<Session> Client::reach_first_pool(Seconds delay, const std::stop_token& stop) {
    for (; sleep_unless_stopped(delay, stop), !stop.stop_requested();
         delay = Seconds(options_->failback)) {
        try {
            return open(0, pools_.front(), stop);
        } catch (const std::exception&) {
            continue; // The first pool is still down.
        }
    }
    return nullptr;
}

std::shared_ptr<Session> Client::follow_redirect(Session& from, const Pool& to, double wait_seconds,
                                                 const std::stop_token& stop) {
    if (from.seconds_open() > healthy_seconds && !attempt_.awaits_accepted_share) {
        attempt_.redirects_in_a_row = 0;
        attempt_.redirect_seconds = 0;
    }
    const bool is_unproven = attempt_.role == ShareWatch::Role::unproven;
    const double seconds_left = (is_unproven ? options_->response_timeout : max_redirect_seconds) -
                                attempt_.redirect_seconds;
    if (++attempt_.redirects_in_a_row > max_redirects || seconds_left <= 0) {
        attempt_.accepts_shares = false;
        throw NetworkError("the server keeps redirecting the miner");
    }
    const Seconds wait(std::max(min_redirect_seconds, std::min(wait_seconds, seconds_left)));
    attempt_.redirect_seconds += wait.count();
    listener_->on_disconnected(
        format("{} redirects the miner to {}{}", from.pool().endpoint.text(), to.endpoint.text(),
               wait_seconds > 0 ? ", after a wait of " + duration_text(wait.count()) : ""),
        {});
    set_active_session(nullptr);
    from.close();
    sleep_unless_stopped(wait, stop);
    auto moved = open(current_, to, stop);
    listener_->on_disconnected("", from.codec().unanswered());
    return moved;
}

void Client::forward_output(CodecOutput& output, const Pool& pool) {
    if (output.target) {
        listener_->on_target(*output.target);
    }
    if (output.work) {
        output.work->name = sanitized(output.work->name);
        listener_->on_job(std::move(*output.work));
    }
    for (ShareResult& result : output.share_results) {
        result.rejection =
            result.rejection ? std::optional(sanitized(*result.rejection)) : std::nullopt;
        listener_->on_share_result(result);
        attempt_.accepts_shares = !result.rejection;
        if (attempt_.accepts_shares) {
            order_.on_accepted_share(current_);
            attempt_.awaits_accepted_share = false;
            attempt_.role = std::min(attempt_.role, ShareWatch::Role::has_backup);
            attempt_.redirects_in_a_row = 0;
            attempt_.redirect_seconds = 0;
        }
    }
    for (const PoolShare& share : output.lost) {
        listener_->on_share_lost(share);
    }
    for (const std::string& message : output.messages) {
        listener_->on_message(sanitized(message));
    }
    for (const std::string& warning : output.warnings) {
        listener_->warn(format("{}: {}", pool.endpoint.text(), sanitized(warning)));
    }
}

std::shared_ptr<Session> Client::open(std::size_t pool_index, Pool pool,
                                      const std::stop_token& stop) {
    if (pool.scheme == Scheme::http && !pool.login_is_in_url && !options_->cookie_file.empty()) {
        read_cookie(options_->cookie_file, pool);
        const std::scoped_lock lock(mutex_);
        cookie_secret_ = pool.password;
    }
    return Session::open(
        pool, login_, memories_[pool_index], *options_, stop, [&](const std::string& warning) {
            listener_->warn(format("{}: {}", pool.endpoint.text(), sanitized(warning)));
        });
}

std::optional<Pool> Client::redirected(const Pool& pool, const net::Endpoint& to) {
    const bool elsewhere = !to.host.empty() && to.host != pool.endpoint.host;
    if (pool.scheme == Scheme::http || printable(to.host) != to.host ||
        (elsewhere && !options_->follow_any_redirect)) {
        listener_->warn(
            format("a redirect from {} to {} is ignored; --follow-any-redirect allows other hosts",
                   pool.endpoint.text(), quote(sanitized(to.host))));
        return std::nullopt;
    }
    Pool next = pool;
    next.endpoint.host = elsewhere ? to.host : pool.endpoint.host;
    next.endpoint.port = to.port != 0 ? to.port : pool.endpoint.port;
    return next;
}

std::string Client::sanitized(std::string text) const {
    for (const Pool& pool : pools_) {
        // A pool may repeat a password in an error, either as it is or with JSON's escapes.
        const std::string quoted = dump(pool.password);
        redact(quoted.substr(1, quoted.size() - 2), text);
        redact(pool.password, text);
    }
    const std::scoped_lock lock(mutex_);
    redact(cookie_secret_, text);
    return printable(text.substr(0, max_shown_length));
}

} // namespace sluice::mining
