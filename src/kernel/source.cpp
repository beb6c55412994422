#include "kernel/source.hpp"

#include "util/text.hpp"

#include <algorithm>
#include <set>

namespace sluice {
namespace {

/// Returns the path in an `#include "path"` line, or an empty string for any other line.
std::string_view included_path(std::string_view line) {
    constexpr std::string_view directive = "#include \"";
    if (!line.starts_with(directive)) {
        return {};
    }
    line.remove_prefix(directive.size());
    return line.substr(0, line.find('"'));
}

// NOLINTNEXTLINE(misc-no-recursion): each file is entered once.
void paste(std::string_view name, std::string_view text, std::set<std::string_view>& seen,
           std::string& out) {
    for (unsigned number = 1; !text.empty(); ++number) {
        const std::string_view line = text.substr(0, text.find('\n'));
        text.remove_prefix(std::min(line.size() + 1, text.size()));
        const std::string_view path = included_path(line);
        const auto file = embedded_file(path);
        if (file && seen.insert(path).second) {
            out += format("#line 1 \"{}\"\n", path);
            paste(path, *file, seen, out);
            out += format("#line {} \"{}\"", number + 1, name);
        } else if (!file && line != "#pragma once") {
            out += line;
        }
        out += '\n';
    }
}

} // namespace

std::string specialise(std::string_view path, std::initializer_list<Definition> definitions) {
    std::string source;
    for (const auto& [name, value] : definitions) {
        source += format("#define {} {}\n", name, value);
    }
    return source + format("#include \"{}\"\n", path);
}

std::string expand_includes(std::string_view source) {
    std::set<std::string_view> seen;
    std::string expanded;
    paste("kernel", source, seen, expanded);
    return expanded;
}

} // namespace sluice
