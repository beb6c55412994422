#include "function/reference.hpp"

#include "core/job.hpp"
#include "function/cpu_search.hpp"
#include "platform/crash_guard.hpp"

#include <cstring>

namespace sluice::function {
namespace {

/// When the function has crashed, the interpreter may do this much work to find the line.
constexpr u64 max_operations_to_explain = u64{1} << 26U;

std::string explain(const Crash& crash, const CompiledFunction& function, const Inputs& inputs,
                    u64 index) {
    const FlatProgram* program = function.program();
    const Fault* fault =
        program == nullptr
            ? nullptr
            : interpret(*program, index, inputs.for_interpreter(), max_operations_to_explain).fault;
    return format("the function crashed at index {}, with {}{}", index, crash.cause,
                  fault == nullptr ? "" : ": " + fault->line.with("it " + fault->action));
}

} // namespace

Answer ask_reference(const CompiledFunction& function, const Inputs& inputs, u64 index,
                     std::span<u64> counters) {
    const TestItem test = function.reference_build();
    if (test == nullptr) {
        Interpretation result =
            interpret(*function.program(), index, inputs.for_interpreter(), ~u64{0}, counters);
        if (result.fault != nullptr) {
            throw UntestableIndex(index, describe(*result.fault, index));
        }
        return {result.passes == true, std::move(result.reports)};
    }
    const FunctionConstants& constants = inputs.constants;
    FunctionConstants own = constants;
    thread_local std::array<u64, KeySearch::max_text_bytes> reports;
    CpuCall call = call_for(own, inputs.for_interpreter().table.data(), counters.data());
    call.reports = reports.data();
    const auto step = static_cast<u32>(index % steps_per_item);
    if (const auto crash = call_guarded([&] { test(&call, index - step, step, step + 1); })) {
        throw UntestableIndex(index, explain(*crash, function, inputs, index), crash->signal);
    }
    if (std::memcmp(std::data(own.data), std::data(constants.data), own.size) != 0) {
        throw UntestableIndex(index,
                              format("at index {}, the function writes to the data, which all "
                                     "indices share; copy it into a local variable first",
                                     index));
    }
    const auto reported =
        std::span(reports).first(std::min<std::size_t>(call.report_count, reports.size()));
    return {call.outcomes[step] == OUTCOME_PASS, {reported.begin(), reported.end()}};
}

void refuse_disagreement(const CompiledFunction& function, const Value* undefined,
                         const std::string& where) {
    const std::string difference = where + ", sluice and the C compiler give different answers";
    if (undefined == nullptr) {
        throw InputError("file",
                         format("{}: {}. Look for something that C leaves undefined, such as "
                                "a variable that is used before it is set",
                                printable(function.function().name), difference));
    }
    throw RefusedFile(
        undefined->line,
        undefined->is(Op::leading_zeros)
            ? difference + ". C leaves the leading zeros of 0 undefined; test for 0 first"
            : format("{0}. C leaves a shift by {1} or more undefined; keep the distance "
                     "below {1}",
                     difference, 8 * undefined->bytes));
}

std::string describe(const Fault& fault, u64 index) {
    return fault.line.with(format("at index {}, the function {}", index, fault.action));
}

} // namespace sluice::function
