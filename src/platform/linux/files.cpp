#include "platform/files.hpp"

#include "platform/file_conventions.hpp"
#include "platform/linux/file_handle.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <utility>

namespace sluice {
namespace {

namespace fs = std::filesystem;

/// Linux follows no more links than this in one path.
constexpr int max_links = 40;

/// Only root may give a file away, and some file systems have no owners or modes. A failure here is
/// therefore no reason to lose the new contents.
void copy_owner_and_mode(const struct stat& from, const FileHandle& to) {
    if (fchown(to.get(), from.st_uid, from.st_gid) != 0) {
        [[maybe_unused]] const int failed = fchown(to.get(), static_cast<uid_t>(-1), from.st_gid);
    }
    fchmod(to.get(), from.st_mode & ACCESSPERMS);
}

/// Some file systems cannot sync a folder. The files are whole either way, so that is no error.
void sync_folder_of(const fs::path& file) {
    const int folder = open(file.parent_path().c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder >= 0) {
        fsync(FileHandle(folder).get());
    }
}

} // namespace

std::string read_file(const fs::path& path, std::size_t limit) {
    return read_open_file(FileHandle(open(path.c_str(), O_RDONLY | O_CLOEXEC)), path, limit);
}

fs::path resolve_links(const fs::path& path) {
    // weakly_canonical() alone would stop at a link whose target does not exist yet.
    fs::path target = fs::absolute(path);
    for (int links = 0; fs::is_symlink(target); ++links) {
        if (links == max_links) {
            throw std::system_error(ELOOP, std::generic_category());
        }
        target = target.parent_path() / fs::read_symlink(target);
    }
    return fs::weakly_canonical(target);
}

fs::perms permissions_of(const fs::path& path) {
    return (fs::status(path).permissions() & ordinary_file) | private_file;
}

void replace_through(const fs::path& target, const fs::path& draft,
                     std::initializer_list<std::string_view> parts, fs::perms permissions) {
    struct stat old{};
    const bool exists = stat(target.c_str(), &old) == 0;
    // Otherwise a link to /dev/null would get that device replaced.
    if (exists && !S_ISREG(old.st_mode)) {
        throw std::system_error(S_ISDIR(old.st_mode) ? EISDIR : ENOTSUP, std::generic_category());
    }
    const FileHandle file(open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
                               static_cast<mode_t>(exists ? private_file : permissions)));
    try {
        if (exists) {
            copy_owner_and_mode(old, file);
        }
        for (const std::string_view part : parts) {
            file.write_all(part);
        }
        check_errno(fsync(file.get()) == 0);
        fs::rename(draft, target);
    } catch (const std::system_error&) {
        unlink(draft.c_str());
        throw;
    }
}

void replace_file_durably(const fs::path& path, u64 draft_id, std::string_view contents,
                          fs::perms permissions) {
    const fs::path target = resolve_links(path);
    const fs::path draft = draft_beside(target, draft_id);
    unlink(draft.c_str());
    replace_through(target, draft, {contents}, permissions);
    sync_folder_of(target);
}

void require_writable_folder(const fs::path& path) {
    const fs::path folder = resolve_links(path).parent_path() / "";
    check_errno(access(folder.c_str(), W_OK | X_OK) == 0);
}

bool append_durably(const fs::path& path, u64 expected_bytes, u64 length, std::string_view more,
                    fs::perms permissions) {
    const FileHandle file(open(path.c_str(), O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC,
                               static_cast<mode_t>(permissions)));
    struct stat status{};
    check_errno(fstat(file.get(), &status) == 0);
    if (std::cmp_not_equal(status.st_size, expected_bytes)) {
        return false;
    }
    check_errno(ftruncate(file.get(), static_cast<off_t>(length)) == 0);
    file.write_all(more);
    check_errno(fsync(file.get()) == 0);
    return true;
}

bool rename_if_free(const fs::path& from, const fs::path& to) {
    // Unlike rename(), link() never replaces a file. Unlike renameat2(), it works on NFS.
    if (link(from.c_str(), to.c_str()) == 0) {
        unlink(from.c_str());
        return true;
    }
    // File systems such as FAT have no hard links.
    return !fs::exists(fs::symlink_status(to)) && rename(from.c_str(), to.c_str()) == 0;
}

} // namespace sluice
