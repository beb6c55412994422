// From a user's file to sources that the compilers take.
#pragma once

#include "sluice/search.hpp"

namespace sluice::function {

/// Each keeps the user's file name and line numbers.
struct Sources {
    /// The file as it was written, in a C library that exports what cpu_entry.h defines.
    std::string cpu;
    /// A kernel in the dialect, which needs DATA_BYTES to be defined.
    std::string gpu;
};

/// Throws InputError for a file that is not text, or that a GPU could not run.
Sources translate(const Function& function);

} // namespace sluice::function
