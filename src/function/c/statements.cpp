// The parser's reading of statements. Every kind of control flow becomes labels and jumps.
#include "function/c/parser.hpp"

#include <algorithm>

// NOLINTBEGIN(misc-no-recursion): C's grammar is recursive, and NestingLevel bounds the depth.

namespace sluice::function {
namespace {

/// A switch with more cases than this finds its case by a binary search.
constexpr std::size_t max_cases_in_a_row = 16;

} // namespace

Expression Parser::block() {
    Expression last;
    while (!accept("}")) {
        last = statement();
    }
    return last;
}

Expression Parser::scoped_block() {
    blocks_.emplace_back();
    const Expression last = block();
    blocks_.pop_back();
    return last;
}

Expression Parser::statement() {
    const NestingLevel level(depth_, line_);
    while (accept_label()) {
    }
    static_cast<void>(read_attributes());
    if (accept("{")) {
        scoped_block();
    } else if (accept("if")) {
        if_statement();
    } else if (accept("while")) {
        while_statement();
    } else if (accept("do")) {
        do_statement();
    } else if (accept("for")) {
        for_statement();
    } else if (accept("switch")) {
        switch_statement();
    } else if (peek() == "break" || peek() == "continue" || peek() == "goto" ||
               peek() == "return") {
        jump_statement(next());
        expect(";");
    } else if (starts_type(peek()) || peek() == ";" || peek() == "_Static_assert") {
        declaration();
    } else if (peek() != "}") { // A block may end with a label.
        const Expression value = value_of(expression());
        expect(";");
        return value;
    }
    return {};
}

bool Parser::accept_label() {
    if (peek() == "case" || peek() == "default") {
        case_label();
    } else if (peek().kind == TokenKind::name && peek(1) == ":") {
        if (!placed_labels_.insert(peek().text).second) {
            fail(format("the label {} is defined twice", quote(peek().text)));
        }
        writer_.place(named_label(next().text));
    } else {
        return false;
    }
    expect(":");
    return true;
}

void Parser::case_label() {
    const auto is_switch = [](const Breakable& outer) { return outer.switch_type != nullptr; };
    const auto found = std::ranges::find_if(breakables_.rbegin(), breakables_.rend(), is_switch);
    const bool is_default = next() == "default";
    if (found == breakables_.rend()) {
        fail("this label is not in a switch");
    }
    Breakable& owner = *found;
    const Label label = writer_.new_label();
    if (is_default) {
        owner.on_default = label;
    } else {
        const Expression low = constant_expression();
        const Expression high = accept("...") ? constant_expression() : low;
        owner.cases.push_back({semantics().convert(low, owner.switch_type),
                               semantics().convert(high, owner.switch_type), label});
    }
    writer_.place(label);
}

Label Parser::named_label(std::string_view name) {
    return labels_.try_emplace(name, writer_.new_label()).first->second;
}

Operand Parser::condition() {
    expect("(");
    const Expression value = expression();
    expect(")");
    return semantics().truth_of(value);
}

void Parser::if_statement() {
    const Label done = writer_.new_label();
    // A chain of "else if" is read in a loop, so that it does not count as nesting.
    for (bool goes_on = true; goes_on;) {
        const Label otherwise = writer_.new_label();
        writer_.jump_if_zero(condition(), otherwise);
        statement();
        writer_.jump(done);
        writer_.place(otherwise);
        const bool has_else = accept("else");
        goes_on = has_else && accept("if");
        if (has_else && !goes_on) {
            statement();
        }
    }
    writer_.place(done);
}

void Parser::while_statement() {
    const Label head = writer_.new_label();
    const Label done = writer_.new_label();
    writer_.place(head);
    writer_.jump_if_zero(condition(), done);
    loop_body(done);
    writer_.jump(head);
    writer_.place(done);
}

void Parser::do_statement() {
    const Label head = writer_.new_label();
    const Label done = writer_.new_label();
    writer_.place(head);
    loop_body(done);
    expect("while");
    writer_.jump_if_zero(writer_.is_zero(condition()), head);
    expect(";");
    writer_.place(done);
}

void Parser::for_statement() {
    const Label head = writer_.new_label();
    const Label done = writer_.new_label();
    blocks_.emplace_back();
    expect("(");
    statement();
    writer_.place(head);
    if (peek() != ";") {
        const Expression value = expression();
        writer_.jump_if_zero(semantics().truth_of(value), done);
    }
    expect(";");
    const std::size_t start = writer_.position();
    if (peek() != ")") {
        expression();
    }
    expect(")");
    const Steps increment = writer_.cut(start);
    loop_body(done);
    writer_.paste(increment);
    writer_.jump(head);
    writer_.place(done);
    blocks_.pop_back();
}

void Parser::loop_body(Label on_break) {
    const Label on_continue = writer_.new_label();
    breakables_.push_back({on_break, on_continue});
    statement();
    breakables_.pop_back();
    writer_.place(on_continue);
}

void Parser::switch_statement() {
    expect("(");
    const Expression operand = expression();
    const Expression value = semantics().unary("+", operand);
    expect(")");
    const std::size_t start = writer_.position();
    breakables_.push_back({writer_.new_label(), std::nullopt, value.type});
    statement();
    Breakable ended = std::move(breakables_.back());
    breakables_.pop_back();
    const Steps body = writer_.cut(start);
    const auto is_less = [this](const Expression& a, const Expression& b) {
        return semantics().binary("<", a, b).operand.constant != 0;
    };
    std::erase_if(ended.cases, [&](const SwitchCase& one) { return is_less(one.high, one.low); });
    if (ended.cases.size() > max_cases_in_a_row) {
        std::ranges::sort(ended.cases, is_less, &SwitchCase::low);
    }
    jump_to_case(value, ended.cases, ended.on_default.value_or(ended.on_break));
    writer_.paste(body);
    writer_.place(ended.on_break);
}

void Parser::jump_to_case(const Expression& value, std::span<const SwitchCase> cases,
                          Label on_default) {
    const Semantics c = semantics();
    if (cases.size() > max_cases_in_a_row) {
        const std::size_t half = cases.size() / 2;
        const Label upper_half = writer_.new_label();
        writer_.jump_if_zero(c.binary("<", value, cases[half].low).operand, upper_half);
        jump_to_case(value, cases.first(half), on_default);
        writer_.place(upper_half);
        jump_to_case(value, cases.subspan(half), on_default);
        return;
    }
    for (const auto& [low, high, label] : cases) {
        const Expression misses =
            low.operand.constant == high.operand.constant
                ? c.binary("!=", value, low)
                : c.binary("|", c.binary("<", value, low), c.binary(">", value, high));
        writer_.jump_if_zero(misses.operand, label);
    }
    writer_.jump(on_default);
}

void Parser::jump_statement(const Token& keyword) {
    if (keyword == "goto") {
        writer_.jump(named_label(expect_name().text));
        return;
    }
    if (keyword == "return") {
        const Expression value = peek() == ";" ? Expression{} : expression();
        if (result_type_ != void_type()) {
            const bool is_scalar = result_type_->is_scalar();
            assign({result_type_, is_scalar ? result_address_ : writer_.load(result_address_, 8),
                    true},
                   value);
        }
        writer_.jump(on_return_);
        return;
    }
    for (auto outer = breakables_.rbegin(); outer != breakables_.rend(); ++outer) {
        if (const auto target = keyword == "break" ? outer->on_break : outer->on_continue) {
            writer_.jump(*target);
            return;
        }
    }
    fail(format("this {} is not in a loop", keyword.text));
}

} // namespace sluice::function

// NOLINTEND(misc-no-recursion)
