#include "api/registry.hpp"
#include "cli/console.hpp"
#include "cli/foreign_flags.hpp"
#include "cli/gpu_lists.hpp"
#include "cli/mine_options.hpp"
#include "mining/status/formats.hpp"
#include "mining/status/monitor.hpp"
#include "mining/url.hpp"
#include "platform/child_process.hpp"
#include "util/text.hpp"

#include <thread>

namespace sluice::cli {
namespace {

/// Reads the "[HOST:]PORT" that a flag gave, if it was given.
std::optional<net::Endpoint> listening_address(const std::string& flag,
                                               const std::optional<std::string>& text) {
    if (!text) {
        return std::nullopt;
    }
    net::Endpoint address = mining::parse_endpoint(
        flag, text->find(':') == std::string::npos ? "localhost:" + *text : *text);
    address.host = address.host == "localhost" ? "127.0.0.1" : address.host;
    return address;
}

/// The benchmark that ethminer's -M asks for.
BenchOptions benchmark_of(const MineRequest& request, const Arguments& given) {
    const MineOptions& mine = request.options;
    BenchOptions bench;
    static_cast<DeviceOptions&>(bench) = mine;
    if (!mine.gpu_launches.empty()) {
        print_warning("a benchmark uses the first GPU's launch settings for every device");
        bench.launch = mine.gpu_launches.front();
    }
    if (!given.contains("max-latency")) {
        bench.launch.max_latency = LaunchOptions().max_latency;
    }
    bench.workload.algorithm = mine.algorithm;
    bench.workload.chain.dataset_bytes = mine.dataset_bytes;
    if (find_algorithm("algorithm", mine.algorithm, &Algorithm::block).has_dag) {
        bench.workload.chain.block = request.benchmark_block;
    }
    return bench;
}

void start_servers(const MineRequest& request, status::Monitor& monitor, MiningLog& log) {
    if (const auto address = listening_address("api", request.api_address)) {
        log.event({"listening", format("http://{}/", monitor.serve_http(*address).text()), ""});
    }
    if (const auto address = listening_address("getstat", request.getstat_address)) {
        log.event({"listening",
                   format("miner_getstat1 on {}", monitor.serve_getstat(*address).text()), ""});
    }
}

/// Prints the last status, without letting a pipe that is full or closed decide how the miner ends.
void conclude(MiningLog& log, const std::optional<MiningStatus>& last, bool json, Exit exit) {
    constexpr Seconds max_wait(5);
    const auto exit_after_wait = [exit, max_wait] {
        std::thread([exit, max_wait] {
            std::this_thread::sleep_for(max_wait);
            exit_at_once(static_cast<int>(exit));
        }).detach();
    };
    if (exit == Exit::interrupted) {
        exit_after_wait();
    }
    if (!log.flush()) {
        exit_after_wait();
    }
    try {
        if (last && json) {
            print_line(status::to_json(*last));
        } else if (last && exit != Exit::device_failed) {
            print_summary(*last);
        }
        flush_output();
    } catch (const std::system_error&) {
        if (exit == Exit::done) {
            throw;
        }
        exit_at_once(static_cast<int>(exit));
    }
}

Exit mine_and_log(Engine& engine, const MineRequest& request,
                  const std::vector<std::string>& warnings) {
    catch_interrupts();
    ignore_broken_pipes();
    MiningLog log(request.log);
    status::Monitor monitor;
    std::optional<MiningStatus> latest;

    MineOptions options = request.options;
    options.device_program = own_program_path();
    options.should_stop = interrupted;
    options.on_build = [&](const std::string& device, const Build& build) {
        log.build(device, build);
    };
    options.on_event = [&](const MiningEvent& event) {
        log.event(event);
        monitor.record(event);
    };
    options.on_notice = [&](const std::string& text) { options.on_event({"warning", text, ""}); };
    options.on_status = [&](const MiningStatus& status) {
        latest = status;
        latest->dropped_log_lines = log.dropped_lines();
        monitor.publish(*latest);
        log.status(*latest);
    };
    std::ranges::for_each(warnings, options.on_notice);

    Exit exit = Exit::device_failed;
    try {
        start_servers(request, monitor, log);
        engine.mine(options);
        exit = interrupted() ? Exit::interrupted : Exit::done;
    } catch (const InputError&) {
        throw;
    } catch (const Error& error) {
        log.event({"error", error.what(), ""});
    }
    conclude(log, latest, request.log.json, exit);
    return exit;
}

Exit run_mine(Engine& engine, MineRequest request, const Arguments& given) {
    add_pools(request);
    std::vector<std::string> warnings = apply_gpu_lists(request.launch_lists, request.options);
    if (const auto translated = given.find(translation_warnings); translated != given.end()) {
        warnings.insert(warnings.begin(), translated->second.begin(), translated->second.end());
    }
    if (!request.benchmark_block) {
        return mine_and_log(engine, request, warnings);
    }
    std::ranges::for_each(warnings, print_warning);
    return run_benchmark(engine, benchmark_of(request, given), request.log.json);
}

} // namespace

Command mine_command() {
    const auto request = std::make_shared<MineRequest>();
    return {
        "mine",
        "Mine for a pool or on a node",
        mine_flags(*request),
        {"mine -a sha256d --demo --api 4080",
         "mine -a kawpow -o stratum+tcp://pool.example:3333 -u WALLET.rig -p x",
         "mine -a sha256d -o http://127.0.0.1:18443 --cookie regtest/.cookie --payout ADDRESS"},
        [=](Engine& engine, const Arguments& given) { return run_mine(engine, *request, given); }};
}

} // namespace sluice::cli
