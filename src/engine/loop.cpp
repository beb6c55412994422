#include "engine/loop.hpp"

namespace sluice {
namespace {

constexpr double longest_sleep = 0.02;

std::vector<std::string> ids_of(const Runners& runners) {
    std::vector<std::string> ids;
    for (const auto& runner : runners) {
        ids.push_back(runner->info().id);
    }
    return ids;
}

} // namespace

Loop::Loop(Runners runners, WorkSource& source, const DeviceOptions& options, Callbacks callbacks)
    : runners_(std::move(runners)), options_(options), callbacks_(std::move(callbacks)),
      board_(std::make_shared<Board>(source, ids_of(runners_))) {
    try {
        for (std::size_t seat = 0; seat < runners_.size(); ++seat) {
            runners_[seat]->start(board_, seat, options.launch);
        }
    } catch (...) {
        board_->close();
        throw;
    }
}

Loop::~Loop() {
    board_->close();
    const Board::Tally tally = board_->tally();
    for (std::size_t seat = 0; seat < runners_.size(); ++seat) {
        if (!tally.devices[seat].error.empty()) {
            runners_[seat]->give_up();
        }
    }
}

bool Loop::wait(double seconds) {
    board_->wait(Seconds(std::clamp(seconds, 0.0, longest_sleep)), options_.device_timeout);
    pass_notices();
    if (callbacks_.on_build) {
        const Board::Tally now = tally();
        for (std::size_t seat = 0; seat < runners_.size(); ++seat) {
            if (const auto& build = now.activities[seat].build) {
                callbacks_.on_build(now.devices[seat].id, *build);
                break;
            }
        }
    }
    return !callbacks_.should_stop || !callbacks_.should_stop();
}

void Loop::drain() {
    board_->drain(Seconds(1 + (2 * options_.launch.max_latency)));
    pass_notices();
}

void Loop::pass_notices() {
    for (const std::string& notice : board_->take_notices()) {
        if (callbacks_.on_notice) {
            callbacks_.on_notice(notice);
        }
    }
}

} // namespace sluice
