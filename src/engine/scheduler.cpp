#include "engine/scheduler.hpp"

#include "util/text.hpp"

#include <algorithm>
#include <utility>

namespace sluice {
namespace {

/// Compiling a kernel or computing a light cache takes far longer than a batch, so the device
/// timeout is this many times longer meanwhile.
constexpr double timeout_factor_while_preparing = 20;

/// Returns the start of `work` that fits the request, ending on a whole item where possible.
Range leading_part(Range work, const Scheduler::Request& request) {
    const Count wanted_end = work.first + request.count;
    const Count whole_items_end = wanted_end / request.span * request.span;
    const Count end = whole_items_end > work.first ? whole_items_end : wanted_end;
    return Range::between(work.first, std::min({end, work.end(), request.within.end()}));
}

} // namespace

Scheduler::Scheduler(WorkSource& source, const std::vector<std::string>& device_ids)
    : source_(&source), batch_policy_(source.batch_policy()), devices_(device_ids.size()) {
    for (std::size_t i = 0; i < devices_.size(); ++i) {
        devices_[i].report.id = device_ids[i];
    }
}

std::optional<Lease> Scheduler::take(WorkerId worker, const Request& request, bool block) {
    std::unique_lock lock(mutex_);
    DeviceState& state = devices_[worker.device];
    std::optional<Lease> lease;
    while (true) {
        if (state_of(worker) == nullptr || draining_ || source_->done()) {
            return std::nullopt;
        }
        lease = state.paused ? std::nullopt : source_->next();
        if (lease) {
            break;
        }
        if (!block) {
            return std::nullopt;
        }
        wake_workers_.wait(lock);
    }
    if (lease->job.get() != request.job || !request.within.contains(lease->range.first)) {
        lease->range.count = 0;
        return lease;
    }
    lease->range = leading_part(lease->range, request);
    lease->device = worker.device;
    source_->take(*lease);
    state.leases.emplace_back(*lease, Clock::now());
    state.activity.build.reset();
    state.first_batch = state.first_batch.value_or(Clock::now());
    set_phase(state, Phase::working);
    return lease;
}

void Scheduler::finish(WorkerId worker, Count count, Findings findings) {
    const std::scoped_lock lock(mutex_);
    if (state_of(worker) == nullptr || source_->done()) {
        return;
    }
    DeviceState& state = devices_[worker.device];
    state.has_worked = true;
    auto& [rest, taken] = state.leases.front();
    const Lease lease{rest.job, {rest.range.first, count}, worker.device};
    state.activity.latency +=
        (seconds_since(taken) - state.activity.latency) / ++state.finished_batches;
    state.lowest_finished =
        std::min(state.lowest_finished.value_or(lease.range.first), lease.range.first);
    state.report.searched += lease.range.count;
    state.report.hits += findings.hits.size();
    state.report.seconds = seconds_since(state.first_batch.value_or(Clock::now()));
    state.silent_seconds = 0;
    state.checking.reset();
    source_->finish(lease, std::move(findings));
    if (count == rest.range.count) {
        state.leases.pop_front();
    } else {
        rest.range = Range::between(lease.range.end(), rest.range.end());
    }
    wake_workers_.notify_all();
    if (draining_ || source_->done() || source_->has_results()) {
        wake_owner_.notify_all();
    }
}

void Scheduler::report_false_hits(WorkerId worker, u64 count) {
    const std::scoped_lock lock(mutex_);
    if (DeviceState* state = state_of(worker)) {
        state->report.false_hits += count;
        notices_.push_back(format("{} reported a hit that failed verification; its data will be "
                                  "rebuilt, and the batch will be searched again",
                                  state->report.id));
    }
}

void Scheduler::give_back(WorkerId worker) {
    const std::scoped_lock lock(mutex_);
    if (state_of(worker) == nullptr) {
        return;
    }
    DeviceState& state = devices_[worker.device];
    state.silent_seconds = 0;
    state.checking.reset();
    source_->give_back(state.leases.front().first);
    state.leases.pop_front();
    wake_workers_.notify_all();
    wake_owner_.notify_all();
}

void Scheduler::reopen_finished(WorkerId worker) {
    const std::scoped_lock lock(mutex_);
    DeviceState* state = state_of(worker);
    if (state == nullptr || source_->done()) {
        return;
    }
    if (const auto first = std::exchange(state->lowest_finished, std::nullopt)) {
        source_->reopen(*first);
    }
}

JobPtr Scheduler::next_job() const {
    const std::scoped_lock lock(mutex_);
    return source_ == nullptr ? nullptr : source_->next().value_or(Lease{}).job;
}

bool Scheduler::is_most_urgent(Range range) const {
    const std::scoped_lock lock(mutex_);
    if (source_ == nullptr || !source_->needs(range)) {
        return false;
    }
    const auto waiting = source_->next();
    return !waiting || waiting->range.first > range.first;
}

bool Scheduler::stop_at(const UntestableIndex& failure) {
    const std::scoped_lock lock(mutex_);
    return source_ == nullptr || source_->stop_at(failure);
}

void Scheduler::report_checking(WorkerId worker, u64 index) {
    const std::scoped_lock lock(mutex_);
    if (DeviceState* state = state_of(worker)) {
        state->checking = index;
        state->silent_seconds = 0;
    }
}

void Scheduler::report_preparing(WorkerId worker) {
    const std::scoped_lock lock(mutex_);
    if (DeviceState* state = state_of(worker)) {
        set_phase(*state, Phase::preparing);
    }
}

bool Scheduler::report_build(WorkerId worker, const Build& build) {
    const std::scoped_lock lock(mutex_);
    DeviceState* state = state_of(worker);
    if (state == nullptr) {
        return false;
    }
    state->activity.build = build;
    state->report.build_seconds = build.seconds;
    state->silent_seconds = 0;
    return !draining_ && !source_->done();
}

void Scheduler::report_tuning(WorkerId worker, const Tuning& tuning, const LaunchShape& shape) {
    const std::scoped_lock lock(mutex_);
    if (DeviceState* state = state_of(worker)) {
        state->report.tuning = tuning;
        state->activity.shape = shape;
    }
}

void Scheduler::add_notice(const std::string& notice) {
    const std::scoped_lock lock(mutex_);
    notices_.push_back(notice);
}

void Scheduler::add_notice_once(const StopCause& cause) {
    const std::scoped_lock lock(mutex_);
    if (reported_causes_.insert(cause.key).second) {
        notices_.push_back(cause.message);
    }
}

void Scheduler::fail(WorkerId worker, const std::exception_ptr& error) {
    const std::scoped_lock lock(mutex_);
    if (state_of(worker) == nullptr) {
        return;
    }
    try {
        std::rethrow_exception(error);
    } catch (const InputError&) {
        input_error_ = error;
    } catch (const DriverLost& failure) {
        drop(worker.device, failure.what(), true);
    } catch (const std::exception& failure) {
        drop(worker.device, failure.what());
    }
    wake_owner_.notify_all();
}

std::vector<Scheduler::Failure> Scheduler::wait(Seconds max_sleep, double device_timeout,
                                                std::span<const u64> batch_calls) {
    std::unique_lock lock(mutex_);
    const auto start = Clock::now();
    wake_owner_.wait_for(lock, max_sleep, [&] {
        return source_->done() || source_->has_results() || input_error_ || !failures_.empty();
    });
    if (input_error_) {
        std::rethrow_exception(input_error_);
    }
    // Count no more than the intended sleep, so that time for which the whole process was suspended
    // does not make a device time out.
    const double waited = std::min(seconds_since(start), max_sleep.count());
    for (std::size_t device = 0; device < devices_.size(); ++device) {
        DeviceState& state = devices_[device];
        const bool preparing = state.phase == Phase::preparing && !state.paused && source_->next();
        // Once a build is under way, it reports after every short batch.
        const auto& build = state.activity.build;
        const bool is_mid_build = build && build->share > 0 && build->share < 1;
        const u64 call = device < batch_calls.size() ? batch_calls[device] : 0;
        if (std::exchange(state.batch_call, call) != call && preparing) {
            state.silent_seconds = 0;
        }
        const bool may_be_slow = preparing && !is_mid_build && call == 0;
        const double limit = device_timeout * (may_be_slow ? timeout_factor_while_preparing : 1);
        state.silent_seconds =
            preparing || !state.leases.empty() ? state.silent_seconds + waited : 0;
        if (state.silent_seconds > limit) {
            time_out(device, limit);
        }
    }
    return std::exchange(failures_, {});
}

bool Scheduler::is_done() const {
    const std::scoped_lock lock(mutex_);
    return source_->done();
}

WorkerId Scheduler::readmit(std::size_t device) {
    const std::scoped_lock lock(mutex_);
    DeviceState& state = devices_[device];
    state.report.error.clear();
    state.checking.reset();
    set_phase(state, Phase::preparing);
    return {device, ++state.activity.generation};
}

std::vector<Scheduler::Failure> Scheduler::drain(Seconds timeout) {
    std::unique_lock lock(mutex_);
    draining_ = true;
    wake_workers_.notify_all();
    wake_owner_.wait_for(lock, timeout, [&] {
        return source_->done() || std::ranges::all_of(devices_, [](const DeviceState& state) {
                   return state.leases.empty();
               });
    });
    return std::exchange(failures_, {});
}

void Scheduler::pause(std::size_t device, bool paused) {
    const std::scoped_lock lock(mutex_);
    devices_[device].paused = paused;
    wake_workers_.notify_all();
}

void Scheduler::close() {
    const std::scoped_lock lock(mutex_);
    source_ = nullptr;
    wake_workers_.notify_all();
}

Scheduler::Snapshot Scheduler::snapshot() const {
    const std::scoped_lock lock(mutex_);
    Snapshot snapshot{{}, {}, seconds_, setup_seconds_, devices_in(Phase::working) == 0};
    (snapshot.preparing ? snapshot.setup_seconds : snapshot.seconds) +=
        seconds_since(last_phase_change_);
    for (const DeviceState& state : devices_) {
        snapshot.devices.push_back(state.report);
        snapshot.activities.push_back(state.activity);
        snapshot.activities.back().is_preparing = state.phase == Phase::preparing;
    }
    return snapshot;
}

std::vector<std::string> Scheduler::take_notices() {
    const std::scoped_lock lock(mutex_);
    return std::exchange(notices_, {});
}

Scheduler::DeviceState* Scheduler::state_of(WorkerId worker) {
    DeviceState& state = devices_[worker.device];
    const bool is_active = source_ != nullptr && state.phase != Phase::dropped &&
                           state.activity.generation == worker.generation;
    return is_active ? &state : nullptr;
}

std::size_t Scheduler::devices_in(Phase phase) const {
    return static_cast<std::size_t>(std::ranges::count(devices_, phase, &DeviceState::phase));
}

void Scheduler::set_phase(DeviceState& state, Phase phase) {
    if (state.phase == phase) {
        return;
    }
    const auto now = Clock::now();
    (devices_in(Phase::working) == 0 ? setup_seconds_ : seconds_) +=
        Seconds(now - std::exchange(last_phase_change_, now)).count();
    state.phase = phase;
    state.silent_seconds = 0;
}

/// If the job is to blame, any other device would hang in the same place, so the search ends there.
void Scheduler::time_out(std::size_t device, double seconds) {
    const DeviceState& state = devices_[device];
    if (!state.leases.empty() && (state.checking || state.report.id == "cpu")) {
        const Lease& lease = state.leases.front().first;
        const Range range = state.checking ? Range{*state.checking, 1} : lease.range;
        if (const auto why = lease.job->explain_stall(range, seconds)) {
            source_->stop_at({lease.range.first, *why});
            drop(device, *why);
            return;
        }
    }
    drop(device, format("it did not answer for {}", duration_text(seconds)));
}

void Scheduler::drop(std::size_t device, const std::string& why, bool needs_new_process) {
    DeviceState& state = devices_[device];
    set_phase(state, Phase::dropped);
    state.report.error = why;
    state.activity.build.reset();
    for (const auto& [lease, taken] : std::exchange(state.leases, {})) {
        source_->give_back(lease);
    }
    failures_.push_back({device, why, std::exchange(state.has_worked, false), needs_new_process});
    wake_workers_.notify_all();
}

} // namespace sluice
