// Counts the operations of a compression function, for its Demand.
#pragma once

#include "core/tuning.hpp"
#include "kernel/variants.hpp"

#include <span>

namespace sluice::puzzle {

/// A hash describes its compression function with these calls. An operation counts only if it
/// depends on the nonce, and a word that is tested depends on it.
class OperationCount {
public:
    struct Value {
        std::optional<std::size_t> operation{}; ///< It is empty if the value is fixed.
        bool is_zero = false;
    };
    using Values = std::vector<Value>;

    /// `pipes` is empty for the CPU.
    OperationCount(unsigned word_bits, std::optional<Pipes> pipes)
        : parts_(word_bits / 32.0), pipes_(pipes) {}

    [[nodiscard]] bool uses(Pipes pipes) const { return pipes_ >= pipes; }

    Value varying();
    Value apply(const Demand& cost, const Values& inputs);

    /// One shift or rotation, or logic on up to three words.
    Value logic(const Values& inputs) { return apply({.logic = parts_}, inputs); }

    /// The fixed terms are added up in advance.
    Value sum(const Values& terms);

    [[nodiscard]] Demand needed_for(const Values& outputs) const;

private:
    struct Operation {
        Demand cost;
        Values inputs;
    };

    double parts_;
    std::optional<Pipes> pipes_;
    std::vector<Operation> operations_;
};

/// Adds `times` the logic, arithmetic and FP64 operations of `more` to `total`.
void add_operations(Demand& total, const Demand& more, double times = 1);

} // namespace sluice::puzzle
