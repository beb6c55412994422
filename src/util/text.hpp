// Turning values into text.
#pragma once

#include "platform/ints.hpp"

#include <fmt/core.h>

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace sluice {

std::string format_arguments(fmt::string_view pattern, fmt::format_args arguments);

struct Formatter {
    template <class... Args>
    std::string operator()(fmt::format_string<const Args&...> pattern,
                           const Args&... arguments) const {
#if FMT_VERSION >= 110000
        return format_arguments(pattern.get(), fmt::make_format_args(arguments...));
#else
        return format_arguments(pattern, fmt::make_format_args(arguments...));
#endif
    }
};

/// Works like fmt::format, but fmt is compiled once, in text.cpp, so that the program needs no
/// shared libfmt. It is an object and not a function, so that argument-dependent lookup does not
/// also find std::format.
inline constexpr Formatter format;

std::string to_hex(std::span<const u8> bytes);

/// Returns `text` with every byte except printable ASCII escaped, so that it cannot control a
/// terminal.
std::string printable(std::string_view text);

/// Whether `text` has a byte below the space, such as a tab or a line end.
bool has_control_character(std::string_view text);

/// Prepares input for showing in a message: makes it printable, quotes it, and cuts it to 200
/// bytes.
std::string quote(std::string_view text);

std::string join(const std::vector<std::string>& parts, std::string_view separator = ", ");

/// Formats a value with an SI prefix: with_prefix(8.53e9, "H/s") is "8.53 GH/s".
std::string with_prefix(double value, std::string_view unit);

/// Formats a size in the largest binary unit that fits, as in "1.5 GiB".
std::string byte_size(u64 bytes);

/// Formats a duration in the largest unit that fits, as in "12 ms", "3.5 min" or "2.1e+04 years".
std::string duration_text(double seconds);

} // namespace sluice
