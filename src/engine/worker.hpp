// Keeps one device busy.
#pragma once

#include "core/device.hpp"
#include "engine/board.hpp"
#include "engine/pacer.hpp"

namespace sluice {

/// Its program, proofs and pace carry over from one search to the next.
class Worker {
public:
    explicit Worker(std::unique_ptr<Device> device) : device_(std::move(device)) {}

    /// Works from `seat` until the board has no more. A failure goes to the board, and is returned
    /// as false.
    bool serve(Board& board, std::size_t seat, const LaunchOptions& options);

private:
    /// A job as it runs here.
    struct Assignment {
        JobPtr job;
        Tuning tuning;
        Plan plan;
    };
    struct InFlight {
        Lease lease;
        std::unique_ptr<Flight> flight;
        Clock::time_point launched;
    };

    void run(Board& board, std::size_t seat);
    [[nodiscard]] Board::Request request(const Appetite& appetite) const;
    [[nodiscard]] Assignment assign(const Lease& work) const;
    [[nodiscard]] bool is_loaded(const Assignment& next) const;
    [[nodiscard]] bool is_proved(const Assignment& next) const;
    void prepare(const Assignment& next);
    void land(Board& board, std::size_t seat);

    std::unique_ptr<Device> device_;
    LaunchOptions options_;
    Assignment current_;
    std::unique_ptr<Program> program_; // For current_.
    std::deque<InFlight> flights_;
    std::map<u64, Count> proved_; // The largest proof that each kernel and tuning has passed.
    Pacer pacer_;
    Clock::time_point last_landing_;
    double strikes_ = 0;
};

} // namespace sluice
