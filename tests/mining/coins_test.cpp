// The table of coins, and the dialects that only one coin speaks.
#include "api/registry.hpp"
#include "core/rule.hpp"
#include "mining/protocol/dialects.hpp"
#include "reference/ethash.hpp"
#include "support/checks.hpp"

namespace sluice::test {
namespace {

using mining::Json;

std::unique_ptr<mining::Codec> started(mining::CodecMaker make, const char* algorithm,
                                       const std::string& user = "me") {
    auto codec = make({algorithm, "test", user, "x", false, false, 0, {}});
    codec->start();
    codec->tick(0);
    return codec;
}

void receive(mining::Codec& codec, const Json& message) { codec.receive(mining::dump(message)); }

/// Returns the first unit of the codec's newest job.
std::optional<mining::WorkUnit> unit_of(mining::Codec& codec) {
    const auto work = codec.take_output().work;
    return work ? work->unit(0) : std::nullopt;
}

std::string decimal_target_of(mining::Codec& codec) {
    return mining::decimal_of(
        unit_of(codec).value_or(mining::WorkUnit{}).block.target.value_or(Digest{}));
}

TEST(Coins, EveryAlgorithmWithBlocksHasARow) {
    std::vector<std::string> names;
    for (const mining::Coin& coin : mining::coins()) {
        names.push_back(coin.algorithm);
        EXPECT_TRUE(coin.dialects.contains(mining::Scheme::stratum));
        EXPECT_NE(coin.demo, nullptr);
    }
    EXPECT_THAT(names, testing::UnorderedElementsAreArray(algorithm_names(&Algorithm::block)));
}

TEST(Coins, FirosEpochComesFromTheSeedAndItsProgramFromTheHeight) {
    const auto codec = started(mining::kawpow_stratum, "firopow");
    receive(*codec, {{"id", 1}, {"result", {nullptr, "ab"}}});
    receive(*codec,
            {{"method", "mining.notify"},
             {"params",
              {"j", to_hex(Digest{}), to_hex(reference::ethash_seed(100)), "ff", true, 300'000}}});
    const Chain chain = unit_of(*codec).value_or(mining::WorkUnit{}).block.chain;
    EXPECT_EQ(chain.block, 300'000U);
    EXPECT_EQ(chain.epoch, 100U);
}

TEST(Coins, ZanosEmptyJobPausesTheMinerOnce) {
    const auto codec = started(mining::eth_proxy, "progpowz");
    const Json job{{"id", 0},
                   {"result", {to_hex(Digest{}), to_hex(Digest{}), "0xff", "0x0000000000000032"}}};
    receive(*codec, job);
    EXPECT_EQ(unit_of(*codec).value_or(mining::WorkUnit{}).block.chain.block, 50U);
    for (const bool is_first : {true, false}) {
        receive(*codec, {{"id", 0}, {"result", Json::array()}});
        const mining::CodecOutput output = codec->take_output();
        EXPECT_EQ(output.work && !output.work->unit(0), is_first);
        EXPECT_EQ(output.messages.size(), is_first ? 1U : 0U);
    }
    receive(*codec, job);
    EXPECT_TRUE(unit_of(*codec));
}

TEST(Coins, ErgosTargetIsReadToItsLastDigitAndMustBeBeaten) {
    const std::string digits = "7" + std::string(74, '1');
    const auto codec = started(mining::ergo_node, "autolykos2");
    receive(*codec, {{"id", 1},
                     {"result", format(R"({{"msg": "{:064}", "b" : {}3, "h": 5}})", 0, digits)}});
    EXPECT_EQ(decimal_target_of(*codec), digits + "2");
}

TEST(Coins, APollThatCrossedABlockDoesNotBringItsJobBack) {
    const std::string zeros = to_hex(Digest{});
    const std::vector<std::tuple<mining::CodecMaker, const char*, Json>> nodes{
        {mining::ergo_node, "autolykos2", format(R"({{"msg":"{}","b":9,"h":5}})", zeros)},
        {mining::eth_getwork, "ethash", {zeros, zeros, "0xff"}}};
    for (const auto& [make, algorithm, job] : nodes) {
        const auto codec = started(make, algorithm);
        receive(*codec, {{"id", 1}, {"result", job}});
        EXPECT_TRUE(unit_of(*codec));
        codec->tick(1);
        codec->submit({.call = {"block", "[]"}});
        receive(*codec, {{"id", 3}, {"result", true}});
        receive(*codec, {{"id", 2}, {"result", job}});
        EXPECT_FALSE(unit_of(*codec)) << algorithm;
        codec->tick(1);
        receive(*codec, {{"id", 4}, {"result", job}});
        EXPECT_TRUE(unit_of(*codec)) << algorithm;
    }
}

TEST(Coins, ANodeThatMakesHeadersIsNotToldTheRate) {
    const auto codec = started(mining::ravencoin_node, "kawpow");
    codec->take_output();
    codec->report_rate(1, to_hex(Digest{}));
    const mining::CodecOutput output = codec->take_output();
    EXPECT_TRUE(output.outgoing.empty());
    EXPECT_THAT(output.warnings, ElementsAre(HasSubstr("does not take reports")));
}

TEST(Coins, ThoseThatShareADialectAreLookalikes) {
    EXPECT_EQ(lookalikes_of(mining::coin_of("ethash")), "-a etchash");
    EXPECT_THAT(lookalikes_of(mining::coin_of("meowpow")), HasSubstr("-a kawpow or -a firopow"));
    EXPECT_EQ(lookalikes_of(mining::coin_of("sha256d")), "");
}

TEST(Coins, ErgosDifficultyIsAFactorUnlessItIsTheSharesOwn) {
    const auto codec = started(mining::ergo_stratum, "autolykos2");
    receive(*codec, {{"id", 1}, {"result", {nullptr, "ab", 7}}});
    receive(*codec, {{"id", 2}, {"result", true}});
    receive(*codec, {{"method", "mining.notify"},
                     {"params", {"j", 5, to_hex(Digest{}), "", "", 2, "65536", "", true}}});
    EXPECT_EQ(decimal_target_of(*codec), "65535");
    receive(*codec, {{"method", "mining.set_difficulty"}, {"params", Json::array({10})}});
    EXPECT_EQ(decimal_target_of(*codec), "655359");
    Digest easy{};
    easy[3] = 1;
    receive(*codec, {{"method", "mining.set_difficulty"}, {"params", Json::array({0x1p32})}});
    receive(*codec,
            {{"method", "mining.notify"},
             {"params", {"k", 5, to_hex(easy), "", "", 2, mining::decimal_of(easy), "", true}}});
    EXPECT_EQ(decimal_target_of(*codec), mining::decimal_of(target_with_zero_bits(32)));
}

TEST(Coins, IronFishTakesAWorkerApartFromABareAddress) {
    const auto body_for = [](const std::string& user) {
        const auto output = started(mining::iron_fish_stratum, "fishhash", user)->take_output();
        return Json::parse(output.outgoing.at(0).text).at("body");
    };
    const std::string address(64, 'a');
    EXPECT_EQ(body_for(address + ".rig").at("publicAddress"), address);
    EXPECT_EQ(body_for(address + ".rig").at("name"), "rig");
    EXPECT_EQ(body_for("account.rig").at("publicAddress"), "account.rig");
}

TEST(Coins, IronFishMayPauseTheMinerOrSendItAway) {
    const auto codec = started(mining::iron_fish_stratum, "fishhash");
    receive(*codec, {{"method", "mining.subscribed"}, {"body", {{"xn", "ab"}}}});
    receive(*codec, {{"method", "mining.notify"},
                     {"body", {{"miningRequestId", 4}, {"header", to_hex(Bytes(180))}}}});
    EXPECT_FALSE(unit_of(*codec));
    receive(*codec, {{"method", "mining.set_target"}, {"body", {{"target", "ff"}}}});
    EXPECT_EQ(unit_of(*codec).value_or(mining::WorkUnit{}).range.first, u64{0xab} << 56U);
    receive(*codec, {{"method", "mining.wait_for_work"}});
    const auto pause = codec->take_output().work;
    EXPECT_TRUE(pause && !pause->unit(0));
    EXPECT_THAT(error_of<NetworkError>([&] {
                    receive(*codec, {{"method", "mining.disconnect"},
                                     {"body", {{"reason", "bad_version"}}}});
                }),
                HasSubstr("bad_version"));
}

} // namespace
} // namespace sluice::test
