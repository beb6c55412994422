// The code that is generated for one kind of device, with the tables that it reads.
#pragma once

#include "core/plan.hpp"
#include "function/flat/program.hpp"

#include <algorithm>

namespace sluice::function {

struct GeneratedCode {
    Kernel kernel;                    ///< For the CPU, its source is C for the system's compiler.
    Bytes tables;                     ///< The contents of the kernel's one buffer.
    bool is_slow_to_optimise = false; ///< Only code for the CPU sets this.
};

/// Rounds an offset up to where a table of any width can start.
constexpr u64 aligned(u64 offset) { return (offset + 7) / 8 * 8; }

/// Writes the entries of `table` to the start of `memory`, `stride` bytes apart.
inline void store_table(const LookupTable& table, std::span<u8> memory, u64 stride) {
    for (u64 at = 0; at < table.size(); ++at) {
        std::copy_n(&table.contents[at * table.entry_bytes], table.entry_bytes,
                    &memory[at * stride]);
    }
}

} // namespace sluice::function
