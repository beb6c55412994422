// Checks the references against public known answers.
#include "api/registry.hpp"
#include "reference/ethash.hpp"
#include "reference/fishhash.hpp"
#include "reference/heavycoin.hpp"
#include "reference/sha256.hpp"
#include "support/checks.hpp"
#include "support/vectors.hpp"
#include "util/bytes.hpp"
#include "util/parse.hpp"

namespace sluice::test {
namespace {

using namespace reference;

TEST(Reference, GivesEachAlgorithmsOwnKnownAnswers) {
    for (const Algorithm& algorithm : algorithms()) {
        const auto answers = algorithm.known_answers();
        EXPECT_THAT(answers, Not(IsEmpty())) << algorithm.name;
        for (const KnownAnswer& answer : answers) {
            EXPECT_TRUE(answer.holds()) << answer.hex;
            EXPECT_FALSE(answer.job->check(answer.index + 1)) << algorithm.name;
        }
    }
}

TEST(Reference, GivesEveryHeavycoinVector) {
    const auto hashes = vectors("heavycoin");
    if (hashes.empty()) {
        GTEST_SKIP() << no_vectors;
    }
    for (const Vector& vector : vectors("hefty1")) {
        EXPECT_EQ(to_hex(hefty1(parse_hex("input", vector.at("input")))), vector.at("digest"));
    }
    for (const Vector& vector : hashes) {
        const Bytes extended = parse_hex("input", vector.at("input") + vector.at("hefty1"));
        EXPECT_EQ(to_hex(heavycoin(parse_hex("input", vector.at("input")))), vector.at("hash"));
        EXPECT_EQ(to_hex(sha256(extended)), vector.at("sha256"));
        EXPECT_EQ(to_hex(keccak512(extended)), vector.at("keccak512"));
        EXPECT_EQ(to_hex(groestl512(extended)), vector.at("groestl512"));
        EXPECT_EQ(to_hex(blake512(extended)), vector.at("blake512"));
    }
}

// This answer comes from the tests of Iron Fish. No search has it, because its input is no header.
TEST(Reference, GivesFishhashOfAShortText) {
    const EthashSizes sizes = EthashSizes::of_epoch(448);
    const std::string cache = make_light_cache(
        parse_digest("seed", "eb0163aef2ab1c5a66310c1c14d60f4255a9b39b0edf26539844f117ad672119"),
        sizes.cache_bytes);
    EXPECT_EQ(to_hex(fishhash({cache, sizes.dataset_bytes, 512},
                              to_bytes("the quick brown fox jumps over the lazy dog"))
                         .final_hash),
              "6f4429716dc009d5d3b9775a4d6a5d58bccd9f73386bf88da7d5afdf5deb50f1");
}

TEST(Reference, GivesEveryEpochsSeedAndSizes) {
    const auto epochs = vectors("ethash_epochs");
    if (epochs.empty()) {
        GTEST_SKIP() << no_vectors;
    }
    for (const Vector& vector : epochs) {
        const u64 epoch = std::stoul(vector.at("epoch"));
        EXPECT_EQ(to_hex(ethash_seed(epoch)), vector.at("seed_hash"));
        EXPECT_EQ(to_string(EthashSizes::of_epoch(epoch).cache_bytes),
                  vector.at("light_cache_bytes"));
        EXPECT_EQ(to_string(EthashSizes::of_epoch(epoch).dataset_bytes),
                  vector.at("dataset_bytes"));
    }
}

} // namespace
} // namespace sluice::test
