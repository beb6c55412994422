// eth_getWork, which nodes speak over HTTP. Pools speak it as lines, under the name eth-proxy.
#include "mining/protocol/dialects.hpp"
#include "mining/protocol/header_job.hpp"
#include "util/text.hpp"

namespace sluice::mining {
namespace {

constexpr double node_poll_seconds = 0.5;
/// Most pools push their jobs, but some send one only when they are asked.
constexpr double pool_poll_seconds = 2;

class GetworkCodec final : public Codec {
public:
    GetworkCodec(Login login, bool is_node) : Codec(std::move(login)), is_node_(is_node) {}

    [[nodiscard]] std::string dialect() const override {
        return is_node_ ? "eth_getWork" : "eth-proxy";
    }

    void start() override {
        if (is_node_) {
            set_logged_in();
            return;
        }
        Json parameters = Json::array({login().account});
        if (!login().password.empty()) {
            parameters.push_back(login().password);
        }
        call("eth_submitLogin", parameters, [this](const JsonField& reply) {
            // An error may mean only that the pool speaks another dialect.
            if (!error_in(reply).empty()) {
                throw NetworkError("the pool refused the login: " + error_in(reply));
            }
            accept_login(reply);
        });
    }

    void tick(double now) override {
        if (is_logged_in() && now >= next_poll_) {
            next_poll_ = now + (is_node_ ? node_poll_seconds : pool_poll_seconds);
            call("eth_getWork", Json::array(), {}, MessageKind::poll);
        }
    }

private:
    [[nodiscard]] OutgoingMessage encode(const Json& request) const override {
        Json message = request;
        message["jsonrpc"] = "2.0";
        if (!is_node_ && !login().worker.empty()) {
            message["worker"] = login().worker;
        }
        return {dump(message)};
    }

    /// A job can come with any id or with none, so it is recognised by its shape.
    bool handle_pushed_work(const JsonField& message) override {
        const JsonField result = message.at("result");
        if (!result.is_list()) {
            if (is_logged_in() && !awaits_reply() && !error_in(message).empty()) {
                warn("the server has no work: " + error_in(message));
            }
            return false;
        }
        if (is_node_ && predates_share_result(message)) {
            next_poll_ = 0;
            return true;
        }
        // Zano's node sends an empty list until it has caught up with the chain.
        const bool was_paused = std::exchange(is_paused_, result.json().empty());
        if (is_paused_) {
            if (!was_paused) {
                pause_work("the server has no work yet");
            }
            last_.header.clear();
            return true;
        }
        const HeaderJob job{result.at(0, "header_hash").digits(64, 64).substr(0, 8),
                            result.at(0, "header_hash").bytes(32), result.at(2, "target").target(),
                            chain_of(coin(), result.at(1, "seed_hash"), result.at(3, "number"))};
        if (job.header != last_.header || job.target != last_.target) {
            // This dialect has no clean_jobs flag, but a node's older jobs end when its block
            // changes.
            PoolJob work = job_for_header(
                login(), job, is_node_ && job.chain.block != last_.chain.block, submission);
            work.is_solo = is_node_;
            publish_job(std::move(work));
            last_ = job;
        } else if (is_node_) {
            // A node's job stays valid until someone finds a block.
            confirm_work();
        }
        return true;
    }

    void on_share_answered() override {
        if (is_node_) {
            // The submission ended the job. Poll at once, and restart the job even if it comes
            // again.
            last_.header.clear();
            next_poll_ = 0;
        }
    }

    static RpcCall submission(const std::string& nonce, const std::string& header,
                              const std::string& mix) {
        return {"eth_submitWork", dump(Json{"0x" + nonce, "0x" + header, "0x" + mix})};
    }

    bool is_node_;
    bool is_paused_ = false;
    double next_poll_ = 0;
    HeaderJob last_;
};

} // namespace

std::unique_ptr<Codec> eth_proxy(Login login) {
    return std::make_unique<GetworkCodec>(std::move(login), false);
}

std::unique_ptr<Codec> eth_getwork(Login login) {
    return std::make_unique<GetworkCodec>(std::move(login), true);
}

} // namespace sluice::mining
