#include "engine/worker.hpp"

#include "core/files.hpp"
#include "engine/proof.hpp"
#include "tune/choice.hpp"

#include <bit>

namespace sluice {
namespace {

/// A device is dropped at its third batch with a false hit. Good batches wear strikes off, so that
/// rare slips do not add up over a month.
constexpr double most_strikes = 2.5;
constexpr double forgiven_per_batch = 0.001;

constexpr std::size_t most_proofs_kept = 256;

/// Leaves room for batches that run over their estimate.
constexpr double share_of_latency = 0.8;

u64 proof_key(const Plan& plan, const Tuning& tuning) {
    return fingerprint(format("{} {} {} {} {} {}", plan.kernel.source,
                              std::bit_cast<std::uintptr_t>(plan.kernel.cpu.search), plan.span,
                              tuning.block_size, tuning.grid_size, tuning.register_cap));
}

} // namespace

bool Worker::serve(Board& board, std::size_t seat, const LaunchOptions& options) {
    options_ = options;
    current_.job = nullptr;
    try {
        run(board, seat);
        return true;
    } catch (const InputError&) {
        board.fail(seat, std::current_exception());
        flights_.clear();
        return true;
    } catch (const std::exception&) {
        board.fail(seat, std::current_exception());
        return false;
    }
}

void Worker::run(Board& board, std::size_t seat) {
    while (true) {
        const bool idle = flights_.empty();
        const auto work = flights_.size() < current_.tuning.streams
                              ? board.take(seat, request(board.appetite()), idle)
                              : std::nullopt;
        if (work && !work->range.empty()) {
            flights_.push_back(
                {*work, program_->launch(current_.plan.constants, work->range), Clock::now()});
        } else if (work) {
            Assignment next = assign(*work);
            if (is_loaded(next) && is_proved(next)) {
                current_ = std::move(next);
            } else if (idle) {
                board.preparing(seat);
                prepare(next);
            } else {
                land(board, seat);
            }
        } else if (idle) {
            return;
        } else {
            land(board, seat);
        }
    }
}

Board::Request Worker::request(const Appetite& appetite) const {
    if (!current_.job) {
        return {};
    }
    const auto& [job, tuning, plan] = current_;
    const LaunchShape shape = program_->shape();
    Pacer::Limits limits{Count{shape.resident_threads} * plan.span,
                         Count{1} << options_.intensity.value_or(31),
                         share_of_latency * options_.max_latency / tuning.streams};
    if (tuning.work_per_thread != 0) {
        limits.most =
            std::min(limits.most, Count{shape.threads()} * tuning.work_per_thread * plan.span);
    }
    return {job.get(), plan.range, pacer_.batch_size(limits, job->hit_chance(), appetite),
            plan.span};
}

Worker::Assignment Worker::assign(const Lease& work) const {
    const DeviceInfo& info = device_->info();
    const TuningSpace space = work.job->tuning_space(info);
    const Tuning tuning = with_overrides(default_tuning(space, info), options_, space, info);
    return {work.job, tuning, work.job->plan(work.range.first, info, tuning)};
}

bool Worker::is_loaded(const Assignment& next) const {
    return program_ && next.tuning == current_.tuning && next.plan.span == current_.plan.span &&
           next.plan.kernel == current_.plan.kernel && next.plan.datasets == current_.plan.datasets;
}

bool Worker::is_proved(const Assignment& next) const {
    const auto proof = proved_.find(proof_key(next.plan, next.tuning));
    return proof != proved_.end() && proof->second >= proof_size(next.plan, program_->shape());
}

void Worker::prepare(const Assignment& next) {
    if (!is_loaded(next)) {
        program_ = device_->load(next.plan, next.tuning);
        pacer_ = {};
    }
    current_ = next;
    if (!is_proved(next)) {
        prove(*program_, *next.job, next.plan, device_->info(), next.tuning);
        if (proved_.size() >= most_proofs_kept) {
            proved_.clear();
        }
        proved_[proof_key(next.plan, next.tuning)] = proof_size(next.plan, program_->shape());
    }
}

void Worker::land(Board& board, std::size_t seat) {
    const InFlight landing = std::move(flights_.front());
    flights_.pop_front();
    Findings findings = landing.flight->wait();
    const Range batch = landing.lease.range;
    pacer_.timed(batch.count, seconds_since(std::max(landing.launched, last_landing_)));
    last_landing_ = Clock::now();

    const bool complete = findings.reported == findings.offsets.size();
    if (!complete && findings.reported > hit_capacity && findings.reported <= batch.count) {
        pacer_.overflowed(batch.count, findings.reported);
        board.give_back(seat, 0);
        return;
    }
    Verdict verdict = complete ? verify(*landing.lease.job, batch, std::move(findings.offsets),
                                        board.appetite().lowest_only)
                               : Verdict{{}, 1};
    if (verdict.false_hits == 0) {
        pacer_.verified(verdict.hits.size(), seconds_since(last_landing_));
        strikes_ = std::max(0.0, strikes_ - forgiven_per_batch);
        board.finish(seat, std::move(verdict.hits));
        return;
    }
    // A device that got one index wrong may have missed another, so nothing in the batch counts.
    board.give_back(seat, verdict.false_hits);
    if (++strikes_ > most_strikes) {
        throw DeviceError("it keeps reporting hits that the reference refuses");
    }
}

} // namespace sluice
