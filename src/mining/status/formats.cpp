#include "mining/status/formats.hpp"

#include "sluice/sluice.hpp"
#include "util/text.hpp"

#include <nlohmann/json.hpp>

#include <cmath>

namespace sluice::status {
namespace {

using OrderedJson = nlohmann::ordered_json;

constexpr std::size_t max_getstat_request_bytes = 1024;

constexpr std::array<std::pair<const char*, u64 ShareCounts::*>, 5> share_counts{
    {{"found", &ShareCounts::found},
     {"accepted", &ShareCounts::accepted},
     {"rejected", &ShareCounts::rejected},
     {"stale", &ShareCounts::stale},
     {"failed_verification", &ShareCounts::failed_verification}}};

OrderedJson or_null(std::optional<double> value) {
    return value ? OrderedJson(*value) : OrderedJson();
}

OrderedJson or_null(const std::string& text) {
    return text.empty() ? OrderedJson() : OrderedJson(text);
}

OrderedJson json_of(const MinerFigures& figures) {
    OrderedJson shares;
    for (const auto& [name, count] : share_counts) {
        shares[name] = figures.shares.*count;
    }
    shares["rejections"] = figures.shares.rejections;
    return {{"id", figures.id},
            {"name", figures.name},
            {"state", figures.state},
            {"error", or_null(figures.error)},
            {"rate", figures.rate},
            {"accepted_rate", figures.accepted_rate},
            {"shares", shares},
            {"celsius", or_null(figures.celsius)},
            {"watts", or_null(figures.watts)},
            {"fan_percent", or_null(figures.fan_percent)},
            {"core_mhz", or_null(figures.core_mhz)},
            {"memory_mhz", or_null(figures.memory_mhz)},
            {"hashes_per_joule", or_null(figures.hashes_per_joule)},
            {"pci_address", or_null(figures.pci_address)},
            {"restarts", figures.restarts}};
}

/// For printable ASCII, a JSON string has exactly the escapes that a Prometheus label needs.
std::string label(std::string_view name, const std::string& text) {
    return format("{}={}", name, OrderedJson(printable(text)).dump());
}

class Metrics {
public:
    void begin(std::string_view name, std::string_view help) {
        name_ = format("sluice_{}", name);
        text_ += format("# HELP {0} {1}\n# TYPE {0} {2}\n", name_, help,
                        name.ends_with("_total") ? "counter" : "gauge");
    }

    template <class Number> void add(const std::vector<std::string>& labels, Number value) {
        text_ +=
            format("{}{} {}\n", name_, labels.empty() ? "" : "{" + join(labels, ",") + "}", value);
    }

