#include "util/input_file.hpp"

#include "platform/files.hpp"
#include "sluice/types.hpp"
#include "util/text.hpp"

#include <atomic>
#include <filesystem>
#include <iostream>

namespace sluice {
namespace {

void require_within(const std::string& option, const std::string& name, std::size_t size,
                    std::size_t limit) {
    if (size > limit) {
        throw InputError(option,
                         format("{} is longer than the limit of {}", name, byte_size(limit)));
    }
}

} // namespace

std::string read_input(const std::string& option, const std::string& path, std::size_t limit) {
    std::error_code no_size;
    const auto size = std::filesystem::file_size(path, no_size);
    require_within(option, quote(path), no_size ? 0 : size, limit);
    std::string contents;
    try {
        contents = read_file(path, limit + 1);
    } catch (const std::system_error& error) {
        throw InputError(option, format("cannot read {}: {}", quote(path), error.code().message()));
    }
    require_within(option, quote(path), contents.size(), limit);
    return contents;
}

std::string read_file_or_standard_input(const std::string& option, const std::string& path,
                                        std::size_t limit) {
    if (path != "-") {
        return read_input(option, path, limit);
    }
    std::string contents;
    for (std::istreambuf_iterator<char> at(take_standard_input(option)), end;
         at != end && contents.size() <= limit; ++at) {
        contents += *at;
    }
    require_within(option, "standard input", contents.size(), limit);
    return contents;
}

std::istream& take_standard_input(const std::string& option) {
    static std::atomic_flag is_taken;
    if (is_taken.test_and_set()) {
        throw InputError(option, "standard input can be read only once");
    }
    return std::cin;
}

std::string_view utf8_text(const std::string& option, std::string_view text,
                           const std::string& subject) {
    if (text.find('\0') != std::string_view::npos) {
        throw InputError(option,
                         format("{}{}is not UTF-8 text; is it binary, or was it saved as UTF-16?",
                                subject, subject.empty() ? "" : " "));
    }
    return text.substr(text.starts_with("\xef\xbb\xbf") ? 3 : 0);
}

} // namespace sluice
