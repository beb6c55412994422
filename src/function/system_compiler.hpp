// Builds C for this CPU with the system's compiler, which is $CC, or else cc (gcc on Windows).
#pragma once

#include "function/cpu_call.kernel.h"
#include "platform/ints.hpp"
#include "sluice/search.hpp"

#include <set>

namespace sluice::function {

/// Tests the indices from item + begin up to item + end, and writes their outcomes to
/// call->outcomes[begin] and on. It may stop after one that is undecided. Its result has each bit
/// that one of those outcomes has. `item` is a multiple of steps_per_item.
using TestItem = u32 (*)(CpuCall* call, u64 item, u32 begin, u32 end);

enum class Optimisation : u8 {
    plain,   ///< Scalar code for any CPU of this family.
    light,   ///< Only what a compiler does quickly, even for a huge function.
    fastest, ///< Whatever this CPU can do.
};

/// Returns the compiler's command, which tells one compiler from another.
std::string compiler_command();

/// Returns the #define lines that the compiler has after these standard headers. It returns none if
/// there is no compiler.
std::string compiler_macros(const std::set<std::string>& headers);

/// Builds `source`, which defines sluice_test_item, and loads it for the life of the process.
/// Headers are looked for as for `function`. Returns null if there is no compiler. Throws
/// InputError with the compiler's messages if it refuses the source, and DeviceError if it cannot
/// be run.
TestItem build_library(const std::string& source, Optimisation optimisation,
                       const Function& function);

/// Throws as build_library does if the compiler refuses `source`, which need define nothing.
void check_syntax(const std::string& source, const Function& function);

} // namespace sluice::function
