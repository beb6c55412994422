// Writes the miner's status in the formats that other programs read.
#pragma once

#include "mining/status/history.hpp"

namespace sluice::status {

/// Each returns one JSON object on one line.
std::string to_json(const MiningStatus& status);
std::string to_json(const History& history);
/// Returns the metrics in Prometheus's text format.
std::string to_metrics(const MiningStatus& status);
/// Returns the answer to one line from a rig monitor. Any request but ethminer's miner_getstat1
/// gets a JSON-RPC error.
std::string answer_getstat(const std::string& request, const MiningStatus& status);

} // namespace sluice::status
