#include "mining/demo/pool.hpp"

#include "mining/demo/dialects.hpp"

#include <cmath>

namespace sluice::mining {
namespace {

constexpr double job_seconds = 5;
/// After this many shares for one job, the pool sends a harder job at once.
constexpr unsigned too_many_shares = 8;
constexpr std::size_t jobs_kept = 16;

/// Serves one miner.
class DemoConnection {
public:
    DemoConnection(net::Socket& socket, const Coin& coin, unsigned bits,
                   const DemoPool::ShareCheck& check_share)
        : socket_(&socket), coin_(&coin), bits_(bits), check_share_(&check_share) {}

    [[noreturn]] void run() {
        while (true) {
            for (const std::string& line : socket_->read_lines(Seconds(0.1))) {
                const Json message = parse_message(line);
                answer({&message, "message"});
            }
            if (!targets_.empty() &&
                (seconds_since(job_sent_) > job_seconds || shares_ >= too_many_shares)) {
                const unsigned step = seconds_since(job_sent_) < 0.5 ? 3 : 1;
                bits_ += shares_ >= too_many_shares ? step : 0;
                send_job();
            }
        }
    }

private:
    void answer(const JsonField& call) {
        const DemoDialect& dialect = *coin_->demo;
        const std::string method = call.at("method").text();
        const bool succeeds = method != dialect.share_method || is_valid(dialect.read_share(call));
        socket_->write(dump(dialect.reply_to(call, succeeds)) + "\n");
        if (method == dialect.login_method) {
            send_job();
        }
    }

    void send_job() {
        const double difficulty = std::ldexp(1.0, static_cast<int>(bits_) - 32);
        targets_[++job_] = target_of_difficulty(difficulty);
        targets_.erase(job_ - jobs_kept);
        for (const Json& message : coin_->demo->announce({job_, difficulty, targets_[job_]})) {
            socket_->write(dump(message) + "\n");
        }
        shares_ = 0;
        job_sent_ = Clock::now();
    }

    bool is_valid(const DemoShare& share) {
        shares_ += share.job == job_ ? 1 : 0;
        return targets_.contains(share.job) &&
               (*check_share_)({coin_->algorithm, share.header, targets_[share.job], share.chain},
                               share.nonce);
    }

    net::Socket* socket_;
    const Coin* coin_;
    unsigned bits_;
    const DemoPool::ShareCheck* check_share_;
    u64 job_ = 0;
    std::map<u64, Digest> targets_;
    unsigned shares_ = 0;
    Clock::time_point job_sent_;
};

} // namespace

DemoPool::DemoPool(const Coin& coin, unsigned easiest_bits, const ShareCheck& check_share)
    : server_("127.0.0.1", 0, [=, &coin](net::Socket& socket) {
          DemoConnection(socket, coin, easiest_bits, check_share).run();
      }) {}

} // namespace sluice::mining
