#include "algorithm/function/native.hpp"

#include "core/files.hpp"
#include "core/parse.hpp"
#include "core/shared_library.hpp"
#include "core/text.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>

namespace sluice::function {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t longest_log = 4000;

/// A private folder that is removed with all that it holds. The cache comes first, as programs may
/// not run from /tmp.
class Workshop {
public:
    Workshop() {
        std::error_code ignored;
        for (const fs::path& parent :
             {cache_directory().value_or("/tmp"), fs::temp_directory_path(ignored)}) {
            fs::create_directories(parent, ignored);
            if (std::string name = parent / "sluice-build-XXXXXX";
                mkdtemp(name.data()) != nullptr) {
                path_ = fs::absolute(name);
                return;
            }
        }
        throw std::system_error(errno, std::generic_category());
    }
    Workshop(const Workshop&) = delete;
    Workshop& operator=(const Workshop&) = delete;
    ~Workshop() {
        std::error_code ignored;
        fs::remove_all(path_, ignored);
    }

    [[nodiscard]] std::string file(const char* name) const { return path_ / name; }

private:
    fs::path path_;
};

/// Whether the program succeeded; nothing if there is none of that name. It writes to `log`.
std::optional<bool> run_program(std::vector<std::string> words, const std::string& log) {
    std::vector<char*> arguments(words.size() + 1);
    std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
    posix_spawn_file_actions_t actions{};
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, log.c_str(), O_WRONLY | O_CREAT,
                                     0600);
    posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
    pid_t child = 0;
    const int error =
        posix_spawnp(&child, arguments[0], &actions, nullptr, arguments.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    if (error == ENOENT) {
        return std::nullopt;
    }
    if (error != 0) {
        throw std::system_error(error, std::generic_category());
    }
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
    }
    return status == 0;
}

std::vector<std::string> compiler_command(const std::string& source, const std::string& library) {
    // Wrapping and a signed char are what GPUs have; -z defs turns a missing function into an
    // error.
    const std::string command =
        environment("CC").value_or("cc") +
        " -O3 -march=native -fwrapv -fsigned-char -fno-strict-aliasing -shared -fPIC "
        "-fvisibility=hidden"
        " -Werror=implicit-function-declaration -Werror=return-type -Wl,-z,defs";
    std::vector<std::string> words;
    for (const std::string_view word : split(command, ' ')) {
        words.emplace_back(word);
    }
    std::erase(words, "");
    words.insert(words.end(), {source, "-o", library});
    return words;
}

/// Its lines made printable, with the plain quotes that a compiler uses outside UTF-8.
std::string shown_log(std::string log) {
    for (const std::string_view mark : {"\u2018", "\u2019"}) {
        for (std::size_t at = 0; (at = log.find(mark, at)) != std::string::npos;) {
            log.replace(at, mark.size(), "'");
        }
    }
    std::string shown;
    for (std::size_t at = 0, end = 0; at < log.size(); at = end + 1) {
        end = std::min(log.find('\n', at), log.size());
        shown += "\n" + printable(log.substr(at, end - at));
    }
    return shown;
}

} // namespace

Find build_for_cpu(const std::string& source) {
    try {
        const Workshop workshop;
        replace_file(workshop.file("function.c"), {source});
        const auto succeeded =
            run_program(compiler_command(workshop.file("function.c"), workshop.file("function.so")),
                        workshop.file("log"));
        if (!succeeded) {
            return nullptr;
        }
        if (!*succeeded) {
            throw InputError("file", "the C compiler refused it:" +
                                         shown_log(read_file(workshop.file("log"), longest_log)));
        }
        const auto library = SharedLibrary::open(workshop.file("function.so"));
        if (!library) {
            throw DeviceError(format("cannot load {}; may programs run from there?",
                                     quote(workshop.file("function.so"))));
        }
        Find find = nullptr;
        library->bind(find, "sluice_find");
        return find;
    } catch (const std::system_error& error) {
        throw DeviceError(
            format("cannot build the function for the CPU: {}", error.code().message()));
    }
}

} // namespace sluice::function
