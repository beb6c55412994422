// Solo mining with getblocktemplate: Bitcoin's, Ravencoin's and Firo's.
//
// It makes no long poll. A node has only a few RPC workers, and a long poll holds one until the
// next block, even after its client has gone. Four of them leave no worker to take a block.
#include "mining/protocol/address.hpp"
#include "mining/protocol/block_template.hpp"
#include "mining/protocol/dialects.hpp"
#include "mining/protocol/header_job.hpp"
#include "util/text.hpp"

namespace sluice::mining {
namespace {

constexpr double poll_seconds = 0.25;
/// A job is renewed this often, for new transactions and a new timestamp.
constexpr double refresh_seconds = 20;
/// A template with more transactions is too costly to fetch at each poll.
constexpr std::size_t max_polled_transactions = 50;

/// Polls for templates, and makes a job of each one that matters.
class NodeCodec : public Codec {
public:
    using Codec::Codec;

    void tick(double now) override {
        now_ = now;
        if (!is_logged_in() || now - last_poll_ < poll_seconds) {
            return;
        }
        // A node that makes the header may forget it whenever anyone asks for a template, and only
        // the template shows that.
        const bool tip_suffices = header_.empty() && reports_tip_ && !needs_job() &&
                                  transactions_ > max_polled_transactions;
        tip_suffices ? request_tip() : request_template();
    }

protected:
    [[nodiscard]] virtual Json template_parameters() const {
        return Json::array({Json{{"rules", claimed_rules()},
                                 {"capabilities", Json::array({"coinbasevalue", "workid"})}}});
    }

    /// Returns the hash of the block's header if the node has made that, and otherwise no bytes.
    [[nodiscard]] virtual Bytes header_in(const JsonField& /*result*/) const { return {}; }

    [[nodiscard]] virtual PoolJob job_in(const JsonField& result, u64 height) const = 0;

    /// On success, submitblock returns null and pprpcsb returns true. Both return a string that
    /// gives the reason for a rejection.
    [[nodiscard]] std::optional<std::string> rejection_in(const JsonField& reply) const override {
        const JsonField result = reply.at("result");
        if (result.exists() && result.json().is_string()) {
            return result.json().get<std::string>();
        }
        return !result.exists() && error_in(reply).empty() ? std::nullopt
                                                           : Codec::rejection_in(reply);
    }

private:
    [[nodiscard]] OutgoingMessage encode(const Json& request) const override {
        Json message = request;
        message["jsonrpc"] = "1.0";
        return {dump(message)};
    }

    [[nodiscard]] bool has_rate_call() const override { return false; }

    [[nodiscard]] bool needs_job() const {
        return !published_ || now_ - *published_ >= refresh_seconds;
    }

    void request_tip() {
        last_poll_ = now_;
        const auto handler = [this](const JsonField& reply) {
            reports_tip_ = reply.at("result").exists();
            if (reports_tip_ && reply.at("result").bytes(32) == previous_) {
                confirm_work();
            } else {
                request_template();
            }
        };
        call("getbestblockhash", Json::array(), handler, MessageKind::poll);
    }

    void request_template() {
        last_poll_ = now_;
        const auto handler = [this](const JsonField& reply) {
            if (!error_in(reply).empty()) {
                throw NetworkError("the node gave no block template: " + error_in(reply));
            }
            predates_share_result(reply) ? request_template() : read_template(reply.at("result"));
        };
        call("getblocktemplate", template_parameters(), handler, MessageKind::poll);
    }

    void read_template(const JsonField& result) {
        const Bytes previous = result.at("previousblockhash").bytes(32);
        const u64 height = result.at("height").integer(INT32_MAX);
        const JsonField transactions = result.at("transactions");
        const std::size_t count = transactions.is_list() ? transactions.json().size() : 0;
        const Bytes header = header_in(result);
        const bool has_changed = needs_job() || count != transactions_ || header != header_;
        if (previous == previous_ && (!has_changed || !unanswered().empty())) {
            confirm_work();
            return;
        }
        PoolJob work = job_in(result, height);
        work.name = format("block {}", height);
        work.is_clean = previous != previous_;
        work.is_solo = true;
        publish_job(std::move(work));
        previous_ = previous;
        transactions_ = count;
        header_ = header;
        published_ = now_;
    }

    /// Finding the block ended the job, so the next template makes one even if it is the same.
    void on_share_answered() override {
        published_.reset();
        request_template();
    }

