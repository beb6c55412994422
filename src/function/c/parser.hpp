// Parses preprocessed C, and writes its functions out as steps. Its members are defined in one
// file for each part of the grammar: declarations, declarators, initializers, expressions, calls
// and statements.
#pragma once

#include "function/c/lexer.hpp"
#include "function/c/nesting.hpp"
#include "function/c/semantics.hpp"

#include <memory>
#include <set>
#include <span>

namespace sluice::function {

/// The body of a function is parsed only when it is first asked for, and a declaration that cannot
/// be parsed matters only if its name is used. So what `test` never reaches is harmless.
/// Calls throw Untranslatable for C that is invalid, or that sluice does not support.
class Parser {
public:
    /// The text that `tokens` point into must outlive the parser. With `has_helpers`, the file may
    /// use the names of <sluice.h>.
    Parser(const Tokens& tokens, bool has_helpers);

    [[nodiscard]] const Objects& objects() const { return objects_; }

    /// Returns the function that an object stands for, or null if it has no body.
    const Routine* routine_of(ObjectId object);

    /// Returns whether the file itself declares `name` outside its functions.
    [[nodiscard]] bool declares(std::string_view name) const;
    /// Returns the type of the function that the file defines as `name`, or else null.
    [[nodiscard]] const Type* type_of_function(std::string_view name) const;
    /// The line of the first static variable that is not const, in any function or outside them.
    [[nodiscard]] std::optional<SourceLine> first_writable_static() const;

    /// Adds the definition of a function, as if it stood at the end of the file.
    ObjectId add_function(std::string_view name, std::string_view definition);

private:
    struct Symbol {
        Expression expression; ///< For a type's name, only its type is set.
        bool is_type = false;
        bool is_const = false;
    };
    struct Scope {
        std::map<std::string_view, Symbol> symbols;
        std::map<std::string_view, Type*> tags;
    };
    struct Attributes {
        u64 alignment = 1;
        bool is_packed = false;
    };
    /// What precedes the declarators of a declaration.
    struct Specifiers {
        const Type* type = nullptr;
        std::string_view storage_class;
        bool is_const = false;
        Attributes attributes;
    };
    struct Declarator {
        Token name; ///< Its text is empty if it has none.
        const Type* type = nullptr;
        bool is_const = false;
        Attributes attributes;
    };
    struct RoutineSource {
        Declarator declarator;
        std::size_t body = 0; ///< The position of its opening brace.
        bool is_in_library = false;
        std::unique_ptr<Routine> routine; ///< Null until it is parsed.
    };
    /// An aggregate that is being initialized, and the position of its next element.
    struct Cursor {
        const Type* type = nullptr;
        u64 offset = 0;
        u64 next = 0;
    };
    struct Initializer {
        ObjectId object = 0;
        Bytes contents; ///< The constants among the values.
        std::vector<ObjectId> points_to;
        bool is_constant = true;
        u64 end = 0; ///< The offset after the furthest value.
    };
    struct SwitchCase {
        Expression low;
        Expression high;
        Label label = 0;
    };
    /// A loop or a switch that encloses the current statement.
    struct Breakable {
        Label on_break = 0;
        std::optional<Label> on_continue;
        const Type* switch_type = nullptr; ///< Null for a loop.
        std::vector<SwitchCase> cases{};
        std::optional<Label> on_default{};
    };

    // parser.cpp: tokens, scopes and whole functions.
    [[nodiscard]] const Token& peek(std::size_t ahead = 0) const;
    const Token& next();
    bool accept(std::string_view text);
    void expect(std::string_view text);
    const Token& expect_name();
    [[noreturn]] void fail(std::string_view cause) const;
    void skip_brackets();
    void read_file(const Tokens& tokens);
    void skip_declaration();
    [[nodiscard]] const Symbol* find(std::string_view name) const;
    Scope& current_scope();
    Semantics semantics() { return {types_, writer_, line_}; }
    Expression value_of(const Expression& expression) { return semantics().value_of(expression); }
    [[nodiscard]] std::string why_unknown(const Token& name) const;
    ObjectId add_object(Object object);
    std::unique_ptr<Routine> parse_body(ObjectId self, const RoutineSource& definition);
    void declare_parameters(const Type& type);

    // declarations.cpp
    void declaration();
    void check_static_assertion();
    void declare(const Specifiers& specifiers, const Declarator& declarator);
    ObjectId declare_external(const Declarator& declarator);
    void define_variable(const Specifiers& specifiers, const Declarator& declarator);
    void define_function(const Declarator& declarator);

