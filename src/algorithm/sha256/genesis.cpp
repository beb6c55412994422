#include "algorithm/sha256/genesis.hpp"

#include "algorithm/sha256/specs.hpp"
#include "core/compact_target.hpp"
#include "reference/sha256.hpp"
#include "util/bitcoin.hpp"
#include "util/parse.hpp"
#include "util/text.hpp"

namespace sluice::sha256 {
namespace {

constexpr u64 nonces = u64{1} << 32U;

constexpr std::string_view bitcoins_script =
    "4104678afdb0fe5548271967f1a67130b7105cd6a828e03909a67962e0ea1f61deb649f6bc3f4cef38c4f35504e51e"
    "c112de5c384df7ba0b8d578a4c702b6bf11d5fac";

void require_at_most(const char* option, u64 value, u64 limit, std::string_view unit) {
    if (value > limit) {
        throw InputError(option, format("is {} {}, and the limit is {}", value, unit, limit));
    }
}

/// A key starts with 02 or 03 if it is compressed, and otherwise with 04, 06 or 07.
bool is_public_key(const Bytes& key) {
    return (key.size() == 33 && (key[0] == 2 || key[0] == 3)) ||
           (key.size() == 65 && (key[0] == 4 || key[0] == 6 || key[0] == 7));
}

Bytes script_of(const Genesis& block) {
    if (!block.pubkey) {
        return block.script.value_or(parse_hex("script", bitcoins_script));
    }
    if (block.script) {
        throw InputError("pubkey", "cannot be combined with a script");
    }
    if (block.pubkey->size() != 33 && block.pubkey->size() != 65) {
        throw InputError("pubkey",
                         format("a public key has 33 or 65 bytes, not {}", block.pubkey->size()));
    }
    constexpr u8 check_signature = 0xac;
    Bytes script;
    append_script(script, *block.pubkey);
    script.push_back(check_signature);
    return script;
}

/// By default the script pushes 486604799, 4 and the message, whatever the block's bits are.
Bytes input_script_of(const Genesis& block) {
    if (block.input_script && !block.message.empty()) {
        throw InputError("input-script", "cannot be combined with a message, which is part of it");
    }
    if (block.input_script &&
        (block.input_script->size() < 2 || block.input_script->size() > 100)) {
        throw InputError("input-script",
                         format("needs 2 to 100 bytes, not {}", block.input_script->size()));
    }
    require_at_most("message", block.message.size(), Genesis::max_message_bytes, "bytes");
    Bytes script{0x04, 0xff, 0xff, 0x00, 0x1d, 0x01, 0x04};
    if (constexpr u8 push_data = 0x4c; block.message.size() >= push_data) {
        script.push_back(push_data);
    }
    append_script(script, block.message);
    return block.input_script.value_or(script);
}

/// Returns the coinbase transaction that Bitcoin Core's CreateGenesisBlock makes.
Bytes coinbase_of(const Genesis& block) {
    const Bytes script = script_of(block);
    require_at_most("script", script.size(), Genesis::max_script_bytes, "bytes");
    require_at_most("reward", block.reward, Genesis::max_reward, "satoshis");

    Bytes coinbase{1, 0, 0, 0, 1};
    append(coinbase, Digest{});
    append(coinbase, memory_of(~u32{0}));
    append_script(coinbase, input_script_of(block));
    append(coinbase, memory_of(~u32{0}));
    append_size(coinbase, 1);
    append(coinbase, memory_of(block.reward));
    append_script(coinbase, script);
    append(coinbase, memory_of(u32{0}));
    return coinbase;
}

class GenesisJob final : public DigestJob {
public:
    GenesisJob(const Genesis& block, const Rule& rule)
        : DigestJob(rule), block_(block), coinbase_(coinbase_of(block)),
          root_(reference::sha256d(coinbase_)) {}

    [[nodiscard]] Range domain() const override { return {0, Count{nonces - time_at(0)} * nonces}; }
    [[nodiscard]] double cost() const override { return 2; }

    [[nodiscard]] TuningSpace tuning_space(const DeviceInfo& device) const override {
        return job_for_timestamp(0)->tuning_space(device);
    }

    [[nodiscard]] Demand demand(const DeviceInfo& device, const Tuning& tuning) const override {
        return job_for_timestamp(0)->demand(device, tuning);
    }

    /// The kernel uses an index's lowest four bytes as the nonce, and ignores the others.
    [[nodiscard]] Plan plan(u64 index, const DeviceInfo& device,
                            const Tuning& tuning) const override {
        Plan plan = job_for_timestamp(index)->plan(index % nonces, device, tuning);
        plan.range.first = index - (index % nonces);
        return plan;
    }

    [[nodiscard]] Hit evaluate(u64 index) const override {
        Hit hit = job_for_timestamp(index)->evaluate(index % nonces);
        hit.index = index;
        hit.details["nonce"] = to_string(index % nonces);
        hit.details["time"] = to_string(time_at(index));
        hit.details["bits"] = format("{:08x}", block_.bits);
        hit.details["merkle_root"] = to_hex(Bytes(root_.rbegin(), root_.rend()));
        hit.details["block"] = hit.details["header"] + "01" + to_hex(coinbase_);
        hit.details["script"] = to_hex(script_of(block_));
        hit.details["chainparams"] =
            format("CreateGenesisBlock(message, script, {}, {}, 0x{:08x}, {}, {})", time_at(index),
                   index % nonces, block_.bits, static_cast<std::int32_t>(block_.block_version),
                   block_.reward);
        if (block_.input_script) {
            hit.details["input_script"] = to_hex(*block_.input_script);
        }
        return hit;
    }

    [[nodiscard]] std::optional<std::string> caveat(Range /*range*/) const override {
        if (block_.script && is_public_key(*block_.script)) {
            return "the script looks like a bare public key, and is used as it is; to pay to that "
                   "key, give it as --pubkey";
        }
        return std::nullopt;
    }

    [[nodiscard]] DigestJobPtr with_rule(const Rule& rule) const override {
        return std::make_shared<GenesisJob>(block_, rule);
    }

private:
    [[nodiscard]] u32 time_at(u64 index) const {
        return block_.time.value_or(0) + static_cast<u32>(index / nonces);
    }

    /// Returns the search over nonces for the timestamp that `index` stands for.
    [[nodiscard]] DigestJobPtr job_for_timestamp(u64 index) const {
        Bytes header = memory_of(block_.block_version);
        append(header, Digest{});
        append(header, root_);
        append(header, memory_of(std::array{time_at(index), block_.bits, u32{0}}));
        return make_header_job(header, rule());
    }

    Genesis block_;
    Bytes coinbase_;
    Digest root_;
};

} // namespace

DigestJobPtr make_genesis_job(const Genesis& block) {
    return std::make_shared<GenesisJob>(block,
                                        Rule::at_most(target_from_compact("bits", block.bits)));
}

} // namespace sluice::sha256
