#include "engine/merge.hpp"

#include "core/callbacks.hpp"
#include "engine/checkpoint_format.hpp"
#include "util/input_file.hpp"
#include "util/text.hpp"

#include <map>

namespace sluice {
namespace {

/// The total of the parts that have been read so far.
class Total {
public:
    void add(const std::string& name, CheckpointRecord part) {
        if (!description_of(part.goal).is_experiment) {
            throw InputError("checkpoint",
                             format("{} is for {}, and only counts, histograms and rankings can be "
                                    "merged",
                                    quote(name), describe(part)));
        }
        if (!collector_) {
            first_name_ = name;
            first_ = {.identity = part.identity,
                      .goal = part.goal,
                      .range = part.range,
                      .goal_size = part.goal_size};
            collector_ = description_of(part.goal).make_collector(nullptr, part.goal_size);
        }
        if (!has_same_job_and_goal(part, first_)) {
            throw InputError("checkpoint",
                             format("{} is for {}, but {} is for {}", quote(first_name_),
                                    describe(first_), quote(name), describe(part)));
        }
        if (!part.finished.empty()) {
            add_finished(name, part.finished.front());
        }
        wanted_.add(part.whole_range);
        Findings findings{{}, std::move(part.counts)};
        for (std::size_t i = 0; i < part.hits.size(); ++i) {
            findings.hits.push_back({part.hits[i], {}, {}, part.scores[i]});
        }
        collector_->add(std::move(findings));
    }

    /// At least one part must have been added.
    Result result(const Callbacks& callbacks) {
        Findings total = collector_->held();
        Result result;
        result.status =
            total.hits.empty() && is_zero(total.counts) ? Status::exhausted : Status::found;
        result.hits = std::move(total.hits);
        store_counts(first_.goal, std::move(total.counts), result);
        for (const auto& [first, part] : finished_) {
            result.searched += part.range.count;
        }
        result.resumed = result.searched;
        for (const Range gap : missing_below(collector_->needless_from())) {
            result.status = Status::stopped;
            notify(callbacks, format("no checkpoint has finished the {} indices from {}",
                                     to_string(gap.count), gap.first));
        }
        return result;
    }

private:
    struct FinishedRange {
        std::string name;
        Range range;
    };

    /// If the range overlaps any earlier one, it overlaps one of its two neighbours.
    void add_finished(const std::string& name, Range range) {
        const auto next = finished_.lower_bound(range.first);
        for (const auto other :
             {next == finished_.begin() ? finished_.end() : std::prev(next), next}) {
            const Range both =
                other == finished_.end() ? Range{} : intersect(range, other->second.range);
            if (!both.empty()) {
                throw InputError("checkpoint", format("{} and {} both hold the {} indices from {}",
                                                      quote(other->second.name), quote(name),
                                                      to_string(both.count), both.first));
            }
        }
        finished_.emplace(range.first, FinishedRange{name, range});
    }

    [[nodiscard]] std::vector<Range> missing_below(std::optional<u64> end) const {
        RangeSet missing = wanted_;
        for (const auto& [first, part] : finished_) {
            missing.remove(part.range);
        }
        missing.remove(end ? Range::between(*end, all_indices) : Range{});
        return missing.ranges();
    }

    // The other parts are compared with the first, whose results are left out of this record.
    std::string first_name_;
    CheckpointRecord first_;
    CollectorPtr collector_;
    RangeSet wanted_;
    std::map<u64, FinishedRange> finished_; // By its first index.
};

} // namespace

Result merge_checkpoints(const std::vector<std::string>& names, const Callbacks& callbacks) {
    if (names.empty()) {
        throw InputError("checkpoint", "is required");
    }
    Total total;
    for (const std::string& name : names) {
        total.add(name,
                  read_checkpoint(name, read_input("checkpoint", name, max_checkpoint_bytes)));
    }
    return total.result(callbacks);
}

} // namespace sluice
