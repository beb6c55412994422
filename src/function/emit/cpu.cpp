#include "function/emit/cpu.hpp"

#include "function/emit/cpu_lanes.hpp"
#include "function/emit/decide.hpp"
#include "function/flat/analysis.hpp"
#include "kernel/source.hpp"

#include <algorithm>

namespace sluice::function {
namespace {

/// About how many times faster vectors do the same work.
constexpr double vector_gain = 4;
/// About how many instructions it takes to read a table for one lane and put the entry in a vector.
/// Compilers often do that in place of a gather instruction, which is slow on many CPUs.
constexpr double lane_lookup_cost = 6;
/// A CPU gathers only whole words, so narrower entries are widened in a table up to this long.
constexpr u64 max_widened_entries = 4096;
/// Vectors note their tallies on the stack, and add them up afterwards.
constexpr u32 max_noted_tallies = 256;
/// A compiler's time grows with the square of the number of paths that meet in one place, as they
/// do after a large switch. At these limits, optimising the vector or the scalar form takes
/// seconds.
constexpr u32 max_joined_vector_paths = 300;
constexpr u32 max_joined_scalar_paths = 1000;

u32 most_joined_paths(const FlatProgram& program) {
    std::vector<u32> paths(program.blocks.size());
    u32 most = 0;
    for (const Block& block : program.blocks) {
        for (const BlockId next : block.successors) {
            most = std::max(most, ++paths[next]);
        }
    }
    return most;
}

} // namespace

bool can_vectorise(const FlatProgram& program) {
    return !has_loops(program) && program.arrays.empty() &&
           most_joined_paths(program) <= max_joined_vector_paths &&
           count_values(program, ValueKind::tally) <= max_noted_tallies;
}

bool should_vectorise(const FlatProgram& program) {
    const std::vector<double> chances = block_chances(program);
    double saving = 0;
    for (BlockId at = 0; at < program.blocks.size(); ++at) {
        saving += static_cast<double>(size_of_blocks(program, at, at)) *
                  (chances[at] - (1 / vector_gain));
    }
    const std::vector<Variation> variations = variations_of(program);
    for (const ValueId id : program.placed_values()) {
        const ValueKind kind = program[id].kind;
        if ((kind == ValueKind::lookup || kind == ValueKind::table_element) &&
            variations[id] == Variation::per_index) {
            saving -= lane_lookup_cost;
        }
    }
    return can_vectorise(program) && saving > 0;
}

GeneratedCode generate_for_cpu(const FlatProgram& program, bool vectorises) {
    GeneratedCode code;
    code.is_slow_to_optimise = most_joined_paths(program) > max_joined_scalar_paths;
    Expressions own;
    std::map<u64, u64> offsets; // By table.
    for (const ValueId id : program.placed_values()) {
        const Value& value = program[id];
        if (value.kind != ValueKind::lookup) {
            continue;
        }
        const LookupTable& table = program.tables[value.number];
        const unsigned stored_bytes = vectorises && table.size() <= max_widened_entries
                                          ? std::max(table.entry_bytes, 4U)
                                          : table.entry_bytes;
        const auto [entry, is_new] = offsets.try_emplace(value.number, code.tables.size());
        if (is_new) {
            code.tables.resize(aligned(entry->second + (table.size() * stored_bytes)));
            store_table(table, std::span(code.tables).subspan(entry->second), stored_bytes);
        }
        own[id] = global_lookup_text(program, value, entry->second, stored_bytes);
    }
    const bool has_16_bit_lanes = vectorises && !values_of_16_bits(program).empty();
    code.kernel.source = expand_includes(
        specialise("function/emit/cpu_prelude.kernel.h",
                   {{"HAS_FLOATS", has_floats(program)},
                    {"HAS_16_BIT_LANES", has_16_bit_lanes},
                    {"STEPS", steps_per_item},
                    {"SHARES_COUNTERS", threads_share_counters(program.setting)}}) +
        (vectorises ? decide_without_jumps(program, own) : decide_with_jumps(program, own)) +
        specialise("function/emit/cpu.kernel.h",
                   {{"HAS_JUMPS", !vectorises},
                    {"IS_SLICED", program.setting.is_sliced},
                    {"NOTED_TALLIES", vectorises ? count_values(program, ValueKind::tally) : 0}}));
    code.kernel.span = program.setting.is_sliced ? slice_width : 1;
    return code;
}

} // namespace sluice::function
