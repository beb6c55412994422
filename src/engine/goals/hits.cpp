// The collectors of plain hits: the lowest, all of them, or the one with the best rank.
#include "engine/goals/collector.hpp"

#include <utility>

namespace sluice {
namespace {

/// The number of hits that a batch aims at, if only one of them can matter.
constexpr double few_hits = 4;

/// Keeps one hit. A hit that it gets twice does no harm, so it takes ranges in any order.
class OneHitCollector : public Collector {
public:
    using Collector::Collector;

    [[nodiscard]] bool needs_order() const final { return false; }
    bool reopen() final { return true; }

    void add(Findings findings) final {
        for (Hit& hit : findings.hits) {
            if (!hit_ || beats(hit, *hit_)) {
                hit_ = std::move(hit);
                tighten(*hit_);
            }
        }
    }

    void forget_from(u64 first) final {
        if (hit_ && hit_->index >= first) {
            hit_.reset();
        }
    }

    [[nodiscard]] Findings held() const final { return hit_ ? Findings{{*hit_}} : Findings{}; }

protected:
    [[nodiscard]] virtual bool beats(const Hit& one, const Hit& other) const = 0;
    virtual void tighten(const Hit& /*best*/) {}
    [[nodiscard]] const std::optional<Hit>& hit() const { return hit_; }

private:
    std::optional<Hit> hit_;
};

class LowestCollector final : public OneHitCollector {
public:
    using OneHitCollector::OneHitCollector;

    [[nodiscard]] BatchPolicy batch_policy() const override { return {few_hits, true}; }
    [[nodiscard]] std::optional<u64> needless_from() const override {
        const std::optional<Hit>& lowest = hit();
        return lowest ? std::optional(lowest->index) : std::nullopt;
    }

private:
    [[nodiscard]] bool beats(const Hit& one, const Hit& other) const override {
        return one.index < other.index;
    }
};

class BestCollector final : public OneHitCollector {
public:
    using OneHitCollector::OneHitCollector;

    [[nodiscard]] BatchPolicy batch_policy() const override { return {few_hits}; }

private:
    [[nodiscard]] bool beats(const Hit& one, const Hit& other) const override {
        return std::pair(job()->rank_of(one), one.index) <
               std::pair(job()->rank_of(other), other.index);
    }

    void tighten(const Hit& best) override { replace_job(job()->with_rank_limit(best)); }
};

class AllCollector final : public Collector {
public:
    using Collector::Collector;

    void add(Findings findings) override {
        std::ranges::move(findings.hits, std::back_inserter(hits_));
    }
    std::vector<Hit> take_final_hits() override { return std::exchange(hits_, {}); }
    [[nodiscard]] std::size_t final_hit_count() const override { return hits_.size(); }

private:
    std::vector<Hit> hits_;
};

} // namespace

CollectorPtr collect_lowest(JobPtr job, u64 /*size*/) {
    return std::make_unique<LowestCollector>(std::move(job));
}

CollectorPtr collect_all(JobPtr job, u64 /*size*/) {
    return std::make_unique<AllCollector>(std::move(job));
}

CollectorPtr collect_best(JobPtr job, u64 /*size*/) {
    return std::make_unique<BestCollector>(std::move(job));
}

} // namespace sluice
