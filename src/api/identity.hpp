// What tells one search's checkpoint from another's. Stored checkpoints depend on these values, so
// a new field must leave them as they are while it has its default.
#pragma once

#include "core/rule.hpp"
#include "sluice/search.hpp"

namespace sluice {

/// Each is the command, its algorithm, and a digest of all that decides which indices pass.
std::string identity_of(const Puzzle& puzzle, const Rule& rule);
std::string identity_of(const BlockHeader& block);
std::string identity_of(const Genesis& block);
std::string identity_of(const KeySearch& search);
std::string identity_of(const Function& function);

} // namespace sluice
