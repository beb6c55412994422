#include "function/flat/flatten.hpp"

#include "function/flat/bounds.hpp"
#include "function/flat/helper_calls.hpp"
#include "function/flat/memory.hpp"
#include "function/flat/paths.hpp"

#include <algorithm>
#include <bit>
#include <utility>

// NOLINTBEGIN(misc-no-recursion): calls and loops nest, and NestingLevel bounds the depth.

namespace sluice::function {
namespace {

// A loop is unrolled unless that takes more than one of these.
constexpr u64 usual_loop_operations = 6000;
constexpr u64 max_working_iterations = 128; // An iteration that computes only constants is free.
constexpr u64 max_loop_steps = 400'000;

/// A program that grows past this is made again with less unrolling, as it would compile slowly.
constexpr u64 comfortable_operations = 20'000;
constexpr u64 max_program_operations = 200'000;
constexpr u64 max_steps = 50'000'000;
/// A bitsliced cipher is many times longer, and its permutations are free only when it is unrolled.
constexpr u64 sliced_size_factor = 8;

/// Carries the result of an access or a call whose target varies. It is no object of the file.
constexpr ObjectId result_holder = ~ObjectId{0};

/// A loop, told by the calls that lead to it and then by its own first step.
using LoopKey = std::vector<const Step*>;

/// What one attempt at flattening leaves for the next.
struct Facts {
    AllObjectFacts objects;
    std::set<LoopKey> rolled_loops;
    u64 loop_operations = usual_loop_operations;
    u64 steps = 0;
    u64 size_factor = 1; ///< It scales the limits on unrolling.
};

/// One inlined call.
struct Frame {
    const Routine* routine = nullptr;
    std::vector<ValueId> temporaries;
    std::map<u64, Arrivals> arrivals; ///< By label.
};

class Flattener {
public:
    Flattener(Parser& parser, Facts& facts, const Setting& setting)
        : parser_(&parser), facts_(&facts), builder_(parser.objects()), path_(builder_),
          memory_(parser.objects(), facts.objects, builder_, path_.variables()) {
        builder_.program().setting = setting;
    }

    FlatProgram run(ObjectId entry) {
        const ValueId item =
            builder_.add({.kind = ValueKind::item,
                          .bytes = 8,
                          .bounds = up_to(all_ones(8), std::countr_zero(steps_per_item))});
        const ValueId step = builder_.add(
            {.kind = ValueKind::step, .bytes = 4, .bounds = up_to(steps_per_item - 1)});
        const ValueId index = builder_.compute(Op::bit_or, 8, item, builder_.resize(step, 8));
        const ValueId result = call(
            entry,
            {index, address_of_variable(data_object), builder_.constant(setting().data_bytes, 4)},
            4);
        if (path_.exists()) {
            path_.finish(result);
        }
        builder_.program().ambiguities.assign(ambiguities_.begin(), ambiguities_.end());
        return std::move(builder_.program());
    }

private:
    [[nodiscard]] const Object& object(ObjectId id) const { return parser_->objects()[id]; }
    [[nodiscard]] const Setting& setting() { return builder_.program().setting; }
    ValueId address_of_variable(ObjectId id) { return builder_.constant(address_of(id), 8); }

    [[noreturn]] void fail(std::string_view cause) const {
        throw Untranslatable(builder_.line(), cause);
    }

    /// Ends the path, and leaves the index to the reference.
    void give_up(const std::string& action, bool is_fatal = false) {
        builder_.require(builder_.constant(0, 4), action, is_fatal);
        path_.finish(builder_.constant(0, 4));
    }