    [[nodiscard]] const std::string& text() const { return text_; }

private:
    std::string name_;
    std::string text_;
};

} // namespace

std::string to_json(const MiningStatus& status) {
    OrderedJson devices = OrderedJson::array();
    for (const MinerFigures& device : status.devices) {
        devices.push_back(json_of(device));
    }
    return OrderedJson{{"version", version()},
                       {"algorithm", status.algorithm},
                       {"pool", status.pool},
                       {"dialect", status.dialect},
                       {"connected", status.connected},
                       {"seconds", status.seconds},
                       {"jobs", status.jobs},
                       {"pool_switches", status.pool_switches},
                       {"switch_delay_p99", status.switch_delay_p99},
                       {"worker", or_null(status.worker)},
                       {"difficulty", or_null(status.difficulty)},
                       {"latency", or_null(status.latency)},
                       {"best_share", or_null(status.best_share)},
                       {"seconds_since_share", or_null(status.seconds_since_share)},
                       {"dropped_log_lines", status.dropped_log_lines},
                       {"total", json_of(status.total)},
                       {"devices", devices}}
        .dump();
}

std::string to_json(const History& history) {
    OrderedJson rates = OrderedJson::array();
    for (const History::Point& point : history.rates()) {
        rates.push_back({std::round(point.seconds), std::round(point.rate)});
    }
    OrderedJson events = OrderedJson::array();
    for (const auto& [seconds, event] : history.events()) {
        events.push_back({{"seconds", seconds},
                          {"event", event.kind},
                          {"device", or_null(event.device)},
                          {"text", event.text}});
    }
    return OrderedJson{{"rates", rates}, {"events", events}}.dump(
        -1, ' ', true, OrderedJson::error_handler_t::replace);
}

std::string to_metrics(const MiningStatus& status) {
    Metrics metrics;
    const auto for_miner = [&](std::string_view name, std::string_view help, auto value) {
        metrics.begin(name, help);
        metrics.add({}, value);
    };
    const auto by_device = [&](std::string_view name, std::string_view help, const auto& read) {
        metrics.begin(name, help);
        for (const MinerFigures& device : status.devices) {
            if (const std::optional<double> value = std::invoke(read, device)) {
                metrics.add({label("device", device.id)}, *value);
            }
        }
    };
    metrics.begin("connected", "Whether the miner is connected to a pool.");
    metrics.add({label("algorithm", status.algorithm), label("pool", status.pool)},
                status.connected ? 1 : 0);
    for_miner("uptime_seconds", "Time since mining began.", status.seconds);
    for_miner("jobs_total", "Jobs received.", status.jobs);
    for_miner("pool_switches_total", "Times that the miner moved to another pool.",
              status.pool_switches);
    for_miner("switch_delay_p99_seconds",
              "Time from a job's arrival until no device works on an older job.",
              status.switch_delay_p99);
    const auto if_known = [&](std::string_view name, std::string_view help,
                              std::optional<double> value) {
        if (value) {
            for_miner(name, help, *value);
        }
    };
    if_known("difficulty", "The difficulty that the pool asks for.", status.difficulty);
    if_known("share_latency_seconds", "Time that the pool took to answer the last share.",
             status.latency);
    if_known("best_share_difficulty", "The highest difficulty of an accepted share.",
             status.best_share);
    if_known("last_share_age_seconds", "Time since a share was accepted.",
             status.seconds_since_share);
    for_miner("dropped_log_lines_total", "Lines that could not be written to the log.",
              status.dropped_log_lines);
    by_device("device_restarts_total", "Times that the device was restarted after a failure.",
              [](const MinerFigures& device) { return static_cast<double>(device.restarts); });
    by_device("device_up", "1 while the device works, and 0 from a failure until its restart.",
              [](const MinerFigures& device) { return device.error.empty() ? 1.0 : 0.0; });
    by_device("hashes_per_second", "Hash rate over the last ten seconds.", &MinerFigures::rate);
    by_device("accepted_hashes_per_second", "Hash rate that the accepted shares imply.",
              &MinerFigures::accepted_rate);
    by_device("temperature_celsius", "Temperature of the chip.", &MinerFigures::celsius);
    by_device("power_watts", "Power that the card draws.", &MinerFigures::watts);
    by_device("fan_percent", "Speed of the fan.", &MinerFigures::fan_percent);
    by_device("core_clock_megahertz", "Clock of the chip.", &MinerFigures::core_mhz);
    by_device("memory_clock_megahertz", "Clock of the memory.", &MinerFigures::memory_mhz);
    by_device("hashes_per_joule", "Hash rate divided by power.", &MinerFigures::hashes_per_joule);
    metrics.begin(
        "shares_total",
        "Shares by outcome. A found share later also counts as accepted, rejected or stale.");
    for (const MinerFigures& device : status.devices) {
        for (const auto& [name, count] : share_counts) {
            metrics.add({label("device", device.id), label("outcome", name)}, device.shares.*count);
        }
    }
    metrics.begin("rejections_total", "Rejected shares by the pool's reason.");
    for (const MinerFigures& device : status.devices) {
        for (const auto& [reason, count] : device.shares.rejections) {
            metrics.add({label("device", device.id), label("reason", reason)}, count);
        }
    }
    return metrics.text();
}

std::string answer_getstat(const std::string& request, const MiningStatus& status) {
    const OrderedJson call =
        OrderedJson::parse(request.substr(0, max_getstat_request_bytes), nullptr, false);
    OrderedJson answer{{"id", call.is_object() ? call.value("id", OrderedJson()) : OrderedJson()},
                       {"jsonrpc", "2.0"}};
    if (!call.is_object() || call.value("method", OrderedJson()) != "miner_getstat1") {
        answer["error"] = {{"code", -32601}, {"message", "only miner_getstat1 is supported"}};
        return answer.dump();
    }
    std::vector<std::string> rates;
    std::vector<std::string> sensors;
    for (const MinerFigures& device : status.devices) {
        rates.push_back(format("{:.0f}", device.rate / 1000));
        sensors.push_back(
            format("{:.0f};{:.0f}", device.celsius.value_or(0), device.fan_percent.value_or(0)));
    }
    const MinerFigures& total = status.total;
    answer["result"] = {
        format("sluice-{}", version()),
        format("{}", static_cast<u64>(status.seconds / 60)),
        format("{:.0f};{};{}", total.rate / 1000, total.shares.accepted, total.shares.rejected),
        join(rates, ";"),
        "0;0;0",
        join(std::vector<std::string>(rates.size(), "off"), ";"),
        join(sensors, ";"),
        status.pool,
        format("{};{};0;0", total.shares.failed_verification, status.pool_switches)};
    return answer.dump();
}

} // namespace sluice::status
