// The limit on the nesting of JSON that comes from a pool or a file.
#pragma once

#include <string_view>

namespace sluice {

inline constexpr int max_json_depth = 16;

/// Whether `text` nests more than `max_depth` arrays and objects. Call it before parsing:
/// copying or printing a parsed value recurses, so deep input could overflow the stack. It does not
/// check that `text` is JSON.
constexpr bool is_nested_too_deeply(std::string_view text, int max_depth = max_json_depth) {
    int depth = 0;
    bool in_string = false;
    for (std::size_t i = 0; i < text.size() && depth <= max_depth; ++i) {
        const char c = text[i];
        if (in_string) {
            in_string = c != '"';
            i += c == '\\' ? 1 : 0;
        } else if (c == '"') {
            in_string = true;
        } else if (c == '[' || c == '{') {
            ++depth;
        } else if (c == ']' || c == '}') {
            --depth;
        }
    }
    return depth > max_depth;
}

} // namespace sluice
