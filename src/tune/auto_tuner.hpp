// Decides which launch settings a device uses at each moment of a search.
#pragma once

#include "tune/store.hpp"
#include "tune/tuner.hpp"

#include <memory>

namespace sluice {

/// The user's overrides come first, then stored settings, then the defaults. A long search with
/// neither overrides nor stored settings tries other settings on its own batches, and stores the
/// best. On a GPU it varies only settings that need no compilation, so the device never waits. It
/// reads no clock: all its times come from record_batch().
class AutoTuner {
public:
    static constexpr double seconds_before_tuning = 5;
    static constexpr double trial_seconds = 0.15;

    AutoTuner(DeviceInfo device, std::shared_ptr<TuningStore> store)
        : device_(std::move(device)), store_(std::move(store)) {}

    using Warn = std::function<void(const std::string&)>;
    /// Starts a search. `warn` receives messages for the user.
    void begin(const LaunchOptions& options, bool may_tune, Warn warn);

    /// Returns the settings to run with now. Throws InputError if the device cannot take an
    /// override.
    Tuning choose(const TuningSpace& space);

    struct BatchTiming {
        double indices = 0;
        double seconds = 0; ///< How long it had the device to itself.
        double latency = 0; ///< Seconds from its launch to its completion.
        double hits = 0;
    };
    void record_batch(const BatchTiming& batch);

    /// Whether it is time for other settings. If so, the caller waits for the batches in flight,
    /// calls switch_settings(), and then calls choose() again.
    [[nodiscard]] bool should_switch() const;
    void switch_settings();

    /// If the current settings are on trial, records that they failed. Returns whether they were.
    bool fail_trial(const std::string& failure);

    /// Reports that the chosen settings did not load, or failed the self-test. Returns whether
    /// choose() has others to offer.
    bool reject_settings(const std::string& failure);

    /// Reports that the kernel needs blocks of at most `limit` threads. Returns whether choose()
    /// now has other settings to offer, which it does not if the user chose the size.
    bool limit_block_size(unsigned limit, const std::string& failure);

private:
    void read_stored();
    void discard_stored(const std::string& why);
    [[nodiscard]] std::optional<Trial> trial() const;

    DeviceInfo device_; // Its max_block_size is lowered to what the current kernel allows.
    unsigned device_block_limit_ = device_.max_block_size;
    std::shared_ptr<TuningStore> store_;
    LaunchOptions options_;
    bool may_tune_ = false;
    Warn warn_;

    TuningSpace space_;
    std::optional<Tuning> stored_;
    bool is_done_ = false; // Whether this search has nothing left to tune.
    std::optional<Tuner> tuner_;
    BatchTiming sum_; // The total of the batches since the last switch.
    double batches_ = 0;
};

} // namespace sluice
