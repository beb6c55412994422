#include "cli/batch_line.hpp"

#include "sluice/types.hpp"
#include "util/text.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <set>

namespace sluice::cli {
namespace {

using options::Kind;

/// Receives the parts of a line from the parser. It gets a number's own text, so nothing is
/// rounded.
class LineReader final : public nlohmann::json::json_sax_t {
public:
    LineReader(const options::Table& table, const options::Arguments& flags)
        : table_(&table), flags_(&flags) {}

    [[nodiscard]] const options::Arguments& arguments() const { return arguments_; }

private:
    bool key(std::string& name) override {
        std::ranges::replace(name, '_', '-');
        option_ = find_option(*table_, name);
        if (option_ == nullptr) {
            throw InputError(printable(name.substr(0, 200)), "is not a key of a puzzle");
        }
        if (!keys_.insert(name).second) {
            throw InputError(name, "is given twice");
        }
        return true;
    }

    bool null() override { return option_ != nullptr || refuse(); }
    bool boolean(bool value) override {
        if (!value && takes({Kind::toggle}) && flags_->contains(option_->name)) {
            throw InputError(option_->name,
                             "cannot be false, because its flag applies to every line");
        }
        return takes({Kind::toggle}) ? !value || store("") : refuse();
    }
    bool number_integer(std::int64_t value) override { return number(std::to_string(value)); }
    bool number_unsigned(std::uint64_t value) override { return number(std::to_string(value)); }
    bool number_float(double /*value*/, const std::string& text) override { return number(text); }
    bool string(std::string& text) override {
        return option_ != nullptr && !takes({Kind::toggle}) ? store(text) : refuse();
    }
    bool binary(binary_t& /*bytes*/) override { return refuse(); }
    bool start_object(std::size_t /*size*/) override { return option_ == nullptr || refuse(); }
    bool end_object() override { return true; }
    bool start_array(std::size_t /*size*/) override { return refuse(); }
    bool end_array() override { return true; }

    bool parse_error(std::size_t position, const std::string& /*token*/,
                     const nlohmann::json::exception& /*error*/) override {
        throw InputError("batch", format("is not valid JSON in UTF-8, at byte {}", position));
    }

    [[nodiscard]] bool takes(std::initializer_list<Kind> kinds) const {
        return option_ != nullptr && std::ranges::count(kinds, option_->field.kind) > 0;
    }

    [[nodiscard]] bool takes_numbers() const {
        return takes({Kind::count, Kind::size, Kind::real, Kind::time});
    }

    bool number(const std::string& text) { return takes_numbers() ? store(text) : refuse(); }

    bool store(const std::string& text) {
        arguments_[option_->name] = {text};
        return true;
    }

    [[noreturn]] bool refuse() const {
        if (option_ == nullptr) {
            throw InputError("batch", "is not a JSON object; a batch has one whole object on each "
                                      "line, as `jq -c` writes them");
        }
        const char* wanted = takes_numbers() ? "a number or a string" : "a string";
        throw InputError(option_->name,
                         format("must be {}", takes({Kind::toggle}) ? "true or false" : wanted));
    }

    const options::Table* table_;
    const options::Arguments* flags_;
    const options::Option* option_ = nullptr; // That of the last key.
    std::set<std::string> keys_;
    options::Arguments arguments_;
};

} // namespace

options::Arguments arguments_in_line(std::string_view line, const options::Table& table,
                                     const options::Arguments& flags) {
    LineReader reader(table, flags);
    nlohmann::json::sax_parse(line, static_cast<nlohmann::json::json_sax_t*>(&reader));
    return reader.arguments();
}

} // namespace sluice::cli
