// Reads one line of a batch: a JSON object whose keys are the names of options.
#pragma once

#include "api/options/table.hpp"

namespace sluice::cli {

/// Returns the line's values for the options of `table`. A key may have '_' for each '-', and null
/// stands for a value that is not given. Throws InputError, which names the key at fault, or has
/// the option "batch" if the line is no JSON object. A line cannot turn off one of the command's
/// `flags`.
options::Arguments arguments_in_line(std::string_view line, const options::Table& table,
                                     const options::Arguments& flags = {});

} // namespace sluice::cli
