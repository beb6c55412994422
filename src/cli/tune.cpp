#include "api/options/fields.hpp"
#include "api/options/requests.hpp"
#include "cli/command.hpp"
#include "cli/console.hpp"
#include "cli/heat_map.hpp"
#include "cli/json.hpp"
#include "cli/tune_report.hpp"
#include "platform/files.hpp"
#include "util/output_file.hpp"
#include "util/text.hpp"

namespace sluice::cli {
namespace {

constexpr std::size_t max_failures_shown = 8;

struct TuneRequest {
    TuneOptions options;
    std::optional<std::string> csv_path;
    std::optional<std::string> html_path;
    bool json = false;
};

void require_writable(const std::string& flag, const std::optional<std::string>& path) {
    if (path) {
        require_output_file(flag, *path);
    }
}

void write_report(const std::string& flag, const std::optional<std::string>& path,
                  const std::string& contents) {
    if (path) {
        try {
            replace_file(*path, {contents});
        } catch (const std::system_error& error) {
            throw InputError(flag, cannot_write(*path, error));
        }
    }
}

std::string figures(const Measurement& measured) {
    if (!measured.failure.empty()) {
        return "failed";
    }
    return with_prefix(measured.rate, "H/s") +
           (measured.watts ? ", " + with_prefix(*measured.watts / measured.rate, "J/H") : "");
}

void print_result(const TuneResult& result, Objective objective) {
    const DeviceInfo& device = result.device;
    print_line(format("{} on {} ({}), after {} trials", result.algorithm, device.id,
                      printable(device.name), result.trials.size()));
    const auto better = gain(result, objective);
    print_table(
        {{"default", figures(result.untuned.measurement), describe(result.untuned.tuning, device)},
         {"best", figures(result.best.measurement), describe(result.best.tuning, device)},
         {"difference", better ? format("{:+.1f}%", 100 * *better) : "-"}});
    std::size_t failures = 0;
    for (const Trial& trial : result.trials) {
        if (!trial.measurement.failure.empty() && ++failures <= max_failures_shown) {
            print_line(format("failed: {}: {}", describe(trial.tuning, device),
                              printable(trial.measurement.failure)));
        }
    }
    if (failures > max_failures_shown) {
        print_line(format("{} more failed; --csv lists them all", failures - max_failures_shown));
    }
    print_line(result.saved_in.empty() ? "not saved" : "saved in " + printable(result.saved_in));
}

Exit run_tune(Engine& engine, const TuneRequest& request) {
    TuneOptions options = request.options;
    connect_to_console(options);
    require_writable("csv", request.csv_path);
    require_writable("html", request.html_path);
    options.on_trial = [count = 0](const DeviceInfo& device, const Trial& trial) mutable {
        show_status(format("{} trial {}: {} with {}", device.id, ++count,
                           figures(trial.measurement), describe(trial.tuning, device)));
    };

    const std::vector<TuneResult> results = engine.tune(options);
    if (request.json) {
        print_line(to_json(results, options.objective));
    } else {
        for (const TuneResult& result : results) {
            print_result(result, options.objective);
        }
    }
    if (!results.empty()) {
        write_report("csv", request.csv_path, trials_csv(results));
        write_report("html", request.html_path, heat_map_html(results, options.objective));
    }
    return interrupted() ? Exit::interrupted : Exit::done;
}

} // namespace

Command tune_command() {
    const auto request = std::make_shared<TuneRequest>();
    const Table reports{
        {"Reports",
         {{"csv", options::path(request->csv_path), "Write every trial to this CSV file"},
          {"html", options::path(request->html_path), "Write a heat map to this HTML file"}}}};
    return {
        "tune",
        "Find and save the best launch settings for an algorithm",
        options::table_for(request->options) + reports + json_flag(request->json),
        {"tune -a sha256d", "tune -a kawpow --block 3000000 --objective energy --html map.html"},
        [=](Engine& engine, const Arguments& /*given*/) { return run_tune(engine, *request); }};
}

} // namespace sluice::cli
