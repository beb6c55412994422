// Runs the reference for one index of a user's function.
#pragma once

#include "function/compiled.hpp"
#include "function/inputs.hpp"

namespace sluice::function {

struct Answer {
    bool passes = false;
    std::vector<u64> reports; ///< EntryPoints says what they are.

    bool operator==(const Answer&) const = default;
};

/// Runs the function's reference build. If it has none, it interprets the flat program instead.
/// `counters` takes the tallies, unless it is empty. Throws
/// UntestableIndex if the function crashes or changes the data. It does not return if the function
/// does not.
Answer ask_reference(const CompiledFunction& function, const Inputs& inputs, u64 index,
                     std::span<u64> counters);

/// Refuses the file with an InputError, because sluice's translation and the reference differ
/// `where`, as in "at index 5". `undefined` is Interpretation::undefined.
[[noreturn]] void refuse_disagreement(const CompiledFunction& function, const Value* undefined,
                                      const std::string& where);

/// Returns "FILE:LINE: at index N, the function ...".
std::string describe(const Fault& fault, u64 index);

} // namespace sluice::function
