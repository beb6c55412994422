#include "function/c/headers.hpp"

#include "kernel/source.hpp"
#include "sluice/search.hpp"
#include "util/input_file.hpp"

#include <algorithm>
#include <filesystem>

namespace sluice::function {
namespace {

/// These headers declare functions and types, which c/library.c supplies to every file. All that
/// they need of the preprocessor is in stddef.h.
constexpr std::array<std::string_view, 6> headers_like_stddef{"string.h", "strings.h", "memory.h",
                                                              "stdio.h",  "stdlib.h",  "time.h"};

} // namespace

std::string spelling_of(std::span<const Token> tokens) {
    std::string text;
    for (const Token& token : tokens) {
        text.append(token.follows_space && !text.empty() ? " " : "").append(token.text);
    }
    return text;
}

HeaderName header_name(std::span<const Token> operand, SourceLine line) {
    const std::string text = spelling_of(operand);
    const bool is_quoted = text.starts_with('"');
    const std::size_t end = text.find(is_quoted ? '"' : '>', 1);
    if ((!is_quoted && !text.starts_with('<')) || end == std::string::npos) {
        throw RefusedFile(line, "#include needs \"file\" or <file>");
    }
    return {text.substr(1, end - 1), is_quoted};
}

std::optional<std::string> find_local_header(const HeaderName& header, SourceLine included_at,
                                             const std::vector<std::string>& folders) {
    namespace fs = std::filesystem;
    std::vector<fs::path> places(folders.begin(), folders.end());
    if (header.is_quoted || fs::path(header.path).is_absolute()) {
        places.insert(places.begin(), fs::path(included_at.file).parent_path());
    }
    for (const fs::path& place : places) {
        if (std::error_code missing; fs::is_regular_file(place / header.path, missing)) {
            return (place / header.path).string();
        }
    }
    return std::nullopt;
}

std::string read_local_header(const std::string& path) {
    return normalised_source(path, read_input("file", path, Function::max_source_bytes));
}

std::string canonical_path(std::string_view path) {
    std::error_code missing;
    return std::filesystem::weakly_canonical(path, missing).string();
}

std::optional<std::string_view> standard_header(std::string_view name) {
    if (std::ranges::find(headers_like_stddef, name) != headers_like_stddef.end()) {
        return "#include <stddef.h>";
    }
    return name == "inttypes.h" ? "#include <stdint.h>"
                                : embedded_file(format("function/c/include/{}", name));
}

std::string missing_header_advice(std::string_view name) {
    return format(
        "{} was not found. If it is your own, name its folder with -I, or with include_folder in "
        "Python. Of the standard headers, only assert.h, inttypes.h, limits.h, stdalign.h, "
        "stdbool.h, stddef.h, stdint.h, stdio.h, stdlib.h, string.h and time.h can be included, "
        "besides sluice.h",
        quote(name));
}

std::string_view predefined_macros() {
    return embedded_file("function/c/predefined.h").value_or("");
}

std::string line_directive(SourceLine line) {
    std::string file;
    for (const char letter : line.file) {
        file += format("\\{:03o}", static_cast<u8>(letter));
    }
    return format("#line {} \"{}\"\n", line.number, file);
}

std::string define_directive(std::string_view definition) {
    const std::size_t equals = definition.find('=');
    const std::string_view name = definition.substr(0, equals);
    TextStore store;
    const Tokens tokens = tokenize("", name, store);
    const bool has_name = !tokens.empty() && tokens[0].kind == TokenKind::name &&
                          (tokens.size() == 1 || (tokens[1] == "(" && tokens.back() == ")"));
    if (!has_name || definition.find_first_of(std::string_view("\n\r\0", 3)) != std::string::npos) {
        throw InputError("define", format("{} is not NAME or NAME=VALUE", quote(definition)));
    }
    return format("#define {} {}\n", name,
                  equals == std::string_view::npos ? "1" : definition.substr(equals + 1));
}

} // namespace sluice::function
