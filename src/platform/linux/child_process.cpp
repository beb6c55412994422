#include "platform/child_process.hpp"

#include "platform/linux/file_handle.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <csignal>
#include <filesystem>

namespace sluice {
namespace {

/// The stream is a socket, because a write to a closed pipe would raise SIGPIPE.
template <class Interface> class SocketChannel : public Interface {
public:
    explicit SocketChannel(int descriptor) : socket_(descriptor) {}

    bool read(char* to, std::size_t size) final {
        for (ssize_t count = 0; size > 0; to += count, size -= static_cast<std::size_t>(count)) {
            count = TEMP_FAILURE_RETRY(recv(socket_.get(), to, size, 0));
            if (count <= 0) {
                return false;
            }
        }
        return true;
    }

    bool write(std::string_view bytes) final {
        while (!bytes.empty()) {
            const auto count =
                TEMP_FAILURE_RETRY(send(socket_.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL));
            if (count < 0) {
                return false;
            }
            bytes.remove_prefix(static_cast<std::size_t>(count));
        }
        return true;
    }

protected:
    [[nodiscard]] int descriptor() const { return socket_.get(); }

private:
    FileHandle socket_;
};

class LinuxChild final : public SocketChannel<ChildProcess> {
public:
    LinuxChild(const std::string& path, std::vector<std::string> words, std::array<int, 2> ends)
        : SocketChannel(ends[0]) {
        const FileHandle childs_end(ends[1]);
        words.insert(words.begin(), "sluice");
        std::vector<char*> arguments(words.size() + 1);
        std::ranges::transform(words, arguments.begin(),
                               [](std::string& word) { return word.data(); });
        posix_spawn_file_actions_t actions{};
        posix_spawn_file_actions_init(&actions);
        posix_spawn_file_actions_adddup2(&actions, childs_end.get(), STDIN_FILENO);
        const int error =
            posix_spawn(&id_, path.c_str(), &actions, nullptr, arguments.data(), environ);
        posix_spawn_file_actions_destroy(&actions);
        if (error != 0) {
            throw std::system_error(error, std::generic_category());
        }
    }
    LinuxChild(const LinuxChild&) = delete;
    LinuxChild& operator=(const LinuxChild&) = delete;
    ~LinuxChild() override {
        kill();
        TEMP_FAILURE_RETRY(waitpid(id_, nullptr, 0));
    }

    void kill() override {
        if (!has_ended_) {
            ::kill(id_, SIGKILL);
        }
        // A process that is stuck in a driver does not die, and so does not close its end.
        shutdown(descriptor(), SHUT_RDWR);
    }

    // The child is left as a zombie, so that no other process gets its id while this object lives.
    std::string wait() override {
        siginfo_t end{};
        const auto id = static_cast<id_t>(id_);
        const bool is_known = TEMP_FAILURE_RETRY(waitid(P_PID, id, &end, WEXITED | WNOWAIT)) == 0;
        has_ended_ = true;
        if (!is_known) {
            return "an unknown exit status";
        }
        return (end.si_code == CLD_EXITED ? "exit status " : "signal ") +
               std::to_string(end.si_status);
    }

private:
    pid_t id_ = 0;
    std::atomic<bool> has_ended_ = false;
};

/// A copy of one of the parent's sockets would keep its port or its connection open.
void close_inherited_sockets() {
    std::error_code unreadable;
    for (const auto& entry : std::filesystem::directory_iterator("/proc/self/fd", unreadable)) {
        const int descriptor = std::stoi(entry.path().filename().string());
        struct stat status{};
        if (descriptor > STDERR_FILENO && fstat(descriptor, &status) == 0 &&
            S_ISSOCK(status.st_mode)) {
            close(descriptor);
        }
    }
}

} // namespace

std::unique_ptr<ChildProcess> start_child(const std::string& path,
                                          const std::vector<std::string>& arguments) {
    std::array<int, 2> ends{};
    check_errno(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) == 0);
    return std::make_unique<LinuxChild>(path, arguments, ends);
}

std::unique_ptr<Channel> connect_to_parent() {
    for (const int number : {SIGINT, SIGTERM, SIGHUP, SIGPIPE}) {
        static_cast<void>(std::signal(number, SIG_IGN));
    }
    // The process would otherwise be listed as "exe".
    prctl(PR_SET_NAME, "sluice-device");
    close_inherited_sockets();
    auto channel = std::make_unique<SocketChannel<Channel>>(
        fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1));
    const FileHandle nothing(open("/dev/null", O_RDWR | O_CLOEXEC));
    dup2(nothing.get(), STDIN_FILENO);
    dup2(nothing.get(), STDOUT_FILENO);
    return channel;
}

std::string own_program_path() { return "/proc/self/exe"; }

} // namespace sluice
