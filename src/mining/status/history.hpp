// The recent past of a miner, for its status page.
#pragma once

#include "sluice/mining.hpp"

#include <deque>

namespace sluice::status {

/// Keeps the rate of the last 24 hours and the last events, in bounded memory. Times are in seconds
/// since mining began.
class History {
public:
    static constexpr double span_seconds = 24 * 3600;
    static constexpr std::size_t max_points = 1440;
    static constexpr std::size_t max_events = 50;

    /// The mean rate over one step of time.
    struct Point {
        double seconds = 0; ///< The time of the step's last sample.
        double rate = 0;
        double samples = 0;
    };
    using TimedEvent = std::pair<double, MiningEvent>;

    /// A step lasts about two seconds at first. Whenever the points fill their room, it doubles,
    /// until it is a minute.
    void add_rate(double seconds, double rate);
    /// Jobs and accepted shares are left out, as they would crowd out all else.
    void add_event(double seconds, const MiningEvent& event);

    /// Both have the oldest first.
    [[nodiscard]] const std::deque<Point>& rates() const { return rates_; }
    [[nodiscard]] const std::deque<TimedEvent>& events() const { return events_; }

private:
    void add_point(const Point& point);

    static constexpr double longest_step = span_seconds / max_points;

    double step_ = longest_step / 32;
    std::deque<Point> rates_;
    std::deque<TimedEvent> events_;
};

} // namespace sluice::status
