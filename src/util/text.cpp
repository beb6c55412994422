#define FMT_HEADER_ONLY
#include "util/text.hpp"

#include "sluice/types.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace sluice {

std::string format_arguments(fmt::string_view pattern, fmt::format_args arguments) {
    return fmt::vformat(pattern, arguments);
}

std::string to_string(Count count) { return fmt::format("{}", count); }

std::string to_hex(std::span<const u8> bytes) {
    constexpr std::string_view digits = "0123456789abcdef";
    std::string hex;
    hex.reserve(bytes.size() * 2);
    for (const u8 byte : bytes) {
        hex += digits[byte >> 4U];
        hex += digits[byte & 15U];
    }
    return hex;
}

std::string printable(std::string_view text) {
    std::string shown;
    for (const char c : text) {
        if (c >= ' ' && c <= '~') {
            shown += c;
        } else {
            shown += format("\\x{:02x}", static_cast<u8>(c));
        }
    }
    return shown;
}

bool has_control_character(std::string_view text) {
    return std::ranges::any_of(text, [](u8 byte) { return byte < ' '; });
}

std::string quote(std::string_view text) {
    constexpr std::size_t longest = 200;
    return format("'{}{}'", printable(text.substr(0, longest)), text.size() > longest ? "..." : "");
}

std::string join(const std::vector<std::string>& parts, std::string_view separator) {
    std::string joined;
    for (std::size_t i = 0; i < parts.size(); ++i) {
        joined.append(i == 0 ? "" : separator).append(parts[i]);
    }
    return joined;
}

std::string with_prefix(double value, std::string_view unit) {
    constexpr std::array prefixes{"p", "n", "u", "m", "", "k", "M", "G", "T", "P", "E"};
    std::size_t at = 4;
    for (; value >= 999.95 && at + 1 < prefixes.size(); ++at) {
        value /= 1000;
    }
    for (; value > 0 && value < 0.99995 && at > 0; --at) {
        value *= 1000;
    }
    return format("{:.{}f} {}{}", value, value < 99.995 ? 2 : 1, prefixes.at(at), unit);
}

std::string byte_size(u64 bytes) {
    constexpr std::array units{"B", "KiB", "MiB", "GiB", "TiB"};
    auto value = static_cast<double>(bytes);
    std::size_t at = 0;
    for (; value >= 1024 && at + 1 < units.size(); ++at) {
        value /= 1024;
    }
    return format("{:.4g} {}", value, units.at(at));
}

std::string duration_text(double seconds) {
    constexpr std::array<std::pair<double, const char*>, 5> units{
        {{31557600, "years"}, {86400, "days"}, {3600, "h"}, {60, "min"}, {0.5, "s"}}};
    for (const auto& [length, name] : units) {
        if (seconds >= 2 * length) {
            return format("{:.3g} {}", seconds / std::max(length, 1.0), name);
        }
    }
    return format("{:.3g} ms", std::min(seconds * 1000, 999.0));
}

} // namespace sluice
