// Files, locks, libraries, processes and crashes, as src/platform/windows implements them.
#include "platform/crash_guard.hpp"
#include "platform/environment.hpp"
#include "platform/file_lock.hpp"
#include "platform/files.hpp"
#include "platform/process.hpp"
#include "platform/shared_library.hpp"
#include "platform/temp_dir.hpp"
#include "platform/utc_time.hpp"
#include "support/checks.hpp"
#include "support/scratch.hpp"

#include <csignal>
#include <fstream>

namespace sluice::test {
namespace {

namespace fs = std::filesystem;

class WindowsFiles : public testing::Test {
protected:
    [[nodiscard]] auto file_count() const {
        return std::distance(fs::directory_iterator(folder.path()), {});
    }

    Scratch folder;
    fs::path file = folder.path() / "\u00e9\u65e5\U0001f600";
    fs::path other = folder.path() / "other";
};

TEST_F(WindowsFiles, ReplacingKeepsEveryByteAndLeavesNoDraft) {
    static_cast<void>(folder.write(".sluice-00000000000000ab.tmp", "half"));
    replace_file_durably(file, 0xab, "old", private_file);
    replace_file(file, {"a\n", "\r\n\x1a-"});
    EXPECT_EQ(read_file(file, 100), "a\n\r\n\x1a-");
    EXPECT_EQ(read_file(file, 3), "a\n\r");
    EXPECT_EQ(file_count(), 1);
    EXPECT_EQ(file.filename().native(), L"\u00e9\u65e5\U0001f600");
}

TEST_F(WindowsFiles, AFileThatStaysOpenElsewhereKeepsItsContents) {
    replace_file(file, {"old"});
    const std::ifstream reader(file);
    EXPECT_THROW(replace_file(file, {"new"}), std::system_error);
    EXPECT_EQ(read_file(file, 100), "old");
    EXPECT_EQ(file_count(), 1);
}

TEST_F(WindowsFiles, AFolderAndADeviceAreNotReplaced) {
    EXPECT_THROW(replace_file(folder.path(), {"new"}), std::system_error);
    EXPECT_THROW(replace_file("NUL", {"new"}), std::system_error);
    EXPECT_THROW(require_writable_folder(other / "file"), std::system_error);
    require_writable_folder(file);
    EXPECT_EQ(file_count(), 0);
}

TEST_F(WindowsFiles, AppendingCutsFirstAndRenamingNeverReplaces) {
    replace_file(file, {"kept,half"});
    EXPECT_FALSE(append_durably(file, 8, 2, "not the file that was expected", ordinary_file));
    EXPECT_TRUE(append_durably(file, 9, 5, "new", ordinary_file));
    replace_file(other, {"theirs"});
    EXPECT_FALSE(rename_if_free(file, other));
    fs::remove(other);
    EXPECT_TRUE(rename_if_free(file, other));
    EXPECT_EQ(read_file(other, 100), "kept,new");
}

TEST_F(WindowsFiles, ALockExcludesOthersAndRemovesOnlyItsOwnFile) {
    replace_file(other, {"theirs"});
    for (const fs::path& path : {file, other}) {
        const TransientFileLock lock(path);
        EXPECT_EQ(error_of<std::system_error>([&] { return TransientFileLock(path); }),
                  std::make_error_code(std::errc::resource_unavailable_try_again).message());
        EXPECT_THAT(read_file(path, 100), Not(IsEmpty()));
    }
    EXPECT_EQ(file_count(), 1);
    EXPECT_EQ(read_file(other, 100), "theirs");
}

std::string why_not_loaded(const std::string& name) {
    try {
        const SharedLibrary library(name);
        return "loaded";
    } catch (const LibraryError& error) {
        return error.is_absent() ? "absent" : "broken";
    }
}

TEST_F(WindowsFiles, NoLibraryOrProgramComesFromTheCurrentFolder) {
    const std::string planted = folder.write("planted.dll", "text");
    static_cast<void>(folder.write("planted.exe", "text"));
    const fs::path earlier = fs::current_path();
    fs::current_path(folder.path());
    EXPECT_EQ(why_not_loaded("planted.dll"), "absent");
    EXPECT_FALSE(run_process({"planted"}, 100).has_value());
    fs::current_path(earlier);
    EXPECT_EQ(why_not_loaded(planted), "broken");
    EXPECT_EQ(why_not_loaded("version.dll"), "loaded");
}

TEST(WindowsTempDir, IsRemovedWithItsContents) {
    const ScratchCache cache;
    {
        const TempDir folder("test-");
        fs::create_directory(folder.path() / "inner");
        replace_file(folder.path() / "inner" / "file", {"contents"});
    }
    EXPECT_TRUE(fs::is_empty(cache.path() / "sluice"));
}

TEST(WindowsProcess, GetsItsArgumentsUnchangedAndGivesItsStatus) {
    const std::string script = "import sys; print(ascii(sys.argv[1:])); sys.exit(7)";
    const auto result = run_process({environment("WINDOWS_PYTHON").value_or("python"), "-c", script,
                                     "", "a b\\", R"(\"c\\")", "\u65e5"},
                                    100)
                            .value_or(ProcessResult{});
    EXPECT_EQ(result.exit_status, 7);
    EXPECT_THAT(result.output, testing::StartsWith(R"(['', 'a b\\', '\\"c\\\\"', '\u65e5'])"));
}

// NOLINTNEXTLINE(misc-no-recursion): it is meant to overflow the stack.
int recurse(int depth) {
    volatile char frame[512]{};
    return depth < 0 ? 0 : recurse(depth + 1) + frame[0];
}

TEST(WindowsCrashGuard, SurvivesAStackOverflowMoreThanOnce) {
    install_crash_guard();
    for (int turn = 0; turn < 3; ++turn) {
        EXPECT_EQ(call_guarded([] { recurse(0); }).value_or(Crash{}).signal, SIGSEGV);
        EXPECT_FALSE(call_guarded([] { recurse(-1); }).has_value());
    }
}

TEST(WindowsClock, IsWrittenInUtc) {
    EXPECT_EQ(utc_timestamp(std::chrono::system_clock::from_time_t(1231006505)),
              "2009-01-03T18:15:05Z");
}

} // namespace
} // namespace sluice::test
