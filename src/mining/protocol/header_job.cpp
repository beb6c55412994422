#include "mining/protocol/header_job.hpp"

#include "core/rule.hpp"
#include "reference/ethash.hpp"
#include "util/text.hpp"

namespace sluice::mining {
namespace {

/// The seed hash is hashed once more for each step of this many blocks.
constexpr u64 seed_blocks = reference::ethash_epoch_blocks;
constexpr u64 max_seed_steps = 4096;

const std::map<Digest, u64>& steps_by_seed() {
    static const auto table = [] {
        std::map<Digest, u64> made;
        for (Digest seed{}; made.size() < max_seed_steps; seed = reference::keccak256(seed)) {
            made.emplace(seed, made.size());
        }
        return made;
    }();
    return table;
}

u64 steps_of(const JsonField& seed) {
    const auto found = steps_by_seed().find(to_digest(seed.bytes(32)));
    if (found == steps_by_seed().end()) {
        seed.refuse(format("belongs to none of the first {} epochs", max_seed_steps));
    }
    return found->second;
}

/// Returns a block number in the epoch that has this seed hash. That is `number` if it lies in the
/// epoch. Otherwise it is the epoch's last block, so that the next DAG is ready whenever the epoch
/// changes.
u64 block_of_seed(const Coin& coin, const JsonField& seed, const JsonField& number) {
    const u64 steps = steps_of(seed);
    const bool is_long = steps * seed_blocks >= coin.first_long_epoch_block.value_or(~u64{0});
    if (is_long && steps % 2 != 0) {
        seed.refuse(format("is one that {} skips; does the pool want {}?", coin.algorithm,
                           lookalikes_of(coin)));
    }
    const Range epoch{steps * seed_blocks, Count{seed_blocks} * (is_long ? 2 : 1)};
    try {
        const u64 given = number.integer(~u64{0});
        return epoch.contains(given) ? given : epoch.last();
    } catch (const BadMessage&) {
        return epoch.last();
    }
}

} // namespace

PoolJob job_for_header(const Login& login, const HeaderJob& job, bool is_clean,
                       HeaderSubmission submission) {
    const std::string prefix =
        job.prefix.empty() ? format("{:05x}", login.salt % (1U << 20U)) : job.prefix;
    WorkUnit only;
    only.block = {login.algorithm, job.header, job.target, job.chain};
    only.range = {std::stoull(format("{:0<16}", prefix), nullptr, 16),
                  all_indices >> (4 * prefix.size())};
    only.submission = [header = to_hex(job.header),
                       submit = std::move(submission)](const Hit& hit) {
        const auto mix = hit.details.find("mix_hash");
        return submit(hit.details.at("nonce"), header, mix == hit.details.end() ? "" : mix->second);
    };
    return {job.name, format("{} {}", to_hex(job.header), prefix), is_clean, false,
            [only](u64 serial) { return serial == 0 ? std::optional(only) : std::nullopt; }};
}

Chain chain_of(const Coin& coin, const JsonField& seed, const JsonField& height) {
    if (coin.epoch_source == EpochSource::seed) {
        return {block_of_seed(coin, seed, height), std::nullopt};
    }
    return {height.integer(~u64{0}), std::nullopt,
            coin.epoch_source == EpochSource::height_and_seed ? std::optional(steps_of(seed))
                                                              : std::nullopt};
}

std::string nonce_prefix(const JsonField& field) {
    return field.exists() ? field.digits(0, 14) : "";
}

} // namespace sluice::mining
