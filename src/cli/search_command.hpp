// What every offline search has in common: its flags, its progress line and its output.
#pragma once

#include "cli/command.hpp"

namespace sluice::cli {

/// `own`, followed by the flags of every search.
std::vector<FlagGroup> with_search_flags(std::vector<FlagGroup> own);

/// Calls `search` with the options that the flags give, and prints hits as they become final.
/// `unit` is the rate's. Unless JSON is asked for, a hit is printed as its `sole_detail`, if named.
Exit run_search_command(const Arguments& arguments, std::string_view unit,
                        const std::function<Result(const SearchOptions&)>& search,
                        const std::string& sole_detail = {});

} // namespace sluice::cli
