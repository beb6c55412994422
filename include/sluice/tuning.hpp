// Finding the best launch settings.
#pragma once

#include "sluice/measure.hpp"

namespace sluice {

enum class Objective : std::uint8_t {
    rate,
    energy, ///< The fewest joules a hash. It needs a card that NVML answers for.
};

struct Measurement {
    double rate = 0;
    double latency = 0; ///< Mean seconds from queueing a batch to having its hits.
    std::optional<double> watts;
    std::string failure; ///< Why these settings cannot be chosen; empty if they can.
};

struct Trial {
    Tuning tuning;
    Measurement measurement;
    bool is_final = false; ///< A finalist, timed again in turn with the others.

    /// Hashes a second, or for each joule; 0 if it failed.
    [[nodiscard]] double merit(Objective objective) const {
        const double per = objective == Objective::energy ? measurement.watts.value_or(0) : 1;
        return measurement.failure.empty() && per > 0 ? measurement.rate / per : 0;
    }
};

/// A launch option that is set is held at that value, and the result is then not saved.
struct TuneOptions : DeviceOptions, Callbacks {
    Workload workload;
    Objective objective = Objective::rate;
    bool exhaustive = false;       ///< Every combination, in place of a few settings at a time.
    std::optional<double> seconds; ///< Of each trial. Default: 0.1, or 1 for energy.
    bool save = true;              ///< Whether later searches use the result.
    std::function<void(const DeviceInfo&, const Trial&)> on_trial;
};

struct TuneResult {
    std::string algorithm;
    DeviceInfo device;
    /// The settings that sluice would use untuned, and the best: each as its median final trial.
    Trial untuned;
    Trial best;
    std::vector<Trial> trials;
    std::string saved_in; ///< The tuning file, if it was written.
};

} // namespace sluice
