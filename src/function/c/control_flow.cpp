#include "function/c/control_flow.hpp"

#include <algorithm>
#include <set>
#include <utility>

namespace sluice::function {
namespace {

/// An index that recurses deeper than this is left to the reference.
constexpr u64 max_recursion = 128;
constexpr unsigned max_rerouted_jumps = 1000;

bool is_jump(const Step& step) {
    return step.kind == StepKind::jump || step.kind == StepKind::jump_if_zero;
}

template <class AnyStep> auto inputs_of(AnyStep& step) {
    std::vector inputs{&step.a, &step.b};
    for (auto& argument : step.arguments) {
        inputs.push_back(&argument);
    }
    return inputs;
}

class SelfCallRewriter {
public:
    SelfCallRewriter(ObjectId self, const Objects& objects, StepWriter& writer)
        : self_(self), objects_(&objects), writer_(&writer), routine_(&writer.routine()) {}

    [[nodiscard]] bool applies() const {
        const auto calls_self = [&](const Step& step) { return is_self_call(step); };
        const auto is_scalar = [&](ObjectId local) {
            const u64 size = (*objects_)[local].size;
            return size <= 8 && (size & (size - 1)) == 0 && size != 0;
        };
        return std::ranges::any_of(routine_->steps, calls_self) &&
               std::ranges::all_of(routine_->locals, is_scalar) && !takes_a_locals_address();
    }

    void run() {
        move_temporaries_to_variables();
        call_site_ = writer_->add_local("", 4);
        for (const ObjectId local : std::vector(routine_->locals)) {
            if (local != routine_->result) {
                stacks_[local] = writer_->add_local("", max_recursion * (*objects_)[local].size);
            }
        }
        depth_ = address_operand(writer_->add_local("", 8));
        start_ = writer_->new_label();
        const Steps body = writer_->cut(0);
        writer_->store(depth_, {0, 8});
        writer_->place(start_);
        for (const Step& step : body) {
            if (is_self_call(step)) {
                push_and_restart(step);
            } else if (step.kind < StepKind::first_operand) {
                routine_->steps.push_back(step);
            }
        }
        pop_and_resume();
    }

private:
    [[nodiscard]] bool is_self_call(const Step& step) const {
        return step.kind == StepKind::call && step.a.is_constant() &&
               step.a.constant == address_of(self_) &&
               step.arguments.size() == routine_->parameters.size();
    }

    [[nodiscard]] bool takes_a_locals_address() const {
        for (const Step& step : routine_->steps) {
            const bool is_access = step.kind == StepKind::load || step.kind == StepKind::store;
            for (const Operand* input : inputs_of(step)) {
                const bool is_accessed_at_once = is_access && input == &step.a;
                if (input->is_constant() && !is_accessed_at_once &&
                    std::ranges::count(routine_->locals, object_near(input->constant)) != 0) {
                    return true;
                }
            }
        }
        return false;
    }

    /// A temporary that is defined before a self-call and used after it must be saved too.
    void move_temporaries_to_variables() {
        std::map<u32, ObjectId> variables;
        std::set<u32> defined;
        std::set<u32> defined_before_a_call;
        for (const Step& step : routine_->steps) {
            for (const Operand* input : inputs_of(step)) {
                if (!input->is_constant() && defined_before_a_call.erase(input->temporary) != 0) {
                    variables[input->temporary] = writer_->add_local("", input->bytes);
                }
            }
            if (is_self_call(step)) {
                defined_before_a_call.merge(defined);
            }
            defined.insert(step.result.temporary);
        }
        for (Step& step : writer_->cut(0)) {
            for (Operand* input : inputs_of(step)) {
                if (variables.contains(input->temporary)) {
                    *input =
                        writer_->load(address_operand(variables[input->temporary]), input->bytes);
                }
            }
            routine_->steps.push_back(step);
            if (variables.contains(step.result.temporary)) {
                writer_->store(address_operand(variables[step.result.temporary]), step.result);
            }
        }
    }

    void copy_variables(Operand depth, bool to_stack) {
        for (const auto& [local, stack] : stacks_) {
            const auto bytes = static_cast<unsigned>((*objects_)[local].size);
            const Operand saved = writer_->offset(address_operand(stack), depth, bytes);
            const Operand variable = address_operand(local);
            // Unlike a load, a move does not count as the use of a variable that is still unset.
            writer_->add({.kind = StepKind::move,
                          .a = to_stack ? saved : variable,
                          .b = to_stack ? variable : saved,
                          .number = bytes});
        }
    }

    void push_and_restart(const Step& call) {
        writer_->set_line(call.line);
        const Operand depth = writer_->load(depth_, 8);
        const Label has_room = writer_->new_label();
        writer_->jump_if_zero(writer_->compute(Op::less, 4, {max_recursion - 1, 8}, depth),
                              has_room);
        writer_->add({.kind = StepKind::defer});
        writer_->place(has_room);
        resumptions_.push_back(writer_->new_label());
        writer_->store(address_operand(call_site_), {resumptions_.back(), 4});
        copy_variables(depth, true);
        writer_->store(depth_, writer_->compute(Op::add, 8, depth, {1, 8}));
        for (std::size_t i = 0; i < call.arguments.size(); ++i) {
            writer_->store(address_operand(routine_->parameters[i]), call.arguments[i]);
        }
        writer_->jump(start_);
        writer_->place(resumptions_.back());
        if (routine_->result) {
            routine_->steps.push_back({.kind = StepKind::load,
                                       .result = call.result,
                                       .a = address_operand(*routine_->result),
                                       .line = call.line});
        }
    }

