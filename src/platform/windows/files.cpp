#include "platform/files.hpp"

#include "platform/file_conventions.hpp"
#include "platform/windows/access_rights.hpp"
#include "platform/windows/file_handle.hpp"

#include <utility>

namespace sluice {
namespace {

namespace fs = std::filesystem;

AccessRights rights_for(fs::perms permissions) {
    return permissions == private_file ? AccessRights::for_this_user() : AccessRights();
}

/// Windows would only say that access to a folder is denied.
void refuse_folder(const fs::path& path) {
    if (std::error_code missing; fs::is_directory(path, missing)) {
        throw std::system_error(std::make_error_code(std::errc::is_a_directory));
    }
}

bool move_file(const fs::path& from, const fs::path& to, DWORD flags) {
    return retry_while_busy(
        [&] { return MoveFileExW(from.c_str(), to.c_str(), flags | MOVEFILE_WRITE_THROUGH) != 0; });
}

/// Turns "\\?\C:\x" into "C:\x", and "\\?\UNC\host\x" into "\\host\x", which std::filesystem needs.
fs::path without_namespace(const std::wstring& path) {
    constexpr std::wstring_view local = LR"(\\?\)";
    constexpr std::wstring_view remote = LR"(\\?\UNC\)";
    if (path.starts_with(remote)) {
        return LR"(\\)" + path.substr(remote.size());
    }
    return path.substr(path.starts_with(local) ? local.size() : 0);
}

} // namespace

std::string read_file(const fs::path& path, std::size_t limit) {
    refuse_folder(path);
    return read_open_file(FileHandle(open_file(path, GENERIC_READ, OPEN_EXISTING)), path, limit);
}

fs::path resolve_links(const fs::path& path) {
    // The standard library sees no links on Windows, so the system is asked what it has opened.
    HANDLE opened = CreateFileW(path.c_str(), 0, 0, nullptr, OPEN_EXISTING,
                                FILE_FLAG_BACKUP_SEMANTICS, nullptr);
    if (opened == INVALID_HANDLE_VALUE) {
        return full_path(path);
    }
    const FileHandle file(opened);
    // Names such as NUL and CON stand for devices in every folder.
    if (GetFileType(file.get()) != FILE_TYPE_DISK) {
        throw std::system_error(std::make_error_code(std::errc::not_supported));
    }
    const std::wstring final = text_from([&](wchar_t* text, DWORD size) {
        return GetFinalPathNameByHandleW(file.get(), text, size, 0);
    });
    return final.empty() ? full_path(path) : without_namespace(final);
}

fs::perms permissions_of(const fs::path& path) {
    return AccessRights::of(path).are_private() ? private_file : ordinary_file;
}

void replace_through(const fs::path& target, const fs::path& draft,
                     std::initializer_list<std::string_view> parts, fs::perms permissions) {
    refuse_folder(target);
    AccessRights rights = fs::exists(target) ? AccessRights::of(target) : rights_for(permissions);
    auto file =
        std::make_unique<FileHandle>(open_file(draft, GENERIC_WRITE, CREATE_NEW, rights.get()));
    try {
        for (const std::string_view part : parts) {
            file->write_all(part);
        }
        check_win32(FlushFileBuffers(file->get()) != 0);
        file.reset();
        check_win32(move_file(draft, target, MOVEFILE_REPLACE_EXISTING));
    } catch (const std::system_error&) {
        file.reset();
        DeleteFileW(draft.c_str());
        throw;
    }
}

void replace_file_durably(const fs::path& path, u64 draft_id, std::string_view contents,
                          fs::perms permissions) {
    const fs::path target = resolve_links(path);
    const fs::path draft = draft_beside(target, draft_id);
    DeleteFileW(draft.c_str());
    replace_through(target, draft, {contents}, permissions);
}

void require_writable_folder(const fs::path& path) {
    const fs::path draft = draft_beside(resolve_links(path), random_file_id());
    const FileHandle trial(CreateFileW(draft.c_str(), GENERIC_WRITE, 0, nullptr, CREATE_NEW,
                                       FILE_FLAG_DELETE_ON_CLOSE, nullptr));
}

bool append_durably(const fs::path& path, u64 expected_bytes, u64 length, std::string_view more,
                    fs::perms permissions) {
    AccessRights rights = rights_for(permissions);
    const FileHandle file(open_file(path, GENERIC_WRITE, OPEN_ALWAYS, rights.get()));
    LARGE_INTEGER end{};
    check_win32(GetFileSizeEx(file.get(), &end) != 0);
    if (std::cmp_not_equal(end.QuadPart, expected_bytes)) {
        return false;
    }
    end.QuadPart = static_cast<LONGLONG>(length);
    check_win32(SetFilePointerEx(file.get(), end, nullptr, FILE_BEGIN) != 0);
    check_win32(SetEndOfFile(file.get()) != 0);
    file.write_all(more);
    check_win32(FlushFileBuffers(file.get()) != 0);
    return true;
}

bool rename_if_free(const fs::path& from, const fs::path& to) { return move_file(from, to, 0); }

} // namespace sluice
