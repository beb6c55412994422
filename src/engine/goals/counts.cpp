// The collector of a count of hits, or of a histogram.
#include "engine/goals/collector.hpp"

namespace sluice {
namespace {

/// A range's counts cannot be subtracted later, so ranges are added only in order.
class CountsCollector final : public Collector {
public:
    CountsCollector(JobPtr job, u64 size) : Collector(std::move(job)), this_run_(size) {}

    void add(Findings findings) override { add_counts(this_run_, findings.counts); }
    void resume(Findings findings) override { earlier_runs_ = std::move(findings.counts); }

    bool reopen() override {
        std::ranges::fill(this_run_, 0);
        return true;
    }

    [[nodiscard]] Findings held() const override {
        Findings total{{}, this_run_};
        add_counts(total.counts, earlier_runs_);
        return total;
    }

private:
    Counts earlier_runs_;
    Counts this_run_;
};

} // namespace

CollectorPtr collect_counts(JobPtr job, u64 size) {
    return std::make_unique<CountsCollector>(std::move(job), size);
}

} // namespace sluice
