// Adds values and blocks to a flat program. Whatever can be computed at once, or has been computed
// before, adds nothing. simplify.cpp holds the rules of arithmetic.
#pragma once

#include "function/flat/program.hpp"

#include <set>
#include <tuple>

namespace sluice::function {

/// The objects that a value may point into. An access tests the address against each of them, so a
/// set that is too large or too small costs time, and never changes an answer.
using Targets = std::set<ObjectId>;

class Builder {
public:
    /// A state of the program, to which the builder can return.
    struct Mark {
        std::size_t values = 0;
        std::size_t blocks = 0;
        BlockId block = 0;
        std::size_t values_in_block = 0;
        u64 operations = 0;
    };

    explicit Builder(const Objects& objects) : objects_(&objects) {}

    [[nodiscard]] FlatProgram& program() { return program_; }
    /// The result is a copy, because adding a value moves the others.
    [[nodiscard]] Value operator[](ValueId id) const { return program_[id]; }
    [[nodiscard]] std::optional<u64> constant_in(ValueId id) const { return program_.constant(id); }
    /// The number of values so far that cost a device an instruction.
    [[nodiscard]] u64 operations() const { return operations_; }

    [[nodiscard]] SourceLine line() const { return line_; }
    void set_line(SourceLine line) { line_ = line; }

    ValueId constant(u64 number, unsigned bytes);
    ValueId compute(Op op, unsigned bytes, ValueId a, ValueId b = 0);
    /// Computes op(a, number) in the width of `a`.
    ValueId with_constant(Op op, ValueId a, u64 number);
    ValueId resize(ValueId a, unsigned bytes);
    ValueId is_zero(ValueId a);
    ValueId select(ValueId condition, ValueId if_true, ValueId if_false);
    void require(ValueId condition, const std::string& action, bool is_fatal = false);
    /// Adds a value of any kind as it is. Bounds that are left empty become those of its width.
    ValueId add(Value value);

    [[nodiscard]] Targets targets_of(ValueId id) const;
    void add_targets(ValueId id, const Targets& targets);

    /// Values are added to the end of the current block, before its jump.
    [[nodiscard]] BlockId block() const { return block_; }
    void set_block(BlockId block) { block_ = block; }
    /// Ends each of `predecessors` with a jump to a new block, which becomes the current one.
    void join(const std::vector<BlockId>& predecessors);
    /// Ends the current block with a branch. The new block for a true condition becomes the current
    /// one, and the new block for a false one is returned.
    BlockId branch(ValueId condition);

    [[nodiscard]] Mark mark() const;
    /// Removes all that was added since `mark`.
    void return_to(const Mark& mark);

private:
    using Key = std::tuple<ValueKind, Op, unsigned, ValueId, ValueId, ValueId, u64>;

    static Key key_of(const Value& value);
    [[nodiscard]] bool is_available(ValueId id) const;

    // simplify.cpp. Those that return an optional give nothing if they have no simpler form.
    std::optional<ValueId> simplify(Op op, unsigned bytes, ValueId a, ValueId b);
    std::optional<ValueId> simplify_address(unsigned bytes, ValueId a, ValueId b);
    std::optional<ValueId> simplify_signed(Op op, unsigned bytes, ValueId a, ValueId b);
    std::optional<ValueId> simplify_with_constant(Op op, ValueId a, u64 number);
    std::optional<ValueId> simplify_mask(ValueId a, u64 mask);
    std::optional<ValueId> simplify_resize(ValueId a, unsigned bytes);
    std::optional<ValueId> simplify_comparison(Op op, ValueId a, ValueId b);
    ValueId keep_bits(ValueId id, u64 wanted);

    const Objects* objects_;
    FlatProgram program_;
    BlockId block_ = 0;
    SourceLine line_;
    u64 operations_ = 0;
    std::map<Key, ValueId> known_; // After return_to(), it may name values that are gone.
    std::map<ValueId, Targets> targets_;
};

} // namespace sluice::function
