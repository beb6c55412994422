// Finds options that apply to none of the miner's pools.
#pragma once

#include "sluice/mining.hpp"

namespace sluice::mining {

/// Warns of each such option, and of a login that looks mistyped, through `on_notice`. For an
/// unused TLS option it throws InputError instead, because the user would believe that a clear-text
/// connection was protected.
void report_unused_options(const MineOptions& options);

} // namespace sluice::mining
