// The CPU kernel of a hash that uses compression_search.kernel.h. The hash's own kernel file must
// be included first.
#pragma once

#include "family/puzzle/compression_search.kernel.h"
#include "kernel/instruction_set.hpp"

namespace sluice::puzzle {

/// compression_cpu.cpp.in defines this for each hash and instruction set.
template <class Hash, InstructionSet Set> CpuKernel compression_kernel();

namespace {

INLINE void search_on_cpu(const void* constants, Launch launch, u32* hits, void* const* buffers) {
    general_compression_search(static_cast<const PuzzleConstants*>(constants), plain_adder(),
                               launch, hits, static_cast<const u32*>(buffers[0]));
}

} // namespace
} // namespace sluice::puzzle
