// The entry point of a user's file: the C with which sluice calls the functions that the file
// defines. Both sluice's translation and the system's compiler get it.
#pragma once

#include "function/c/parser.hpp"
#include "function/flat/program.hpp"
#include "sluice/function.hpp"

namespace sluice::function {

/// What the entry point of a key search depends on. Its data is the plaintext and the ciphertext.
struct KeyShape {
    Bytes unknown; ///< The mask of the key's unknown bits.
    u32 block_bytes = 1;
    u32 plaintext_bytes = 1;
    u32 ciphertext_bytes = 1;

    /// A kernel compares only this many of the ciphertext's first bytes. If there are more, it
    /// leaves each key that fits them to the reference.
    [[nodiscard]] u32 kernel_bytes() const;
};

/// A user's file, and what it is used for.
struct Use {
    Function function;
    std::optional<KeyShape> key_shape{}; ///< It is set for a key search.

    [[nodiscard]] Setting setting() const;
    /// Returns text that differs whenever the entry point or the setting would, apart from the size
    /// of the data. It is empty for a plain search.
    [[nodiscard]] std::string summary() const;
};

/// The bodies of `unsigned entry(unsigned long __index, void* __data, unsigned __size)`.
struct EntryPoints {
    /// It returns 1 if the index passes, and otherwise 0. It reports a hit's score, or each byte of
    /// a key's ciphertext.
    std::string reference;
    /// What the kernels run. It is empty if they run the same.
    std::string kernel{};
    std::vector<std::string> warnings{};
};

/// Throws InputError if the file does not define the functions that the use needs.
EntryPoints entry_points_for(const Use& use, const Parser& parser, bool has_helpers);

/// Returns the definition of an entry point with this name and body.
std::string entry_definition(std::string_view name, const std::string& body);

inline bool reports_score(const Function& function) {
    return function.with_score || std::holds_alternative<Ranking>(function.goal);
}

/// Returns 0 or all ones, whichever is the best possible score.
inline u64 best_score(const Ranking& ranking) { return ranking.prefers_lowest ? 0 : ~u64{0}; }

} // namespace sluice::function
