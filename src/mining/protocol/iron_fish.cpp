// Iron Fish's Stratum. It is not JSON-RPC: each message has a method and a body, and the server
// numbers its own.
#include "mining/protocol/dialects.hpp"
#include "mining/protocol/header_job.hpp"
#include "util/text.hpp"

namespace sluice::mining {
namespace {

constexpr u64 subscription_id = 1; // It is the first call.
constexpr std::size_t iron_fish_header_bytes = 180;
constexpr std::size_t iron_fish_address_digits = 64;

Json value_or_null(const JsonField& field) { return field.exists() ? field.json() : Json(); }

class IronFishStratum final : public Codec {
public:
    using Codec::Codec;

    [[nodiscard]] std::string dialect() const override { return "Iron Fish's Stratum"; }

    /// The node's pool takes a bare address, and the worker's name apart. Any other login is sent
    /// whole.
    void start() override {
        const std::string& user = login().user;
        Json body{{"version", 3},
                  {"publicAddress", user},
                  {"agent", login().agent},
                  {"extend", Json::array({"mining.submitted"})}};
        if (user.find('.') == iron_fish_address_digits) {
            body["publicAddress"] = user.substr(0, iron_fish_address_digits);
            body["name"] = user.substr(iron_fish_address_digits + 1);
        }
        call("mining.subscribe", body, [this](const JsonField& reply) {
            if (!error_in(reply).empty()) {
                throw PoolRefusal("the pool refused the login: " + error_in(reply));
            }
            prefix_ = nonce_prefix(reply.at("result").at("xn"));
            set_logged_in();
            set_subscribed();
        });
    }

private:
    [[nodiscard]] OutgoingMessage encode(const Json& request) const override {
        Json message = request;
        message["body"] = std::move(message["params"]);
        message.erase("params");
        return {dump(message)};
    }

    [[nodiscard]] Json decode(Json message) const override {
        const JsonField received(&message, "message");
        const JsonField body = received.at("body");
        if (const JsonField error = received.at("error"); error.exists()) {
            return {{"id", value_or_null(error.at("id"))}, {"error", error.json()}};
        }
        const std::string method = received.at("method").text();
        if (method == "mining.subscribed") {
            return {{"id", subscription_id}, {"result", value_or_null(body)}};
        }
        if (method == "mining.submitted") {
            const bool is_accepted = body.at("result").is_true();
            return {{"id", value_or_null(body.at("id"))},
                    {"result", is_accepted},
                    {"error", is_accepted ? Json() : value_or_null(body.at("message"))}};
        }
        return {{"method", method}, {"params", value_or_null(body)}};
    }

    void handle_notification(const std::string& method, const JsonField& body) override {
        if (method == "mining.set_target") {
            const Digest target = body.at("target").target();
            if (std::exchange(target_, target) != target) {
                publish(false);
            }
        } else if (method == "mining.notify") {
            request_ = {body.at("miningRequestId").integer(~u64{0}),
                        body.at("header").bytes(iron_fish_header_bytes)};
            publish(true);
        } else if (method == "mining.wait_for_work") {
            request_.reset();
            pause_work("the pool asks the miner to wait");
        } else if (method == "mining.disconnect") {
            throw PoolRefusal("the pool ended the connection: " + dump(value_or_null(body)));
        }
    }

    /// The target comes apart from the job, and applies at once.
    void publish(bool is_clean) {
        if (!request_ || !target_) {
            return;
        }
        const auto submission = [id = request_->first](const std::string& nonce, const std::string&,
                                                       const std::string&) {
            return RpcCall{"mining.submit", dump({{"miningRequestId", id}, {"randomness", nonce}})};
        };
        publish_job(job_for_header(
            login(), {std::to_string(request_->first), request_->second, *target_, {}, prefix_},
            is_clean, submission));
    }

    std::string prefix_;
    std::optional<Digest> target_;
    std::optional<std::pair<u64, Bytes>> request_; // Its id and its header.
};

} // namespace

std::unique_ptr<Codec> iron_fish_stratum(Login login) {
    return std::make_unique<IronFishStratum>(std::move(login));
}

} // namespace sluice::mining
