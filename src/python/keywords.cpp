#include "python/keywords.hpp"

#include "util/bytes.hpp"
#include "util/parse.hpp"
#include "util/text.hpp"

#include <nanobind/stl/string.h>

#include <cmath>
#include <regex>

namespace sluice::python {
namespace {

using options::FrontEnd;
using options::Kind;

void require_type(bool fits, const std::string& name, const char* expected, nb::handle value) {
    if (!fits) {
        const std::string message =
            format("{} must be {}, not {}", name, expected, nb::inst_name(value).c_str());
        throw nb::type_error(message.c_str());
    }
}

/// Takes over `made`, which is a new reference, or null after a Python error.
nb::object owned(PyObject* made) {
    if (made == nullptr) {
        throw nb::python_error();
    }
    return nb::steal(made);
}

bool is_str(nb::handle value) { return nb::isinstance<nb::str>(value); }

std::string contents_of(nb::handle buffer) {
    const auto copy = nb::cast<nb::bytes>(owned(PyBytes_FromObject(buffer.ptr())));
    return {copy.c_str(), copy.size()};
}

std::string text_of(const std::string& name, nb::handle value) {
    require_type(is_str(value), name, "str", value);
    return contents_of(value.attr("encode")());
}

std::string bytes_of(const std::string& name, nb::handle value, const char* expected) {
    require_type(PyObject_CheckBuffer(value.ptr()) != 0, name, expected, value);
    return contents_of(value);
}

std::string decimal_of_int(const std::string& name, nb::handle value) {
    require_type(PyIndex_Check(value.ptr()) != 0 && !nb::isinstance<nb::bool_>(value), name, "int",
                 value);
    return nb::str(owned(PyNumber_Index(value.ptr()))).c_str();
}

/// Also takes a float such as 1e6, but not one so large that it may have been rounded.
std::string decimal_of_count(const std::string& name, nb::handle value) {
    if (!nb::isinstance<nb::float_>(value)) {
        return decimal_of_int(name, value);
    }
    const auto real = nb::cast<double>(value);
    if (real != std::floor(real)) {
        throw InputError(name, format("{} is not a whole number", real));
    }
    if (std::abs(real) >= 0x1p53) {
        throw InputError(name, format("{} is too large to be exact as a float; give an int", real));
    }
    return std::to_string(static_cast<std::int64_t>(real));
}

std::string decimal_of_real(const std::string& name, nb::handle value) {
    require_type(PyNumber_Check(value.ptr()) != 0, name, "a number", value);
    return nb::str(owned(PyNumber_Float(value.ptr()))).c_str();
}

std::string text_of_shard(const std::string& name, nb::handle pair) {
    require_type(nb::isinstance<nb::tuple>(pair) && nb::len(pair) == 2, name,
                 "a tuple of two ints, such as (0, 4)", pair);
    return format("{}/{}", decimal_of_int(name, pair[0]), decimal_of_int(name, pair[1]));
}

/// Returns `value` as a command line would give it.
std::string as_argument(Kind kind, const std::string& name, nb::handle value) {
    switch (kind) {
    case Kind::toggle: break;
    case Kind::text:
    case Kind::name: return text_of(name, value);
    case Kind::path:
    case Kind::path_or_buffer:
        return contents_of(nb::module_::import_("os").attr("fsencode")(value));
    case Kind::text_or_bytes:
        return is_str(value) ? text_of(name, value) : bytes_of(name, value, "bytes or str");
    case Kind::hex:
        return is_str(value) && has_hex_prefix(trim(text_of(name, value)))
                   ? text_of(name, value)
                   : to_hex(to_bytes(bytes_of(name, value, "bytes or hex that starts with 0x")));
    case Kind::hex_text:
        return is_str(value) ? text_of(name, value)
                             : to_hex(to_bytes(bytes_of(name, value, "bytes or str")));
    case Kind::hex_word:
        return is_str(value) ? text_of(name, value)
                             : format("{:08x}", static_cast<u32>(count_of(name, value, ~u32{0})));
    case Kind::count:
    case Kind::size: return is_str(value) ? text_of(name, value) : decimal_of_count(name, value);
    case Kind::real:
    case Kind::time: return is_str(value) ? text_of(name, value) : decimal_of_real(name, value);
    case Kind::shard: return is_str(value) ? text_of(name, value) : text_of_shard(name, value);
    }
    return "true";
}

bool is_sequence_of_values(nb::handle value) {
    return PySequence_Check(value.ptr()) != 0 && !is_str(value) &&
           PyObject_CheckBuffer(value.ptr()) == 0;
}

/// An option that repeats takes a sequence of values, or a single value.
std::vector<std::string> as_arguments(const options::Field& field, const std::string& name,
                                      nb::handle value) {
    std::vector<std::string> arguments;
    if (field.repeats && is_sequence_of_values(value)) {
        for (const nb::handle item : value) {
            arguments.push_back(as_argument(field.kind, name, item));
        }
    } else if (field.kind != Kind::toggle || static_cast<bool>(nb::bool_(value))) {
        arguments.push_back(as_argument(field.kind, name, value));
    }
    return arguments;
}

/// Returns the types that as_argument takes, as the package's signatures spell them.
const char* annotation_for(Kind kind) {
    switch (kind) {
    case Kind::toggle: return "bool";
    case Kind::text:
    case Kind::name: return "str";
    case Kind::path: return "str | PathLike[str]";
    case Kind::path_or_buffer: return "str | PathLike[str] | Buffer";
    case Kind::text_or_bytes:
    case Kind::hex:
    case Kind::hex_text: return "bytes | str";
    case Kind::hex_word: return "int | str";
    case Kind::shard: return "tuple[int, int] | str";
    case Kind::count:
    case Kind::size:
    case Kind::real:
    case Kind::time: break;
    }
    return "int | float | str";
}

} // namespace

Keywords::Keywords(const nb::dict& given) {
    for (const auto [name, value] : given) {
        remaining_[nb::cast<std::string>(name)] = nb::borrow(value);
    }
}

std::optional<nb::object> Keywords::take(const std::string& name) {
    const auto entry = remaining_.extract(name);
    return entry.empty() || entry.mapped().is_none() ? std::nullopt : std::optional(entry.mapped());
}

std::optional<nb::object> Keywords::take_callable(const std::string& name) {
    auto value = take(name);
    if (value) {
        require_type(PyCallable_Check(value->ptr()) != 0, name, "callable", *value);
    }
    return value;
}

std::shared_ptr<const Bytes> Keywords::take_buffer(const std::string& name) {
    const auto entry = remaining_.find(name);
    if (entry == remaining_.end() || PyObject_CheckBuffer(entry->second.ptr()) == 0) {
        return nullptr;
    }
    Py_buffer view{};
    if (PyObject_GetBuffer(entry->second.ptr(), &view, PyBUF_FULL_RO) != 0) {
        throw nb::python_error();
    }
    const std::unique_ptr<Py_buffer, void (*)(Py_buffer*)> buffer(&view, PyBuffer_Release);
    remaining_.erase(entry);
    // The format of a record has the name of each field between colons.
    const std::string layout = buffer->format == nullptr ? "B" : buffer->format;
    const std::string types = std::regex_replace(layout, std::regex(":[^:]*:"), "");
    if (buffer->itemsize > 1 && types.find_first_of(">!O") != std::string::npos) {
        throw InputError(name, format("has items of the format {}, and not little-endian numbers",
                                      quote(layout)));
    }
    const auto bytes = std::make_shared<Bytes>(buffer->len);
    if (PyBuffer_ToContiguous(bytes->data(), buffer.get(), buffer->len, 'C') != 0) {
        throw nb::python_error();
    }
    return bytes;
}

void Keywords::read_into(const options::Table& table) {
    const options::Table offered = offered_in(FrontEnd::python, table);
    options::Arguments given;
    for (const options::Option* option : rows_of(offered)) {
        const std::string keyword = spelled_for(FrontEnd::python, option->name);
        if (const auto value = take(keyword)) {
            given[option->name] = as_arguments(option->field, keyword, *value);
        }
    }
    std::erase_if(given, [](const auto& entry) { return entry.second.empty(); });
    if (!remaining_.empty()) {
        const std::string message =
            format("unexpected keyword argument {}", quote(remaining_.begin()->first));
        throw nb::type_error(message.c_str());
    }
    read_arguments(offered, given, FrontEnd::python,
                   [](const std::string& option, const std::string& warning) {
                       warn(format("{}: {}", spelled_for(FrontEnd::python, option), warning));
                   });
}

nb::list describe_keywords(const options::Table& table) {
    const options::Table offered = offered_in(FrontEnd::python, table);
    nb::list rows;
    for (const options::Option* option : rows_of(offered)) {
        nb::dict row;
        row["keyword"] = spelled_for(FrontEnd::python, option->name);
        row["annotation"] = annotation_for(option->field.kind);
        row["default"] = option->field.default_text;
        row["repeats"] = option->field.repeats;
        row["required"] = option->is_required;
        nb::list excluded;
        for (const options::Option* other : rows_of(offered)) {
            if (exclude_each_other(*option, *other)) {
                excluded.append(spelled_for(FrontEnd::python, other->name));
            }
        }
        row["excludes"] = excluded;
        rows.append(row);
    }
    return rows;
}

void warn(const std::string& message) {
    constexpr int frames_up_to_the_user = 3;
    if (PyErr_WarnEx(PyExc_RuntimeWarning, message.c_str(), frames_up_to_the_user) != 0) {
        throw nb::python_error();
    }
}

nb::object to_python(Count count) {
    return owned(PyLong_FromString(to_string(count).c_str(), nullptr, 10));
}

Count count_of(const std::string& name, nb::handle value, Count max) {
    return parse_integer(name, decimal_of_int(name, value), 0, max);
}

} // namespace sluice::python
