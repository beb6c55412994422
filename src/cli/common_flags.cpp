#include "cli/common_flags.hpp"

#include "api/registry.hpp"
#include "cli/console.hpp"
#include "core/text.hpp"

namespace sluice::cli {

Flag json_flag() { return {"json", "", "Print one JSON object"}; }

FlagGroup device_flags() {
    return {"Devices",
            {{"device", "LIST",
              "cpu, cuda, opencl, cuda:0, all or a GPU's number [every GPU, else the CPU]", 'd'},
             {"threads", "N", "CPU threads [one for each CPU]"},
             {"device-timeout", "SECONDS", "Give up a device that is silent this long [30]"}}};
}

FlagGroup launch_flags() {
    return {"Launch settings (sluice chooses them)",
            {{"variant", "NAME", "Kernel variant; selftest lists them"},
             {"block-size", "N", "Threads in a GPU block"},
             {"grid-size", "N", "Blocks in a GPU launch"},
             {"streams", "N", "Batches in flight"},
             {"register-cap", "N", "Registers for each thread, on NVIDIA"},
             {"intensity", "N", "At most 2^N indices in a batch", 'i'},
             {"max-latency", "MS", "Milliseconds of work in flight on a device [50]"}}};
}

void read_device_flags(const Arguments& arguments, DeviceOptions& options, Callbacks& callbacks) {
    if (arguments.text("device") == "") {
        throw InputError("device", "is empty");
    }
    options.devices = arguments.text("device").value_or("");
    options.threads = arguments.number("threads");
    options.device_timeout = arguments.positive("device-timeout").value_or(options.device_timeout);

    LaunchOptions& launch = options.launch;
    launch.variant = arguments.text("variant");
    launch.block_size = arguments.number("block-size");
    launch.grid_size = arguments.number("grid-size");
    launch.streams = arguments.number("streams");
    launch.register_cap = arguments.number("register-cap");
    launch.intensity = arguments.number("intensity");
    if (const auto milliseconds = arguments.positive("max-latency")) {
        launch.max_latency = *milliseconds / 1000;
    }

    catch_interrupts();
    callbacks.should_stop = interrupted;
    callbacks.on_notice = print_warning;
}

FlagGroup workload_flags() {
    return {"Work",
            {{"algorithm", "NAME", join(algorithm_names(&Algorithm::sample)) + " [sha256d]", 'a'},
             {"nonce", "FORM", "Run a puzzle with this form of nonce, as in solve [be32]"},
             {"nonce-offset", "BYTES", "Run a puzzle with the nonce this far in [0]"}}};
}

Workload read_workload(const Arguments& arguments) {
    Workload workload;
    workload.algorithm = arguments.text("algorithm").value_or(workload.algorithm);
    workload.nonce = arguments.text("nonce");
    workload.nonce_offset = arguments.number("nonce-offset");
    return workload;
}

} // namespace sluice::cli
