#include "engine/search.hpp"

#include "core/callbacks.hpp"
#include "engine/checkpoint.hpp"
#include "engine/delegated_loop.hpp"
#include "engine/inline_loop.hpp"
#include "engine/loop.hpp"

#include <cmath>

namespace sluice {
namespace {

constexpr double progress_interval = 0.1;
/// The approximate speed of one CPU thread, in the units of Job::cost per second.
constexpr double blocks_per_thread_second = 2e7;

bool is_building(const Scheduler::Snapshot& snapshot) {
    return std::ranges::any_of(snapshot.activities,
                               [](const auto& device) { return !!device.build; });
}

void warn_of_caveat(const Search& search, const Callbacks& callbacks) {
    if (const auto caveat = search.job->caveat(search.range)) {
        notify(callbacks, *caveat);
    }
}

/// The calling thread's side of a search: it waits on the loop, delivers hits, reports progress and
/// saves the checkpoint. SearchLoop is Loop, DelegatedLoop or InlineLoop.
template <class SearchLoop> class SearchController {
public:
    /// `make_loop` takes the RangeTracker, and returns the loop that works on it.
    template <class MakeLoop>
    SearchController(const Search& search, const SearchOptions& options, const MakeLoop& make_loop)
        : search_(&search), options_(&options),
          checkpoint_(options.checkpoint ? std::make_unique<Checkpoint>(*options.checkpoint, search)
                                         : nullptr),
          tracker_(search.range, search.make_collector()), loop_(make_loop(resumed_tracker())) {}

    Result run() {
        bool keep_going = true;
        try {
            collect_hits();
            while (keep_going && !save_failure_ && time_left() > 0 &&
                   !loop_.with_source([&] { return tracker_.done(); })) {
                keep_going = loop_.wait(time_left());
                collect_hits();
                report_record();
                report_progress();
            }
            warn_if_set_up_took_the_time();
            loop_.drain();
            report_record();
        } catch (const DeviceError& error) {
            const Result so_far = make_result(false);
            throw SearchError(error.what() + tested_part_note(so_far) + how_to_go_on(so_far),
                              so_far);
        }
        Result result = make_result(keep_going);
        if (save_failure_) {
            throw SearchError(*save_failure_, std::move(result));
        }
        if (has_unreliable_hits()) {
            throw SearchError(
                format("a device's DAG turned out to be damaged, so hits from index {} on may have "
                       "been missed, and those indices count as not searched{}",
                       result.resume_from.value_or(0), how_to_go_on(result)),
                result);
        }
        const auto failure = loop_.with_source([&] { return tracker_.failure(); });
        if (failure && result.resume_from == failure->index()) {
            throw FunctionError(failure->what() + tested_part_note(result), result,
                                failure->signal());
        }
        return result;
    }

private:
    /// Returns what an error's message should add about the part that was searched.
    [[nodiscard]] std::string tested_part_note(const Result& so_far) const {
        const u64 untested = so_far.resume_from.value_or(0);
        return untested > search_->range.first
                   ? format(" (every index before {} was tested)", untested)
                   : "";
    }

    [[nodiscard]] std::string how_to_go_on(const Result& so_far) const {
        if (checkpoint_ && !save_failure_) {
            return "; the checkpoint is saved, so repeat the same search to go on";
        }
        if (so_far.resume_from.value_or(0) <= search_->range.first) {
            return "";
        }
        return format("; go on with --start {} --count {}{}", so_far.resume_from.value_or(0),
                      to_string(so_far.resume_count),
                      options_->shard.parts > 1 ? " and no --shard" : "");
    }

    bool has_unreliable_hits() {
        return loop_.with_source([&] { return tracker_.has_unreliable_hits(); });
    }

    /// Leaves the result and the checkpoint as they were before this run searched anything.
    void retract_new_hits(std::vector<Hit> undelivered, const SavedProgress& saved_progress) {
        const auto is_new = [&](const Hit& hit) { return hit.index >= result_.resume_from; };
        std::erase_if(undelivered, is_new);
        std::erase_if(result_.hits, is_new);
        for (Hit& hit : undelivered) {
            deliver(std::move(hit));
        }
        if (checkpoint_) {
            checkpoint_->forget_new_hits();
            save_failure_ = checkpoint_->save(saved_progress);
        }
    }

    /// Restores the checkpoint into the tracker. This must happen before the loop starts.
    RangeTracker& resumed_tracker() {
        if (checkpoint_) {
            checkpoint_->resume(tracker_, [&](Hit hit) { deliver(std::move(hit)); });
            result_.resumed = tracker_.searched();
        }
        return tracker_;
    }

    [[nodiscard]] double time_left() const {
        return options_->time_limit.value_or(HUGE_VAL) - seconds_since(search_->started);
    }

    /// Without this warning, a user could rerun the search for ever, with each run starting the
    /// same set-up and never finishing it.
    void warn_if_set_up_took_the_time() {
        const Scheduler::Snapshot snapshot = loop_.snapshot();
        if (time_left() > 0 || !snapshot.preparing || snapshot.setup_seconds <= snapshot.seconds ||
            !options_->on_notice || loop_.with_source([&] { return tracker_.done(); })) {
            return;
        }
        if (is_building(snapshot)) {
            options_->on_notice("the time limit ran out while the DAG was being built");
        } else if (std::ranges::any_of(snapshot.devices,
                                       [](const auto& device) { return device.id != "cpu"; })) {
            options_->on_notice("the time limit ran out during set-up; kernels are cached once "
                                "they have compiled, so give one run a longer limit");
        }
    }

    void deliver(Hit hit) {
        ++hits_;
        if (options_->on_hit) {
            options_->on_hit(hit);
        } else {
            result_.hits.push_back(std::move(hit));
        }
    }

    void collect_hits() {
        const bool save_is_due = checkpoint_ && checkpoint_->is_due();
        auto [hits, saved_progress] = loop_.with_source([&] {
            if (tracker_.has_unreliable_hits()) {
                return std::pair(std::vector<Hit>(), std::optional<SavedProgress>());
            }
            return std::pair(tracker_.collector().take_final_hits(),
                             save_is_due ? std::optional(tracker_.saved_progress()) : std::nullopt);
        });
        save_and_deliver(std::move(hits), saved_progress);
    }

    /// `saved_progress` must have been read under the same lock as `hits`, so that the checkpoint
    /// is consistent.
    void save_and_deliver(std::vector<Hit> hits,
                          const std::optional<SavedProgress>& saved_progress) {
        if (checkpoint_) {
            checkpoint_->add(hits);
        }
        if (checkpoint_ && saved_progress && !save_failure_) {
            save_failure_ = checkpoint_->save(*saved_progress);
        }
        for (Hit& hit : hits) {
            deliver(std::move(hit));
        }
    }

    void report_record() {
        if (search_->goal != Goal::best || !options_->on_record) {
            return;
        }
        const Findings held = loop_.with_source([&] { return tracker_.collector().held(); });
        if (!held.hits.empty() && held.hits.front().index != last_record_) {
            last_record_ = held.hits.front().index;
            options_->on_record(held.hits.front());
        }
    }

    void report_progress() {
        if (!options_->on_progress || seconds_since(last_progress_) < progress_interval) {
            return;
        }
        last_progress_ = Clock::now();
        const Scheduler::Snapshot snapshot = loop_.snapshot();
        if (is_building(snapshot)) {
            return;
        }
        const Count searched = loop_.with_source([&] { return tracker_.searched(); });
        const double rate =
            snapshot.preparing ? 0
                               : static_cast<double>(searched - result_.resumed) / snapshot.seconds;
        Progress progress = estimate_progress(*search_, searched, rate);
        progress.hits = hits_;
        if (options_->time_limit) {
            progress.seconds_left =
                std::min(progress.seconds_left.value_or(HUGE_VAL), std::max(time_left(), 0.0));
        }
        options_->on_progress(progress);
    }

    Result make_result(bool keep_going) {
        Scheduler::Snapshot snapshot = loop_.snapshot();
        result_.seconds = snapshot.seconds;
        result_.setup_seconds = std::max(0.0, seconds_since(search_->started) - snapshot.seconds);
        result_.devices = std::move(snapshot.devices);
        // Read everything under one lock, because a batch that outlasted the drain may still
        // finish.
        bool is_unreliable = false;
        auto [saved_progress, hits] = loop_.with_source([&] {
            is_unreliable = tracker_.has_unreliable_hits();
            result_.searched = tracker_.searched();
            const auto& failure = tracker_.failure();
            result_.resume_from =
                failure && tracker_.done() ? failure->index() : tracker_.lowest_untested();
            return std::pair(tracker_.saved_progress(), tracker_.collector().take_final_hits());
        });
        if (description_of(search_->goal).is_experiment) {
            result_.searched =
                saved_progress.finished.empty() ? 0 : saved_progress.finished.front().count;
        }
        result_.resumed = std::min(result_.resumed, result_.searched);
        if (is_unreliable) {
            retract_new_hits(std::move(hits), saved_progress);
        } else {
            save_and_deliver(std::move(hits), saved_progress);
        }
        Findings& held = saved_progress.findings;
        for (Hit& hit : held.hits) {
            deliver(std::move(hit));
        }
        const bool has_found = hits_ > 0 || !is_zero(held.counts);
        store_counts(search_->goal, std::move(held.counts), result_);
        result_.resume_count =
            result_.resume_from ? search_->range.end() - *result_.resume_from : 0;
        if (!result_.resume_from) {
            result_.status = has_found ? Status::found : Status::exhausted;
        } else if (search_->goal == Goal::best && keep_going && hits_ > 0) {
            result_.status = Status::found;
        }
        return std::move(result_);
    }

    const Search* search_;
    const SearchOptions* options_;
    Result result_;
    Count hits_ = 0;
    std::optional<u64> last_record_;
    std::unique_ptr<Checkpoint> checkpoint_;
    std::optional<std::string> save_failure_;
    RangeTracker tracker_;
    SearchLoop loop_;
    Clock::time_point last_progress_ = Clock::now();
};

} // namespace

Result run_search(const WorkerThreads& worker_threads, const Search& search,
                  const SearchOptions& options) {
    warn_of_caveat(search, options);
    if (const auto& delegate = options.delegate) {
        return SearchController<DelegatedLoop>(search, options,
                                               [&](RangeTracker& tracker) {
                                                   return DelegatedLoop(*delegate, search, tracker,
                                                                        options);
                                               })
            .run();
    }
    double indices = expected_indices(search);
    if (options.time_limit) {
        double cpu_threads = 0;
        for (const auto& worker_thread : worker_threads) {
            cpu_threads +=
                worker_thread->info().backend == Backend::cpu ? worker_thread->info().units : 0;
        }
        indices = std::min(indices, *options.time_limit * cpu_threads * blocks_per_thread_second /
                                        search.job->cost());
    }
    Search fitted = search;
    if (JobPtr job = search.job->for_short_search(indices)) {
        fitted.job = std::move(job);
    }
    SearchOptions bounded = options;
    bounded.launch.max_latency =
        latency_within(options.launch, options.time_limit.value_or(HUGE_VAL) / 10);
    return SearchController<Loop>(fitted, bounded,
                                  [&](RangeTracker& tracker) {
                                      return Loop(worker_threads, tracker, bounded, bounded);
                                  })
        .run();
}

Result run_search_inline(InlineRunner& runner, const Search& search, const SearchOptions& options) {
    warn_of_caveat(search, options);
    const auto make_loop = [&](RangeTracker& tracker) {
        return InlineLoop(runner, tracker, options);
    };
    return SearchController<InlineLoop>(search, options, make_loop).run();
}

} // namespace sluice
