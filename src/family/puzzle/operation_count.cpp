#include "family/puzzle/operation_count.hpp"

namespace sluice::puzzle {
namespace {

bool varies(const OperationCount::Value& value) { return value.operation.has_value(); }

} // namespace

OperationCount::Value OperationCount::varying() {
    operations_.emplace_back();
    return {operations_.size() - 1};
}

OperationCount::Value OperationCount::apply(const Demand& cost, const Values& inputs) {
    if (std::ranges::none_of(inputs, varies)) {
        return {{}, std::ranges::all_of(inputs, &Value::is_zero)};
    }
    operations_.push_back({cost, inputs});
    return {operations_.size() - 1};
}

OperationCount::Value OperationCount::sum(const Values& terms) {
    const bool has_fixed = std::ranges::any_of(
        terms, [](const Value& term) { return !varies(term) && !term.is_zero; });
    const auto additions =
        static_cast<double>(std::ranges::count_if(terms, varies) - (has_fixed ? 0 : 1));
    // A GPU adds 64 bits in two instructions. The first gives a carry, which only its ALU can do.
    const double carries = pipes_ ? parts_ - 1 : 0;
    return apply({.logic = additions * carries, .arithmetic = additions * (parts_ - carries)},
                 terms);
}

Demand OperationCount::needed_for(const Values& outputs) const {
    std::vector<bool> is_needed(operations_.size());
    const auto need = [&](const Values& values) {
        for (const Value& value : values) {
            if (value.operation) {
                is_needed[*value.operation] = true;
            }
        }
    };
    need(outputs);
    Demand total;
    for (std::size_t i = operations_.size(); i-- > 0;) {
        if (is_needed[i]) {
            add_operations(total, operations_[i].cost);
            need(operations_[i].inputs);
        }
    }
    return total;
}

void add_operations(Demand& total, const Demand& more, double times) {
    total.logic += times * more.logic;
    total.arithmetic += times * more.arithmetic;
    total.fp64 += times * more.fp64;
}

} // namespace sluice::puzzle
