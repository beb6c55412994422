#include "cli/common_flags.hpp"
#include "cli/console.hpp"
#include "cli/json.hpp"
#include "core/text.hpp"

namespace sluice::cli {
namespace {

void print_results(const std::vector<BenchResult>& results) {
    std::vector<std::vector<std::string>> rows{
        {"algorithm", "device", "min", "mean", "max", "hits (expected)", "power", "energy"}};
    for (const BenchResult& result : results) {
        rows.push_back(
            {result.algorithm, result.device, with_prefix(result.rate.min, "H/s"),
             with_prefix(result.rate.mean, "H/s"), with_prefix(result.rate.max, "H/s"),
             format("{} ({:.0f})", result.hits, result.expected_hits),
             result.watts ? with_prefix(*result.watts, "W") : "-",
             result.joules_per_hash ? with_prefix(*result.joules_per_hash, "J/H") : "-"});
    }
    print_table(rows);
}

Exit run(Engine& engine, const Arguments& arguments) {
    BenchOptions options;
    read_device_flags(arguments, options, options);
    options.workload = read_workload(arguments);
    options.trials = arguments.number("trials").value_or(options.trials);
    options.seconds = arguments.positive("seconds").value_or(options.seconds);

    show_status(
        format("measuring for about {}", duration_text((options.trials + 0.5) * options.seconds)));
    const std::vector<BenchResult> results = engine.bench(options);
    if (arguments.has("json")) {
        print_line(to_json(results));
    } else {
        print_results(results);
    }
    return interrupted() ? Exit::interrupted : Exit::done;
}

} // namespace

Command bench_command() {
    const FlagGroup trials{"Trials",
                           {{"trials", "N", "Trials after the warm-up [5]"},
                            {"seconds", "S", "Length of each trial [1]"},
                            json_flag()}};
    return {"bench",
            "Measure an algorithm's rate through the real search loop",
            {workload_flags(), trials, device_flags(), launch_flags()},
            {"bench -a sha256d", "bench -a sha256 --nonce-offset 48 -d all --trials 3 --json"},
            run};
}

} // namespace sluice::cli
