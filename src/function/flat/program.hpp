// A user's `test` with every call inlined and every pointer resolved. It is in static single
// assignment form, and holds nothing that two compilers could read differently. The code for each
// device is generated from it.
#pragma once

#include "function/c/steps.hpp"

#include <array>

namespace sluice::function {

using ValueId = u32; ///< A position in FlatProgram::values. 0 stands for no value.
using BlockId = u32;

/// An index is split into its item and its step, so that work which does not depend on the step can
/// be done once for the whole item.
inline constexpr u32 steps_per_item = 64;

/// No value can trap or read out of bounds, whatever its operands. It is therefore safe to compute
/// one on a path that does not need it.
enum class ValueKind : u8 {
    constant,      ///< `number`
    unset,         ///< What a variable holds before it is set. It is 0 here, and anything in C.
    item,          ///< The index without its step.
    step,          ///< The index modulo steps_per_item.
    compute,       ///< op(a, b)
    select,        ///< a ? b : c
    phi,           ///< What the jump to this block has copied into it.
    data_word,     ///< Word a of --data.
    lookup,        ///< Entry a of the table `number`.
    load,          ///< Element a of the array `number`.
    store,         ///< Writes b to element a of the array `number`.
    require,       ///< Leaves the index undecided if a is zero, for the fault `number`.
    table_element, ///< Element a of --table.
    tally,         ///< Adds 1 to counter a.
    report,        ///< Hands a to the host. Only the interpreter does that.
};

/// What is known about a value at every index.
struct Bounds {
    u64 bits = 0; ///< No other bit can be set.
    u64 max = 0;  ///< Read as unsigned.

    bool operator==(const Bounds&) const = default;
};

struct Value {
    ValueKind kind = ValueKind::constant;
    Op op = Op::add;
    unsigned bytes = 0; ///< 0 if it has only an effect.
    ValueId a = 0;
    ValueId b = 0;
    ValueId c = 0;
    u64 number = 0;
    Bounds bounds{};
    BlockId block = 0;
    SourceLine line{};

    [[nodiscard]] bool is(Op wanted) const { return kind == ValueKind::compute && op == wanted; }
    [[nodiscard]] std::array<ValueId, 3> operands() const { return {a, b, c}; }
};

struct PhiCopy {
    ValueId phi = 0;
    ValueId source = 0;
};

/// Only a loop jumps to a block that does not come later.
struct Block {
    /// Constants, the item and the step belong to no block.
    std::vector<ValueId> values{};
    /// With no successor, the index passes if `condition` is not zero. With two, the first is taken
    /// if it is not zero.
    std::vector<BlockId> successors{};
    ValueId condition = 0;
    std::vector<PhiCopy> copies{}; ///< They happen all at once, on the way to the only successor.
    BlockId dominator = 0;         ///< The last block that every path to this one goes through.
};

/// Constants that are read at a position that varies.
struct LookupTable {
    unsigned entry_bytes = 1;
    Bytes contents; ///< Little-endian.

    [[nodiscard]] u64 size() const { return contents.size() / entry_bytes; }
    [[nodiscard]] u64 entry(u64 position) const {
        u64 value = 0;
        for (unsigned i = 0; i < entry_bytes; ++i) {
            value |= u64{contents[(position * entry_bytes) + i]} << (8 * i);
        }
        return value;
    }
    bool operator==(const LookupTable&) const = default;
};

/// A local variable that is accessed at a position that varies. It starts afresh for each index.
struct LocalArray {
    unsigned element_bytes = 8;
    u64 length = 0;
    Bytes initial{}; ///< Only the scratch has these. Other arrays start as zeros.
};

/// Something that C does not allow, and that happens only for some indices if at all.
struct Fault {
    SourceLine line;
    std::string action; ///< Completes "the function ...".
    /// Whether the reference cannot be trusted with the index either.
    bool is_fatal = false;
};

/// What a flat program is made for, besides its text.
struct Setting {
    u32 data_bytes = 0;
    u64 table_bytes = 0;
    u32 bins = 0; ///< Of the histogram. Without any, tallies are left out.
    bool counts_hits = false;
    /// The program's index then numbers a group of slice_width indices, and its result has one bit
    /// for each of them.
    bool is_sliced = false;

    /// The last counter of a histogram takes the tallies that lie outside its bins.
    [[nodiscard]] u32 counters() const { return bins + (bins > 0 || counts_hits ? 1 : 0); }
};

inline constexpr u32 slice_width = 32;

struct FlatProgram {
    Setting setting;
    std::vector<Value> values{Value{}};
    std::vector<Block> blocks{Block{}};
    std::vector<LookupTable> tables;
    std::map<ObjectId, LocalArray> arrays;
    std::vector<Fault> faults;
    /// The value that the self-test compares, because it depends on much of the work. It may be 0.
    ValueId witness = 0;
    /// A message for each line whose meaning C leaves open, and sluice has chosen.
    std::vector<std::string> ambiguities;
    /// Messages about lines whose meaning is clear, but probably not what the user intended.
    std::map<ObjectId, std::string> suspicions;

    const Value& operator[](ValueId id) const { return values[id]; }

    [[nodiscard]] std::optional<u64> constant(ValueId id) const {
        return id != 0 && values[id].kind == ValueKind::constant ? std::optional(values[id].number)
                                                                 : std::nullopt;
    }

    [[nodiscard]] u64 array_bytes() const {
        u64 bytes = 0;
        for (const auto& [object, array] : arrays) {
            bytes += array.length * array.element_bytes;
        }
        return bytes;
    }

    [[nodiscard]] bool has_scratch() const { return arrays.contains(scratch_object); }

    /// Returns the values of all the blocks, in order.
    [[nodiscard]] std::vector<ValueId> placed_values() const {
        std::vector<ValueId> all;
        for (const Block& block : blocks) {
            all.insert(all.end(), block.values.begin(), block.values.end());
        }
        return all;
    }
};

} // namespace sluice::function
