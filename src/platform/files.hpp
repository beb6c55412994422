// Reading and writing whole files. Every failure throws std::system_error, whose code gives the
// cause.
#pragma once

#include "platform/ints.hpp"

#include <filesystem>
#include <string>
#include <string_view>

namespace sluice {

// The permissions with which a new file is created. The user's umask still applies. On Windows, an
// ordinary file inherits the rights of its folder.
inline constexpr auto ordinary_file = static_cast<std::filesystem::perms>(0666);
inline constexpr auto private_file = static_cast<std::filesystem::perms>(0600);

// A draft is the temporary file that holds new contents until they replace the real file. Its name
// is the prefix, 16 hex digits and the suffix. Names of this form are reserved for sluice.
inline constexpr std::string_view draft_prefix = ".sluice-";
inline constexpr std::string_view draft_suffix = ".tmp";

/// Returns the first `limit` bytes of a file, or all of it if it is shorter. It also reads pipes
/// and devices.
std::string read_file(const std::filesystem::path& path, std::size_t limit);

/// Returns the absolute path of the file that `path` leads to through symbolic links. That file
/// need not exist, except that Windows follows only a link whose target does.
std::filesystem::path resolve_links(const std::filesystem::path& path);

/// Returns the permissions that make a new file as private as this existing one.
std::filesystem::perms permissions_of(const std::filesystem::path& path);

/// Creates or replaces a file with the concatenation of `parts`. Readers see the old file or the
/// new one, never a part, and a failure leaves the old one. Symbolic links are followed, and the
/// old file's permissions are kept, as are its owner and group where the system allows it. Anything
/// but a regular file is refused.
void replace_file(const std::filesystem::path& path, std::initializer_list<std::string_view> parts);

/// Like replace_file, for a caller that is the file's only writer. The draft is named after
/// `draft_id`, so a call with the same id removes the draft that a crash left. When the call
/// returns, the new file will survive a power cut. `permissions` apply only if the file is new.
void replace_file_durably(const std::filesystem::path& path, u64 draft_id,
                          std::string_view contents, std::filesystem::perms permissions);

/// Throws if replace_file could not create a file in the folder that `path` leads to.
void require_writable_folder(const std::filesystem::path& path);

/// Cuts a file to `length` bytes, appends `more`, and syncs it to the disk. A missing file is
/// created with `permissions`. If the file that it opens does not have `expected_bytes`, this
/// writes nothing and returns false.
[[nodiscard]] bool append_durably(const std::filesystem::path& path, u64 expected_bytes, u64 length,
                                  std::string_view more, std::filesystem::perms permissions);

/// Renames a file within its folder, unless something already has the name `to`. Returns whether it
/// did.
bool rename_if_free(const std::filesystem::path& from, const std::filesystem::path& to);

} // namespace sluice
