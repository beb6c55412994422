// Probes are small kernels, each of which saturates one part of a device.
#pragma once

#include "core/device.hpp"

namespace sluice::probe {

struct ProbeKernel {
    Kernel kernel;
    double units_per_item = 1; ///< The operations, bytes or reads in one item.
    /// Returns constants that make the kernel report `item`. The host computes the item's result to
    /// do so.
    std::function<Bytes(u32 item)> constants_for;
};

ProbeKernel pipes(const DeviceInfo& device, bool logic, bool additions);

/// Returns a probe whose every step has `logic` logical instructions, and multiplies `floats`
/// floats and `doubles` doubles. It runs only on GPUs that have doubles.
ProbeKernel multiplications(int logic, int floats, int doubles);

/// Returns a probe that passes words between the threads of a warp. It runs only on GPUs, and its
/// batches must start at 0.
ProbeKernel shuffles();

/// Returns a probe that reads pages of 32, 128, 256 or 512 bytes. fill_kernel() must have written
/// the memory, whose size must be a power of two up to 4 GiB.
ProbeKernel reads(const DeviceInfo& device, u64 memory_bytes, u32 page_bytes, bool at_random);

/// Returns a probe that reads words from shared memory. It runs only on GPUs.
ProbeKernel table_reads(bool at_random);

/// Returns the kernel that fills a buffer for reads(). Each index is 16 bytes of the buffer, and
/// the constants are ignored.
Kernel fill_kernel();

/// Returns the kernel that adds a constant to a buffer. Each index is one 32-bit element.
Kernel add_kernel();
Bytes add_constants(u32 addend);

/// Loads a probe's kernel with launch settings that suit every probe.
std::unique_ptr<Program> load(Device& device, const Kernel& kernel, std::shared_ptr<Buffer> memory);

} // namespace sluice::probe
