// Solo mining with getblocktemplate: Bitcoin's, Ravencoin's and Firo's.
//
// It makes no long poll. A node has only a few RPC workers, and a long poll holds one until the
// next block, even after its client has gone. Four of them leave no worker to take a block.
#include "mining/protocol/address.hpp"
#include "mining/protocol/block_template.hpp"
#include "mining/protocol/codec.hpp"
#include "mining/protocol/dag_work.hpp"
#include "util/text.hpp"

namespace sluice::mining {
namespace {

constexpr double poll_seconds = 0.25;
/// A job is renewed this often, for new transactions and a new timestamp.
constexpr double refresh_seconds = 20;
/// A template with more transactions is too costly to fetch at each poll.
constexpr std::size_t max_polled_transactions = 50;

enum class NodeKind : u8 { bitcoin, ravencoin, firo };

class NodeCodec final : public Codec {
public:
    NodeCodec(Login login, NodeKind kind) : Codec(std::move(login)), kind_(kind) {}

    [[nodiscard]] std::string dialect() const override {
        return makes_header() ? "pprpcsb" : "getblocktemplate";
    }

    void start() override {
        payout_ = login().payout_script;
        if (makes_header() || login().payout_address.empty()) {
            set_logged_in();
            return;
        }
        call("validateaddress", Json::array({login().payout_address}),
             [this](const Field& reply) { read_payout(reply); });
    }

    void tick(double now) override {
        now_ = now;
        if (!is_logged_in() || now - last_poll_ < poll_seconds) {
            return;
        }
        // A Ravencoin node may forget our header whenever anyone asks it for a template, and only
        // the template shows that.
        const bool tip_suffices = !makes_header() && reports_tip_ && !needs_job() &&
                                  transactions_ > max_polled_transactions;
        tip_suffices ? request_tip() : request_template();
    }

private:
    [[nodiscard]] OutgoingMessage encode(const Json& request) const override {
        Json message = request;
        message["jsonrpc"] = "1.0";
        return {dump(message)};
    }

    /// Whether the node builds the block, and gives out only its header's hash.
    [[nodiscard]] bool makes_header() const { return kind_ != NodeKind::bitcoin; }

    [[nodiscard]] bool needs_job() const {
        return !published_ || now_ - *published_ >= refresh_seconds;
    }

    void read_payout(const Field& reply) {
        if (const Field script = reply.at("result").at("scriptPubKey"); script.exists()) {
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

    void request_tip() {
        last_poll_ = now_;
        const auto handler = [this](const Field& reply) {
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
        const Json request{{"rules", claimed_rules()},
                           {"capabilities", Json::array({"coinbasevalue", "workid"})}};
        const auto handler = [this, asked_after = answered_blocks_](const Field& reply) {
            if (!error_in(reply).empty()) {
                throw NetworkError("the node gave no block template: " + error_in(reply));
            }
            // The node may have made this template before it took our block.
            asked_after == answered_blocks_ ? read_template(reply.at("result"))
                                            : request_template();
        };
        // Without the address, Firo's node would forget the job.
        call("getblocktemplate",
             kind_ == NodeKind::firo ? Json::array({Json::object(), login().payout_address})
                                     : Json::array({request}),
             handler, MessageKind::poll);
    }

    void read_template(const Field& result) {
        const Bytes previous = result.at("previousblockhash").bytes(32);
        const u64 height = result.at("height").integer(INT32_MAX);
        const Field transactions = result.at("transactions");
        const std::size_t count = transactions.is_list() ? transactions.json().size() : 0;
        const Bytes header = makes_header() ? header_in(result) : Bytes{};
        const bool has_changed = needs_job() || count != transactions_ || header != header_;
        if (previous == previous_ && (!has_changed || !unanswered().empty())) {
            confirm_work();
            return;
        }
        if (const auto why = why_rules_are_not_met(result); why && !makes_header()) {
            throw PoolRefusal(*why);
        }
        PoolJob work = makes_header() ? work_on_header(header, result, height)
                                      : job_from_template(result, payout_, login().salt);
        work.name = format("block {}", height);
        work.is_clean = previous != previous_;
        work.is_solo = true;
        publish_job(std::move(work));
        previous_ = previous;
        transactions_ = count;
        header_ = header;
        published_ = now_;
    }

    [[nodiscard]] Bytes header_in(const Field& result) const {
        if (!result.at("pprpcheader").exists()) {
            throw PoolRefusal(format("the node's template has no pprpcheader; {}",
                                     kind_ == NodeKind::firo
                                         ? "its chain does not use FiroPoW yet"
                                         : "start the node with -miningaddress"));
        }
        return result.at("pprpcheader").bytes(32);
    }

    [[nodiscard]] PoolJob work_on_header(const Bytes& hash, const Field& result, u64 height) const {
        const bool is_firo = kind_ == NodeKind::firo;
        const Chain chain{height, std::nullopt,
                          is_firo ? std::optional(result.at("pprpcepoch").integer(INT32_MAX))
                                  : std::nullopt};
        // Firo's node reads a nonce as hex only if it starts with 0x.
        return dag_work(
            {coin().algorithm, "", hash, result.at("target").target(), chain,
             prefix_from_salt(login().salt)},
            true,
            [is_firo](const std::string& nonce, const std::string& header, const std::string& mix) {
                return RpcCall{"pprpcsb", dump(Json{header, mix, (is_firo ? "0x" : "") + nonce})};
            });
    }

    /// On success, submitblock returns null and pprpcsb returns true. Both return a string that
    /// gives the reason for a rejection.
    std::optional<std::string> rejection_in(const Field& reply) override {
        // Finding the block ended the job, so the next template makes one even if it is the same.
        ++answered_blocks_;
        published_.reset();
        request_template();
        const Field result = reply.at("result");
        // Firo's node calls every block a duplicate once it has processed it, even a new one.
        if (kind_ == NodeKind::firo && result.exists() && result.json() == "duplicate") {
            return std::nullopt;
        }
        if (result.exists() && result.json().is_string()) {
            return result.json().get<std::string>();
        }
        return !result.exists() && error_in(reply).empty() ? std::nullopt
                                                           : Codec::rejection_in(reply);
    }

    NodeKind kind_;
    Bytes payout_;
    bool reports_tip_ = true;
    double now_ = 0;
    double last_poll_ = -poll_seconds;
    u64 answered_blocks_ = 0;

    // These describe the current job.
    std::optional<double> published_;
    Bytes previous_;
    std::size_t transactions_ = 0;
    Bytes header_; // It is empty unless the node makes the header.
};

} // namespace

std::unique_ptr<Codec> block_template(Login login) {
    return std::make_unique<NodeCodec>(std::move(login), NodeKind::bitcoin);
}

std::unique_ptr<Codec> ravencoin_node(Login login) {
    return std::make_unique<NodeCodec>(std::move(login), NodeKind::ravencoin);
}

std::unique_ptr<Codec> firo_node(Login login) {
    return std::make_unique<NodeCodec>(std::move(login), NodeKind::firo);
}

} // namespace sluice::mining
