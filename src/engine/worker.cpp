#include "engine/worker.hpp"

#include "engine/proof.hpp"

#include <utility>

namespace sluice {
namespace {

/// A device is dropped at its third batch with a false hit. Good batches wear strikes off, so that
/// rare slips do not add up over a month.
constexpr double most_strikes = 2.5;
constexpr double forgiven_per_batch = 0.001;

/// Leaves room for batches that run over their estimate.
constexpr double share_of_latency = 0.8;

} // namespace

bool Worker::serve(Board& board, std::size_t seat, const LaunchOptions& options) {
    board_ = &board;
    seat_ = seat;
    options_ = options;
    steering_.begin(options, board.appetite().may_tune,
                    [&](const std::string& warning) { board.notify(warning); });
    current_.job = nullptr;
    try {
        run();
        return true;
    } catch (const Abandoned&) {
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

void Worker::run() {
    while (true) {
        if (flights_.empty() && steering_.wants_change()) {
            steering_.change();
            current_.job = nullptr;
        }
        if (advance()) {
            continue;
        }
        if (flights_.empty()) {
            return;
        }
        look_ahead();
        land();
    }
}

bool Worker::advance() {
    const bool idle = flights_.empty();
    if (!idle && (flights_.size() >= current_.tuning.streams || steering_.wants_change())) {
        return false;
    }
    const auto work = board_->take(seat_, request(), idle);
    if (!work) {
        return false;
    }
    if (!work->range.empty()) {
        // A batch may end before its launch returns, and must not then seem to have taken no time.
        const auto launched = Clock::now();
        flights_.push_back(
            {*work, proved_.program->launch(current_.plan.constants, work->range), launched});
        return true;
    }
    Assignment next = assign(work->job, work->range.first);
    if (can_run(next)) {
        adopt(std::move(next));
        return true;
    }
    if (idle) {
        prepare(std::move(next));
    }
    return idle;
}

Board::Request Worker::request() const {
    if (!current_.job) {
        return {};
    }
    const auto& [job, tuning, plan] = current_;
    const LaunchShape shape = proved_.program->shape();
    const u32 span = plan.kernel.span;
    Pacer::Limits limits{Count{shape.resident_threads} * span,
                         Count{1} << options_.intensity.value_or(31),
                         share_of_latency * options_.max_latency / tuning.streams};
    if (tuning.work_per_thread != 0) {
        limits.most = std::min(limits.most, Count{shape.threads()} * tuning.work_per_thread * span);
    }
    return {job.get(), plan.range, pacer_.batch_size(limits, job->hit_chance(), board_->appetite()),
            span};
}

Assignment Worker::assign(const JobPtr& job, u64 index) {
    const Tuning tuning = steering_.choose(job->tuning_space(device_->info()));
    return {job, tuning, job->plan(index, device_->info(), tuning)};
}

bool Worker::can_run(const Assignment& next) const {
    return proved_.program && next.tuning == current_.tuning &&
           next.plan.kernel == current_.plan.kernel &&
           next.plan.datasets == current_.plan.datasets &&
           proved_.proof_size >= proof_size(next.plan, proved_.program->shape());
}

void Worker::adopt(Assignment next) {
    current_ = std::move(next);
    looked_ahead_ = false;
    board_->running(seat_, current_.tuning, proved_.program->shape());
}

void Worker::prepare(Assignment next) {
    board_->preparing(seat_);
    current_.job = nullptr;
    const BuildWatcher watch = [this](const Build& build) {
        if (!board_->building(seat_, build)) {
            throw Abandoned();
        }
    };
    try {
        proved_ = loader_.load(next, std::move(proved_), watch);
    } catch (const Error& error) {
        if (steering_.try_another(error.what())) {
            return;
        }
        throw;
    }
    pacer_ = {};
    adopt(std::move(next));
}

void Worker::look_ahead() {
    if (!looked_ahead_ && board_->appetite().follows_chain) {
        const JobPtr later = current_.job->successor();
        looked_ahead_ = loader_.look_ahead(
            later ? std::optional(assign(later, later->domain().first)) : std::nullopt);
    }
}

void Worker::land() {
    InFlight landing = std::move(flights_.front());
    flights_.pop_front();
    Findings findings = std::exchange(landing.flight, nullptr)->wait();
    const Range batch = landing.lease.range;
    const auto landed = Clock::now();
    const auto begun = std::max(landing.launched, std::exchange(last_landing_, landed));
    const double seconds = Seconds(landed - begun).count();
    pacer_.timed(batch.count, seconds);
    steering_.landed({static_cast<double>(batch.count), seconds, seconds_since(landing.launched),
                      static_cast<double>(findings.reported)});

    const bool complete = findings.reported == findings.offsets.size();
    if (!complete && findings.reported > hit_capacity && findings.reported <= batch.count) {
        pacer_.overflowed(batch.count, findings.reported);
        board_->give_back(seat_, 0);
        return;
    }
    Verdict verdict = complete ? verify(*landing.lease.job, batch, std::move(findings.offsets),
                                        board_->appetite().lowest_only)
                               : Verdict{{}, 1};
    if (verdict.false_hits > 0) {
        distrust(verdict.false_hits);
        return;
    }
    pacer_.verified(verdict.hits.size(), seconds_since(last_landing_));
    strikes_ = std::max(0.0, strikes_ - forgiven_per_batch);
    board_->finish(seat_, std::move(verdict.hits));
}

/// A device that got one index wrong may have missed another, so nothing in flight counts. Its
/// memory may be at fault, in a place that no sample would show, so its datasets are made again.
void Worker::distrust(u64 false_hits) {
    if (std::ranges::any_of(current_.plan.datasets,
                            [](const Dataset& data) { return !!data.recipe; })) {
        board_->doubt(seat_);
    }
    steering_.refute_trial("it reported a false hit");
    board_->give_back(seat_, false_hits);
    for (; !flights_.empty(); flights_.pop_front()) {
        flights_.front().flight->wait();
        board_->give_back(seat_, 0);
    }
    if (++strikes_ > most_strikes) {
        throw DeviceError("it keeps reporting hits that the reference refuses");
    }
    current_.job = nullptr;
    loader_.discard_datasets(std::move(proved_));
}

} // namespace sluice
