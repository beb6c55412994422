#include "probe/ceilings.hpp"

#include "core/callbacks.hpp"
#include "kernel/variants.hpp"
#include "probe/probes.hpp"
#include "util/clock.hpp"

#include <bit>
#include <cmath>
#include <deque>

namespace sluice::probe {
namespace {

constexpr double batch_seconds = 0.025;
constexpr unsigned timed_batches = 10;

/// Runs probes on one device.
class CeilingMeter {
public:
    explicit CeilingMeter(Device& device) : device_(&device) {}

    /// Measures a probe that needs no memory.
    double rate(const ProbeKernel& probe) { return rate(probe, device_->allocate(16)); }

    double pipes_rate(bool logic, bool additions) {
        return rate(pipes(device_->info(), logic, additions));
    }

    /// Some cards multiply floats as fast as they issue instructions, and others half as fast, so
    /// it takes the better of two mixes.
    double issue_rate() {
        return std::max(rate(multiplications(1, 1, 0)), rate(multiplications(1, 3, 0)));
    }

    double read_rate(u32 page_bytes, bool at_random) {
        const auto memory = filled_memory();
        return rate(reads(device_->info(), memory_bytes_, page_bytes, at_random), memory);
    }

    /// Returns the best rate of a few large transfers, whose bytes are checked after a round trip.
    double transfer_rate(bool to_device) {
        const u64 size = std::min(u64{256} << 20U, device_->info().max_buffer_bytes);
        const auto memory = device_->allocate(size);
        const auto staging = device_->allocate_staging(size);
        const std::span bytes(staging.get(), size);
        std::array<double, 2> best{HUGE_VAL, HUGE_VAL};
        for (u8 round = 1; round <= 3; ++round) {
            std::ranges::fill(bytes, round);
            auto start = Clock::now();
            memory->write(0, bytes);
            best[0] = std::min(best[0], seconds_since(start));
            std::ranges::fill(bytes, 0);
            start = Clock::now();
            memory->read(0, bytes);
            best[1] = std::min(best[1], seconds_since(start));
            require_correct(std::ranges::count(bytes, round) == std::ssize(bytes));
        }
        return static_cast<double>(size) / best[to_device ? 0 : 1];
    }

    /// Returns how many of the smallest batches finish in a second, when each waits for the one
    /// before.
    double launch_rate() {
        const auto memory = device_->allocate(4);
        std::array<u8, 4> counter{};
        memory->write(0, counter);
        const auto program = load(*device_, add_kernel(), memory);
        const Bytes constants = add_constants(1);
        program->launch(constants, {0, 1})->wait();
        constexpr u8 launches = 200;
        const auto start = Clock::now();
        for (unsigned i = 0; i < launches; ++i) {
            program->launch(constants, {0, 1})->wait();
        }
        const double seconds = seconds_since(start);
        memory->read(0, counter);
        require_correct(counter[0] == launches + 1);
        return launches / seconds;
    }

private:
    void require_correct(bool correct) const {
        if (!correct) {
            throw DeviceError(format("{} gave a wrong answer to a probe", device_->info().id));
        }
    }

    /// Returns a filled buffer that is far larger than any cache.
    std::shared_ptr<Buffer> filled_memory() {
        if (!memory_) {
            const DeviceInfo& info = device_->info();
            memory_bytes_ =
                std::bit_floor(std::min({u64{info.is_gpu ? 4U : 1U} << 30U, info.max_buffer_bytes,
                                         device_->free_memory() / 2}));
            memory_ = device_->allocate(memory_bytes_);
            load(*device_, fill_kernel(), memory_)
                ->launch(add_constants(0), {0, memory_bytes_ / 16})
                ->wait();
        }
        return memory_;
    }

    /// Returns the seconds that `count` batches of `items` items take, with two queued at a time.
    /// Each batch must report its last item.
    double time(Program& program, const ProbeKernel& probe, u32 items, unsigned count) const {
        const Bytes constants = probe.constants_for(items - 1);
        std::deque<std::unique_ptr<QueuedBatch>> in_flight;
        const auto start = Clock::now();
        for (unsigned launched = 0; launched < count || !in_flight.empty();) {
            if (launched < count && in_flight.size() < 2) {
                in_flight.push_back(program.launch(constants, {0, items}));
                ++launched;
                continue;
            }
            require_correct(std::ranges::count(in_flight.front()->wait().offsets, items - 1) == 1);
            in_flight.pop_front();
        }
        return seconds_since(start);
    }

    double rate(const ProbeKernel& probe, std::shared_ptr<Buffer> memory) {
        const auto program = load(*device_, probe.kernel, std::move(memory));
        auto items = static_cast<u32>(program->shape().resident_threads);
        time(*program, probe, items, 1);
        while (items < max_batch / 2 && time(*program, probe, items, 1) < batch_seconds) {
            items *= 2;
        }
        return probe.units_per_item * items * timed_batches /
               time(*program, probe, items, timed_batches);
    }

