#include "api/workload.hpp"

#include "api/registry.hpp"

#include <cmath>

namespace sluice {

JobSeries job_series(const Workload& workload, unsigned hit_bits) {
    const Algorithm& algorithm =
        find_algorithm("algorithm", workload.algorithm, algorithm_names(&Algorithm::sample));
    if (workload.nonce_offset.value_or(0) > Puzzle::max_affix_bytes) {
        throw InputError("nonce-offset", format("must be at most {}", Puzzle::max_affix_bytes));
    }
    const JobPtr first = algorithm.sample(workload, 0, hit_bits);
    return [=, sample = algorithm.sample](u32 serial) {
        return serial == 0 ? first : sample(workload, serial, hit_bits);
    };
}

unsigned hit_bits_for(double rate) {
    return static_cast<unsigned>(std::ceil(std::log2(std::max(rate / 64, 256.0))));
}

} // namespace sluice
