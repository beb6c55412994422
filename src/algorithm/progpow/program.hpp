// The random program that every round of a period's hashes runs.
#pragma once

#include "algorithm/progpow/constants.kernel.h"
#include "core/tuning.hpp"
#include "reference/progpow.hpp"

namespace sluice::progpow {

/// Returns all of the CPU's constants but their DagConstants.
ProgpowConstants program_of(const reference::ProgpowParameters& parameters, u64 period);

/// Returns the program as definitions of the GPU kernel's macros.
std::string source_of(const ProgpowConstants& program);

/// Returns the demand of a whole hash, apart from its DAG reads.
Demand demand_of(const ProgpowConstants& program);

} // namespace sluice::progpow
