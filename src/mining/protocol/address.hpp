// Decodes the address that gets a block's reward.
#pragma once

#include "sluice/types.hpp"

#include <string_view>

namespace sluice::mining {

/// Bitcoin's limit on any script.
inline constexpr std::size_t max_payout_script_bytes = 10'000;

struct Payout {
    /// The output script. It is empty unless the address is of Bitcoin, Litecoin or their test
    /// networks.
    Bytes script;
    /// Whether the node should be asked for the script. Only Bitcoin's base58 versions mean the
    /// same on every chain that has them.
    bool needs_node = false;
};

/// Reads a base58, bech32, bech32m or CashAddr address. Throws InputError if it fails its checksum,
/// because a mistyped address would lose the reward. CashAddr's is left for the node to check.
Payout payout_for(std::string_view address);

} // namespace sluice::mining