    bool reports_tip_ = true;
    double now_ = 0;
    double last_poll_ = -poll_seconds;

    // These describe the current job.
    std::optional<double> published_;
    Bytes previous_;
    std::size_t transactions_ = 0;
    Bytes header_; // It is empty unless the node makes the header.
};

/// The miner builds the block from the template.
class BitcoinNode final : public NodeCodec {
public:
    using NodeCodec::NodeCodec;

    [[nodiscard]] std::string dialect() const override { return "getblocktemplate"; }

    void start() override {
        if (login().payout_address.empty()) {
            set_logged_in();
            return;
        }
        call("validateaddress", Json::array({login().payout_address}),
             [this](const JsonField& reply) { read_payout(reply); });
    }

private:
    void read_payout(const JsonField& reply) {
        if (const JsonField script = reply.at("result").at("scriptPubKey"); script.exists()) {
            payout_ = script.bytes(1, max_payout_script_bytes);
        } else if (payout_.empty()) {
            throw PoolRefusal(format("the node gave no script for the payout address ({}); check "
                                     "it, or give --payout-script",
                                     error_in(reply).empty() ? "it is not valid on this chain"
                                                             : error_in(reply)));
        } else {
            warn("the node does not know the payout address, so it is read as Litecoin's");
        }
        set_logged_in();
    }

    [[nodiscard]] PoolJob job_in(const JsonField& result, u64 /*height*/) const override {
        if (const auto why = why_rules_are_not_met(result)) {
            throw PoolRefusal(*why);
        }
        return job_from_template(result, payout_, login().salt);
    }

    Bytes payout_ = login().payout_script;
};

/// The node builds the block, and gives out only its header's hash.
class RavencoinNode : public NodeCodec {
public:
    using NodeCodec::NodeCodec;

    [[nodiscard]] std::string dialect() const override { return "pprpcsb"; }

    void start() override { set_logged_in(); }

protected:
    [[nodiscard]] virtual const char* why_no_header() const {
        return "start the node with -miningaddress";
    }

    [[nodiscard]] Bytes header_in(const JsonField& result) const override {
        if (!result.at("pprpcheader").exists()) {
            throw PoolRefusal(
                format("the node's template has no pprpcheader; {}", why_no_header()));
        }
        return result.at("pprpcheader").bytes(32);
    }

    [[nodiscard]] PoolJob job_in(const JsonField& result, u64 height) const override {
        return job_on(result, {height, std::nullopt}, "");
    }

    /// `hex_mark` goes before the digits of a share's nonce.
    [[nodiscard]] PoolJob job_on(const JsonField& result, const Chain& chain,
                                 const char* hex_mark) const {
        return job_for_header(
            login(), {"", header_in(result), result.at("target").target(), chain}, true,
            [hex_mark](const std::string& nonce, const std::string& header,
                       const std::string& mix) {
                return RpcCall{"pprpcsb", dump(Json{header, mix, hex_mark + nonce})};
            });
    }
};

class FiroNode final : public RavencoinNode {
public:
    using RavencoinNode::RavencoinNode;

private:
    /// Without the address, the node would forget the job.
    [[nodiscard]] Json template_parameters() const override {
        return Json::array({Json::object(), login().payout_address});
    }

    [[nodiscard]] const char* why_no_header() const override {
        return "its chain does not use FiroPoW yet";
    }

    /// The node reads a nonce as hex only if it starts with 0x.
    [[nodiscard]] PoolJob job_in(const JsonField& result, u64 height) const override {
        return job_on(result, {height, std::nullopt, result.at("pprpcepoch").integer(INT32_MAX)},
                      "0x");
    }

    /// The node calls every block a duplicate once it has processed it, even a new one.
    [[nodiscard]] std::optional<std::string> rejection_in(const JsonField& reply) const override {
        const JsonField result = reply.at("result");
        return result.exists() && result.json() == "duplicate" ? std::nullopt
                                                               : RavencoinNode::rejection_in(reply);
    }
};

} // namespace

std::unique_ptr<Codec> block_template(Login login) {
    return std::make_unique<BitcoinNode>(std::move(login));
}

std::unique_ptr<Codec> ravencoin_node(Login login) {
    return std::make_unique<RavencoinNode>(std::move(login));
}

std::unique_ptr<Codec> firo_node(Login login) {
    return std::make_unique<FiroNode>(std::move(login));
}

} // namespace sluice::mining