    ValueId call(ObjectId callee, const std::vector<ValueId>& arguments, unsigned result_bytes) {
        const SourceLine line = builder_.line();
        const NestingLevel level(depth_, line);
        const Routine* routine = parser_->routine_of(callee);
        const std::string name = quote(object(callee).name);
        if (routine == nullptr) {
            fail(name + " is declared, but not defined");
        }
        if (arguments.size() < routine->parameters.size()) {
            fail(name + " is called with too few arguments");
        }
        if (!active_.insert(callee).second) {
            fail(name + " is recursive, and has an array, passes the address of a variable, or "
                        "calls itself through another function; write it as a loop");
        }
        for (std::size_t i = 0; i < routine->parameters.size(); ++i) {
            const ObjectId parameter = routine->parameters[i];
            memory_.store(
                parameter, address_of_variable(parameter),
                builder_.resize(arguments[i], static_cast<unsigned>(object(parameter).size)));
        }
        Frame frame{routine, std::vector<ValueId>(routine->temporaries + 1), {}};
        run_steps(frame, 0, routine->steps.size());
        active_.erase(callee);
        builder_.set_line(line);
        ValueId result = builder_.constant(0, std::max(result_bytes, 1U));
        if (const auto variable = routine->result;
            variable && result_bytes != 0 && path_.exists()) {
            result = memory_.load(*variable, address_of_variable(*variable), result_bytes,
                                  Variables::IfUnset::mark);
        }
        for (const ObjectId local : routine->locals) {
            memory_.forget(local);
        }
        return result;
    }

    void run_steps(Frame& frame, std::size_t first, std::size_t end) {
        for (std::size_t at = first; at < end; ++at) {
            const Step& step = frame.routine->steps[at];
            if (step.line.number != 0) {
                builder_.set_line(step.line);
            }
            if (step.kind == StepKind::label) {
                path_.join(std::exchange(frame.arrivals[step.number], {}));
                const auto loop = frame.routine->loop_ends.find(at);
                if (loop != frame.routine->loop_ends.end() && path_.exists()) {
                    run_loop(frame, at, loop->second + 1);
                    at = loop->second;
                }
            } else if (step.kind >= StepKind::first_operand) {
                check_order(step.kind);
            } else if (path_.exists()) {
                check_limits();
                frame.temporaries[step.result.temporary] = run_step(frame, step);
            }
        }
    }

    void check_limits() {
        if (builder_.operations() > facts_->size_factor * comfortable_operations &&
            facts_->loop_operations > 0) {
            facts_->loop_operations /= 4;
            throw FactsChanged();
        }
        if (++facts_->steps > max_steps || builder_.operations() > max_program_operations) {
            fail(format("with every call inlined, the function is too large; the limit is about {} "
                        "operations",
                        max_program_operations));
        }
    }

    void check_order(StepKind kind) {
        OrderCheck& order = memory_.order();
        if (kind == StepKind::first_operand) {
            order.begin_group();
        } else if (kind == StepKind::next_operand) {
            order.begin_operand();
        } else if (const auto changed = order.end_group()) {
            ambiguities_.insert(builder_.line().with(format(
                "one operand changes {} and another uses it, in an order that C leaves open; "
                "sluice "
                "takes arguments from last to first, and other operands from left to right. Split "
                "the statement to choose the order yourself",
                quote(object(*changed).name))));
        }
    }

    /// Returns the step's result, if it has one.
    ValueId run_step(Frame& frame, const Step& step) {
        const auto value_of = [&](const Operand& operand) {
            if (!operand.is_constant()) {
                return frame.temporaries[operand.temporary];
            }
            return operand.bytes == 0 ? ValueId{0}
                                      : builder_.constant(operand.constant, operand.bytes);
        };
        const ValueId a = value_of(step.a);
        const ValueId b = value_of(step.b);
        const unsigned bytes = step.result.bytes;
        switch (step.kind) {
        case StepKind::compute:
            return builder_.compute(step.op, bytes, a,
                                    is_division(step.op) ? divisor(step.op, a, b) : b);
        case StepKind::offset:
            return builder_.compute(Op::add, 8, a,
                                    builder_.with_constant(Op::multiply, b, step.number));
        case StepKind::load: return load(a, bytes, Variables::IfUnset::mark);
        case StepKind::store: store(a, b); break;
        case StepKind::move: move(a, b, static_cast<unsigned>(step.number)); break;
        case StepKind::jump: path_.jump(frame.arrivals[step.number]); break;
        case StepKind::jump_if_zero: path_.jump_if_zero(a, frame.arrivals[step.number]); break;
        case StepKind::defer:
            give_up("fails an assertion, ends the program, or recurses over 128 calls deep");
            break;
        case StepKind::is_written:
            return builder_.constant(
                memory_.is_written(static_cast<ObjectId>(object_near(step.a.constant))) ? 1 : 0, 4);
        case StepKind::tally: add_tally(builder_, a); break;
        case StepKind::report: builder_.add({.kind = ValueKind::report, .a = a}); break;
        case StepKind::read_table: return read_table(builder_, a, bytes);
        case StepKind::table_size: return builder_.constant(setting().table_bytes, 8);
        default: {
            std::vector<ValueId> arguments(step.arguments.size());
            std::ranges::transform(step.arguments, arguments.begin(), value_of);
            return call_through(step, a, arguments);
        }
        }
        return 0;
    }

