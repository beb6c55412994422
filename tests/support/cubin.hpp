// Counting what a kernel for sm_90 is made of, with no disassembler.
#pragma once

#include "backend/cuda/compiler.hpp"

namespace sluice::test {

/// Instructions are counted as they stand in the code, whether or not a loop repeats them.
struct KernelSize {
    unsigned instructions = 0;
    unsigned on_alu = 0;
    unsigned on_shared_memory = 0;
    unsigned registers = 0;
};

KernelSize size_of(const cuda::Compiler::Output& kernel);

} // namespace sluice::test
