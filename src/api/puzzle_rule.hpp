// Converts the rule of a Puzzle.
#pragma once

#include "core/rule.hpp"

namespace sluice {

/// Throws InputError if the rule is malformed, or does not fit a digest of that size.
Rule rule_of(const Puzzle& puzzle, unsigned digest_bytes);

} // namespace sluice
