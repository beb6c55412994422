#include "mining/controller.hpp"

#include "mining/block_jobs.hpp"
#include "mining/difficulty.hpp"
#include "net/threads.hpp"

#include <cmath>

namespace sluice::mining {
namespace {

constexpr double status_interval_seconds = 0.5;
/// Further events are dropped, so that a pool that floods us cannot exhaust memory.
constexpr std::size_t max_queued_events = 10'000;
constexpr u64 rejections_before_hint = 5;

std::vector<DeviceInfo> infos_of(const WorkerThreads& workers) {
    std::vector<DeviceInfo> infos(workers.size());
    std::ranges::transform(workers, infos.begin(), &WorkerThread::info);
    return infos;
}

} // namespace

MiningController::MiningController(const Algorithm& algorithm, const MineOptions& options,
                                   const WorkerThreads& workers, Supervision supervision,
                                   const SensorReader& read_sensors, Client& client)
    : algorithm_(&algorithm), options_(&options), devices_(infos_of(workers)), client_(&client),
      shares_(workers.size()), source_({[this](const BlockHeader& block) {
                                            return job_for_block(*algorithm_, block, *options_);
                                        },
                                        [this] { client_->wake(); },
                                        [this](const std::string& text) { queue_warning(text); }},
                                       shares_),
      loop_(workers, source_, options, options, std::move(supervision)) {
    for (const DeviceInfo& device : devices_) {
        watches_.emplace_back(device, read_sensors, options.max_celsius);
    }
}

MiningStatus MiningController::run() {
    report();
    {
        const std::jthread network = net::start_thread(
            "the pool client", [this](const std::stop_token& stop) { client_->run(*this, stop); });
        try {
            supervise();
        } catch (const Error&) {
            report(); // The caller's last status must show the failure.
            throw;
        }
        finish_shares();
    }
    return report();
}

void MiningController::supervise() {
    auto last_status = Clock::now();
    while (loop_.wait() && seconds_since(started_) < options_->time_limit.value_or(HUGE_VAL)) {
        const auto failure = loop_.with_source([&] { return last_pool_failure_; });
        deliver_events();
        if (failure) {
            throw NetworkError(format("no pool is left to try; {}", *failure));
        }
        if (seconds_since(last_status) >= status_interval_seconds) {
            last_status = Clock::now();
            report();
        }
    }
}

void MiningController::finish_shares() {
    loop_.drain();
    const auto start = Clock::now();
    while (seconds_since(start) < 1 && loop_.with_source([&] { return shares_.has_pending(); })) {
        std::this_thread::sleep_for(Seconds(0.005));
    }
}

MiningStatus MiningController::report() {
    const Scheduler::Snapshot snapshot = loop_.snapshot();
    const auto now = Clock::now();
    MiningStatus status = loop_.with_source([&] { return locked_status(snapshot); });
    for (std::size_t i = 0; i < devices_.size(); ++i) {
        MinerFigures& figures = status.devices[i];
        figures.rate = watches_[i].rate.update(now, snapshot.devices[i].searched);
        apply_sensors(i, figures);
        if (std::exchange(watches_[i].reported_restarts, figures.restarts) != figures.restarts) {
            loop_.with_source([&] {
                queue_event({"restarted", format("restart {}", figures.restarts), figures.id});
            });
        }
    }
    status.total = total_of(status.devices);
    client_->set_rate(status.total.rate);
    deliver_events();
    if (options_->on_status) {
        options_->on_status(status);
    }
    return status;
}

MiningStatus MiningController::locked_status(const Scheduler::Snapshot& snapshot) const {
    MiningStatus status = pool_status_;
    status.algorithm = algorithm_->name;
    status.seconds = seconds_since(started_);
    if (last_accepted_) {
        status.seconds_since_share = seconds_since(*last_accepted_);
    }
    status.switch_delay_p99 = source_.switch_delay_p99();
    for (std::size_t i = 0; i < devices_.size(); ++i) {
        const DeviceReport& device = snapshot.devices[i];
        MinerFigures& figures = status.devices.emplace_back();
        figures.id = device.id;
        figures.name = printable(devices_[i].name);
        figures.pci_address = devices_[i].pci_address;
        figures.restarts = snapshot.activities[i].generation;
        figures.error = printable(device.error);
        if (!device.error.empty()) {
            figures.state = "failed";
        } else if (!source_.has_work()) {
            figures.state = "idle";
        } else {
            figures.state = snapshot.activities[i].is_preparing ? "preparing" : "mining";
        }
        figures.accepted_rate = shares_.accepted_hashes(i) / status.seconds;
        figures.shares = shares_.counts(i);
        figures.shares.failed_verification = device.false_hits;
    }
    return status;
}

void MiningController::apply_sensors(std::size_t device, MinerFigures& figures) {
    const Sensors sensors = watches_[device].sensors.latest();
    figures.celsius = sensors.celsius;
    figures.watts = sensors.watts;
    figures.fan_percent = sensors.fan_percent;
    figures.core_mhz = sensors.core_mhz;
    figures.memory_mhz = sensors.memory_mhz;
    figures.hashes_per_joule = efficiency(figures.rate, sensors.watts);
    const bool had_temperature = std::exchange(watches_[device].has_temperature, !!sensors.celsius);
    if (options_->max_celsius && had_temperature && !sensors.celsius) {
        warn(format("the temperature of {} cannot be read, so --max-temp does not protect it",
                    figures.id));
    }
    TemperatureLimit& limit = watches_[device].temperature_limit;
    if (limit.update(sensors.celsius)) {
        loop_.pause(device, limit.is_too_hot());
        warn(format("{} is at {:.0f} C, and {}", figures.id, sensors.celsius.value_or(0),
                    limit.is_too_hot() ? "pauses to cool down" : "resumes mining"));
    }
    if (limit.is_too_hot() && figures.error.empty()) {
        figures.state = "too hot";
    }
}

void MiningController::queue_event(MiningEvent event) {
    if (events_.size() < max_queued_events) {
        events_.push_back(std::move(event));
    }
}

void MiningController::deliver_events() {
    for (const MiningEvent& event : loop_.with_source([&] { return std::exchange(events_, {}); })) {
        if (event.kind.empty() && options_->on_notice) {
            options_->on_notice(event.text);
        } else if (!event.kind.empty() && options_->on_event) {
            options_->on_event(event);
        }
    }
}

void MiningController::on_connected(const Pool& pool, const std::string& dialect) {
    const std::string address = pool.endpoint.text();
    loop_.with_source([&] {
        if (!pool_status_.pool.empty() && pool_status_.pool != address) {
            ++pool_status_.pool_switches;
        }
        pool_status_.pool = address;
        pool_status_.worker = printable(pool.rig_name());
        pool_status_.dialect = dialect;
        pool_status_.connected = true;
        queue_event({"connected", format("{} ({})", address, dialect), ""});
    });
}

void MiningController::on_disconnected(const std::string& why,
                                       const std::vector<PoolShare>& unanswered) {
    loop_.with_source([&] {
        source_.stop();
        pool_status_.connected = false;
        for (const PoolShare& share : unanswered) {
            shares_.add_stale(share.device);
        }
        if (!why.empty()) {
            queue_event({"disconnected", why, ""});
        }
    });
}

void MiningController::on_job(PoolJob job) {
    loop_.with_source([&] {
        ++pool_status_.jobs;
        queue_event({"job", job.name, ""});
        source_.start(std::move(job));
    });
}

void MiningController::on_target(const Digest& target) {
    const double difficulty = difficulty_of(target);
    loop_.with_source([&] {
        source_.set_target(target);
        if (std::exchange(pool_status_.difficulty, difficulty) != difficulty) {
            queue_event({"difficulty", difficulty_text(difficulty), ""});
        }
    });
}

void MiningController::on_share_result(const ShareResult& result) {
    loop_.with_source([&] {
        shares_.add_result(result);
        const MiningEvent::ShareDetails share{difficulty_of(result.share.hash), result.latency,
                                              shares_.total(&ShareCounts::accepted),
                                              shares_.total(&ShareCounts::rejected)};
        pool_status_.latency = share.latency;
        if (!result.rejection) {
            pool_status_.best_share =
                std::max(pool_status_.best_share.value_or(0), share.difficulty);
            last_accepted_ = Clock::now();
        }
        queue_event({result.rejection ? "rejected" : "accepted", result.rejection.value_or(""),
                     devices_[result.share.device].id, share});
        if (shares_.rejections_in_a_row() != rejections_before_hint) {
            return;
        }
        if (const std::string others = lookalikes_of(coin_of(algorithm_->name)); !others.empty()) {
            queue_warning(format(
                "the pool rejects shares that the reference confirms; does it want {}?", others));
        }
    });
}

void MiningController::on_share_lost(const PoolShare& share) {
    loop_.with_source([&] { shares_.add_stale(share.device); });
}

void MiningController::on_message(const std::string& message) {
    loop_.with_source([&] { queue_event({"message", message, ""}); });
}

void MiningController::on_pools_exhausted(const std::string& why) {
    loop_.with_source([&] { last_pool_failure_ = why; });
}

void MiningController::warn(const std::string& text) {
    loop_.with_source([&] { queue_warning(text); });
}

std::vector<PoolShare> MiningController::take_shares(std::size_t max_count) {
    return loop_.with_source([&] { return source_.take_shares(max_count); });
}

std::optional<std::string> MiningController::why_unusable(const BlockHeader& block) const {
    if (!algorithm_->has_dag) {
        return std::nullopt;
    }
    try {
        return why_too_large(*job_for_block(*algorithm_, block, *options_), devices_);
    } catch (const InputError& error) {
        return error.what();
    }
}

} // namespace sluice::mining
