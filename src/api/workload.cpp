#include "api/workload.hpp"

#include "api/registry.hpp"
#include "function/algorithm.hpp"

#include <cmath>

namespace sluice {
namespace {

constexpr unsigned rare_hit_bits = 32;
constexpr double max_hits_per_second = 64;
/// The work that may go into confirming hits, in SHA-256 blocks a second: a few percent of a core.
constexpr double verification_budget = 4e5;

unsigned hit_bits_for(double rate, double cost) {
    const double hits = std::min(max_hits_per_second, verification_budget / cost);
    return static_cast<unsigned>(std::ceil(std::log2(std::max(rate / hits, 256.0))));
}

} // namespace

const Algorithm& algorithm_of(const Workload& workload) {
    const Algorithm& algorithm =
        workload.function ? function::algorithm()
                          : find_algorithm("algorithm", workload.algorithm, &Algorithm::sample);
    require_chain_applies(algorithm, workload.chain);
    if (algorithm.puzzle == nullptr && (workload.nonce || workload.nonce_offset)) {
        throw InputError(
            workload.nonce ? "nonce" : "nonce-offset",
            format("applies to puzzles, and {} cannot be used for one", algorithm.name));
    }
    if (workload.version_rolling &&
        (!algorithm.rolls_versions || workload.nonce || workload.nonce_offset)) {
        throw InputError("version-rolling", "applies only to sha256d headers");
    }
    if (workload.nonce_offset.value_or(0) > Puzzle::max_affix_bytes) {
        throw InputError("nonce-offset", format("must be at most {}", Puzzle::max_affix_bytes));
    }
    return algorithm;
}

void require_chain_applies(const Algorithm& algorithm, const Chain& chain) {
    if (chain.epoch && !algorithm.takes_epoch) {
        throw InputError("epoch", format("does not apply to {}", algorithm.name));
    }
    if (!algorithm.has_dag && (chain.block || chain.dataset_bytes)) {
        throw InputError(chain.block ? "block" : "dataset-size",
                         format("does not apply to {}, which has no DAG", algorithm.name));
    }
}

JobSeries job_series(const Workload& workload, std::optional<double> rate, u32 first_serial) {
    const auto sample = algorithm_of(workload).sample;
    const JobPtr typical = sample(workload, 0, workload.zero_bits.value_or(rare_hit_bits));
    const unsigned bits =
        workload.zero_bits.value_or(rate ? hit_bits_for(*rate, typical->cost()) : rare_hit_bits);
    return {[=](u32 serial) { return sample(workload, first_serial + serial, bits); }};
}

void require_trial_seconds(double seconds) {
    if (!(seconds > 0)) {
        throw InputError("seconds", "must be above zero");
    }
}

} // namespace sluice
