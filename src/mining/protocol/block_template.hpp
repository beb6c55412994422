// Builds blocks from a node's template (BIP 22, 34, 141 and 145).
#pragma once

#include "mining/protocol/fields.hpp"
#include "mining/work.hpp"

namespace sluice::mining {

/// The rules to claim in getblocktemplate. A node ignores those that its chain does not have.
Json claimed_rules();

/// Returns the reason if our blocks would break one of the template's rules.
std::optional<std::string> why_rules_are_not_met(const JsonField& from);

/// Returns a job with a work unit for each coinbase. `payout` is the script that gets the reward.
PoolJob job_from_template(const JsonField& from, const Bytes& payout, u64 salt);

} // namespace sluice::mining
