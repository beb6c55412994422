// What a miner prints while it runs.
#pragma once

#include "cli/log_file.hpp"
#include "cli/log_queue.hpp"
#include "sluice/mining.hpp"

namespace sluice::cli {

struct LogOptions {
    /// Whether each line is a JSON object.
    bool json = false;
    std::optional<std::string> file;
    u64 max_file_bytes = u64{10} << 20U;
    /// The time between two tables of the devices.
    double status_seconds = 30;
};

/// Logs to standard error, and to a file if there is one. No call but flush() waits for either.
class MiningLog {
public:
    /// Throws InputError if the file cannot be used.
    explicit MiningLog(const LogOptions& options);

    void event(const MiningEvent& event);
    /// Updates the status line, and logs the table of devices if that is due.
    void status(const MiningStatus& status);
    /// Shows the progress of a DAG in the status line.
    void build(const std::string& device, const Build& build);

    /// Returns false if standard error is blocked.
    bool flush() { return console_.flush(); }
    [[nodiscard]] u64 dropped_lines() const {
        return console_.dropped() + (file_ ? file_->dropped() : 0);
    }

private:
    void add(const std::string& line);

    LogOptions options_;
    LogQueue console_;
    std::optional<LogQueue> file_;
    double last_table_ = 0;
};

/// Prints a row for each device and for the total, followed by the pool's reasons for rejections.
void print_summary(const MiningStatus& status);

} // namespace sluice::cli
