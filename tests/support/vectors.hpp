// Public known answers, from the folder that SLUICE_VECTORS names.
#pragma once

#include <map>
#include <string>
#include <vector>

namespace sluice::test {

/// A line's fields as text.
using Vector = std::map<std::string, std::string>;

/// The lines of NAME.jsonl; none if no folder was named. A missing or empty file throws.
std::vector<Vector> vectors(const std::string& name);

inline constexpr const char* no_vectors = "SLUICE_VECTORS names no folder of public vectors";

} // namespace sluice::test
