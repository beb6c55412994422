// Keeps one device busy.
#pragma once

#include "engine/board.hpp"
#include "engine/loader.hpp"
#include "engine/pacer.hpp"
#include "tune/steering.hpp"

namespace sluice {

/// Its program, proofs and pace carry over from one search to the next.
class Worker {
public:
    Worker(std::shared_ptr<Device> device, std::shared_ptr<TuningStore> store)
        : device_(std::move(device)), loader_(*device_),
          steering_(device_->info(), std::move(store)) {}

    /// Works from `seat` until the board has no more. A failure goes to the board, and is returned
    /// as false.
    bool serve(Board& board, std::size_t seat, const LaunchOptions& options);

private:
    struct InFlight {
        Lease lease;
        std::unique_ptr<Flight> flight;
        Clock::time_point launched;
    };

    void run();
    /// Launches or prepares the next work, if that can be done now. Returns false if not.
    bool advance();
    [[nodiscard]] Board::Request request() const;
    Assignment assign(const JobPtr& job, u64 index);
    [[nodiscard]] bool can_run(const Assignment& next) const;
    void adopt(Assignment next);
    void prepare(Assignment next);
    void look_ahead();
    void land();
    void distrust(u64 false_hits);

    std::shared_ptr<Device> device_;
    Loader loader_;
    Steering steering_;
    Pacer pacer_;

    Board* board_ = nullptr;
    std::size_t seat_ = 0;
    LaunchOptions options_;

    Assignment current_;
    Proved proved_; // For current_.
    std::deque<InFlight> flights_;
    bool looked_ahead_ = false;
    Clock::time_point last_landing_;
    double strikes_ = 0;
};

} // namespace sluice