    void pop_and_resume() {
        const Label done = writer_->new_label();
        const Operand depth = writer_->load(depth_, 8);
        writer_->jump_if_zero(depth, done);
        const Operand callers_depth = writer_->compute(Op::subtract, 8, depth, {1, 8});
        writer_->store(depth_, callers_depth);
        copy_variables(callers_depth, false);
        for (const Label resumption : resumptions_) {
            const Operand site = writer_->load(address_operand(call_site_), 4);
            writer_->jump_if_zero(writer_->compute(Op::bit_xor, 4, site, {resumption, 4}),
                                  resumption);
        }
        writer_->place(done);
    }

    ObjectId self_;
    const Objects* objects_;
    StepWriter* writer_;
    Routine* routine_;
    std::map<ObjectId, ObjectId> stacks_; // For each variable, the array of its saved values.
    ObjectId call_site_ = 0;
    Operand depth_;
    Label start_ = 0;
    std::vector<Label> resumptions_;
};

/// Returns the position of each jump's label, by the position of the jump.
std::map<std::size_t, std::size_t> jump_targets(const Steps& steps) {
    std::map<u64, std::size_t> labels;
    std::map<std::size_t, std::size_t> targets;
    for (std::size_t i = 0; i < steps.size(); ++i) {
        if (steps[i].kind == StepKind::label) {
            labels[steps[i].number] = i;
        }
    }
    for (std::size_t i = 0; i < steps.size(); ++i) {
        if (is_jump(steps[i]) && !labels.contains(steps[i].number)) {
            throw Untranslatable(steps[i].line, "the label of this jump is not defined");
        }
        if (is_jump(steps[i])) {
            targets[i] = labels[steps[i].number];
        }
    }
    return targets;
}

/// A loop reaches from a label to the last jump back to it, and to the end of any loop within it.
std::map<std::size_t, std::size_t> loops_of(const std::map<std::size_t, std::size_t>& targets) {
    std::map<std::size_t, std::size_t> ends;
    for (const auto& [from, to] : targets) {
        if (to < from) {
            ends[to] = from;
        }
    }
    for (auto outer = ends.begin(); outer != ends.end(); ++outer) {
        for (auto inner = outer; inner != ends.end() && inner->first <= outer->second; ++inner) {
            outer->second = std::max(outer->second, inner->second);
        }
    }
    return ends;
}

/// Makes the jump at `from` set a flag and go to the label at `head`, where the flag sends it on.
void reroute(StepWriter& writer, std::size_t from, std::size_t head) {
    const Steps after_head = writer.cut(head + 1);
    const Steps through_head = writer.cut(from + 1);
    Step jump = writer.cut(from).front();
    const auto target = static_cast<Label>(std::exchange(jump.number, through_head.back().number));
    const Operand flag = address_operand(writer.add_local("", 4));
    writer.set_line(jump.line);
    writer.store(flag, {1, 4});
    writer.paste({jump});
    writer.store(flag, {0, 4});
    writer.paste(through_head);
    const Operand is_clear = writer.is_zero(writer.load(flag, 4));
    writer.store(flag, {0, 4});
    writer.jump_if_zero(is_clear, target);
    writer.paste(after_head);
}

/// Returns the positions of a jump into the middle of a loop and of that loop's label, if any.
std::optional<std::pair<std::size_t, std::size_t>>
find_side_entry(const std::map<std::size_t, std::size_t>& targets,
                const std::map<std::size_t, std::size_t>& loops) {
    for (const auto& [from, to] : targets) {
        for (auto loop = loops.upper_bound(from); loop != loops.end() && loop->first < to; ++loop) {
            if (to <= loop->second) {
                return std::pair(from, loop->first);
            }
        }
    }
    return std::nullopt;
}

} // namespace

void replace_self_calls(ObjectId self, const Objects& objects, StepWriter& writer) {
    if (SelfCallRewriter rewriter(self, objects, writer); rewriter.applies()) {
        rewriter.run();
    }
}

void find_loops(StepWriter& writer) {
    Routine& routine = writer.routine();
    for (unsigned rerouted = 0;; ++rerouted) {
        const auto targets = jump_targets(routine.steps);
        routine.loop_ends = loops_of(targets);
        const auto entry = find_side_entry(targets, routine.loop_ends);
        if (!entry) {
            return;
        }
        if (rerouted == max_rerouted_jumps) {
            throw Untranslatable(routine.steps[entry->first].line,
                                 "too many jumps lead into the middle of loops");
        }
        reroute(writer, entry->first, entry->second);
    }
}

} // namespace sluice::function
