#include "cli/mining_log.hpp"

#include "cli/console.hpp"
#include "cli/json.hpp"
#include "mining/difficulty.hpp"
#include "mining/status/formats.hpp"
#include "platform/utc_time.hpp"
#include "util/text.hpp"

namespace sluice::cli {
namespace {

std::string timestamp() { return utc_timestamp(std::chrono::system_clock::now()); }

std::string one_line(const MinerFigures& figures) {
    const ShareCounts& shares = figures.shares;
    return format("{} | {} accepted, {} rejected, {} stale{}{} | {}",
                  with_prefix(figures.rate, "H/s"), shares.accepted, shares.rejected, shares.stale,
                  figures.celsius ? format(" | {:.0f} C", *figures.celsius) : "",
                  figures.watts ? format(" | {:.0f} W", *figures.watts) : "", figures.state);
}

std::string line_for(const MiningEvent& event, bool json) {
    if (json) {
        return to_json(event, timestamp());
    }
    // A driver's or a compiler's message may have several lines.
    std::vector parts{timestamp(), event.kind, event.device, printable(event.text)};
    if (const auto& share = event.share) {
        parts.push_back(format("(difficulty {}, {}; {} accepted, {} rejected)",
                               mining::difficulty_text(share->difficulty),
                               duration_text(share->latency), share->accepted, share->rejected));
    }
    std::erase(parts, "");
    return join(parts, "  ");
}

std::function<std::string(u64)> loss_note(bool json) {
    return [json](u64 lines) {
        return line_for({"warning", format("{} lines of this log were dropped", lines), ""}, json);
    };
}

std::vector<MinerFigures> devices_and_total(const MiningStatus& status) {
    std::vector<MinerFigures> all = status.devices;
    if (all.size() > 1) {
        all.push_back(status.total);
    }
    return all;
}

/// Leaves out each column that no device has a value for.
std::vector<std::string> device_table(const MiningStatus& status) {
    const auto reading = [](std::optional<double> value, const char* unit) {
        return value ? format("{:.0f}{}", *value, unit) : "";
    };
    std::vector<std::vector<std::string>> rows{{"device", "name", "PCI", "rate", "temp", "fan",
                                                "power", "efficiency", "core", "memory",
                                                "acc/rej/stale", "restarts", "state"}};
    for (const MinerFigures& device : devices_and_total(status)) {
        const ShareCounts& shares = device.shares;
        rows.push_back({device.id, device.name, device.pci_address, with_prefix(device.rate, "H/s"),
                        reading(device.celsius, " C"), reading(device.fan_percent, "%"),
                        reading(device.watts, " W"),
                        device.hashes_per_joule ? with_prefix(*device.hashes_per_joule, "H/J") : "",
                        reading(device.core_mhz, " MHz"), reading(device.memory_mhz, " MHz"),
                        format("{}/{}/{}", shares.accepted, shares.rejected, shares.stale),
                        to_string(device.restarts), device.state});
    }
    for (std::size_t column = rows.front().size(); column-- > 0;) {
        if (std::all_of(rows.begin() + 1, rows.end(),
                        [&](const auto& row) { return row[column].empty(); })) {
            for (auto& row : rows) {
                row.erase(row.begin() + static_cast<std::ptrdiff_t>(column));
            }
        }
    }
    return table_lines(rows);
}

} // namespace

MiningLog::MiningLog(const LogOptions& options)
    : options_(options), console_({print_note, loss_note(options.json), show_status}) {
    if (options.file) {
        const LogFile file(*options.file, options.max_file_bytes);
        file_.emplace(LogQueue::Output{[file](const std::string& line) { return file.write(line); },
                                       loss_note(options.json)});
    }
}

void MiningLog::event(const MiningEvent& event) {
    if (options_.json || event.kind != "job") {
        add(line_for(event, options_.json));
    }
}

void MiningLog::status(const MiningStatus& status) {
    const bool is_due = status.seconds - last_table_ >= options_.status_seconds;
    last_table_ = is_due ? status.seconds : last_table_;
    if (is_due && options_.json) {
        add(format(R"({{"time":"{}","event":"status","status":{}}})", timestamp(),
                   status::to_json(status)));
    } else if (is_due) {
        for (const std::string& line : device_table(status)) {
            event({"status", line, ""});
        }
    }
    if (!options_.json && status.total.state != "preparing") {
        console_.set_status(one_line(status.total));
    }
}

void MiningLog::build(const std::string& device, const Build& build) {
    console_.set_status(format("{} [{:20}] {:3.0f}% building {}", device, bar(build.share, 20),
                               100 * build.share, build.name));
}

void MiningLog::add(const std::string& line) {
    console_.add(line);
    if (file_) {
        file_->add(line);
    }
}

void print_summary(const MiningStatus& status) {
    std::vector<std::vector<std::string>> rows{{"device", "rate", "rate from shares", "found",
                                                "accepted", "rejected", "stale",
                                                "failed verification"}};
    for (const MinerFigures& figures : devices_and_total(status)) {
        const ShareCounts& shares = figures.shares;
        rows.push_back({figures.id, with_prefix(figures.rate, "H/s"),
                        with_prefix(figures.accepted_rate, "H/s"), to_string(shares.found),
                        to_string(shares.accepted), to_string(shares.rejected),
                        to_string(shares.stale), to_string(shares.failed_verification)});
    }
    print_table(rows);
    for (const auto& [reason, count] : status.total.shares.rejections) {
        print_line(format("{} rejected: {}", count, reason));
    }
}

} // namespace sluice::cli
