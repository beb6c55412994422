#include "platform/child_process.hpp"

#include "platform/windows/spawn.hpp"

#include <io.h>

#include <cstdio>

namespace sluice {
namespace {

/// A pipe carries bytes one way, so the stream takes two.
template <class Interface> class PipeChannel : public Interface {
public:
    PipeChannel(HANDLE input, HANDLE output) : input_(input), output_(output) {}

    bool read(char* to, std::size_t size) final {
        try {
            for (std::size_t count = 1; size > 0 && count > 0; to += count, size -= count) {
                count = input_.read_some(to, size);
            }
            return size == 0;
        } catch (const std::system_error&) {
            return false;
        }
    }

    bool write(std::string_view bytes) final {
        try {
            output_.write_all(bytes);
            return true;
        } catch (const std::system_error&) {
            return false;
        }
    }

private:
    FileHandle input_;
    FileHandle output_;
};

struct Pipe {
    Pipe() { check_win32(CreatePipe(&reading, &writing, nullptr, 1U << 16U) != 0); }

    HANDLE reading = nullptr;
    HANDLE writing = nullptr;
};

class WindowsChild final : public PipeChannel<ChildProcess> {
public:
    WindowsChild(const std::vector<std::string>& command, const Pipe& to, const Pipe& from)
        : PipeChannel(from.reading, to.writing),
          process_(spawn(command, FileHandle(to.reading), FileHandle(from.writing),
                         FileHandle(open_file("NUL", GENERIC_WRITE, OPEN_EXISTING)))) {}
    WindowsChild(const WindowsChild&) = delete;
    WindowsChild& operator=(const WindowsChild&) = delete;
    ~WindowsChild() override {
        kill();
        WaitForSingleObject(process_.get(), INFINITE);
    }

    void kill() override { TerminateProcess(process_.get(), 1); }

    std::string wait() override {
        WaitForSingleObject(process_.get(), INFINITE);
        DWORD status = 0;
        GetExitCodeProcess(process_.get(), &status);
        return "exit status " + std::to_string(status);
    }

private:
    FileHandle process_;
};

HANDLE copy_of_standard_handle(DWORD which) {
    HANDLE copy = nullptr;
    check_win32(DuplicateHandle(GetCurrentProcess(), GetStdHandle(which), GetCurrentProcess(),
                                &copy, 0, FALSE, DUPLICATE_SAME_ACCESS) != 0);
    return copy;
}

} // namespace

std::unique_ptr<ChildProcess> start_child(const std::string& path,
                                          const std::vector<std::string>& arguments) {
    std::vector command{path};
    command.insert(command.end(), arguments.begin(), arguments.end());
    return std::make_unique<WindowsChild>(command, Pipe(), Pipe());
}

std::unique_ptr<Channel> connect_to_parent() {
    SetConsoleCtrlHandler(nullptr, TRUE);
    // A crash must end the process, and not wait for someone to close a dialog.
    SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);
    auto channel = std::make_unique<PipeChannel<Channel>>(
        copy_of_standard_handle(STD_INPUT_HANDLE), copy_of_standard_handle(STD_OUTPUT_HANDLE));
    _dup2(_fileno(stderr), _fileno(stdout));
    SetStdHandle(STD_OUTPUT_HANDLE, GetStdHandle(STD_ERROR_HANDLE));
    return channel;
}

std::string own_program_path() {
    return to_utf8(text_from(
        [](wchar_t* text, DWORD size) { return GetModuleFileNameW(nullptr, text, size); }));
}

} // namespace sluice
