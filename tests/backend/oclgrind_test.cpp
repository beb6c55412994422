// The GPU kernels on Oclgrind's simulator, which sees races and stray accesses.
#include "api/registry.hpp"
#include "support/checks.hpp"
#include "support/on_device.hpp"
#include "support/program.hpp"

namespace sluice::test {
namespace {

/// Expects a search to find hits on Oclgrind's simulator, which has nothing to report.
void expect_clean_on_oclgrind(const std::string& search) {
    const std::string driver = "/usr/lib/oclgrind/liboclgrind-rt-icd.so";
    if (!std::filesystem::exists(driver)) {
        ASSERT_FALSE(is_required("oclgrind"));
        GTEST_SKIP() << "oclgrind is not installed";
    }
    const ScratchCache cache;
    const Outcome outcome = shell(format("OCL_ICD_VENDORS={} OCLGRIND_DATA_RACES=1 "
                                         "OCLGRIND_BUILD_OPTIONS='-cl-opt-disable -DINLINE=static' "
                                         "sluice {} -d opencl:0 --all",
                                         driver, search));
    EXPECT_EQ(outcome.status, 0);
    EXPECT_THAT(outcome.err,
                testing::MatchesRegex("(the deployer is [0-9a-zA-Z]+\n)?[0-9]+ hits? in [^\n]*\n"));
}

TEST(Oclgrind, FindsNoRaceOrStrayAccessInSha256) {
    expect_clean_on_oclgrind(
        "solve --block-size 4 --grid-size 2 --nonce alphabet:ab:4 --zero-bits 1 "
        "--prefix " +
        std::string(63, 'x') + " --suffix " + std::string(70, 'y'));
}

TEST(Oclgrind, FindsNoRaceOrStrayAccessInHeavycoinsQueue) {
    expect_clean_on_oclgrind(format("scan -a heavy --header {0:0168} --target {1:f>64} --count 5 "
                                    "--block-size 2 --grid-size 1",
                                    0, ""));
}

TEST(Oclgrind, FindsNoRaceOrStrayAccessInAnyHash) {
    for (const std::string& hash : algorithm_names(&Algorithm::puzzle)) {
        expect_clean_on_oclgrind(format("solve --hash {} --block-size 4 --nonce alphabet:ab:3 "
                                        "--zero-bits 0 --prefix {:x>135} --suffix {:y>140}",
                                        hash, "", ""));
    }
}

TEST(Oclgrind, FindsNoRaceOrStrayAccessInASearchForASalt) {
    expect_clean_on_oclgrind("create2 --createx --create3 --salt 0x" + std::string(64, '0') +
                             " --zero-digits 1 --block-size 2 --grid-size 1");
}

TEST(Oclgrind, FindsNoRaceOrStrayAccessInTheCiphers) {
    expect_clean_on_oclgrind("keysearch --cipher rc4 --key 010203040? --plaintext 0000000000000000 "
                             "--ciphertext b2396305f03dc027 --block-size 2");
    expect_clean_on_oclgrind("keysearch --cipher aes-128 --key 2b7e151628aed2a6abf7158809cf4f3? "
                             "--plaintext 3243f6a8885a308d313198a2e0370734 --ciphertext "
                             "3925841d02dc09fbdc118597196a0b32 --block-size 2");
}

} // namespace
} // namespace sluice::test
