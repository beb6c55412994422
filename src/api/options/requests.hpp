// The table of options for each request of the public API. The program and Python both read them.
//
// To add an option, append a member to the request in include/sluice/, add a row to its
// table in this folder, and add the keyword to its signature in python/sluice/. docs/commands.md
// has an example.
#pragma once

#include "api/options/table.hpp"
#include "sluice/sluice.hpp"

namespace sluice::options {

// Each table stores its values in the argument, and shows the argument's values as its defaults.

// What to search for.
Table table_for(Puzzle& puzzle);
Table table_for(Create2& request);
Table table_for(BlockHeader& block);
Table table_for(Genesis& block);
Table table_for(KeySearch& search);
Table table_for(Function& function);
Table table_for(Merge& parts);
Table table_for(Workload& workload);

// How to do the work. These include the tables of their members and base classes.
Table table_for(LaunchOptions& launch);
Table table_for(DeviceOptions& options);
Table table_for(SearchOptions& options);
Table table_for(BenchOptions& options);
Table table_for(TuneOptions& options);
Table table_for(SelftestOptions& options);

/// The row for Chain::dataset_bytes, which MineOptions has too.
Option dataset_size_option(std::optional<std::uint64_t>& bytes);

} // namespace sluice::options
