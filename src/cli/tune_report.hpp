// Every trial of a tuning run, for people and their tools.
#pragma once

#include "sluice/tuning.hpp"

namespace sluice::cli {

/// One line for each trial, under a line of headings.
std::string trials_csv(const std::vector<TuneResult>& results);

/// A page that needs no other file and runs no script.
std::string heat_map_html(const std::vector<TuneResult>& results, Objective objective);

/// The settings that concern the device, in words.
std::string describe(const Tuning& tuning, const DeviceInfo& device);

/// How much better the best settings are than the untuned ones: 0.02 for 2%.
std::optional<double> gain(const TuneResult& result, Objective objective);

} // namespace sluice::cli
