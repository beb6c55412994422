#include "platform/process.hpp"

#include "platform/file_conventions.hpp"
#include "platform/windows/search_path.hpp"
#include "platform/windows/spawn.hpp"

namespace sluice {
namespace {

std::optional<std::filesystem::path> find_program(const std::string& name) {
    namespace fs = std::filesystem;
    const bool has_folder = fs::path(name).has_parent_path();
    for (const fs::path& folder :
         has_folder ? std::vector<fs::path>(1) : absolute_folders_in_path()) {
        for (const fs::path& path : {folder / (name + ".exe"), folder / name}) {
            if (std::error_code missing; fs::is_regular_file(path, missing)) {
                return full_path(path);
            }
        }
    }
    return std::nullopt;
}

} // namespace

std::optional<ProcessResult> run_process(std::vector<std::string> command,
                                         std::size_t max_output_bytes) {
    const auto program = find_program(command.at(0));
    if (!program) {
        return std::nullopt;
    }
    command[0] = program->string();
    HANDLE reading = nullptr;
    HANDLE writing = nullptr;
    check_win32(CreatePipe(&reading, &writing, nullptr, 0) != 0);
    const FileHandle reading_end(reading);
    // The writing end is closed after the start, so the pipe ends when the program does.
    const FileHandle child([&] {
        const FileHandle writing_end(writing);
        const FileHandle input(open_file("NUL", GENERIC_READ, OPEN_EXISTING));
        return spawn(command, input, writing_end, writing_end);
    }());
    std::string output = drain_pipe(reading_end, max_output_bytes);
    WaitForSingleObject(child.get(), INFINITE);
    DWORD status = 0;
    check_win32(GetExitCodeProcess(child.get(), &status) != 0);
    return ProcessResult{static_cast<int>(status), std::move(output)};
}

} // namespace sluice
