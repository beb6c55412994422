// What an algorithm hands to a back end: a kernel and its arguments. The back end runs them without
// knowing what they mean.
#pragma once

#include "core/cpu_kernel.hpp"
#include "core/range.hpp"

#include <functional>
#include <memory>
#include <optional>
#include <span>

namespace sluice {

/// The code that tests a batch. Its entry point is search(constants, launch, hits, buffer...), with
/// one buffer for each of the plan's datasets, and then one for its counters if it has any.
struct Kernel {
    /// For CUDA and OpenCL: source in the kernel dialect, which may include embedded files.
    std::string source;
    CpuKernel cpu; ///< For the CPU: a compiled function.
    u32 span = 1;  ///< The number of indices in an item: see Launch.
    /// The size of the kernel's SHARED_AT_LAUNCH array. Under CUDA it may exceed 48 KiB.
    u32 shared_bytes = 0;
    /// The number of 64-bit counters that the kernel adds to, atomically. Each batch has its own,
    /// which start at zero.
    u32 counters = 0;

    bool operator==(const Kernel& other) const {
        return source == other.source && cpu.search == other.cpu.search && span == other.span;
    }
};

struct DatasetBuilder;

/// A read-only array in device memory, such as a DAG. It is uploaded or built only if the device
/// does not hold it already.
struct Dataset {
    std::string id; ///< Within one process, equal ids mean equal contents.
    u64 bytes = 0;  ///< At least 1, and at most the device's largest buffer.
    /// Computes the bytes from `offset` on the host. Without a builder it is called once, for the
    /// whole dataset. With one, it is called for the few elements that the build is checked
    /// against.
    std::function<void(u64 offset, std::span<u8>)> fill;
    std::shared_ptr<const DatasetBuilder> builder; ///< Null if the host computes the dataset.
    /// The bytes, if the host holds them already. `fill` is then not called.
    std::shared_ptr<const Bytes> contents{};

    bool operator==(const Dataset& other) const { return id == other.id; }
};

/// How a device builds a dataset itself. The kernel's indices are the dataset's elements. Its first
/// buffer is the dataset, and its second is any input.
struct DatasetBuilder {
    std::string name; ///< For messages, such as "the DAG of epoch 12".
    u32 element_bytes = 1;
    Kernel kernel;
    Bytes constants;
    std::optional<Dataset> input{}; ///< Has no builder of its own, and is freed after the build.
};

/// All that a device needs to test part of a job.
struct Plan {
    static constexpr std::size_t max_constant_bytes = 4000; ///< CUDA passes them as an argument.

    Range range; ///< The indices that this plan can test.
    Kernel kernel;
    std::vector<Dataset> datasets;
    Bytes constants;
    /// A slower kernel that takes the same arguments, and that many plans share. It can therefore
    /// search while `kernel` is being compiled.
    std::optional<Kernel> general_kernel{};
};

} // namespace sluice
