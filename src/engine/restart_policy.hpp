// Decides whether and when a device that has failed is started again.
#pragma once

#include <algorithm>

namespace sluice {

/// The policy for one device. All times are in seconds, on any one clock.
class RestartPolicy {
public:
    static constexpr double first_delay = 1;
    static constexpr double max_delay = 60;
    /// A device that has run for this long starts again from the first delay.
    static constexpr double stable_seconds = 60;
    static constexpr unsigned max_failed_restarts = 5;

    /// Records a failure, and returns the time to wait before the restart. `had_worked` says
    /// whether the device finished a batch since it was last started.
    double on_failure(double now, bool had_worked) {
        const bool was_stable = had_worked && now - started_ >= stable_seconds;
        delay_ = std::clamp(was_stable ? 0 : 2 * delay_, first_delay, max_delay);
        has_ever_worked_ = has_ever_worked_ || had_worked;
        failed_restarts_ = had_worked ? 0 : failed_restarts_ + 1;
        started_ = now + delay_;
        return delay_;
    }

    [[nodiscard]] bool is_due(double now) const { return now >= started_; }

    /// Whether the device is unlikely to work again: it never has, or several restarts in a row
    /// have not helped. Such a device is still restarted, but only while another keeps the loop
    /// going.
    [[nodiscard]] bool is_hopeless() const {
        return failed_restarts_ >= (has_ever_worked_ ? max_failed_restarts : 1);
    }

private:
    double started_ = 0; // When the device was last started, or will be.
    double delay_ = 0;
    bool has_ever_worked_ = false;
    unsigned failed_restarts_ = 0;
};

} // namespace sluice