    /// Returns a divisor that cannot trap, and requires it to be the one that was given.
    ValueId divisor(Op op, ValueId a, ValueId b) {
        const unsigned bytes = builder_[b].bytes;
        ValueId traps = builder_.is_zero(b);
        if (op == Op::divide_signed || op == Op::remainder_signed) {
            const ValueId overflows = builder_.compute(
                Op::bit_and, 4, builder_.with_constant(Op::equal, a, sign_bit(bytes)),
                builder_.with_constant(Op::equal, b, all_ones(bytes)));
            traps = builder_.compute(Op::bit_or, 4, traps, overflows);
        }
        builder_.require(builder_.is_zero(traps), "divides by zero, or the lowest integer by -1");
        return builder_.select(traps, builder_.constant(1, bytes), b);
    }

    /// Calls `use` for each object that `address` may point into, on the path where it does.
    template <class Use>
    ValueId for_each_target(ValueId address, bool is_call, unsigned bytes, const Use& use) {
        Targets targets = builder_.targets_of(address);
        std::erase_if(targets, [&](ObjectId target) {
            return (object(target).storage == Storage::routine) != is_call;
        });
        if (targets.size() == 1 && (!is_call || builder_.constant_in(address))) {
            return use(*targets.begin());
        }
        const Cell holder{result_holder, 0, std::max(bytes, 1U)};
        Arrivals done;
        for (auto target = targets.begin(); target != targets.end() && path_.exists(); ++target) {
            Arrivals elsewhere;
            const ValueId offset =
                builder_.with_constant(Op::subtract, address, address_of(*target));
            path_.jump_if_zero(
                builder_.with_constant(Op::less, offset, is_call ? 1 : object(*target).size),
                elsewhere);
            if (const ValueId result = path_.exists() ? use(*target) : 0; result != 0) {
                path_.variables().write(holder, result);
            }
            path_.jump(done);
            path_.join(std::move(elsewhere));
        }
        if (path_.exists()) {
            give_up("uses a pointer that is null or outside every variable");
        }
        path_.join(std::move(done));
        const ValueId result =
            path_.variables().read(builder_, holder, Variables::IfUnset::use_zero);
        path_.variables().forget(result_holder);
        return result;
    }

    ValueId call_through(const Step& step, ValueId address, const std::vector<ValueId>& arguments) {
        calls_.push_back(&step);
        const unsigned bytes = step.result.bytes;
        const ValueId result = for_each_target(
            address, true, bytes, [&](ObjectId callee) { return call(callee, arguments, bytes); });
        calls_.pop_back();
        return result;
    }

    ValueId load(ValueId address, unsigned bytes, Variables::IfUnset if_unset) {
        return for_each_target(address, false, bytes, [&](ObjectId target) {
            return memory_.load(target, address, bytes, if_unset);
        });
    }

