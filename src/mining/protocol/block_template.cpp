#include "mining/protocol/block_template.hpp"

#include "core/rule.hpp"
#include "mining/protocol/merkle.hpp"
#include "net/http.hpp"
#include "reference/sha256.hpp"
#include "util/bitcoin.hpp"
#include "util/text.hpp"

namespace sluice::mining {
namespace {

constexpr std::size_t max_transactions = 1'000'000;
/// Bitcoin Cash and its forks have refused any smaller transaction.
constexpr std::size_t min_coinbase_bytes = 100;

/// Returns the shortest script that pushes `height`, with which BIP 34 starts a coinbase.
Bytes height_script(u32 height) {
    if (height <= 16) {
        return {static_cast<u8>(height == 0 ? 0 : 0x50 + height)};
    }
    Bytes number = memory_of(u64{height});
    number.resize((static_cast<std::size_t>(std::bit_width(height)) / 8) + 1);
    Bytes script;
    append_script(script, number);
    return script;
}

/// Returns the Merkle branch of the coinbase, given the hashes of the other transactions.
std::vector<Bytes> branch_of(std::vector<Bytes> level) {
    std::vector<Bytes> branch;
    while (!level.empty()) {
        branch.push_back(level.front());
        std::vector<Bytes> above;
        for (std::size_t i = 1; i < level.size(); i += 2) {
            const Digest parent =
                parent_of(level[i], level[std::min(i + 1, level.size() - 1)], reference::sha256d);
            above.emplace_back(parent.begin(), parent.end());
        }
        level = std::move(above);
    }
    return branch;
}

/// Builds blocks from a node's template. Each `serial` gives another coinbase, and so another
/// header.
class BlockTemplate {
public:
    BlockTemplate(const JsonField& from, Bytes payout, u64 salt)
        : height_(static_cast<u32>(from.at("height").integer(INT32_MAX))),
          value_(from.at("coinbasevalue").integer(INT64_MAX)), salt_(salt),
          payout_(std::move(payout)),
          before_root_(memory_of(static_cast<u32>(from.at("version").integer(UINT32_MAX)))),
          after_root_(memory_of(static_cast<u32>(from.at("curtime").integer(UINT32_MAX)))),
          target_(from.at("target").target()) {
        append(before_root_, reversed(from.at("previousblockhash").bytes(32)));
        append(after_root_, reversed(from.at("bits").bytes(4)));
        append(after_root_, Bytes(4));
        if (const JsonField commitment = from.at("default_witness_commitment");
            commitment.exists()) {
            commitment_ = commitment.bytes(38, 1000);
        }
        if (from.at("workid").exists()) {
            work_id_ = from.at("workid").text();
        }
        std::vector<Bytes> ids;
        for (const JsonField& transaction : from.at("transactions").list(max_transactions)) {
            transactions_hex_ += to_hex(transaction.at("data").bytes(10, net::max_http_body_bytes));
            ids.push_back(reversed(
                transaction.at(transaction.at("txid").exists() ? "txid" : "hash").bytes(32)));
        }
        // Litecoin's extension block follows the transactions, after a byte that says it is there.
        if (const JsonField extension = from.at("mweb"); extension.exists()) {
            transactions_hex_ += "01" + to_hex(extension.bytes(1, net::max_http_body_bytes));
        }
        count_ = ids.size() + 1;
        branch_ = branch_of(std::move(ids));
        padding_ = min_coinbase_bytes - std::min(min_coinbase_bytes, coinbase(0, false).size());
    }

    [[nodiscard]] BlockHeader header(u64 serial) const {
        Bytes header = before_root_;
        append(header, merkle_root(coinbase(serial, false), branch_, reference::sha256d));
        append(header, after_root_);
        return {"sha256d", header, target_};
    }

    [[nodiscard]] RpcCall submission(u64 serial, const Hit& hit) const {
        Bytes start;
        append_size(start, count_);
        append(start, coinbase(serial, !commitment_.empty()));
        Json parameters =
            Json::array({hit.details.at("header") + to_hex(start) + transactions_hex_});
        if (!work_id_.empty()) {
            parameters.push_back({{"workid", work_id_}});
        }
        return {"submitblock", dump(parameters)};
    }

private:
    [[nodiscard]] Bytes coinbase(u64 serial, bool with_witness) const {
        Bytes script = height_script(height_);
        append_script(script, memory_of(salt_ + serial));
        script.resize(script.size() + padding_);

        Bytes bytes = memory_of(u32{2});
        // These are the segwit marker and flag, if any, and the number of inputs.
        append(bytes, with_witness ? Bytes{0, 1, 1} : Bytes{1});
        append(bytes, Bytes(32));
        append(bytes, memory_of(UINT32_MAX));
        append_script(bytes, script);
        // BIP 54 requires this sequence number, and the lock time at the end.
        append(bytes, memory_of(UINT32_MAX - 1));
        append_size(bytes, commitment_.empty() ? 1 : 2);
        append(bytes, memory_of(value_));
        append_script(bytes, payout_);
        if (!commitment_.empty()) {
            append(bytes, Bytes(8));
            append_script(bytes, commitment_);
        }
        if (with_witness) {
            append_size(bytes, 1);
            append_script(bytes, Bytes(32));
        }
        append(bytes, memory_of(std::max(height_, 1U) - 1));
        return bytes;
    }

    u32 height_;
    u64 value_;
    u64 salt_;
    Bytes payout_;
    Bytes before_root_;
    Bytes after_root_;
    Digest target_;
    Bytes commitment_;
    std::string work_id_;
    std::string transactions_hex_;
    std::size_t count_ = 0;
    std::size_t padding_ = 0;
    std::vector<Bytes> branch_;
};

} // namespace

Json claimed_rules() { return Json::array({"segwit", "signet", "mweb"}); }

std::optional<std::string> why_rules_are_not_met(const JsonField& from) {
    // The last two rules concern only the transactions, which the node has chosen.
    constexpr std::array followed{"!segwit", "!signet", "!mweb", "!csv", "!taproot"};
    const JsonField rules = from.at("rules");
    for (const JsonField& rule : rules.exists() ? rules.list(1000) : std::vector<JsonField>{}) {
        if (rule.text().starts_with('!') && std::ranges::count(followed, rule.text()) == 0) {
            return format("the node's blocks must follow the rule {}, which sluice does not know",
                          quote(rule.text().substr(1)));
        }
    }
    // The challenge 51 is OP_TRUE, which a block meets with no signature.
    if (const JsonField challenge = from.at("signet_challenge");
        challenge.exists() && challenge.json() != "51") {
        return "the blocks of this signet need a signature, which sluice cannot make";
    }
    return std::nullopt;
}

PoolJob job_from_template(const JsonField& from, const Bytes& payout, u64 salt) {
    const auto block = std::make_shared<const BlockTemplate>(from, payout, salt);
    PoolJob work;
    work.identity = to_hex(block->header(0).header);
    work.unit = [block](u64 serial) {
        WorkUnit unit;
        unit.block = block->header(serial);
        unit.submission = [=](const Hit& hit) { return block->submission(serial, hit); };
        return unit;
    };
    return work;
}

} // namespace sluice::mining
