// The interface between the search loop and an algorithm.
#pragma once

#include "core/plan.hpp"
#include "core/rule.hpp"
#include "core/tuning.hpp"

#include <memory>

namespace sluice {

class Job;
using JobPtr = std::shared_ptr<const Job>;

/// One test over indices. A job never changes, and several threads use it at once.
class Job {
public:
    virtual ~Job() = default;

    [[nodiscard]] virtual Range domain() const = 0;

    /// The share of indices that are expected to pass. It sizes batches, and may be wrong.
    [[nodiscard]] virtual double hit_chance() const = 0;

    /// Roughly the work of one index, in SHA-256 blocks.
    [[nodiscard]] virtual double cost() const = 0;

    [[nodiscard]] virtual TuningSpace tuning_space(const DeviceInfo& device) const = 0;

    /// All zeros if the variant is bound by something that sluice has no measure of.
    [[nodiscard]] virtual Demand demand(const DeviceInfo& device, const Tuning& tuning) const = 0;

    /// How to test `index` and as many of its neighbours as possible. Should be cheap.
    [[nodiscard]] virtual Plan plan(u64 index, const DeviceInfo& device,
                                    const Tuning& tuning) const = 0;

    /// The reference's verdict.
    [[nodiscard]] virtual std::optional<Hit> check(u64 index) const = 0;

    /// A job that `index` passes, and all but certainly no other. Its plans differ from this
    /// job's in their constants alone.
    [[nodiscard]] virtual JobPtr planted(u64 index) const = 0;

    /// What the user should know before `range` is searched, if anything.
    [[nodiscard]] virtual std::optional<std::string> caveat(Range /*range*/) const {
        return std::nullopt;
    }

    /// On a chain, a job for a block soon to come that needs another kernel or dataset; or null.
    [[nodiscard]] virtual JobPtr successor() const { return nullptr; }

    /// The same test, done in a way that suits a CPU with only so many indices to go; or null.
    [[nodiscard]] virtual JobPtr for_short_search(double /*indices*/) const { return nullptr; }
};

/// A job that holds a digest to a rule.
class DigestJob : public Job {
public:
    explicit DigestJob(const Rule& rule) : rule_(rule) {}

    /// The reference's digest of `index`, whether or not it passes.
    [[nodiscard]] virtual Hit evaluate(u64 index) const = 0;

    [[nodiscard]] virtual std::shared_ptr<const DigestJob> with_rule(const Rule& rule) const = 0;

    [[nodiscard]] const Rule& rule() const { return rule_; }

    [[nodiscard]] double hit_chance() const final { return rule_.chance(); }

    [[nodiscard]] std::optional<Hit> check(u64 index) const final {
        Hit hit = evaluate(index);
        return rule_.passes(to_digest(hit.hash)) ? std::optional(std::move(hit)) : std::nullopt;
    }

    [[nodiscard]] JobPtr planted(u64 index) const final {
        return with_rule(Rule::exactly(to_digest(evaluate(index).hash)));
    }

private:
    Rule rule_;
};

using DigestJobPtr = std::shared_ptr<const DigestJob>;

} // namespace sluice
