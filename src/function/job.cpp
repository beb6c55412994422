#include "function/job.hpp"

#include "function/variants.hpp"
#include "platform/c_compiler.hpp"
#include "platform/crash_guard.hpp"

#include <algorithm>
#include <cstring>

namespace sluice::function {
namespace {

static_assert(Function::max_data_bytes == DATA_MAX_SHORTFALL);

/// The self-test compares up to this many of the first indices with the reference.
constexpr u64 max_sample_indices = 1000;
constexpr u64 max_sample_operations = u64{1} << 21U;
/// The interpreter may do this much work to find out whether the file is to blame for a difference.
constexpr u64 max_blame_operations = u64{1} << 28U;
constexpr unsigned demand_samples = 64;
/// In a search, a witness with this value only takes a slower path. It is unlikely to be common.
constexpr u32 rare_witness = 0x8d2c'51e7;

} // namespace

FunctionJob::FunctionJob(const Use& use, Range domain)
    : domain_(domain), expected_(use.function.expected_hits) {
    install_crash_guard();
    function_ = CompiledFunction::of(use);
    const Function& function = use.function;
    inputs_.constants.witness = rare_witness;
    inputs_.constants.size = static_cast<u32>(function.data.size());
    std::ranges::copy(function.data, inputs_.data_bytes().begin());
    if (function.table) {
        inputs_.table = dataset_of(function.table);
    }
    set_score_limit(function.score_limit);
}

TuningSpace FunctionJob::tuning_space(const DeviceInfo& device) const {
    return tuning_space_of(*function_, device);
}

/// It is the mean over a few indices from where a trial starts.
Demand FunctionJob::demand(const DeviceInfo& device, const Tuning& tuning) const {
    if (function_->program() == nullptr) {
        return {};
    }
    const double indices = demand_samples * (function_->setting().is_sliced ? slice_width : 1);
    std::vector<double> block_runs(function_->kernel_program()->blocks.size());
    for (u64 sample = 0; sample < demand_samples; ++sample) {
        const Interpretation result =
            as_in_kernel(typical_index + (sample * 1021), max_sample_operations);
        for (std::size_t block = 0; block < block_runs.size(); ++block) {
            block_runs[block] += static_cast<double>(result.block_runs[block]) / indices;
        }
    }
    return variant_demand(*function_, block_runs, device, tuning);
}

Plan FunctionJob::plan(u64 /*index*/, const DeviceInfo& device, const Tuning& tuning) const {
    install_crash_guard(); // The device's driver may have replaced the handlers.
    return plan_of(*function_, inputs_, domain_, device, tuning);
}

std::optional<Hit> FunctionJob::check(u64 index) const {
    const Answer given = answer(index);
    if (!given.passes) {
        return std::nullopt;
    }
    Hit hit{index, {}, {}};
    if (reports_score(function_->function())) {
        hit.score = given.reports.at(0);
    }
    if (!function_->has_compiler()) {
        hit.details["confirmed"] = "no";
    }
    return hit;
}

void FunctionJob::count(Range range, Counts& counts) const {
    for (Count index = range.first; index < range.end(); ++index) {
        if (ask_reference(*function_, inputs_, static_cast<u64>(index), counts).passes) {
            ++counts.front();
        }
    }
}

void FunctionJob::check_own_code(Range range) const {
    if (function_->program() == nullptr) {
        return;
    }
    if (function_->setting().bins > 0) {
        require_same_tallies(range);
        return;
    }
    u64 spent = 0;
    for (Count at = range.first; at < range.end() && spent < max_blame_operations; ++at) {
        const auto index = static_cast<u64>(at);
        const Interpretation translated = interpreted(index, max_planted_operations);
        spent += translated.operations;
        require_agreement(index, translated);
        if (function_->setting().is_sliced && translated.passes) {
            const Interpretation sliced = as_in_kernel(index, max_planted_operations);
            spent += sliced.operations;
            if (sliced.passes && sliced.passes != translated.passes) {
                throw InputError("file",
                                 format("{}: `test` {} index {}, and `test_slices` does not",
                                        printable(function_->function().name),
                                        *translated.passes ? "passes" : "rejects", index));
            }
        }
    }
}

JobPtr FunctionJob::with_score_limit(std::optional<u64> limit) const {
    if (!std::holds_alternative<Ranking>(function_->function().goal)) {
        return nullptr;
    }
    const auto job = std::make_shared<FunctionJob>(*this);
    job->set_score_limit(limit);
    return job;
}

JobPtr FunctionJob::planted(u64 index) const {
    const Interpretation result = as_in_kernel(index, max_planted_operations);
    if (!result.passes || !is_confirmed(interpreted(index, max_planted_operations), index)) {
        return nullptr;
    }
    const auto job = std::make_shared<FunctionJob>(*this);
    job->plant(index, *result.passes ? OUTCOME_PASS : OUTCOME_FAIL);
    return job;
}

/// The interpreter goes first, so that the reference is given no index at which it would hang.
Range FunctionJob::sample_range() const {
    Range sample{domain_.first, 0};
    for (u64 spent = 0; sample.count < std::min<Count>(domain_.count, max_sample_indices);) {
        const auto index = static_cast<u64>(sample.end());
        const Interpretation result = interpreted(index, max_sample_operations - spent);
        spent += result.operations;
        if (spent >= max_sample_operations || !is_confirmed(result, index)) {
            break;
        }
        ++sample.count;
    }
    return sample;
}

std::optional<std::string> FunctionJob::caveat(Range /*range*/) const {
    std::vector<std::string> warnings = function_->translation().warnings;
    if (!function_->has_compiler()) {
        warnings.push_back(format("{}, so only a GPU can search, and its hits are unconfirmed",
                                  c_compiler().not_found));
    }
    if (function_->setting().is_sliced && expected_.empty()) {
        warnings.emplace_back("without an expected hit, nothing shows that `test_slices` passes "
                              "every index that `test` does");
    }
    return warnings.empty() ? std::nullopt : std::optional(join(warnings, "\n"));
}

std::optional<StopCause> FunctionJob::explain_stop(u64 index) const {
    const bool is_sliced = function_->setting().is_sliced;
    const FlatProgram* program = is_sliced ? function_->kernel_program() : function_->program();
    if (program == nullptr || program->faults.empty()) {
        return std::nullopt;
    }
    const Fault* fault = is_sliced ? as_in_kernel(index, max_planted_operations).fault
                                   : interpreted(index, max_planted_operations).fault;
    if (fault == nullptr) {
        return std::nullopt;
    }
    if (fault->is_fatal || is_sliced) {
        throw UntestableIndex(index, describe(*fault, index));
    }
    return StopCause{fault->line.with(fault->action),
                     describe(*fault, index) +
                         "; such indices are tested one at a time, by the CPU's build"};
}

std::optional<std::string> FunctionJob::explain_stall(Range range, double seconds) const {
    const std::string where =
        range.count == 1 ? format("at index {}", range.first)
                         : format("somewhere from index {} to {}", range.first, range.last());
    return format("the function did not return within {} {}; if it is only slow, raise "
                  "--device-timeout",
                  duration_text(seconds), where);
}

Answer FunctionJob::answer(u64 index) const {
    return ask_reference(*function_, inputs_, index, {});
}

Interpretation FunctionJob::interpreted(u64 index, u64 max_operations,
                                        std::span<u64> counters) const {
    const FlatProgram* program = function_->program();
    return program == nullptr
               ? Interpretation{}
               : interpret(*program, index, inputs_.for_interpreter(), max_operations, counters);
}

Interpretation FunctionJob::as_in_kernel(u64 index, u64 max_operations) const {
    const FlatProgram* program = function_->kernel_program();
    if (program == nullptr) {
        return {};
    }
    const u32 width = program->setting.is_sliced ? slice_width : 1;
    Interpretation result =
        interpret(*program, index / width, inputs_.for_interpreter(), max_operations);
    if (result.passes) {
        result.passes = ((result.mask >> (index % width)) & 1U) != 0;
    }
    return result;
}

void FunctionJob::plant(u64 index, u32 outcome) {
    inputs_.constants.planted = index;
    inputs_.constants.is_planted = 1;
    inputs_.constants.planted_outcome = outcome;
    inputs_.constants.witness = as_in_kernel(index, max_planted_operations).witness;
}

void FunctionJob::set_score_limit(std::optional<u64> limit) {
    if (const auto* ranking = std::get_if<Ranking>(&function_->function().goal)) {
        const u64 shortfall = limit ? *limit ^ best_score(*ranking) : ~u64{0};
        std::memcpy(&inputs_.data_bytes()[DATA_MAX_SHORTFALL], &shortfall, sizeof shortfall);
    }
}

void FunctionJob::require_agreement(u64 index, const Interpretation& translated) const {
    if (translated.passes && answer(index) != Answer{*translated.passes, translated.reports}) {
        refuse_disagreement(*function_, translated.undefined, format("at index {}", index));
    }
}

void FunctionJob::require_same_tallies(Range range) const {
    Counts translated(function_->setting().counters());
    const Value* undefined = nullptr;
    Range compared{range.first, 0};
    for (u64 spent = 0; compared.count < range.count && spent < max_blame_operations;) {
        const Interpretation result =
            interpreted(static_cast<u64>(compared.end()), max_blame_operations, translated);
        if (!result.passes) {
            return;
        }
        spent += result.operations;
        undefined = undefined == nullptr ? result.undefined : undefined;
        ++compared.count;
    }
    Counts expected(translated.size());
    count(compared, expected);
    if (translated != expected) {
        refuse_disagreement(*function_, undefined,
                            format("from index {} to {}", compared.first, compared.last()));
    }
}

bool FunctionJob::is_confirmed(const Interpretation& translated, u64 index) const {
    try {
        require_agreement(index, translated);
        return translated.passes.has_value();
    } catch (const UntestableIndex&) {
        return false;
    }
}

} // namespace sluice::function
