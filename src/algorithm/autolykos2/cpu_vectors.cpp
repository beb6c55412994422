// Autolykos2's search and table on the CPU, with one hash in each lane. It is compiled once for
// each vector instruction set.
#include "algorithm/autolykos2/cpu_kernels.hpp"
#include "algorithm/autolykos2/steps.kernel.h"

namespace sluice::autolykos2 {
namespace {

using Element = u32[8];

/// Writes the element at each lane's index. With no table, it computes them.
void fetch_elements(const Element* table, u32 height, wide index, Element* elements) {
    wide state[8]{};
    if (table == nullptr) {
        autolykos_hash_element(index, height, plain_adder(), state);
    }
    for (int lane = 0; lane < WIDE_LANES; lane++) {
        if (table == nullptr) {
            autolykos_element_of(state, lane, elements[lane]);
        } else {
            __builtin_memcpy(elements[lane], table[index[lane]], sizeof(Element));
        }
    }
}

/// Writes each lane's sum, as autolykos_place_number does.
void add_terms(const AutolykosConstants& job, const Element* table, const wide* state,
               wide* placed) {
    wide indices[AUTOLYKOS_TERMS]{};
    for (int lane = 0; lane < WIDE_LANES; lane++) {
        u32 seed[8];
        autolykos_digest_of(state, lane, seed);
        for (u32 k = 0; k < AUTOLYKOS_TERMS; k++) {
            indices[k][lane] = autolykos_term_index(seed, k, job.elements);
            if (table != nullptr) {
                prefetch_bytes(table[indices[k][lane]], sizeof(Element));
            }
        }
    }
    u64 sums[WIDE_LANES][8]{};
    Element elements[WIDE_LANES];
    for (const wide index : indices) {
        fetch_elements(table, job.height, index, elements);
        for (int i = 0; i < 8 * WIDE_LANES; i++) {
            sums[i / 8][i % 8] += elements[i / 8][i % 8];
        }
    }
    for (int lane = 0; lane < WIDE_LANES; lane++) {
        autolykos_carry(sums[lane], elements[lane]);
        autolykos_place_number(elements[lane], lane, placed);
    }
}

void search(const AutolykosConstants* job, Launch launch, u32* hits, const Element* table) {
    for (u32 item = 0; item < launch.items; item += WIDE_LANES) {
        wide input[5];
        autolykos_input(job, launch.first_item + item, input);
        Element first[WIDE_LANES];
        fetch_elements(table, job->height, autolykos_first_index(job, input), first);
        wide placed[4]{};
        for (int lane = 0; lane < WIDE_LANES; lane++) {
            autolykos_place_number(first[lane], lane, placed);
        }
        wide state[8];
        autolykos_hash_seed(placed, input, state);
        add_terms(*job, table, state, placed);
        autolykos_finish(job, placed, launch, hits, item);
    }
}

template <bool Light>
void entry(const void* constants, Launch launch, u32* hits, void* const* buffers) {
    search(static_cast<const AutolykosConstants*>(constants), launch, hits,
           Light ? nullptr : static_cast<const Element*>(buffers[0]));
}

void build(const void* constants, Launch launch, u32* /*hits*/, void* const* buffers) {
    autolykos_build(static_cast<const AutolykosBuildConstants*>(constants), plain_adder(), launch,
                    static_cast<Quad*>(buffers[0]));
}

} // namespace

template <> CpuKernel vector_kernel<InstructionSet::SLUICE_INSTRUCTION_SET>(bool light) {
    return {light ? entry<true> : entry<false>, WIDE_LANES};
}

template <> CpuKernel build_kernel<InstructionSet::SLUICE_INSTRUCTION_SET>() {
    return {build, WIDE_LANES};
}

} // namespace sluice::autolykos2
