#include "probe/array.hpp"

#include "core/callbacks.hpp"
#include "probe/probes.hpp"
#include "util/clock.hpp"

#include <cmath>

namespace sluice::probe {
namespace {

constexpr u32 array_addend = 7;
constexpr u32 passes = 4;
/// The array is copied to and from the device through a host buffer of this many elements.
constexpr u64 window_elements = u64{1} << 25U;

/// Returns an element's first value. Elements that are 2^32 apart differ, which exposes an index
/// that wraps.
u32 initial(u64 element) { return static_cast<u32>(element + (element >> 32U)); }

/// An array on a device. It is split over several buffers if it exceeds the device's largest one.
class DeviceArray {
public:
    DeviceArray(Device& device, u64 elements)
        : window_size_(std::min({elements, window_elements, device.info().max_buffer_bytes / 4})),
          window_(device.allocate_staging(4 * window_size_)) {
        const u64 max_elements = device.info().max_buffer_bytes / 4;
        for (u64 first = 0; first < elements; first += parts_.back().range.last() - first + 1) {
            const u64 count = std::min(max_elements, elements - first);
            const auto buffer = device.allocate(4 * count);
            parts_.push_back({{first, count}, buffer, load(device, add_kernel(), buffer)});
        }
    }

    /// Calls visit(buffer, byte offset, window, first element) until it returns false.
    template <class Visit> bool each_window(const Visit& visit) {
        for (const Part& part : parts_) {
            for (u64 at = 0; at < part.range.count; at += window_size_) {
                const u64 count = std::min(window_size_, static_cast<u64>(part.range.count - at));
                if (!visit(*part.buffer, 4 * at, std::span(window_.get(), 4 * count),
                           part.range.first + at)) {
                    return false;
                }
            }
        }
        return true;
    }

    /// Adds the constant to every element, and returns the seconds that this took.
    double add() {
        const Bytes constants = add_constants(array_addend);
        const auto start = Clock::now();
        std::vector<std::unique_ptr<QueuedBatch>> in_flight;
        for (const Part& part : parts_) {
            for (u64 at = 0; at < part.range.count; at += u64{max_batch}) {
                const Range batch = intersect({at, max_batch}, {0, part.range.count});
                in_flight.push_back(part.program->launch(constants, batch));
            }
        }
        std::ranges::for_each(in_flight, &QueuedBatch::wait);
        return seconds_since(start);
    }

private:
    struct Part {
        Range range;
        std::shared_ptr<Buffer> buffer;
        std::unique_ptr<Program> program;
    };

    u64 window_size_;
    std::shared_ptr<u8> window_;
    std::vector<Part> parts_;
};

std::span<u32> elements_in(std::span<u8> window) {
    return {reinterpret_cast<u32*>(window.data()), window.size() / 4};
}

} // namespace

void require_array_fits(Device& device, u64 elements) {
    const Count needed = 4 * (Count{elements} + std::min(elements, window_elements));
    if (elements == 0) {
        throw InputError("array", "must be at least 1");
    }
    if (const u64 free = device.free_memory(); needed > free) {
        throw InputError("array", format("{} elements need {} bytes on {}, and {} are free",
                                         elements, to_string(needed), device.info().id, free));
    }
}

std::optional<ArrayResult> add_to_array(Device& device, u64 elements, const Callbacks& callbacks) {
    const auto wanted = [&] { return !wants_stop(callbacks); };
    DeviceArray array(device, elements);
    double transfer_seconds = 0;
    const auto send = [&](Buffer& buffer, u64 offset, std::span<u8> window, u64 element) {
        std::ranges::generate(elements_in(window), [&] { return initial(element++); });
        const auto start = Clock::now();
        buffer.write(offset, window);
        transfer_seconds += seconds_since(start);
        return wanted();
    };
    const auto check = [&](Buffer& buffer, u64 offset, std::span<u8> window, u64 element) {
        const auto start = Clock::now();
        buffer.read(offset, window);
        transfer_seconds += seconds_since(start);
        for (const u32 value : elements_in(window)) {
            if (value != initial(element++) + (passes * array_addend)) {
                throw DeviceError(format("{} got element {} wrong", device.info().id, element - 1));
            }
        }
        return wanted();
    };
    if (!array.each_window(send)) {
        return std::nullopt;
    }
    ArrayResult result{device.info().id, elements, HUGE_VAL, std::nullopt};
    for (u32 pass = 0; pass < passes; ++pass) {
        result.kernel_seconds = std::min(result.kernel_seconds, array.add());
    }
    if (!array.each_window(check)) {
        return std::nullopt;
    }
    if (device.info().backend != Backend::cpu) {
        result.transfer_seconds = transfer_seconds;
    }
    return result;
}

} // namespace sluice::probe