    // declarators.cpp: the parts of a declaration that spell a type.
    [[nodiscard]] bool starts_type(const Token& token) const;
    Specifiers specifiers();
    bool accept_qualifier(bool& is_const, Attributes& attributes);
    Attributes read_attributes(Attributes attributes = {1, false});
    void read_attribute(Attributes& attributes);
    u64 alignment_operand();
    const Type* named_type(Specifiers& specifiers);
    Type* tagged_type(TypeKind kind);
    const Type* record_type(bool is_union);
    void read_members(std::vector<MemberDeclaration>& members);
    const Type* enum_type();
    Declarator declarator(const Specifiers& specifiers);
    const Type* declarator_suffixes(const Type* type);
    const Type* routine_type(const Type* result);
    const Type* type_name();

    // initializers.cpp
    /// Reads the value of `object`, and returns its type, which now has a length if it had none.
    const Type* initialize(ObjectId object, const Type* type);
    void start_automatic(ObjectId object, const Steps& stores);
    void initial_value(Initializer& initializer, std::vector<Cursor>& path, Member element,
                       u64 repeats);
    [[nodiscard]] std::size_t after_strings() const;
    [[nodiscard]] bool ends_value(std::size_t ahead) const;
    void braced_values(Initializer& initializer, const Member& whole);
    static void advance(std::vector<Cursor>& path);
    u64 designators(std::vector<Cursor>& path);
    [[nodiscard]] Member element_at(const Cursor& cursor) const;
    void put_value(Initializer& initializer, const Member& element, const Expression& value);
    void put_bytes(Initializer& initializer, u64 offset, std::string_view bytes, u64 size);

    // expressions.cpp
    Expression expression();
    Expression assignment();
    Expression conditional();
    Expression join_branches(Operand condition, const Expression& first, const Steps& first_steps,
                             const Expression& second, const Steps& second_steps);
    Expression binary(int min_precedence);
    Expression logical(const Token& symbol, const Expression& left);
    Expression unary();
    Expression cast_or_compound_literal();
    const Type* unevaluated_type();
    Expression increment(const Expression& place, std::string_view symbol, bool gives_old_value);
    Expression postfix(Expression operand, std::size_t start);
    [[nodiscard]] std::vector<std::size_t> members_named(const Type& record,
                                                         const Token& name) const;
    Expression member_access(const Expression& record);
    Expression primary();
    Expression named_value(const Token& name);
    Expression number(const Token& token);
    std::string string_bytes();
    Expression constant_expression();
    u64 constant_size();

    // calls.cpp
    Expression call(const Expression& callee);
    std::vector<Operand> arguments(const Type& routine);
    std::optional<Expression> intrinsic(const Token& name);
    void call_library(std::string_view name, std::vector<Operand> arguments);
    Expression assign(const Expression& place, const Expression& value);

    // statements.cpp
    /// Returns the value of the last statement, which is that of a statement expression.
    Expression block();
    Expression scoped_block();
    Expression statement();
    bool accept_label();
    void case_label();
    Label named_label(std::string_view name);
    Operand condition();
    void if_statement();
    void while_statement();
    void do_statement();
    void for_statement();
    void loop_body(Label on_break);
    void switch_statement();
    /// Writes the jumps to the case that `value` selects. If there are more cases than
    /// `max_cases_in_a_row`, they must be sorted.
    void jump_to_case(const Expression& value, std::span<const SwitchCase> cases, Label on_default);
    void jump_statement(const Token& keyword);

    TextStore store_;
    TypeStore types_;
    Objects objects_;
    Tokens tokens_;
    std::size_t at_ = 0;
    SourceLine line_; // Of the last token that was read.
    unsigned depth_ = 0;
    bool ignores_first_length_ = false; // Whether the next "[...]" is that of a parameter.

    Scope library_;
    Scope file_;
    std::deque<Scope> blocks_;
    bool is_in_library_ = true;
    std::map<ObjectId, RoutineSource> definitions_;
    std::optional<SourceLine> first_writable_global_;
    std::map<std::string_view, std::string> skipped_; // Why, by each name in the declaration.

    Routine outside_functions_; // Takes the steps of expressions that are not in a function.
    StepWriter writer_{objects_, outside_functions_};
    const Type* result_type_ = nullptr;
    Operand result_address_; // Of a scalar result, or of the pointer to a struct result.
    Label on_return_ = 0;
    std::map<std::string_view, Label> labels_;
    std::set<std::string_view> placed_labels_;
    std::deque<Breakable> breakables_;
};

} // namespace sluice::function
