#include "api/options/fields.hpp"
#include "api/options/requests.hpp"
#include "cli/command.hpp"
#include "cli/console.hpp"
#include "cli/json.hpp"
#include "util/text.hpp"

#include <algorithm>

namespace sluice::cli {
namespace {

using Rows = std::vector<std::vector<std::string>>;

constexpr double scaling_trial_seconds = 0.2;

void print_text(const std::vector<BenchResult>& results) {
    Rows rows{{"algorithm", "device", "min", "mean", "max", "hits (expected)", "power", "energy"}};
    for (const BenchResult& result : results) {
        rows.push_back(
            {result.algorithm, result.device, with_prefix(result.rate.min, "H/s"),
             with_prefix(result.rate.mean, "H/s"), with_prefix(result.rate.max, "H/s"),
             format("{} ({:.0f})", result.hits, result.expected_hits),
             result.watts ? with_prefix(*result.watts, "W") : "-",
             result.joules_per_hash ? with_prefix(*result.joules_per_hash, "J/H") : "-"});
    }
    print_table(rows);
    if (!results.empty() && results.back().build_seconds > 0) {
        print_line(format("dataset built in {}; longest pause between trials {}",
                          duration_text(results.back().build_seconds),
                          duration_text(results.back().longest_pause)));
    }
}

void print_text(const std::vector<Ceiling>& ceilings) {
    Rows rows{{"device", "ceiling", "rate"}};
    for (const Ceiling& ceiling : ceilings) {
        rows.push_back({ceiling.device, ceiling.description,
                        ceiling.name == "launch" ? with_prefix(1 / ceiling.rate, "s each")
                                                 : with_prefix(ceiling.rate, ceiling.unit + "/s")});
    }
    print_table(rows);
}

void print_text(const std::vector<ArrayResult>& results) {
    const auto cpu = std::ranges::find(results, "cpu", &ArrayResult::device);
    Rows rows{{"device", "timed", "time", "elements", "speed-up over the CPU"}};
    for (const ArrayResult& result : results) {
        const auto add_row = [&](const char* what, double seconds) {
            rows.push_back(
                {result.device, what, with_prefix(seconds, "s"),
                 with_prefix(static_cast<double>(result.elements) / seconds, "/s"),
                 cpu == results.end() ? "-" : format("{:.3g}x", cpu->kernel_seconds / seconds)});
        };
        add_row(result.transfer_seconds ? "kernel alone" : "all threads", result.kernel_seconds);
        if (result.transfer_seconds) {
            add_row("with transfers", result.kernel_seconds + *result.transfer_seconds);
        }
    }
    print_table(rows);
}

void print_text(const std::vector<ScalingPoint>& points) {
    Rows rows{{"device", "threads", "rate", "per thread", ""}};
    for (const ScalingPoint& point : points) {
        const double fastest = std::ranges::max(points, {}, &ScalingPoint::rate).rate;
        rows.push_back({point.device, to_string(point.threads), with_prefix(point.rate, "H/s"),
                        with_prefix(point.rate / static_cast<double>(point.threads), "H/s"),
                        bar(point.rate / fastest, 30)});
    }
    print_table(rows);
}

template <class Results> Exit show(const Results& results, bool json) {
    if (json) {
        print_line(to_json(results));
    } else {
        print_text(results);
    }
    return interrupted() ? Exit::interrupted : Exit::done;
}

struct BenchRequest {
    BenchOptions options;
    bool ceilings = false;
    std::optional<u64> array_elements;
    bool scaling = false;
    bool json = false;
};

Table experiment_flags(BenchRequest& request) {
    const options::Names trials{"trials", "block-step"};
    options::Names algorithm = names_in(options::table_for(request.options.workload) +
                                        options::table_for(request.options.launch));
    algorithm.emplace_back("seconds");
    return {{"Experiments (in place of the trials)",
             {Option("ceilings", options::toggle(request.ceilings),
                     "Measure how fast each device can compute, read memory and transfer data")
                  .excluding(trials)
                  .excluding(algorithm),
              Option("array", options::count(request.array_elements),
                     "Time adding a constant to N elements, on each device and on the CPU")
                  .excluding(trials)
                  .excluding(algorithm)
                  .excluding({"ceilings"}),
              Option("scaling", options::toggle(request.scaling),
                     "Measure the rate with one thread up to all, on each device and on the CPU")
                  .excluding(trials)
                  .excluding({"ceilings", "array"})}}};
}

Exit run_bench(Engine& engine, const BenchRequest& request, const Arguments& given) {
    if (!request.ceilings && !request.array_elements && !request.scaling) {
        return run_benchmark(engine, request.options, request.json);
    }
    MeasureOptions options;
    static_cast<DeviceOptions&>(options) = request.options;
    connect_to_console(options);
    show_status("measuring");
    if (request.scaling) {
        options.workload = request.options.workload;
        options.seconds =
            given.contains("seconds") ? request.options.seconds : scaling_trial_seconds;
        return show(engine.scaling(options), request.json);
    }
    if (request.array_elements) {
        return show(engine.add_to_array(*request.array_elements, options), request.json);
    }
    return show(engine.ceilings(options), request.json);
}

} // namespace

Exit run_benchmark(Engine& engine, BenchOptions options, bool json) {
    connect_to_console(options);
    show_status(
        format("measuring for about {}", duration_text((options.trials + 0.5) * options.seconds)));
    return show(engine.bench(options), json);
}

Command bench_command() {
    const auto request = std::make_shared<BenchRequest>();
    return {
        "bench",
        "Measure an algorithm's rate through the real search loop",
        options::table_for(request->options) + experiment_flags(*request) +
            json_flag(request->json),
        {"bench -a sha256d", "bench -a sha256 --nonce-offset 48 -d all --trials 3 --json",
         "bench -a ethash --block 11520000", "bench --array 2^28"},
        [=](Engine& engine, const Arguments& given) { return run_bench(engine, *request, given); }};
}

} // namespace sluice::cli
