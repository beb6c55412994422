#include "algorithm/autolykos2/table.hpp"

#include "algorithm/autolykos2/constants.kernel.h"
#include "algorithm/autolykos2/cpu_kernels.hpp"
#include "family/dag/parts.hpp"
#include "kernel/source.hpp"
#include "kernel/variants.hpp"
#include "reference/autolykos2.hpp"
#include "util/bytes.hpp"

namespace sluice::autolykos2 {
namespace {

constexpr u64 element_bytes = AUTOLYKOS_ELEMENT_BYTES;

Kernel builder_for(const DeviceInfo& device) {
    return {specialise("algorithm/autolykos2/gpu_build.kernel.h",
                       {{"SPARE_PIPES", has_multiply_pipe(device) ? 1U : 0U}}),
            widest_vector_kernel(device, []<InstructionSet Set>() { return build_kernel<Set>(); })};
}

} // namespace

Table Table::of(const Chain& chain) {
    const u64 height = chain.block.value_or(0);
    if (height > last_height) {
        throw InputError(
            "block", format("{} is past the limit for autolykos2, block {}", height, last_height));
    }
    const u64 elements = chain.dataset_bytes
                             ? dag::checked_dataset_bytes(*chain.dataset_bytes) / element_bytes
                             : reference::autolykos2_table_size(static_cast<u32>(height));
    return {static_cast<u32>(height), static_cast<u32>(elements), chain.dataset_bytes.has_value()};
}

Table Table::next() const {
    return {height + 1, is_resized ? elements : reference::autolykos2_table_size(height + 1),
            is_resized};
}

std::vector<Dataset> Table::datasets(const DeviceInfo& device) const {
    const u32 parts = dag::count_parts(elements * element_bytes, device);
    const std::string name = format("the table of block {}", height);
    std::vector<Dataset> made;
    for (u32 part = 0; part < parts; ++part) {
        const AutolykosBuildConstants constants{height, parts, part};
        const auto fill = [constants](u64 offset, std::span<u8> out) {
            const auto index =
                static_cast<u32>((offset / element_bytes * constants.parts) + constants.part);
            std::ranges::reverse_copy(reference::autolykos2_element(index, constants.height),
                                      out.begin());
        };
        made.push_back(
            {format("part {} of {} of {}, with {} elements", part, parts, name, elements),
             dag::pages_in_part(elements, part, parts) * element_bytes, fill,
             std::make_shared<DatasetBuilder>(
                 DatasetBuilder{name, element_bytes, builder_for(device), memory_of(constants)})});
    }
    return made;
}

} // namespace sluice::autolykos2
