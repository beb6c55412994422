#include "engine/worker.hpp"

#include "engine/verify.hpp"
#include "tune/choice.hpp"

#include <utility>

namespace sluice {
namespace {

/// Each batch with a false hit adds 1 to a device's score, so the third such batch drops the
/// device. Good batches lower the score slowly, so that rare errors do not add up over a month.
constexpr double max_false_hit_score = 2.5;
constexpr double score_decay_per_batch = 0.001;

/// Batches are sized to fill this much of the maximum latency, because some run over their
/// estimate.
constexpr double latency_fraction = 0.8;

constexpr unsigned outdated_builds_before_warning = 5;

/// Ends the build of a dataset that the chain has moved past.
class BuildOutdated : public std::exception {};

} // namespace

std::exception_ptr Worker::serve(Scheduler& scheduler, WorkerId id, const LaunchOptions& options) {
    scheduler_ = &scheduler;
    id_ = id;
    options_ = options;
    auto_tuner_.begin(options, scheduler.batch_policy().may_tune,
                      [&](const std::string& warning) { scheduler.add_notice(warning); });
    specialiser_.begin(scheduler.batch_policy().may_tune && !has_overrides(options));
    current_.job = nullptr;
    recounter_.check_next();
    try {
        run();
        return nullptr;
    } catch (const BuildCancelled&) {
        return nullptr;
    } catch (const InputError&) {
        scheduler.fail(id, std::current_exception());
        in_flight_.clear();
        return nullptr;
    } catch (const std::exception&) {
        return std::current_exception();
    }
}

void Worker::run() {
    while (true) {
        if (in_flight_.empty() && auto_tuner_.should_switch()) {
            auto_tuner_.switch_settings();
            current_.job = nullptr;
        }
        if (in_flight_.empty() && specialiser_.should_switch(current_)) {
            current_.job = nullptr;
        }
        if (start_next()) {
            continue;
        }
        if (in_flight_.empty()) {
            return;
        }
        look_ahead();
        complete_oldest();
    }
}

bool Worker::start_next() {
    const bool idle = in_flight_.empty();
    if (!idle && (in_flight_.size() >= current_.tuning.streams || auto_tuner_.should_switch() ||
                  specialiser_.should_switch(current_))) {
        return false;
    }
    const auto work = scheduler_->take(id_, request(), idle);
    if (!work) {
        return false;
    }
    if (!work->range.empty()) {
        // Read the clock first: a batch may complete before launch() returns, and must not then
        // seem to have taken no time.
        const auto launched = Clock::now();
        in_flight_.push_back(
            {*work, tested_.program->launch(current_.plan.constants, work->range), launched});
        return true;
    }
    PlannedJob next = plan_job(work->job, work->range.first);
    if (fits_loaded_program(next)) {
        switch_to(std::move(next));
        return true;
    }
    if (idle) {
        load_program(std::move(next));
    }
    return idle;
}

Scheduler::Request Worker::request() const {
    if (!current_.job) {
        return {};
    }
    const auto& [job, tuning, plan] = current_;
    const LaunchShape shape = tested_.program->shape();
    const u32 span = plan.kernel.span;
    BatchSizer::Limits limits{
        Count{shape.resident_threads} * span, Count{1} << options_.intensity.value_or(31),
        latency_fraction * options_.max_latency / tuning.streams, plan.kernel.counters};
    const bool limits_loops = std::ranges::count(device_->info().features, loop_limit_feature) > 0;
    if (const unsigned items = limits_loops ? 1 : tuning.work_per_thread; items != 0) {
        limits.max_size = std::min(limits.max_size, Count{shape.threads()} * items * span);
    }
    return {job.get(), plan.range,
            batch_sizer_.batch_size(limits, job->hit_chance(), scheduler_->batch_policy()), span};
}

PlannedJob Worker::plan_job(const JobPtr& job, u64 index) {
    const Tuning tuning = auto_tuner_.choose(job->tuning_space(device_->info()));
    PlannedJob planned{job, tuning, job->plan(index, device_->info(), tuning)};
    specialiser_.choose_kernel(planned);
    return planned;
}

/// The first job of a search with expected hits is always loaded, because loading looks for them.
bool Worker::fits_loaded_program(const PlannedJob& next) const {
    return tested_.program && next.tuning == current_.tuning &&
           (current_.job || next.job->expected_hits().empty()) &&
           next.plan.kernel == current_.plan.kernel &&
           next.plan.datasets == current_.plan.datasets &&
           tested_.self_test_size >= self_test_size(next.plan, tested_.program->shape());
}

void Worker::switch_to(PlannedJob next) {
    current_ = std::move(next);
    looked_ahead_ = false;
    scheduler_->report_tuning(id_, current_.tuning, tested_.program->shape());
}

void Worker::load_program(PlannedJob next) {
    scheduler_->report_preparing(id_);
    current_.job = nullptr;
    const BuildCallback on_progress = [&](const Build& build) {
        if (!scheduler_->report_build(id_, build)) {
            throw BuildCancelled();
        }
        if (is_outdated(next)) {
            throw BuildOutdated();
        }
    };
    try {
        tested_ = loader_.load(next, std::move(tested_), on_progress);
    } catch (const BuildOutdated&) {
        if (++outdated_builds_ == outdated_builds_before_warning) {
            scheduler_->add_notice(
                format("{} is too slow to mine this coin: new blocks keep coming before "
                       "it has built their tables",
                       device_->info().id));
        }
        return;
    } catch (const BlockTooLarge& error) {
        if (auto_tuner_.limit_block_size(error.fitting(), error.what())) {
            return;
        }
        throw;
    } catch (const Error& error) {
        if (auto_tuner_.reject_settings(error.what())) {
            return;
        }
        throw;
    }
    outdated_builds_ = 0;
    batch_sizer_ = {};
    recounter_.check_next();
    switch_to(std::move(next));
}

bool Worker::is_outdated(const PlannedJob& planned) const {
    const JobPtr newest =
        scheduler_->batch_policy().follows_chain ? scheduler_->next_job() : nullptr;
    return newest && newest != planned.job &&
           newest->plan(newest->domain().first, device_->info(), planned.tuning).datasets !=
               planned.plan.datasets;
}

void Worker::look_ahead() {
    if (!looked_ahead_ && scheduler_->batch_policy().follows_chain) {
        const JobPtr later = current_.job->successor();
        looked_ahead_ = loader_.look_ahead(
            later ? std::optional(plan_job(later, later->domain().first)) : std::nullopt);
    }
}

void Worker::complete_oldest() {
    InFlight oldest = std::move(in_flight_.front());
    in_flight_.pop_front();
    ReportedHits found = std::exchange(oldest.queued, nullptr)->wait();
    const Range batch = oldest.lease.range;
    const auto completed = Clock::now();
    const auto begun = std::max(oldest.launched, std::exchange(last_completion_, completed));
    const double seconds = Seconds(completed - begun).count();
    if (found.untested > 0) {
        batch_sizer_.record_stop();
    } else {
        batch_sizer_.record_time(batch.count, seconds);
        specialiser_.record_batch(current_, batch, seconds);
        if (!Specialiser::runs_general_kernel(current_.plan)) {
            auto_tuner_.record_batch({static_cast<double>(batch.count), seconds,
                                      seconds_since(oldest.launched),
                                      static_cast<double>(found.reported)});
        }
    }

    const std::optional<Count> tested =
        found.counts.empty() ? finish_hits(oldest.lease, std::move(found))
                             : finish_counts(oldest.lease, std::move(found), seconds);
    if (tested && *tested < batch.count) {
        step_past_stop(*oldest.lease.job, Range::between(batch.first + *tested, batch.end()));
    }
}

std::optional<Count> Worker::finish_hits(const Lease& lease, ReportedHits found) {
    const Range batch = lease.range;
    // If the result buffer overflowed, the range is searched again in smaller batches.
    if (found.reported > hit_capacity && found.reported <= batch.count) {
        batch_sizer_.record_overflow(batch.count, found.reported);
        scheduler_->give_back(id_);
        return std::nullopt;
    }
    VerifiedHits verified =
        verify(*lease.job, batch, std::move(found), scheduler_->batch_policy().lowest_only,
               [this](u64 index) { scheduler_->report_checking(id_, index); });
    if (verified.false_hits > 0) {
        recover_from_false_hits(verified.false_hits);
        return std::nullopt;
    }
    batch_sizer_.record_verification(verified.hits.size(), seconds_since(last_completion_));
    false_hit_score_ = std::max(0.0, false_hit_score_ - score_decay_per_batch);
    const Count tested = batch.count - verified.untested;
    if (tested > 0) {
        scheduler_->finish(id_, tested, {std::move(verified.hits)});
    }
    return tested;
}

Count Worker::finish_counts(const Lease& lease, ReportedHits found, double seconds) {
    const auto distrust = [&] {
        scheduler_->reopen_finished(id_);
        return DeviceError("its counts differ from a recount, so all that this run had counted is "
                           "discarded");
    };
    // A job that counts has the same constants throughout its search.
    const Bytes& constants = current_.plan.constants;
    // If the kernel stopped early, its counts include work above the stop. So the indices below the
    // stop are counted again by themselves.
    Range tested = lease.range;
    while (found.untested > 0) {
        if (found.untested > tested.count) {
            throw distrust();
        }
        tested.count -= found.untested;
        if (tested.empty()) {
            return 0;
        }
        found = tested_.program->launch(constants, tested)->wait();
    }
    if (!recounter_.accepts(*tested_.program, *lease.job, constants, tested, found.counts, seconds,
                            [this](u64 index) { scheduler_->report_checking(id_, index); })) {
        throw distrust();
    }
    scheduler_->finish(id_, tested.count, {{}, std::move(found.counts)});
    return tested.count;
}

/// The reference decides the one index, and the others are searched again. It may never return, so
/// it is not asked while lower indices are waiting.
void Worker::step_past_stop(const Job& job, Range rest) {
    if (!scheduler_->is_most_urgent(rest)) {
        scheduler_->give_back(id_);
        return;
    }
    scheduler_->report_checking(id_, rest.first);
    Findings findings{{}, Counts(current_.plan.kernel.counters)};
    try {
        if (const auto cause = job.explain_stop(rest.first)) {
            scheduler_->add_notice_once(*cause);
        }
        if (!findings.counts.empty()) {
            job.count({rest.first, 1}, findings.counts);
        } else if (auto hit = job.check(rest.first)) {
            findings.hits.push_back(std::move(*hit));
        }
    } catch (const UntestableIndex& failure) {
        if (!scheduler_->stop_at(failure)) {
            throw;
        }
        scheduler_->give_back(id_);
        return;
    }
    scheduler_->finish(id_, 1, std::move(findings));
    if (rest.count > 1) {
        scheduler_->give_back(id_);
    }
}

/// A device that got one index wrong may have missed another, so the batches in flight are given
/// back too. The fault may lie in its memory, where no sample would show it, so its datasets are
/// rebuilt.
void Worker::recover_from_false_hits(u64 false_hits) {
    scheduler_->report_false_hits(id_, false_hits);
    if (std::ranges::any_of(current_.plan.datasets,
                            [](const Dataset& data) { return !!data.builder; })) {
        scheduler_->reopen_finished(id_);
    }
    auto_tuner_.fail_trial("it reported a false hit");
    scheduler_->give_back(id_);
    for (; !in_flight_.empty(); in_flight_.pop_front()) {
        in_flight_.front().queued->wait();
        scheduler_->give_back(id_);
    }
    if (++false_hit_score_ > max_false_hit_score) {
        throw DeviceError("it keeps reporting hits that fail verification");
    }
    current_.job = nullptr;
    loader_.discard_datasets(std::move(tested_));
}

} // namespace sluice
