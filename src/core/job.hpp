// The interface between the search loop and an algorithm.
#pragma once

#include "core/plan.hpp"
#include "core/rule.hpp"
#include "core/tuning.hpp"

#include <memory>

namespace sluice {

class Job;
using JobPtr = std::shared_ptr<const Job>;

/// Not even the reference can say whether an index passes, as when a user's function crashes. The
/// search ends there, once the indices below it have been tested.
class UntestableIndex : public DeviceError {
public:
    UntestableIndex(u64 index, const std::string& message, int signal = 0)
        : DeviceError(message), index_(index), signal_(signal) {}

    [[nodiscard]] u64 index() const { return index_; }
    /// The signal of the crash, or 0 if there was none.
    [[nodiscard]] int signal() const { return signal_; }

private:
    u64 index_;
    int signal_;
};

/// Why a kernel left an index to the reference.
struct StopCause {
    std::string key; ///< Of the messages that share a key, the user sees only the first.
    std::string message;
};

/// A test that each index either passes or fails, such as one puzzle or one block header. A job is
/// immutable, and several threads use it at once.
class Job {
public:
    virtual ~Job() = default;

    /// All the indices that the job can test.
    [[nodiscard]] virtual Range domain() const = 0;

    /// The fraction of indices that is expected to pass. It is used to size batches and to estimate
    /// progress, so a wrong value does not change the results.
    [[nodiscard]] virtual double hit_chance() const = 0;

    /// The approximate work of testing one index, in SHA-256 blocks.
    [[nodiscard]] virtual double cost() const = 0;

    /// The variants and launch settings that the job offers on `device`.
    [[nodiscard]] virtual TuningSpace tuning_space(const DeviceInfo& device) const = 0;

    /// The least work that one index needs on `device`, for `explain`. It is all zeros if the
    /// variant is limited by something that sluice does not measure.
    [[nodiscard]] virtual Demand demand(const DeviceInfo& device, const Tuning& tuning) const = 0;

    /// Returns a plan that covers `index` and as many of its neighbours as possible. It should be
    /// cheap, because a worker calls it between batches.
    [[nodiscard]] virtual Plan plan(u64 index, const DeviceInfo& device,
                                    const Tuning& tuning) const = 0;

    /// Tests `index` with the reference, and returns the hit if it passes. It may throw
    /// UntestableIndex.
    [[nodiscard]] virtual std::optional<Hit> check(u64 index) const = 0;

    /// For a job whose kernels have counters: adds what the reference counts in `range` to
    /// `counts`. It may throw UntestableIndex, after which `counts` mean nothing.
    virtual void count(Range /*range*/, Counts& /*counts*/) const {}

    /// A device's results for `range` differ from the reference's. Throws InputError if the user's
    /// code is to blame for that, and not the device.
    virtual void check_own_code(Range /*range*/) const {}

    /// For a job whose hits have scores: returns the same job, except that an index with a worse
    /// score than `limit` fails. Its plans differ only in their constants. Other jobs return null.
    [[nodiscard]] virtual JobPtr with_score_limit(std::optional<u64> /*limit*/) const {
        return nullptr;
    }

    /// In a search for the best hit, the one with the lowest rank wins.
    [[nodiscard]] virtual Bytes rank_of(const Hit& hit) const { return hit.hash; }

    /// Returns the same job, except that an index with a higher rank than `best` fails. Its plans
    /// differ only in their constants. A job whose hits have no rank returns null.
    [[nodiscard]] virtual JobPtr with_rank_limit(const Hit& /*best*/) const { return nullptr; }

    /// Returns a job for the self-test: `index` passes it, and almost certainly no other index
    /// does. Its plans must differ from this job's only in their constants. Returns null if no
    /// answer can be planted at `index`.
    [[nodiscard]] virtual JobPtr planted(u64 index) const = 0;

    /// A few indices whose whole set of hits the self-test compares with the reference.
    [[nodiscard]] virtual Range sample_range() const { return {}; }

    /// Indices that the user knows to pass. A device must find them before it gets work.
    [[nodiscard]] virtual std::vector<u64> expected_hits() const { return {}; }

    /// A kernel has stopped at `index`. Returns the cause, if the user should hear of it. It throws
    /// UntestableIndex if the reference must not be asked either.
    [[nodiscard]] virtual std::optional<StopCause> explain_stop(u64 /*index*/) const {
        return std::nullopt;
    }

    /// The CPU has been testing `range` for `seconds`, with no answer. Returns a message if that is
    /// the job's doing, and not the device's.
    [[nodiscard]] virtual std::optional<std::string> explain_stall(Range /*range*/,
                                                                   double /*seconds*/) const {
        return std::nullopt;
    }

    /// Returns a warning that the user should see before `range` is searched, if there is one.
    [[nodiscard]] virtual std::optional<std::string> caveat(Range /*range*/) const {
        return std::nullopt;
    }

    /// On a blockchain, returns a job for an upcoming block that needs another kernel or dataset,
    /// so that they can be prepared early. Returns null if there is none.
    [[nodiscard]] virtual JobPtr successor() const { return nullptr; }

    /// Returns the same test in a form that is faster on a CPU when only about `indices` will be
    /// searched, such as one that builds no DAG. Returns null if there is no such form.
    [[nodiscard]] virtual JobPtr for_short_search(double /*indices*/) const { return nullptr; }
};

/// A job in which an index passes if its digest meets a rule.
class DigestJob : public Job {
public:
    explicit DigestJob(const Rule& rule) : rule_(rule) {}

    /// Computes the digest of `index` with the reference, whether or not it passes.
    [[nodiscard]] virtual Hit evaluate(u64 index) const = 0;

    /// Returns the same job with another rule.
    [[nodiscard]] virtual std::shared_ptr<const DigestJob> with_rule(const Rule& rule) const = 0;

    [[nodiscard]] const Rule& rule() const { return rule_; }

    [[nodiscard]] double hit_chance() const final { return rule_.chance(); }

    [[nodiscard]] std::optional<Hit> check(u64 index) const final {
        Hit hit = evaluate(index);
        return rule_.passes(hit.hash) ? std::optional(std::move(hit)) : std::nullopt;
    }

    [[nodiscard]] JobPtr planted(u64 index) const final {
        return with_rule(Rule::exactly(evaluate(index).hash));
    }

    [[nodiscard]] JobPtr with_rank_limit(const Hit& best) const final {
        return with_rule(Rule::at_most(best.hash));
    }

private:
    Rule rule_;
};

using DigestJobPtr = std::shared_ptr<const DigestJob>;

} // namespace sluice
