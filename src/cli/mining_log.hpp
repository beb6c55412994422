// What a miner prints as it goes.
#pragma once

#include "sluice/mining.hpp"

namespace sluice::cli {

/// Lines for people, or one JSON object a line; both go to standard error.
class MiningLog {
public:
    explicit MiningLog(bool json) : json_(json) {}

    void event(const MiningEvent& event) const;
    /// Keeps the live line current, and logs a summary every half minute.
    void status(const MiningStatus& status);

private:
    bool json_;
    double last_summary_ = 0;
};

/// One row for each device and the total, and the pool's reasons for rejections.
void print_summary(const MiningStatus& status);

} // namespace sluice::cli
