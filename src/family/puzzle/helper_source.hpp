// The pieces from which a hash makes its Algorithm::helper_source.
#pragma once

#include "kernel/source.hpp"
#include "util/text.hpp"

namespace sluice::puzzle {

/// Returns the text of an embedded C file.
inline std::string c_file(std::string_view path) {
    return std::string(embedded_file(path).value_or(""));
}

inline std::string length_padding_file() { return c_file("family/puzzle/length_padding.c"); }

/// Returns the C definition of a copy of one of the kernels' tables, named __sluice_NAME.
template <class Word, std::size_t Size>
std::string c_table(std::string_view name, const Word (&words)[Size]) {
    std::string text = format("static const u{} __sluice_{}[] = {{", 8 * sizeof(Word), name);
    for (const Word entry : words) {
        text += format("{:#x},", entry);
    }
    return text + "};\n";
}

} // namespace sluice::puzzle
