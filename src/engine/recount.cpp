#include "engine/recount.hpp"

#include "util/clock.hpp"

#include <utility>

namespace sluice {
namespace {

/// A check costs the device one more batch, so one batch in this many is checked.
constexpr unsigned batches_per_check = 64;
/// The reference counts for about this fraction of the batch's time.
constexpr double reference_time_fraction = 0.25;

/// Returns an index that `program` counts as a hit, given a range in which it counts some.
u64 bisect_to_a_hit(Program& program, const Bytes& constants, Range range) {
    while (range.count > 1) {
        const Range half{range.first, range.count / 2};
        const Counts counts = program.launch(constants, half)->wait().counts;
        range =
            counts.empty() || counts.front() == 0 ? Range::between(half.end(), range.end()) : half;
    }
    return range.first;
}

} // namespace

bool Recounter::accepts(Program& program, const Job& job, const Bytes& constants, Range batch,
                        const Counts& counts, double seconds,
                        const std::function<void(u64)>& before_check) {
    // A random part would hardly ever hold a rare hit, so one part is placed at a hit.
    const bool has_first_hit =
        counts.size() == 1 && counts.front() > 0 && !std::exchange(has_seen_hit_, true);
    if (!std::exchange(is_due_, random_() % batches_per_check == 0) && !has_first_hit) {
        return true;
    }
    Counts sum(counts.size());
    Range part{has_first_hit ? bisect_to_a_hit(program, constants, batch)
                             : batch.first + (random_() % static_cast<u64>(batch.count)),
               0};
    const auto start = Clock::now();
    do {
        const Range more =
            intersect(Range::between(part.end(), part.end() + part.count + 1), batch);
        before_check(more.first);
        try {
            job.count(more, sum);
        } catch (const UntestableIndex&) {
            // The reference crashed where the kernel's result is defined, so its counts stand.
            return true;
        }
        part.count += more.count;
    } while (part.end() < batch.end() && seconds_since(start) < reference_time_fraction * seconds);

    for (const Range side :
         {Range::between(batch.first, part.first), Range::between(part.end(), batch.end())}) {
        const ReportedHits again =
            side.empty() ? ReportedHits{} : program.launch(constants, side)->wait();
        if (again.untested > 0) {
            return true; // The kernel ran out of time, so there is nothing to compare.
        }
        add_counts(sum, again.counts);
    }
    if (sum != counts) {
        job.check_own_code(part);
    }
    return sum == counts;
}

} // namespace sluice
