#include "engine/datasets.hpp"

#include "engine/batch_sizer.hpp"
#include "util/clock.hpp"

#include <deque>
#include <set>
#include <utility>

namespace sluice {
namespace {

/// Anything smaller is assumed to fit, which spares asking the device for its free memory.
constexpr u64 always_fits_bytes = u64{1} << 20U;
constexpr double build_batch_seconds = 0.02;
constexpr u64 max_build_batches = 256;
constexpr u64 spread_samples = 32;

/// Runs the builder's kernel in short batches, two at a time, so that a search on the same device
/// keeps getting its turn.
void run_builder(Device& device, const DatasetBuilder& builder, const Buffers& buffers,
                 u64 elements, const std::function<void(double)>& progress) {
    Tuning tuning;
    tuning.block_size = std::min(128U, device.info().max_block_size);
    tuning.grid_size = device.info().is_gpu ? max_grid_size : 0;
    const auto program = load_in_fitting_blocks(device, builder.kernel, tuning, buffers);
    // While a search shares the GPU, a batch spends most of its time waiting. Without a minimum
    // size, that time would shrink the batches to almost nothing.
    const u64 min_batch = device.info().is_gpu ? elements / max_build_batches : 0;
    const BatchSizer::Limits limits{.wave = std::max(program->shape().resident_threads, min_batch),
                                    .seconds = build_batch_seconds};

    BatchSizer batch_sizer;
    std::deque<std::pair<Range, std::unique_ptr<QueuedBatch>>> in_flight;
    auto last_completion = Clock::now();
    for (u64 next = 0; next < elements || !in_flight.empty();) {
        if (next < elements && in_flight.size() < 2) {
            const Range batch =
                intersect({next, batch_sizer.batch_size(limits, 0, {})}, {0, elements});
            in_flight.emplace_back(batch, program->launch(builder.constants, batch));
            next = static_cast<u64>(batch.end());
            continue;
        }
        const Range batch = in_flight.front().first;
        in_flight.front().second->wait();
        in_flight.pop_front();
        batch_sizer.record_time(batch.count,
                                seconds_since(std::exchange(last_completion, Clock::now())));
        progress(static_cast<double>(batch.end()) / static_cast<double>(elements));
    }
}

/// Compares a sample of a built dataset with what the host computes: both ends, evenly spaced
/// elements between them, and both sides of every 4 GiB boundary.
void check_sample(const Dataset& dataset, Buffer& buffer) {
    const u64 size = dataset.builder->element_bytes;
    const u64 elements = dataset.bytes / size;
    std::set<u64> sample;
    for (u64 i = 0; i <= spread_samples; ++i) {
        sample.insert((elements - 1) * i / spread_samples);
    }
    for (u64 edge = u64{1} << 32U; edge < dataset.bytes; edge += u64{1} << 32U) {
        sample.insert({(edge / size) - 1, edge / size});
    }
    Bytes built(size);
    Bytes expected(size);
    for (const u64 element : sample) {
        buffer.read(element * size, built);
        dataset.fill(element * size, expected);
        if (built != expected) {
            throw DeviceError(
                format("element {} of {} came out wrong; is the device's memory overclocked?",
                       element, dataset.builder->name));
        }
    }
}

} // namespace

Buffers Datasets::get(const std::vector<Dataset>& wanted, const BuildCallback& on_progress) {
    if (!has_room_for(wanted)) {
        const u64 needed = missing_bytes(wanted);
        const u64 free = device_->free_memory();
        throw DeviceError(
            format("{} needs {} bytes ({}) of memory, and {} bytes ({}) are free",
                   wanted.front().builder ? wanted.front().builder->name : "the search", needed,
                   byte_size(needed), free, byte_size(free)));
    }
    for (const Dataset& dataset : wanted) {
        if (const u64 limit = device_->info().max_buffer_bytes; dataset.bytes > limit) {
            throw DeviceError(
                format("the search needs a buffer of {} bytes ({}), and the limit is {} bytes ({})",
                       dataset.bytes, byte_size(dataset.bytes), limit, byte_size(limit)));
        }
    }
    Buffers buffers;
    std::shared_ptr<Buffer> input; // Kept until every part of a split dataset is built.
    double built_seconds = 0;
    const auto parts = std::ranges::count_if(wanted, [](const Dataset& d) { return !!d.builder; });
    const auto build = [&](const Dataset& dataset) {
        const DatasetBuilder& builder = *dataset.builder;
        const auto fraction_done = [&](double of_part) {
            return (static_cast<double>(buffers.size()) + of_part) / static_cast<double>(parts);
        };
        on_progress({builder.name, fraction_done(0), built_seconds});
        input = builder.input ? upload(*builder.input) : nullptr;
        // Compile the kernel first, so that the build's time does not include that.
        load_in_fitting_blocks(*device_, builder.kernel, {.variant = "", .block_size = 32}, {});
        const auto start = Clock::now();
        std::shared_ptr<Buffer> buffer = device_->allocate(dataset.bytes);
        run_builder(*device_, builder, input ? Buffers{buffer, input} : Buffers{buffer},
                    dataset.bytes / builder.element_bytes, [&](double done) {
                        on_progress({builder.name, fraction_done(done),
                                     built_seconds + seconds_since(start)});
                    });
        built_seconds += seconds_since(start);
        check_sample(dataset, *buffer);
        return buffer;
    };
    for (const Dataset& dataset : wanted) {
        buffers.push_back(dataset.builder ? buffers_.get(dataset.id, [&] { return build(dataset); })
                                          : upload(dataset));
    }
    return buffers;
}

Buffers Datasets::resident(const std::vector<Dataset>& wanted) const {
    Buffers buffers;
    for (const Dataset& dataset : wanted) {
        if (auto buffer = buffers_.find(dataset.id)) {
            buffers.push_back(std::move(buffer));
        }
    }
    return buffers;
}

bool Datasets::has_room_for(const std::vector<Dataset>& wanted, unsigned copies) const {
    const u64 needed = missing_bytes(wanted);
    return needed < always_fits_bytes || copies * needed <= device_->free_memory();
}

u64 Datasets::missing_bytes(const std::vector<Dataset>& wanted) const {
    std::set<std::string> counted;
    u64 bytes = 0;
    const auto count = [&](const Dataset& dataset) {
        const bool missing = !buffers_.find(dataset.id) && counted.insert(dataset.id).second;
        bytes += missing ? dataset.bytes : 0;
        return missing;
    };
    for (const Dataset& dataset : wanted) {
        if (count(dataset) && dataset.builder && dataset.builder->input) {
            count(*dataset.builder->input);
        }
    }
    return bytes;
}

std::shared_ptr<Buffer> Datasets::upload(const Dataset& dataset) {
    return buffers_.get(dataset.id, [&] {
        Bytes computed(dataset.contents ? 0 : dataset.bytes);
        if (!dataset.contents) {
            dataset.fill(0, computed);
        }
        std::shared_ptr<Buffer> buffer = device_->allocate(dataset.bytes);
        buffer->write(0, dataset.contents ? *dataset.contents : computed);
        return buffer;
    });
}

} // namespace sluice
