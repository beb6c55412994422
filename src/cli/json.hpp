// The JSON that commands print. Indices and counts are decimal strings, because a double cannot
// hold them all.
#pragma once

#include "sluice/sluice.hpp"

namespace sluice::cli {

std::string to_json(const Hit& hit);
/// Leaves out the hits, which are printed as they arrive.
std::string to_json(const Result& result);
/// Each returns the whole result of one line of a batch.
std::string batch_line_json(std::uint64_t line, const Result& result);
std::string batch_line_json(std::uint64_t line, const std::string& error);
std::string to_json(const std::vector<BenchResult>& results);
std::string to_json(const std::vector<TuneResult>& results, Objective objective);
std::string to_json(const MiningEvent& event, const std::string& time);
/// One card gives one object, and several give a list of them under "results".
std::string to_json(const std::vector<Occupancy>& cards);
std::string to_json(const std::vector<Explanation>& explanations);
std::string to_json(const std::vector<Ceiling>& ceilings);
std::string to_json(const std::vector<ArrayResult>& results);
std::string to_json(const std::vector<ScalingPoint>& points);
std::string to_json(const DeviceList& list);
std::string to_json(const std::vector<Check>& checks, bool passed);

} // namespace sluice::cli
