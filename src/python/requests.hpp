// What to search for and where, from keywords that mirror the flags.
#pragma once

#include "python/keywords.hpp"
#include "sluice/sluice.hpp"

namespace sluice::python {

Puzzle read_puzzle(Keywords& given);
BlockHeader read_block(Keywords& given);
Genesis read_genesis(Keywords& given);
KeySearch read_key_search(Keywords& given);
Function read_function(Keywords& given);

// These leave the callbacks out.
SearchOptions read_search_options(Keywords& given);
BenchOptions read_bench_options(Keywords& given);

} // namespace sluice::python
