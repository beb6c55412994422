// The interface between the search loop and a back end. Calls throw DeviceError when the device
// fails. Several threads may use a Device at once, but only one at a time may use a Program or a
// QueuedBatch.
#pragma once

#include "core/batch.hpp"
#include "core/plan.hpp"
#include "core/tuning.hpp"
#include "util/text.hpp"

#include <algorithm>
#include <bit>
#include <memory>
#include <stop_token>

namespace sluice {

/// A batch that is queued or running. It must not outlive its program.
class QueuedBatch {
public:
    virtual ~QueuedBatch() = default;

    /// Blocks, without spinning, until the batch completes. Call it only once.
    virtual ReportedHits wait() = 0;
};

/// The dimensions that a program is launched with, after every setting that the tuning left open
/// has been decided.
struct LaunchShape {
    unsigned block_size = 1;
    unsigned grid_size = 1;
    u64 resident_threads = 1;  ///< Threads that run at once when the device is full.
    unsigned registers = 0;    ///< Per thread; 0 if the back end cannot tell.
    unsigned shared_bytes = 0; ///< Per block.

    /// Returns the shape on a GPU, each of whose units holds `resident_blocks` blocks at a time.
    static LaunchShape of_gpu(const DeviceInfo& device, const Tuning& tuning,
                              unsigned resident_blocks) {
        const unsigned resident = resident_blocks * device.units;
        const unsigned grid_size = tuning.grid_size != 0 ? tuning.grid_size : 2 * resident;
        return {.block_size = tuning.block_size,
                .grid_size = grid_size,
                .resident_threads = u64{std::min(resident, grid_size)} * tuning.block_size};
    }

    [[nodiscard]] u64 threads() const { return u64{block_size} * grid_size; }

    /// Returns how many blocks to launch for `items`: one thread for each, up to the whole grid.
    [[nodiscard]] unsigned blocks_for(u32 items) const {
        return static_cast<unsigned>(
            std::min<u64>(grid_size, (u64{items} + block_size - 1) / block_size));
    }
};

/// Device memory. It must not outlive the device. Transfers block until they are done.
class Buffer {
public:
    virtual ~Buffer() = default;

    virtual void write(u64 offset, std::span<const u8> bytes) = 0;
    virtual void read(u64 offset, std::span<u8> bytes) = 0;
};

using Buffers = std::vector<std::shared_ptr<Buffer>>;

/// A kernel and its buffers, ready on a device. It must not outlive the device.
class Program {
public:
    virtual ~Program() = default;

    [[nodiscard]] virtual LaunchShape shape() const = 0;

    /// Queues a batch and returns at once. Queued batches may run at the same time.
    virtual std::unique_ptr<QueuedBatch> launch(const Bytes& constants, Range batch) = 0;
};

/// Returns all that a GPU's compiled kernel depends on, apart from the device.
inline std::string compilation_key(const Kernel& kernel, const Tuning& tuning) {
    return format("{} {}", tuning.register_cap, kernel.source);
}

/// The device can run the kernel, but only in smaller blocks.
class BlockTooLarge : public InputError {
public:
    BlockTooLarge(const std::string& why, unsigned limit)
        : InputError("block-size", why), fitting_(std::bit_floor(limit)) {}

    /// The largest power of two that fits.
    [[nodiscard]] unsigned fitting() const { return fitting_; }

private:
    unsigned fitting_;
};

/// The driver has failed in such a way that this process cannot use it again.
class DriverLost : public DeviceError {
public:
    explicit DriverLost(const std::string& cause)
        : DeviceError(cause + "; this process must be restarted before it can use the GPU again"),
          cause_length_(cause.size()) {}

    /// The message without its advice.
    [[nodiscard]] std::string cause() const { return {what(), cause_length_}; }

private:
    std::size_t cause_length_;
};

/// A GPU or the CPU, as one back end drives it. It knows nothing about algorithms.
class Device {
public:
    virtual ~Device() = default;

    [[nodiscard]] virtual const DeviceInfo& info() const = 0;

    /// Returns the free memory in bytes, as far as the back end can tell.
    [[nodiscard]] virtual u64 free_memory() = 0;
    virtual std::shared_ptr<Buffer> allocate(u64 bytes) = 0;
    /// Allocates host memory that the device can transfer to and from quickly. It must not outlive
    /// the device.
    virtual std::shared_ptr<u8> allocate_staging(u64 bytes) = 0;

    /// Makes a program of `kernel`, compiling it unless that has been done before. `buffers` must
    /// belong to this device. Throws InputError, such as BlockTooLarge, if the kernel cannot run
    /// with `tuning`.
    virtual std::unique_ptr<Program> load(const Kernel& kernel, const Tuning& tuning,
                                          Buffers buffers) = 0;

    /// Whether load() would find the kernel compiled, by this process or an earlier one.
    [[nodiscard]] virtual bool is_compiled(const Kernel& /*kernel*/, const Tuning& /*tuning*/) {
        return true;
    }
    /// Compiles a kernel for a later load(). It may give up and throw once `stop` is requested.
    virtual void compile(const Kernel& /*kernel*/, const Tuning& /*tuning*/,
                         const std::stop_token& /*stop*/) {}

    /// The device has been given up. If the back end can, it frees the device at once, and makes
    /// the calls that wait for it throw. This call never blocks.
    virtual void abandon() {}
};

/// Loads a kernel whose source suits any size of block. It lowers the size if the kernel needs
/// that.
inline std::unique_ptr<Program> load_in_fitting_blocks(Device& device, const Kernel& kernel,
                                                       Tuning tuning, const Buffers& buffers) {
    try {
        return device.load(kernel, tuning, buffers);
    } catch (const BlockTooLarge& error) {
        tuning.block_size = error.fitting();
        return device.load(kernel, tuning, buffers);
    }
}

} // namespace sluice
