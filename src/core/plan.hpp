// What an algorithm hands to a back end: a kernel and its arguments, with no meaning attached.
#pragma once

#include "core/cpu_kernel.hpp"
#include "core/range.hpp"

#include <functional>
#include <span>

namespace sluice {

/// Called as search(constants, launch, hits, dataset...).
struct Kernel {
    /// For CUDA and OpenCL: text in the kernel dialect, which may include embedded files.
    std::string source;
    CpuKernel cpu;

    bool operator==(const Kernel& other) const {
        return source == other.source && cpu.search == other.cpu.search;
    }
};

/// A read-only array in device memory. It is made only when the device does not hold it already.
struct Dataset {
    std::string id; ///< Within one process, equal ids mean equal contents.
    u64 bytes = 0;  ///< At least 1.
    std::function<void(std::span<u8>)> fill;

    [[nodiscard]] Bytes contents() const {
        Bytes made(bytes);
        fill(made);
        return made;
    }

    bool operator==(const Dataset& other) const { return id == other.id; }
};

struct Plan {
    Range range;  ///< The indices that this plan can test.
    u32 span = 1; ///< Indices in an item: see Launch.
    Kernel kernel;
    std::vector<Dataset> datasets;
    Bytes constants; ///< At most 4,000 bytes, as CUDA passes them as an argument.
};

} // namespace sluice
