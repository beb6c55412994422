// The one search loop: devices work through a source for as long as a Loop lives.
#pragma once

#include "engine/runner.hpp"

namespace sluice {

class Loop {
public:
    /// `source` must outlive the loop, and be touched only through with_source() meanwhile.
    Loop(Runners runners, WorkSource& source, const DeviceOptions& options, Callbacks callbacks);
    Loop(const Loop&) = delete;
    Loop& operator=(const Loop&) = delete;
    ~Loop();

    /// Sleeps until the source is done or has news, for at most `seconds` and at most 20 ms, and
    /// passes notices on. Returns false if the user wants to stop. Throws as Board::wait does.
    bool wait(double seconds = 1);

    /// Starts no more batches, and gives those in flight a moment to finish.
    void drain();

    void pause(std::size_t seat, bool paused) { board_->pause(seat, paused); }

    template <class Use> auto with_source(const Use& use) { return board_->with_source(use); }
    [[nodiscard]] Board::Tally tally() const { return board_->tally(); }

private:
    void pass_notices();

    Runners runners_;
    DeviceOptions options_;
    Callbacks callbacks_;
    std::shared_ptr<Board> board_;
};

/// The latency that `launch` allows, cut to `seconds` but not below the default: work in flight
/// must not carry a short run far past its end.
inline double latency_within(const LaunchOptions& launch, double seconds) {
    return std::min(launch.max_latency, std::max(LaunchOptions{}.max_latency, seconds));
}

} // namespace sluice