    Device* device_;
    std::shared_ptr<Buffer> memory_;
    u64 memory_bytes_ = 0;
};

bool on_any(const DeviceInfo& /*device*/) { return true; }
bool on_gpus(const DeviceInfo& device) { return device.backend != Backend::cpu; }
bool on_nvidia(const DeviceInfo& device) { return nvidia_architecture(device) != 0; }

struct CeilingKind {
    const char* name;
    const char* description;
    const char* unit;
    bool (*applies)(const DeviceInfo&);
    double (*measure)(CeilingMeter&);
    double (*demanded)(const Demand&) = [](const Demand&) { return 0.0; };
};

template <u32 PageBytes> double bytes_in_pages(const Demand& demand) {
    return demand.page_bytes == PageBytes ? demand.random_reads * PageBytes : 0;
}

/// Returns 0 if all of the work is for the integer pipes, whose own ceiling is then lower.
double instructions(const Demand& demand) {
    const double others = demand.fp64 + demand.shuffles + demand.shared_reads + demand.banked_words;
    return others > 0 ? demand.logic + demand.arithmetic + others : 0;
}

constexpr std::array<CeilingKind, 15> kinds{{
    {"logic", "shifts and logic", "op", on_any,
     [](CeilingMeter& m) { return m.pipes_rate(true, false); },
     [](const Demand& demand) { return demand.logic; }},
    {"additions", "additions (NVIDIA's multiply pipe)", "op", on_any,
     [](CeilingMeter& m) { return m.pipes_rate(false, true); }},
    {"integer", "all integer pipes together", "op", on_any,
     [](CeilingMeter& m) { return m.pipes_rate(true, true); },
     [](const Demand& demand) { return demand.logic + demand.arithmetic; }},
    {"fp64", "the FP64 pipe", "op", on_nvidia,
     [](CeilingMeter& m) { return m.rate(multiplications(0, 0, 1)); },
     [](const Demand& demand) { return demand.fp64; }},
    {"shuffle", "shuffling words within a warp", "word", on_nvidia,
     [](CeilingMeter& m) { return m.rate(shuffles()); },
     [](const Demand& demand) { return demand.shuffles; }},
    {"issue", "issuing instructions of any kind", "op", on_nvidia,
     [](CeilingMeter& m) { return m.issue_rate(); }, instructions},
    {"stream", "reading memory in order", "B", on_any,
     [](CeilingMeter& m) { return m.read_rate(512, false); }},
    {"random_32", "reading 32-byte pages at random", "B", on_any,
     [](CeilingMeter& m) { return m.read_rate(32, true); }, bytes_in_pages<32>},
    {"random_128", "reading 128-byte pages at random", "B", on_any,
     [](CeilingMeter& m) { return m.read_rate(128, true); }, bytes_in_pages<128>},
    {"random_256", "reading 256-byte pages at random", "B", on_any,
     [](CeilingMeter& m) { return m.read_rate(256, true); }, bytes_in_pages<256>},
    {"shared", "reading shared memory, a bank each", "word", on_gpus,
     [](CeilingMeter& m) { return m.rate(table_reads(false)); },
     [](const Demand& demand) { return demand.banked_words; }},
    {"shared_random", "reading shared memory at random", "word", on_gpus,
     [](CeilingMeter& m) { return m.rate(table_reads(true)); },
     [](const Demand& demand) { return demand.shared_reads; }},
    {"upload", "transfers to the device", "B", on_gpus,
     [](CeilingMeter& m) { return m.transfer_rate(true); }},
    {"download", "transfers from the device", "B", on_gpus,
     [](CeilingMeter& m) { return m.transfer_rate(false); }},
    {"launch", "launching a batch and awaiting it", "launch", on_any,
     [](CeilingMeter& m) { return m.launch_rate(); }},
}};

/// Measures the ceilings. If `demand` is given, it skips those that the demand makes no use of.
std::vector<Limit> measure(Device& device, const Demand* demand, const Callbacks& callbacks) {
    CeilingMeter meter(device);
    std::vector<Limit> found;
    for (const CeilingKind& kind : kinds) {
        const double demanded = demand != nullptr ? kind.demanded(*demand) : 1;
        if (kind.applies(device.info()) && demanded > 0 && !wants_stop(callbacks)) {
            found.push_back(
                {{device.info().id, kind.name, kind.description, kind.unit, kind.measure(meter)},
                 demanded});
        }
    }
    return found;
}

} // namespace

std::vector<Ceiling> ceilings(Device& device, const Callbacks& callbacks) {
    std::vector<Ceiling> found;
    std::ranges::transform(measure(device, nullptr, callbacks), std::back_inserter(found),
                           &Limit::ceiling);
    return found;
}

std::vector<Limit> limits(Device& device, const Demand& demand, const Callbacks& callbacks) {
    std::vector<Limit> found = measure(device, &demand, callbacks);
    std::ranges::sort(found, {}, &Limit::rate);
    return found;
}

} // namespace sluice::probe
