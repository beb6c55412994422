#include "api/options/table.hpp"

#include "sluice/types.hpp"
#include "util/text.hpp"

#include <algorithm>

namespace sluice::options {
namespace {

const char* placeholder_for(Kind kind) {
    switch (kind) {
    case Kind::toggle: return "";
    case Kind::text:
    case Kind::text_or_bytes: return "TEXT";
    case Kind::name: return "NAME";
    case Kind::path:
    case Kind::path_or_buffer: return "FILE";
    case Kind::hex:
    case Kind::hex_text:
    case Kind::hex_word: return "HEX";
    case Kind::size: return "BYTES";
    case Kind::time: return "SECONDS";
    case Kind::shard: return "I/N";
    case Kind::count:
    case Kind::real: break;
    }
    return "N";
}

bool lists(const Names& names, const std::string& name) {
    return std::ranges::find(names, name) != names.end();
}

/// The checks on which options of a table may be given together.
class Combination {
public:
    Combination(const Table& table, const Arguments& given, FrontEnd front_end)
        : rows_(rows_of(table)), given_(&given), front_end_(front_end) {}

    /// Returns the given options whose values are to be stored, in the table's order.
    [[nodiscard]] std::vector<const Option*> checked() const {
        std::vector<const Option*> accepted;
        for (const Option* option : rows_) {
            if (!is_given(*option)) {
                continue;
            }
            for (const Option* earlier : accepted) {
                if (exclude_each_other(*option, *earlier)) {
                    throw InputError(option->name, "cannot be combined with " + spelled({earlier}));
                }
            }
            if (check_needs(*option)) {
                accepted.push_back(option);
            }
        }
        for (const Option* option : rows_) {
            check_required(*option);
        }
        return accepted;
    }

private:
    using Rows = std::vector<const Option*>;

    [[nodiscard]] bool is_given(const Option& option) const {
        return given_->contains(option.name);
    }

    [[nodiscard]] bool is_any_given(const Rows& rows) const {
        return std::ranges::any_of(rows, [&](const Option* row) { return is_given(*row); });
    }

    [[nodiscard]] std::string spelled(const Rows& rows) const {
        Names names;
        for (const Option* row : rows) {
            names.push_back(spelled_for(front_end_, row->name));
        }
        return join(names, " or ");
    }

    /// Returns false for an option that is to be ignored.
    [[nodiscard]] bool check_needs(const Option& option) const {
        Rows needed = rows_;
        std::erase_if(needed, [&](const Option* row) { return !lists(option.needs, row->name); });
        if (option.needs.empty() || is_any_given(needed)) {
            return true;
        }
        if (option.field.kind != Kind::toggle && given_->at(option.name) == Names{""}) {
            return false;
        }
        throw InputError(option.name, "can only be used with " + spelled(needed));
    }

    void check_required(const Option& option) const {
        if (!option.is_required || is_given(option) || given_->contains(option.waived_by)) {
            return;
        }
        Rows others = rows_;
        std::erase_if(others, [&](const Option* row) { return !exclude_each_other(option, *row); });
        if (!is_any_given(others)) {
            throw InputError(option.name, others.empty()
                                              ? "is required"
                                              : "is required, unless you give " + spelled(others));
        }
    }

    Rows rows_;
    const Arguments* given_;
    FrontEnd front_end_;
};

} // namespace

Option::Option(const char* flag, Field target, std::string_view description)
    : name(flag), field(std::move(target)), help(description),
      placeholder(placeholder_for(field.kind)) {}

Option& Option::with_letter(char short_flag) {
    letter = short_flag;
    return *this;
}

Option& Option::with_placeholder(const char* word) {
    placeholder = word;
    return *this;
}

Option& Option::with_default(const char* description) {
    field.default_text = description;
    return *this;
}

Option& Option::excluding(const Names& others) {
    excludes.insert(excludes.end(), others.begin(), others.end());
    return *this;
}

Option& Option::needing(const Names& any_of) {
    needs = any_of;
    return *this;
}

Option& Option::required() {
    is_required = true;
    field.default_text.clear();
    return *this;
}

Option& Option::positional() {
    is_positional = true;
    return *this;
}

Option& Option::only_in(FrontEnd front_end) {
    is_in_program = front_end == FrontEnd::program;
    is_in_python = front_end == FrontEnd::python;
    return *this;
}

std::vector<Option> exclusive(std::vector<Option> options) {
    Names earlier;
    for (Option& option : options) {
        option.excluding(earlier);
        earlier.push_back(option.name);
    }
    return options;
}

Table operator+(Table first, const Table& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

Table offered_in(FrontEnd front_end, Table table) {
    for (Group& group : table) {
        std::erase_if(group.options, [&](const Option& option) {
            return front_end == FrontEnd::program ? !option.is_in_program : !option.is_in_python;
        });
    }
    return table;
}

std::vector<const Option*> rows_of(const Table& table) {
    std::vector<const Option*> rows;
    for (const Group& group : table) {
        for (const Option& option : group.options) {
            rows.push_back(&option);
        }
    }
    return rows;
}

Names names_in(const Table& table) {
    Names names;
    for (const Option* option : rows_of(table)) {
        names.push_back(option->name);
    }
    return names;
}

const Option* find_option(const Table& table, std::string_view name) {
    const auto rows = rows_of(table);
    const auto row = std::ranges::find(rows, name, &Option::name);
    return row == rows.end() ? nullptr : *row;
}

bool exclude_each_other(const Option& one, const Option& other) {
    return lists(one.excludes, other.name) || lists(other.excludes, one.name);
}

void waive_required(Table& table, const std::string& waiver) {
    for (Group& group : table) {
        for (Option& option : group.options) {
            option.waived_by = waiver;
        }
    }
}

std::string spelled_for(FrontEnd front_end, std::string name) {
    if (front_end == FrontEnd::program) {
        return "--" + name;
    }
    std::ranges::replace(name, '-', '_');
    return name;
}

void read_arguments(const Table& table, const Arguments& given, FrontEnd front_end,
                    const Warn& warn) {
    for (const Option* option : Combination(table, given, front_end).checked()) {
        for (const std::string& text : given.at(option->name)) {
            option->field.store({option->name, text, warn});
        }
    }
}

} // namespace sluice::options
