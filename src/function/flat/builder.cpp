#include "function/flat/builder.hpp"

#include "function/flat/bounds.hpp"

#include <algorithm>

namespace sluice::function {
namespace {

bool belongs_to_no_block(ValueKind kind) {
    return kind == ValueKind::constant || kind == ValueKind::item || kind == ValueKind::step;
}

/// Whether two values of this kind are equal whenever their operands are.
bool is_pure(ValueKind kind) {
    return kind != ValueKind::unset && kind != ValueKind::phi && kind != ValueKind::load &&
           kind != ValueKind::store && kind != ValueKind::tally && kind != ValueKind::report;
}

} // namespace

ValueId Builder::constant(u64 number, unsigned bytes) {
    number &= all_ones(bytes);
    return add({.bytes = bytes, .number = number, .bounds = {number, number}});
}

ValueId Builder::select(ValueId condition, ValueId if_true, ValueId if_false) {
    if (const auto known = constant_in(condition); known || if_true == if_false) {
        return known == 0 ? if_false : if_true;
    }
    const ValueId chosen =
        add({.kind = ValueKind::select,
             .bytes = program_[if_true].bytes,
             .a = condition,
             .b = if_true,
             .c = if_false,
             .bounds = either(program_[if_true].bounds, program_[if_false].bounds)});
    add_targets(chosen, targets_of(if_true));
    add_targets(chosen, targets_of(if_false));
    return chosen;
}

void Builder::require(ValueId condition, const std::string& action, bool is_fatal) {
    if (constant_in(condition).value_or(0) != 0) {
        return;
    }
    std::vector<Fault>& faults = program_.faults;
    const auto same = std::ranges::find_if(faults, [&](const Fault& fault) {
        return fault.line.number == line_.number && fault.line.file == line_.file &&
               fault.action == action;
    });
    const auto number = static_cast<u64>(same - faults.begin());
    if (same == faults.end()) {
        faults.push_back({line_, action, is_fatal});
    }
    add({.kind = ValueKind::require, .a = condition, .number = number});
}

ValueId Builder::add(Value value) {
    const auto id = static_cast<ValueId>(program_.values.size());
    if (is_pure(value.kind)) {
        const Key key = key_of(value);
        ValueId& earlier = known_[key];
        if (earlier != 0 && earlier < id && key_of(program_[earlier]) == key &&
            is_available(earlier)) {
            return earlier;
        }
        earlier = id;
    }
    if (value.kind != ValueKind::constant && value.bytes != 0 && value.bounds == Bounds{}) {
        value.bounds = any_value(value.bytes);
    }
    value.line = line_;
    if (!belongs_to_no_block(value.kind)) {
        value.block = block_;
        program_.blocks[block_].values.push_back(id);
        operations_ += value.is(Op::resize) || value.kind == ValueKind::phi ? 0U : 1U;
    }
    program_.values.push_back(value);
    return id;
}

Builder::Key Builder::key_of(const Value& value) {
    return {value.kind, value.op, value.bytes, value.a, value.b, value.c, value.number};
}

bool Builder::is_available(ValueId id) const {
    const BlockId home = program_[id].block;
    BlockId block = home == 0 ? 0 : block_;
    while (block > home) {
        block = program_.blocks[block].dominator;
    }
    return block == home;
}

Targets Builder::targets_of(ValueId id) const {
    if (const auto number = constant_in(id)) {
        const u64 object = object_near(*number);
        return object < objects_->size() ? Targets{static_cast<ObjectId>(object)} : Targets{};
    }
    const auto found = targets_.find(id);
    return found == targets_.end() ? Targets{} : found->second;
}

void Builder::add_targets(ValueId id, const Targets& targets) {
    if (!targets.empty() && program_[id].bytes == 8) {
        targets_[id].insert(targets.begin(), targets.end());
    }
}

void Builder::join(const std::vector<BlockId>& predecessors) {
    std::vector<Block>& blocks = program_.blocks;
    block_ = static_cast<BlockId>(blocks.size());
    BlockId common = predecessors.front();
    for (BlockId other : predecessors) {
        blocks[other].successors = {block_};
        while (other != common) {
            BlockId& later = other > common ? other : common;
            later = blocks[later].dominator;
        }
    }
    blocks.push_back({.dominator = common});
}

BlockId Builder::branch(ValueId condition) {
    std::vector<Block>& blocks = program_.blocks;
    const auto first = static_cast<BlockId>(blocks.size());
    blocks[block_].condition = condition;
    blocks[block_].successors = {first, first + 1};
    blocks.insert(blocks.end(), 2, {.dominator = block_});
    block_ = first;
    ++operations_;
    return first + 1;
}

Builder::Mark Builder::mark() const {
    return {program_.values.size(), program_.blocks.size(), block_,
            program_.blocks[block_].values.size(), operations_};
}

void Builder::return_to(const Mark& mark) {
    program_.values.resize(mark.values);
    program_.blocks.resize(mark.blocks);
    targets_.erase(targets_.lower_bound(static_cast<ValueId>(mark.values)), targets_.end());
    block_ = mark.block;
    operations_ = mark.operations;
    Block& open = program_.blocks[block_];
    open.values.resize(mark.values_in_block);
    open = {.values = std::move(open.values), .dominator = open.dominator};
}

} // namespace sluice::function
