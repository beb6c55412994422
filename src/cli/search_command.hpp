// What every offline search has in common: its flags, its progress line and its output.
#pragma once

#include "cli/command.hpp"

namespace sluice::cli {

/// How a search command is presented.
struct SearchCommandText {
    const char* name;
    const char* summary;
    std::vector<std::string> examples;
    options::Names fields; ///< What --print can show of a hit, besides its index.
    const char* rate_unit = "H/s";
    /// If this is not empty, it is the default of --print.
    const char* sole_field = "";
};

/// What the flags of every search fill in.
struct SearchFlags {
    SearchOptions options;
    bool json = false;
    options::Names print;
};

using SearchCall = std::function<Result(Engine&, const SearchOptions&)>;

/// Returns the flags of every search.
Table search_flags(const SearchCommandText& text, SearchFlags& flags);

/// Calls `search`, and prints its progress, its hits as they become final, and a summary.
Exit run_and_print(Engine& engine, const SearchCommandText& text, const SearchFlags& flags,
                   const Arguments& given, const SearchCall& search);

/// Returns a command that has `own_flags` and the flags of every search. It does
/// run_and_print. `search` must own the request that `own_flags` fills in.
Command search_command(const SearchCommandText& text, const Table& own_flags,
                       const SearchCall& search);

} // namespace sluice::cli
