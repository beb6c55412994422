// The devices that can search, and how to choose and launch on them.
#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace sluice {

enum class Backend : std::uint8_t { cpu, cuda, opencl };

struct DeviceInfo {
    std::string id; ///< As DeviceOptions::devices takes it: "cpu", "cuda:0", "opencl:1".
    Backend backend = Backend::cpu;
    std::string name;
    std::string driver;
    std::string architecture; ///< "sm_90" on NVIDIA, under either back end; the CPU's family.
    std::string pci_address;  ///< "0000:01:00.0", where known.
    bool is_gpu = false;
    unsigned units = 0;          ///< Multiprocessors, compute units or CPU threads.
    unsigned max_block_size = 0; ///< 0 on the CPU, which has no blocks.
    std::uint64_t memory_bytes = 0;
    std::uint64_t max_buffer_bytes = 0; ///< The largest single allocation.
    std::uint64_t shared_bytes = 0;     ///< Shared memory that one block may use.
    std::vector<std::string> features;  ///< The CPU's usable instruction sets.
};

struct DeviceList {
    std::vector<DeviceInfo> devices;
    /// For each back end that is not usable: why, and what to install.
    std::vector<std::string> missing;
};

/// The settings that change how fast a search runs, and never what it finds. All but the variant
/// and the streams concern GPUs only.
struct Tuning {
    std::string variant;
    unsigned block_size = 0;
    /// The most blocks in a launch, whose threads loop over the rest; 0: twice those resident.
    unsigned grid_size = 0;
    unsigned work_per_thread = 0; ///< The most items for a thread in a launch; 0: time decides.
    unsigned streams = 2;         ///< Batches in flight.
    unsigned register_cap = 0;    ///< 0: none.

    auto operator<=>(const Tuning&) const = default;
};

/// Launch settings that replace sluice's own choice.
struct LaunchOptions {
    bool use_tuning = true;     ///< Whether stored tuning is used, and a long search tunes itself.
    std::optional<Tuning> base; ///< What the settings below change, in place of sluice's choice.
    std::optional<std::string> variant;
    std::optional<unsigned> block_size;
    std::optional<unsigned> grid_size;
    std::optional<unsigned> work_per_thread;
    std::optional<unsigned> streams;
    std::optional<unsigned> register_cap;
    std::optional<unsigned> intensity; ///< A batch is at most 2^intensity indices.
    double max_latency = 0.05;         ///< Seconds of work that may be in flight on a device.
};

struct DeviceOptions {
    /// A comma-separated list of "cpu", "cuda", "opencl", "cuda:0", "all", or a GPU's number.
    /// Empty means every GPU once, or else the CPU.
    std::string devices;
    std::optional<unsigned> threads; ///< Default: one for each CPU that the process may use.
    LaunchOptions launch;
    double device_timeout = 30; ///< Seconds after which a silent device is given up.
};

} // namespace sluice
