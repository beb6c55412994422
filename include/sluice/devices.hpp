// The devices that can search, how to select them, and how to launch kernels on them.
#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace sluice {

/// The interface through which sluice drives a device.
enum class Backend : std::uint8_t { cpu, cuda, opencl };

/// One device as one back end sees it. A card that both CUDA and OpenCL offer appears twice.
struct DeviceInfo {
    std::string id; ///< "cpu", "cuda:0", "opencl:1" and so on, as DeviceOptions::devices takes it.
    Backend backend = Backend::cpu;
    std::string name;   ///< The product's name.
    std::string driver; ///< The driver's name and version.
    /// For an NVIDIA card under either back end, a name such as "sm_90". For the CPU, its family.
    std::string architecture;
    std::string pci_address; ///< Such as "0000:01:00.0"; empty if unknown.
    bool is_gpu = false;
    unsigned units = 0;             ///< Multiprocessors, compute units or CPU threads.
    unsigned max_block_size = 0;    ///< The most threads in a block; 0 on the CPU, which has none.
    std::uint64_t memory_bytes = 0; ///< Total memory, whether free or not.
    std::uint64_t max_buffer_bytes = 0; ///< The largest single allocation.
    std::uint64_t shared_bytes = 0;     ///< Shared memory that one block may use.
    std::vector<std::string> features;  ///< A CPU's instruction sets, or a GPU's "fast-fp64".
};

/// What Engine::devices() found.
struct DeviceList {
    std::vector<DeviceInfo> devices;
    /// One message for each back end that is not fully usable, which says why and what to install.
    std::vector<std::string> missing;
};

/// Launch settings. They change how fast a search runs, and never what it finds. The CPU uses only
/// `variant` and `streams`. docs/tuning.md gives the range of each.
struct Tuning {
    std::string variant;     ///< Which of the algorithm's kernels runs.
    unsigned block_size = 0; ///< Threads in a block.
    /// The most blocks in a launch. Their threads loop over any further items. 0 means twice as
    /// many blocks as the device holds at once.
    unsigned grid_size = 0;
    /// The most items that one thread tests in a launch. With 0, only time limits a batch.
    unsigned work_per_thread = 0;
    unsigned streams = 2;      ///< How many batches are in flight at once.
    unsigned register_cap = 0; ///< The most registers for a thread, on NVIDIA; 0 means no cap.

    auto operator<=>(const Tuning&) const = default;
};

/// Overrides of the launch settings that sluice would choose. A value that the device or the kernel
/// cannot take causes an InputError.
struct LaunchOptions {
    /// Whether to use stored tuning, and to let a long search tune itself.
    bool use_tuning = true;
    /// Replaces the stored or default settings as a whole. The overrides below apply on top of it.
    std::optional<Tuning> base;
    /// Each of these six overrides the field of Tuning that has the same name.
    std::optional<std::string> variant;
    std::optional<unsigned> block_size;
    std::optional<unsigned> grid_size;
    std::optional<unsigned> work_per_thread;
    std::optional<unsigned> streams;
    std::optional<unsigned> register_cap;
    std::optional<unsigned> intensity; ///< Limits a batch to 2^intensity indices; from 8 to 31.
    /// The seconds of work that may be in flight on a device, from 0.001 to 5. However low it is, a
    /// batch still fills the device once.
    double max_latency = 0.05;
};

/// Which devices a call uses, and how.
struct DeviceOptions {
    /// A comma-separated list of "cpu", "cuda", "opencl", an id such as "cuda:0", "all", or a GPU's
    /// number. Empty selects every GPU once, or the CPU if there is no GPU or if the search would
    /// be over before a GPU had opened.
    std::string devices;
    /// The number of CPU threads, from 1 to 4,096. The default is one for each CPU that the process
    /// may use.
    std::optional<unsigned> threads;
    LaunchOptions launch;
    /// A device that does not answer for this many seconds is dropped, and the others take over its
    /// work. It gets 20 times as long while it compiles, tests or loads a kernel. This must be at
    /// least twice launch.max_latency.
    double device_timeout = 30;
};

} // namespace sluice