    void store(ValueId address, ValueId value) {
        const bool is_certain = builder_.targets_of(address).size() == 1;
        for_each_target(address, false, 0, [&](ObjectId target) {
            const Object& written = object(target);
            if (written.storage == Storage::automatic) {
                memory_.store(target, address, value);
                return ValueId{0};
            }
            const std::string action =
                format("writes to {}, which all indices share; copy it into a local variable that "
                       "is not static, and change that",
                       written.storage == Storage::data ? "the data" : quote(written.name));
            if (is_certain) {
                throw RefusedFile(builder_.line(), "the function " + action);
            }
            give_up(action, true);
            return ValueId{0};
        });
    }

    void move(ValueId to, ValueId from, unsigned bytes) {
        if (memory_.copy_directly(to, from, bytes)) {
            return;
        }
        const ValueId value = load(from, bytes, Variables::IfUnset::use_zero);
        if (path_.exists()) {
            store(to, value);
        }
    }

    /// Runs the loop whose label is step `head`. It is unrolled if that turns out small enough.
    void run_loop(Frame& frame, std::size_t head, std::size_t end) {
        const NestingLevel level(depth_, builder_.line());
        LoopKey key = calls_;
        key.push_back(&frame.routine->steps[head]);
        const Builder::Mark mark = builder_.mark();
        const Variables variables = path_.variables();
        const std::map<u64, Arrivals> arrivals = frame.arrivals;
        while (true) {
            Arrivals exits;
            if (facts_->rolled_loops.contains(key) ? roll(frame, head, end, carried_[key], exits)
                                                   : unroll(frame, head, end, exits)) {
                path_.join(std::move(exits));
                return;
            }
            facts_->rolled_loops.insert(key);
            builder_.return_to(mark);
            path_.restart(variables);
            frame.arrivals = arrivals;
        }
    }

    /// Runs the loop's steps once. Afterwards the path is the one that goes round again, if any.
    void iterate(Frame& frame, std::size_t head, std::size_t end, Arrivals& exits) {
        run_steps(frame, head + 1, end);
        path_.jump(exits);
        path_.join(std::exchange(frame.arrivals[frame.routine->steps[head].number], {}));
    }

    /// Returns false if the loop is too long.
    bool unroll(Frame& frame, std::size_t head, std::size_t end, Arrivals& exits) {
        const u64 first_operation = builder_.operations();
        const u64 first_step = facts_->steps;
        // A pass over the scratch is much faster with every position known.
        const u64 max_iterations = facts_->objects[scratch_object].is_array
                                       ? scratch_bytes
                                       : facts_->size_factor * max_working_iterations;
        for (u64 working_iterations = 0; path_.exists();) {
            if (builder_.operations() - first_operation >
                    facts_->size_factor * facts_->loop_operations ||
                facts_->steps - first_step > facts_->size_factor * max_loop_steps ||
                working_iterations > max_iterations) {
                return false;
            }
            const u64 before = builder_.operations();
            iterate(frame, head, end, exits);
            working_iterations += builder_.operations() == before ? 0U : 1U;
        }
        return true;
    }

    /// Returns false if the loop must be made again, because it changes more than was known.
    bool roll(Frame& frame, std::size_t head, std::size_t end, CarriedCells& cells,
              Arrivals& exits) {
        const LoopHead start = path_.enter_loop(cells);
        iterate(frame, head, end, exits);
        return !path_.exists() || path_.repeat_loop(start, cells);
    }

    Parser* parser_;
    Facts* facts_;
    Builder builder_;
    Path path_;
    Memory memory_;
    LoopKey calls_; // Those that lead to the current step.
    std::set<ObjectId> active_;
    std::map<LoopKey, CarriedCells> carried_;
    std::set<std::string> ambiguities_;
    unsigned depth_ = 0;
};

} // namespace

FlatProgram flatten(Parser& parser, ObjectId entry, const Setting& setting) {
    Facts facts;
    facts.size_factor = setting.is_sliced ? sliced_size_factor : 1;
    facts.objects[scratch_object].narrowest_access = 4; // Its words lie apart on a GPU.
    while (true) {
        try {
            return Flattener(parser, facts, setting).run(entry);
        } catch (const FactsChanged&) {
            continue;
        }
    }
}

} // namespace sluice::function

// NOLINTEND(misc-no-recursion)
