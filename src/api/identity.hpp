// A search's identity, which keeps one search from resuming another's checkpoint. Stored
// checkpoints hold these values, so a new field of a request must not change them while it has its
// default.
#pragma once

#include "algorithm/create2/search.hpp"
#include "core/rule.hpp"
#include "sluice/search.hpp"

namespace sluice {

/// Each returns the command, its algorithm, and a digest of every input that decides which indices
/// pass.
std::string identity_of(const Puzzle& puzzle, const Rule& rule);
std::string identity_of(const create2::SaltSearch& search);
std::string identity_of(const BlockHeader& block);
std::string identity_of(const Genesis& block);
std::string identity_of(const KeySearch& search);
/// `dependencies` is FunctionSearch::dependencies.
std::string identity_of(const KeySearch& search, const std::string& dependencies);
std::string identity_of(const Function& function, const std::string& dependencies);

} // namespace sluice
