// Replacing, renaming and locking files without harming the user's own.
#include "platform/file_lock.hpp"
#include "platform/files.hpp"
#include "platform/temp_dir.hpp"
#include "support/checks.hpp"
#include "support/program.hpp"

#include <sys/stat.h>

#include <set>

namespace sluice::test {
namespace {

namespace fs = std::filesystem;

class Files : public testing::Test {
protected:
    [[nodiscard]] std::set<std::string> names() const {
        std::set<std::string> found;
        for (const fs::directory_entry& entry : fs::directory_iterator(folder.path())) {
            found.insert(entry.path().filename().string());
        }
        return found;
    }

    Scratch folder;
    fs::path file = folder.path() / "file";
    fs::path other = folder.path() / "other";
};

TEST_F(Files, ReplacingKeepsTheModeAndLeavesNoDraft) {
    replace_file_durably(file, 1, "old", private_file);
    EXPECT_EQ(fs::status(file).permissions(), private_file);
    fs::permissions(file, fs::perms{0664});
    replace_file(file, {"n", "ew"});
    EXPECT_EQ(read_file(file, 100), "new");
    EXPECT_EQ(fs::status(file).permissions(), fs::perms{0664});
    EXPECT_THAT(names(), ElementsAre("file"));
}

TEST_F(Files, ReplacingFollowsAChainOfLinksToAFileThatIsNotThereYet) {
    fs::create_symlink("other", file);
    fs::create_symlink("target", other);
    replace_file(file, {"contents"});
    EXPECT_TRUE(fs::is_symlink(file) && fs::is_symlink(other));
    EXPECT_EQ(read_file(folder.path() / "target", 100), "contents");
}

TEST_F(Files, ALoopOfLinksAndAPipeAreNotReplaced) {
    fs::create_symlink("file", file);
    EXPECT_THROW(replace_file(file, {"contents"}), std::system_error);
    ASSERT_EQ(mkfifo(other.c_str(), 0600), 0);
    EXPECT_THROW(replace_file(other, {"contents"}), std::system_error);
    EXPECT_TRUE(fs::is_symlink(file) && fs::is_fifo(other));
}

TEST_F(Files, TheDraftThatACrashLeftIsRemoved) {
    static_cast<void>(folder.write(".sluice-00000000000000ab.tmp", "half"));
    replace_file_durably(file, 0xab, "whole", ordinary_file);
    EXPECT_THAT(names(), ElementsAre("file"));
}

TEST_F(Files, AppendingDropsWhatACrashLeftAtTheEnd) {
    replace_file(file, {"kept,half"});
    EXPECT_FALSE(append_durably(file, 8, 2, "not the file that was expected", ordinary_file));
    EXPECT_TRUE(append_durably(file, 9, 5, "new", ordinary_file));
    EXPECT_EQ(read_file(file, 100), "kept,new");
}

TEST_F(Files, RenamingNeverReplacesAFile) {
    replace_file(file, {"ours"});
    replace_file(other, {"theirs"});
    EXPECT_FALSE(rename_if_free(file, other));
    EXPECT_EQ(read_file(other, 100), "theirs");
    fs::remove(other);
    EXPECT_TRUE(rename_if_free(file, other));
    EXPECT_THAT(names(), ElementsAre("other"));
}

TEST_F(Files, ALockExcludesOthersAndRemovesOnlyTheFileThatItMade) {
    replace_file(other, {""});
    for (const fs::path& path : {file, other}) {
        const TransientFileLock lock(path);
        EXPECT_THROW(TransientFileLock{path}, std::system_error);
        EXPECT_TRUE(fs::exists(path));
    }
    EXPECT_THAT(names(), ElementsAre("other"));
}

TEST_F(Files, ALockKeepsAFileThatTheUserWroteMeanwhile) {
    {
        const TransientFileLock lock(file);
        EXPECT_TRUE(append_durably(file, fs::file_size(file), 0, "mine", ordinary_file));
    }
    EXPECT_EQ(read_file(file, 100), "mine");
}

TEST(TempDir, IsPrivateAndIsRemovedWithItsContents) {
    const ScratchCache cache;
    {
        const TempDir folder("test-");
        EXPECT_EQ(fs::status(folder.path()).permissions(), fs::perms::owner_all);
        EXPECT_EQ(folder.path().parent_path(), cache.path() / "sluice");
        replace_file(folder.path() / "file", {"contents"});
    }
    EXPECT_TRUE(fs::is_empty(cache.path() / "sluice"));
}

} // namespace
} // namespace sluice::test
