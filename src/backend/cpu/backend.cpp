#include "backend/cpu/backend.hpp"

#include "backend/cpu/thread_pool.hpp"
#include "platform/cpu_model.hpp"
#include "platform/host.hpp"

#include <array>
#include <limits>

namespace sluice::cpu {
namespace {

class HostBuffer final : public Buffer {
public:
    explicit HostBuffer(u64 bytes) : memory_(allocate_aligned(bytes)) {
        if (!memory_) {
            throw DeviceError(format("could not allocate {} of memory", byte_size(bytes)));
        }
    }

    [[nodiscard]] u8* data() const { return memory_.get(); }

    void write(u64 offset, std::span<const u8> bytes) override {
        std::ranges::copy(bytes, data() + offset);
    }

    void read(u64 offset, std::span<u8> bytes) override {
        std::copy_n(data() + offset, bytes.size(), bytes.begin());
    }

private:
    AlignedMemory memory_;
};

/// A kernel together with the buffers that it reads.
struct BoundKernel {
    CpuKernel kernel;
    u32 span = 1;
    u32 counters = 0;
    Buffers buffers;
    std::vector<void*> addresses;
};

/// A batch that is split into one piece for each thread. A thread that finishes early takes a piece
/// of the next batch, so no thread waits for another.
class CpuBatch final : public QueuedBatch {
public:
    CpuBatch(const BoundKernel& bound, Bytes constants, Range batch)
        : bound_(&bound), constants_(std::move(constants)), batch_(batch),
          addresses_(bound.addresses) {
        reported_hits_.counts.resize(bound.counters);
        addresses_.push_back(reported_hits_.counts.data());
    }
    CpuBatch(const CpuBatch&) = delete;
    CpuBatch& operator=(const CpuBatch&) = delete;

    ~CpuBatch() override {
        for (const auto& piece : pieces_) {
            if (piece.valid()) {
                piece.wait();
            }
        }
    }

    void start(ThreadPool& pool, unsigned threads) {
        const Launch launch = make_launch(batch_, bound_->span);
        const u64 lanes = bound_->kernel.lanes;
        const u64 vectors = (launch.items + lanes - 1) / lanes;
        const u64 piece_size = (vectors + threads - 1) / threads * lanes * bound_->span;
        for (Count at = batch_.first - launch.skip; at < batch_.end(); at += piece_size) {
            const Range piece = intersect(batch_, Range::between(at, at + piece_size));
            pieces_.push_back(pool.submit([this, piece] { run(piece); }));
        }
    }

    ReportedHits wait() override {
        for (auto& piece : pieces_) {
            piece.get();
        }
        return std::move(reported_hits_);
    }

private:
    void run(Range piece) {
        // This is not a thread_local vector, because MinGW frees those before it destroys them.
        std::array<u32, result_words> hits;
        std::fill_n(hits.begin(), RESULT_OFFSETS, 0);
        bound_->kernel.search(constants_.data(), make_launch(piece, bound_->span), hits.data(),
                              addresses_.data());
        const std::scoped_lock lock(mutex_);
        auto& [reported, offsets, untested, counts] = reported_hits_;
        reported += hits[RESULT_HITS];
        for (u32 i = 0; i < hits[RESULT_HITS] && offsets.size() < hit_capacity; ++i) {
            offsets.push_back(hits[RESULT_OFFSETS + i] +
                              static_cast<u32>(piece.first - batch_.first));
        }
        if (hits[RESULT_UNTESTED] > 0) {
            untested = std::max(untested, hits[RESULT_UNTESTED] +
                                              static_cast<u32>(batch_.end() - piece.end()));
        }
    }

    const BoundKernel* bound_;
    Bytes constants_;
    Range batch_;
    std::vector<void*> addresses_; // Of the buffers, and then of this batch's counters.
    std::mutex mutex_;
    ReportedHits reported_hits_;
    std::vector<std::future<void>> pieces_;
};

class CpuProgram final : public Program {
public:
    CpuProgram(BoundKernel bound, ThreadPool& pool, unsigned threads)
        : bound_(std::move(bound)), pool_(&pool), threads_(threads) {}

    [[nodiscard]] LaunchShape shape() const override {
        return {.block_size = bound_.kernel.lanes,
                .grid_size = threads_,
                .resident_threads = u64{bound_.kernel.lanes} * threads_};
    }

    std::unique_ptr<QueuedBatch> launch(const Bytes& constants, Range batch) override {
        auto queued = std::make_unique<CpuBatch>(bound_, constants, batch);
        queued->start(*pool_, threads_);
        return queued;
    }

private:
    BoundKernel bound_;
    ThreadPool* pool_;
    unsigned threads_;
};

class CpuDevice final : public Device {
public:
    CpuDevice(DeviceInfo info, unsigned threads) : info_(std::move(info)), pool_(threads) {}

    [[nodiscard]] const DeviceInfo& info() const override { return info_; }

    [[nodiscard]] u64 free_memory() override { return available_memory(); }

    std::shared_ptr<Buffer> allocate(u64 bytes) override {
        return std::make_shared<HostBuffer>(bytes);
    }

    std::shared_ptr<u8> allocate_staging(u64 bytes) override {
        const auto memory = std::make_shared<HostBuffer>(bytes);
        return {memory, memory->data()};
    }

    std::unique_ptr<Program> load(const Kernel& kernel, const Tuning& /*tuning*/,
                                  Buffers buffers) override {
        BoundKernel bound{kernel.cpu, kernel.span, kernel.counters, std::move(buffers), {}};
        for (const auto& buffer : bound.buffers) {
            bound.addresses.push_back(dynamic_cast<HostBuffer&>(*buffer).data());
        }
        return std::make_unique<CpuProgram>(std::move(bound), pool_, info_.units);
    }

private:
    DeviceInfo info_;
    ThreadPool pool_;
};

} // namespace

Discovery::Entry discover(std::optional<unsigned> threads) {
    CpuModel model = identify_cpu();
    DeviceInfo info;
    info.id = "cpu";
    info.name = std::move(model.name);
    info.features = std::move(model.features);
    info.architecture = host_architecture();
    info.units = threads ? *threads : usable_cpus();
    info.memory_bytes = physical_memory();
    info.max_buffer_bytes = std::numeric_limits<u64>::max();
    return {info, [info] { return std::make_unique<CpuDevice>(info, info.units); }};
}

std::unique_ptr<Device> make_inline_device() {
    return std::make_unique<CpuDevice>(discover(1).info, 0);
}

} // namespace sluice::cpu
