#include "algorithm/progpow/program.hpp"

#include "algorithm/progpow/steps.kernel.h"
#include "util/text.hpp"

#include <algorithm>
#include <numeric>
#include <stdexcept>

namespace sluice::progpow {
namespace {

class ProgramGenerator {
public:
    ProgramGenerator(u32 registers, u64 period)
        : registers_(registers), targets_(registers), sources_(registers) {
        const auto low = static_cast<u32>(period);
        const auto high = static_cast<u32>(period >> 32U);
        random_ = kiss99_seeded(low, high, low, high);
        std::iota(targets_.begin(), targets_.end(), u8{0});
        std::iota(sources_.begin(), sources_.end(), u8{0});
        for (u32 left = registers_; left > 1; --left) {
            std::swap(targets_.at(left - 1), targets_.at(below(left)));
            std::swap(sources_.at(left - 1), sources_.at(below(left)));
        }
    }

    ProgpowStep from_cache(u32 number) {
        return merged({PROGPOW_FROM_CACHE, sources_.at(number), 0, next_target(), 0, 0});
    }

    ProgpowStep from_math(u32 offset) {
        const u32 pair = below(registers_ * (registers_ - 1));
        const auto first = static_cast<u8>(pair % registers_);
        const auto other = static_cast<u8>(pair / registers_);
        const auto second = static_cast<u8>(other < first ? other : other + 1);
        const auto kind =
            static_cast<u8>((below(PROGPOW_FROM_CACHE) + offset) % PROGPOW_FROM_CACHE);
        return merged({kind, first, second, next_target(), 0, 0});
    }

    /// The first word goes to register 0, which chooses the next page.
    ProgpowStep from_dag(u8 number) {
        return merged({PROGPOW_FROM_DAG, number, 0, number == 0 ? u8{0} : next_target(), 0, 0});
    }

private:
    u32 below(u32 limit) { return kiss99_next(&random_) % limit; }
    u8 next_target() { return targets_.at(targets_used_++ % registers_); }

    ProgpowStep merged(ProgpowStep step) {
        const u32 selector = kiss99_next(&random_);
        step.merge = static_cast<u8>(selector % 4);
        step.rotation = static_cast<u8>(((selector >> 16U) % 31) + 1);
        return step;
    }

    u32 registers_;
    Kiss99 random_{};
    std::vector<u8> targets_;
    std::vector<u8> sources_;
    std::size_t targets_used_ = 0;
};

std::string value_of(const ProgpowStep& step) {
    switch (step.source) {
    case PROGPOW_FROM_CACHE: return format("CACHED({})", step.first);
    case PROGPOW_FROM_DAG: return format("quad_word(entry, {})", step.first);
    default: return format("MATH({}, {}, {})", step.source, step.first, step.second);
    }
}

std::span<const ProgpowStep> steps_of(const ProgpowConstants& program) {
    return std::span(program.program).first(program.steps);
}

std::string initialiser_of(std::span<const u32> words) {
    std::string text;
    for (const u32 value : words) {
        text += format("{}U,", value);
    }
    return "{" + text + "}";
}

} // namespace

ProgpowConstants program_of(const reference::ProgpowParameters& parameters, u64 period) {
    ProgramGenerator generator(parameters.registers, period);
    std::vector<ProgpowStep> steps;
    for (u32 i = 0; i < parameters.math_operations; ++i) {
        if (i < parameters.cache_reads) {
            steps.push_back(generator.from_cache(i));
        }
        steps.push_back(generator.from_math(parameters.math_offset));
    }
    for (u8 i = 0; i < u8{PROGPOW_DAG_WORDS}; ++i) {
        steps.push_back(generator.from_dag(i));
    }
    if (steps.size() > PROGPOW_MAX_STEPS) {
        throw std::logic_error("a program has more than PROGPOW_MAX_STEPS steps");
    }
    ProgpowConstants program{};
    std::ranges::copy(parameters.first_padding, std::begin(program.keccak.first_padding));
    std::ranges::copy(parameters.last_padding, std::begin(program.keccak.last_padding));
    program.keccak.is_before_0_9_4 = parameters.is_before_0_9_4 ? 1 : 0;
    program.registers = parameters.registers;
    program.steps = static_cast<u32>(steps.size());
    std::ranges::copy(steps, std::begin(program.program));
    return program;
}

std::string source_of(const ProgpowConstants& program) {
    const ProgpowKeccak& keccak = program.keccak;
    std::string source =
        format("#define REGISTERS {}\n#define KECCAK {{{}, {}, {}}}\n#define PROGRAM",
               program.registers, initialiser_of(keccak.first_padding),
               initialiser_of(keccak.last_padding), keccak.is_before_0_9_4);
    for (const ProgpowStep& step : steps_of(program)) {
        source += format(" MERGE({}, {}, {}, {})", step.target, step.merge, step.rotation,
                         value_of(step));
    }
    return source + "\n";
}

Demand demand_of(const ProgpowConstants& program) {
    // Each pair counts logic and arithmetic operations. The tables are indexed by a step's source
    // and by its merge. Instructions that count bits are left out.
    constexpr std::array<std::array<int, 2>, 13> of_source{{{0, 1},
                                                            {0, 1},
                                                            {0, 1},
                                                            {1, 0},
                                                            {1, 0},
                                                            {1, 0},
                                                            {1, 0},
                                                            {1, 0},
                                                            {1, 0},
                                                            {0, 1},
                                                            {0, 1},
                                                            {1, 1},
                                                            {0, 0}}};
    constexpr std::array<std::array<int, 2>, 4> of_merge{{{0, 1}, {1, 1}, {2, 0}, {2, 0}}};
    constexpr double lane_rounds = PROGPOW_LANES * PROGPOW_ROUNDS;
    Demand demand;
    for (const ProgpowStep& step : steps_of(program)) {
        demand.shared_reads += step.source == PROGPOW_FROM_CACHE ? lane_rounds : 0;
        demand.logic += lane_rounds * (of_source.at(step.source)[0] + of_merge.at(step.merge)[0]);
        demand.arithmetic +=
            lane_rounds * (of_source.at(step.source)[1] + of_merge.at(step.merge)[1]);
    }
    return demand;
}

} // namespace sluice::progpow
