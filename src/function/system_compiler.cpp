#include "function/system_compiler.hpp"

#include "function/c/headers.hpp"
#include "function/c/helpers.hpp"
#include "function/windows/restate.hpp"
#include "platform/c_compiler.hpp"
#include "platform/environment.hpp"
#include "platform/files.hpp"
#include "platform/process.hpp"
#include "platform/shared_library.hpp"
#include "platform/temp_dir.hpp"
#include "util/cache.hpp"
#include "util/parse.hpp"
#include "util/text.hpp"

#include <algorithm>
#include <mutex>

namespace sluice::function {
namespace {

constexpr std::string_view folder_prefix = "sluice-build-";
constexpr std::string_view source_name = "sluice-function.c";
constexpr std::size_t max_shown_bytes = 4000;
constexpr std::size_t max_output_bytes = std::size_t{1} << 20U;

/// These flags fix what a file means. With -fgnu89-inline, a function that is only `inline` has a
/// body to call. The last two let GCC 14 take the old C that GCC 12 takes.
constexpr std::string_view language_flags =
    "-std=gnu17 -O2 -fwrapv -fno-strict-aliasing -fsigned-char -ffp-contract=off -fgnu89-inline "
    "-Werror=implicit-function-declaration -Werror=return-type "
    "-Werror=int-conversion -Wno-error=implicit-int -Wno-error=incompatible-pointer-types";

/// Returns as much of a log as an error message shows. A long log starts at its first error, which
/// the warnings before it would otherwise crowd out.
std::string shortened(const std::string& log) {
    const std::size_t error = std::min(log.find(" error: "), log.find("undefined reference"));
    const bool skips = log.size() > max_shown_bytes && error != std::string::npos;
    const std::size_t start = skips ? log.rfind('\n', error) + 1 : 0;
    return log.substr(start, max_shown_bytes);
}

/// Returns the log's lines made printable, with the plain quotes that a compiler uses outside
/// UTF-8.
std::string shown_log(std::string log) {
    for (const std::string_view mark : {"\u2018", "\u2019"}) {
        for (std::size_t at = 0; (at = log.find(mark, at)) != std::string::npos;) {
            log.replace(at, mark.size(), "'");
        }
    }
    std::erase(log, '\r');
    std::string shown;
    for (const std::string_view line : split(log, '\n')) {
        shown += line.empty() ? "" : "\n" + printable(line);
    }
    return shown;
}

/// $CC may hold arguments after the program, or be one path with spaces, as is usual on Windows.
std::vector<std::string> command_words(const std::string& flags) {
    const std::string command = compiler_command();
    std::error_code missing;
    const bool is_path = std::filesystem::is_regular_file(command, missing);
    std::vector<std::string> words{is_path ? command : ""};
    const std::string rest = is_path ? flags : command + " " + flags;
    for (const std::string_view word : split(rest, ' ')) {
        words.emplace_back(word);
    }
    std::erase(words, "");
    return words;
}

/// A process that ends while it compiles leaves its folder behind. No compilation takes a day.
void remove_abandoned_folders(const std::filesystem::path& parent) {
    namespace fs = std::filesystem;
    std::error_code ignored;
    const auto yesterday = fs::file_time_type::clock::now() - std::chrono::hours(24);
    for (const auto& entry : fs::directory_iterator(parent, ignored)) {
        if (entry.path().filename().string().starts_with(folder_prefix) &&
            fs::exists(entry.path() / source_name, ignored) &&
            entry.last_write_time(ignored) < yesterday) {
            fs::remove_all(entry.path(), ignored);
        }
    }
}

std::string_view flags_for(Optimisation optimisation) {
    if (optimisation != Optimisation::fastest) {
        return optimisation == Optimisation::light ? "-O1" : "-fno-tree-vectorize";
    }
#ifdef __x86_64__
    return "-O3 -march=native -mprefer-vector-width=512";
#else
    return "-O3 -mcpu=native";
#endif
}

/// One run of the compiler, in a folder of its own.
class Compilation {
public:
    Compilation() {
        static std::once_flag once;
        std::call_once(once, remove_abandoned_folders, folder_.path().parent_path());
    }

    /// Returns false if there is no compiler.
    [[nodiscard]] bool run(const std::string& source, std::string_view flags,
                           const Function& function) const {
        const std::string input = (folder_.path() / source_name).string();
        replace_file(input, {c_compiler().has_linux_c ? source : for_windows_compiler(source)});
        std::vector<std::string> words =
            command_words(format("{} {} {}", language_flags, c_compiler().language_flags, flags));
        const auto beside = std::filesystem::path(function.name).parent_path();
        words.insert(words.end(), {"-iquote", beside.empty() ? "." : beside.string()});
        for (const std::string& folder : function.include_folders) {
            words.insert(words.end(), {"-I", (std::filesystem::path(".") / folder).string()});
        }
        const auto own_headers = folder_.path() / "include";
        std::filesystem::create_directory(own_headers);
        replace_file(own_headers / helper_header, {standard_header(helper_header).value_or("")});
        words.insert(words.end(), {"-I", own_headers.string(), input, "-o", output()});
        const auto result = run_process(words, max_output_bytes);
        if (result && result->exit_status != 0) {
            throw InputError("file",
                             "the C compiler refused it:" +
                                 shown_log(explain_missing_functions(shortened(result->output))));
        }
        return result.has_value();
    }

    [[nodiscard]] std::string output() const {
        return (folder_.path() / "output").concat(c_compiler().library_suffix).string();
    }

private:
    TempDir folder_{folder_prefix};
};

template <class Work> auto with_compilation(const Work& work) {
    try {
        return work(Compilation());
    } catch (const std::system_error& error) {
        throw DeviceError(
            format("cannot build the function for the CPU: {}", printable(error.what())));
    } catch (const LibraryError& error) {
        throw DeviceError(
            format("cannot load the compiled function: {}; may programs run from there?",
                   printable(error.what())));
    }
}

} // namespace

std::string compiler_command() {
    return environment("CC").value_or(std::string(c_compiler().usual_command));
}

std::string compiler_macros(const std::set<std::string>& headers) {
    static Cache<const std::string> recent(16);
    std::string source;
    for (const std::string& header : headers) {
        source += format("#include <{}>\n", header);
    }
    source = c_compiler().has_linux_c ? source : restated_headers(headers);
    return *recent.get(compiler_command() + source, [&] {
        return with_compilation([&](const Compilation& compilation) {
            return std::make_shared<const std::string>(
                compilation.run(source, "-E -dM", {})
                    ? read_file(compilation.output(), max_output_bytes)
                    : "");
        });
    });
}

TestItem build_library(const std::string& source, Optimisation optimisation,
                       const Function& function) {
    // GCC 11's new analysis of ranges takes exponential time over a long chain of rotations.
    const bool is_gcc_11 = compiler_macros({}).find("#define __GNUC__ 11\n") != std::string::npos;
    const std::string flags =
        format("{} {} {}", c_compiler().library_flags, is_gcc_11 ? "--param=evrp-mode=legacy" : "",
               flags_for(optimisation));
    const std::string_view exports = c_compiler().has_linux_c ? "" : export_of_test_item;
    return with_compilation([&](const Compilation& compilation) {
        TestItem test = nullptr;
        if (compilation.run(source + std::string(exports), flags, function)) {
            SharedLibrary(compilation.output()).bind(test, "sluice_test_item");
        }
        return test;
    });
}

void check_syntax(const std::string& source, const Function& function) {
    with_compilation([&](const Compilation& compilation) {
        return compilation.run(source, "-fsyntax-only", function);
    });
}

} // namespace sluice::function
