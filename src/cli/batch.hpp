// Solves the puzzles of solve --batch.
#pragma once

#include "cli/search_command.hpp"

namespace sluice::cli {

/// What the command line says. Each line of the file starts from `puzzle` and `flags`.
struct Batch {
    Puzzle puzzle;
    SearchFlags flags;
    std::string path;
};

/// Prints one line for each line of the file that is not blank, as soon as it is solved. A bad line
/// is reported, and the others are still solved.
Exit solve_batch(Engine& engine, const Batch& batch, const Arguments& given);

} // namespace sluice::cli
