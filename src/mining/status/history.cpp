#include "mining/status/history.hpp"

#include <cmath>
#include <utility>

namespace sluice::status {

void History::add_rate(double seconds, double rate) {
    add_point({seconds, rate, 1});
    if (rates_.size() > max_points && step_ < longest_step) {
        step_ *= 2;
        for (const Point& point : std::exchange(rates_, {})) {
            add_point(point);
        }
    }
    while (rates_.size() > max_points || rates_.front().seconds < seconds - span_seconds) {
        rates_.pop_front();
    }
}

void History::add_point(const Point& point) {
    if (rates_.empty() ||
        std::floor(rates_.back().seconds / step_) != std::floor(point.seconds / step_)) {
        rates_.push_back(point);
        return;
    }
    Point& last = rates_.back();
    last.seconds = point.seconds;
    last.samples += point.samples;
    last.rate += (point.rate - last.rate) * point.samples / last.samples;
}

void History::add_event(double seconds, const MiningEvent& event) {
    if (event.kind == "job" || event.kind == "accepted") {
        return;
    }
    events_.emplace_back(seconds, event);
    if (events_.size() > max_events) {
        events_.pop_front();
    }
}

} // namespace sluice::status
