#include "family/dag/epoch.hpp"

#include "family/dag/cpu_kernels.hpp"
#include "kernel/source.hpp"
#include "kernel/variants.hpp"
#include "reference/progpow.hpp"
#include "util/bytes.hpp"
#include "util/cache.hpp"
#include "util/disk_cache.hpp"
#include "util/parse.hpp"
#include "util/text.hpp"

namespace sluice::dag {
namespace {

constexpr DiskCache light_caches{"light", u64{512} << 20U};
constexpr u32 item_bytes = 64;
constexpr u64 head_bytes = 16384;

reference::EthashSizes sizes_of(const Epoch::Parameters& parameters) {
    if (!parameters.dataset_bytes) {
        return reference::EthashSizes::of_epoch(parameters.epoch.size_steps,
                                                parameters.dag_format.base_bytes);
    }
    const u64 bytes = checked_dataset_bytes(*parameters.dataset_bytes);
    return reference::EthashSizes::at_most(bytes / 64, bytes);
}

std::string seed_name(const Epoch::Parameters& parameters) {
    const char* fixed = parameters.dag_format.fixed_seed;
    return fixed != nullptr ? fixed : std::to_string(parameters.epoch.seed_steps);
}

Digest seed_of(const Epoch::Parameters& parameters) {
    const char* fixed = parameters.dag_format.fixed_seed;
    return fixed != nullptr ? parse_digest("seed", fixed)
                            : reference::ethash_seed(parameters.epoch.seed_steps);
}

Kernel builder_for(const DeviceInfo& device) {
    return {specialise("family/dag/gpu_build.kernel.h", {{"PARTS", 1}}),
            widest_vector_kernel(device, []<InstructionSet Set>() { return build_kernel<Set>(); })};
}

} // namespace

std::shared_ptr<const Epoch> Epoch::get(const Parameters& parameters) {
    static Cache<const Epoch> epochs(2);
    const auto fresh = std::make_shared<const Epoch>(parameters);
    return epochs.get(fresh->dag_name_, [&] { return std::shared_ptr(fresh); });
}

Epoch::Epoch(const Parameters& parameters)
    : parameters_(parameters), sizes_(sizes_of(parameters)),
      cache_name_(
          format("light cache of seed {}, {} bytes", seed_name(parameters), sizes_.cache_bytes)),
      dag_name_(format("DAG of {} bytes, {} parents and pages of {}, from the {}",
                       sizes_.dataset_bytes, parameters.dag_format.parents,
                       parameters.dag_format.page_bytes, cache_name_)) {}

reference::LightDataset Epoch::light() const {
    std::call_once(cache_made_, [&] {
        const auto make = [&] {
            return reference::make_light_cache(seed_of(parameters_), sizes_.cache_bytes);
        };
        cache_ = parameters_.dataset_bytes ? make() : light_caches.get(cache_name_, make);
    });
    return {cache_, sizes_.dataset_bytes, dag_format().parents};
}

const std::vector<u32>& Epoch::head() const {
    std::call_once(head_made_, [&] { head_ = reference::progpow_cache(light()); });
    return head_;
}

u32 Epoch::pages() const {
    return static_cast<u32>(sizes_.dataset_bytes / dag_format().page_bytes);
}

ItemConstants Epoch::item_constants() const {
    return {divisor_of(static_cast<u32>(sizes_.cache_bytes / item_bytes)), dag_format().parents};
}

Dataset Epoch::light_dataset() const {
    const auto fill = [self = shared_from_this()](u64 /*offset*/, std::span<u8> out) {
        std::memcpy(out.data(), self->light().cache.data(), out.size());
    };
    return {cache_name_, sizes_.cache_bytes, fill, nullptr};
}

Dataset Epoch::head_dataset() const {
    const auto fill = [self = shared_from_this()](u64 /*offset*/, std::span<u8> out) {
        std::memcpy(out.data(), self->head().data(), out.size());
    };
    return {"head of the " + dag_name_, head_bytes, fill, nullptr};
}

std::vector<Dataset> Epoch::dag_datasets(const DeviceInfo& device) const {
    const u64 page_bytes = dag_format().page_bytes;
    const u32 parts = count_parts(pages() * page_bytes, device);
    const std::string name = dag_format().fixed_seed != nullptr
                                 ? "the DAG"
                                 : format("the DAG of epoch {}", parameters_.epoch.number);
    std::vector<Dataset> datasets;
    for (u32 part = 0; part < parts; ++part) {
        const BuildConstants constants{item_constants(), dag_format().page_bytes / item_bytes,
                                       parts, part};
        const auto fill = [=, self = shared_from_this()](u64 offset, std::span<u8> out) {
            const u64 page = (offset / page_bytes * parts) + part;
            const auto item =
                static_cast<u32>(((page * page_bytes) + (offset % page_bytes)) / item_bytes);
            std::memcpy(out.data(), self->light().items(item, 1).data(), item_bytes);
        };
        datasets.push_back(
            {format("part {} of {} of the {}", part, parts, dag_name_),
             pages_in_part(pages(), part, parts) * page_bytes, fill,
             std::make_shared<DatasetBuilder>(DatasetBuilder{
                 name, item_bytes, builder_for(device), memory_of(constants), light_dataset()})});
    }
    return datasets;
}

} // namespace sluice::dag
