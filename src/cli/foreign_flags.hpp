// Translates the flags of ethminer, ccminer, T-Rex and xmrig, so that their start scripts work.
#pragma once

#include "cli/command.hpp"

namespace sluice::cli {

/// A command finds a translation's warnings under this name among its given arguments.
inline constexpr const char* translation_warnings = "translation warnings";

struct Translation {
    std::vector<std::string> arguments;
    /// One for each flag that does nothing here. No warning repeats a value.
    std::vector<std::string> warnings;
};

/// Returns the arguments of `mine`, which start with that word, in the spelling of `own_flags`.
Translation translate_foreign_flags(const std::vector<std::string>& arguments,
                                    const Table& own_flags);

} // namespace sluice::cli
