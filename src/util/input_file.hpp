// Reading a file that the user named.
#pragma once

#include <iosfwd>
#include <string>

namespace sluice {

/// Returns the contents of the file at `path`. Throws InputError, naming `option`, if the file
/// cannot be read or is longer than `limit` bytes.
std::string read_input(const std::string& option, const std::string& path, std::size_t limit);

/// Does the same, except that the path "-" stands for standard input.
std::string read_file_or_standard_input(const std::string& option, const std::string& path,
                                        std::size_t limit);

/// Returns standard input. Throws InputError if another option has already had it.
std::istream& take_standard_input(const std::string& option);

/// Returns `text` without its byte order mark. Throws InputError if it has a zero byte, as UTF-16
/// has. The error names `subject` too, if there is one.
std::string_view utf8_text(const std::string& option, std::string_view text,
                           const std::string& subject = "");

} // namespace sluice
