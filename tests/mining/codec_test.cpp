// Tests of the protocols' codecs and parsers, which need no network.
#include "fuzz/pool_dialects.hpp"
#include "mining/protocol/address.hpp"
#include "mining/protocol/dialects.hpp"
#include "support/checks.hpp"
#include "support/vectors.hpp"
#include "util/bytes.hpp"
#include "util/parse.hpp"

namespace sluice::test {
namespace {

using namespace mining;

Login login_for(const std::string& algorithm) {
    return {algorithm, "test", "worker", "x", true, false, 0, {0x51}};
}

void notify(Codec& codec, const std::string& method, const std::string& parameters) {
    codec.receive(format(R"({{"id":null,"method":"{}","params":{}}})", method, parameters));
}

TEST(StratumV1, RebuildsRecordedHeadersAndSubmissions) {
    const auto exchanges = vectors("stratum_v1");
    if (exchanges.empty()) {
        GTEST_SKIP() << no_vectors;
    }
    for (const Vector& exchange : exchanges) {
        const auto codec = stratum_v1(login_for("sha256d"));
        codec->start();
        const bool rolls = exchange.at("version_mask") != "null";
        codec->receive(
            format(R"({{"id":1,"result":{{"version-rolling":{},"version-rolling.mask":"{}"}}}})",
                   rolls, exchange.at("version_mask")));
        codec->receive(format(R"({{"id":2,"result":{}}})", exchange.at("subscribe_result")));
        notify(*codec, "mining.notify", exchange.at("notify_params"));

        const Json submitted = Json::parse(exchange.at("submit_params"));
        Bytes serial = parse_hex("extranonce2", submitted[2].get<std::string>());
        serial.resize(8);
        const WorkUnit unit = codec->take_output()
                                  .work.value_or(PoolJob{})
                                  .unit(load_le64(serial, 0))
                                  .value_or(WorkUnit{});
        // Only the previous hash and the Merkle root are compared, because the recorded miner may
        // have rolled the version and the time.
        EXPECT_EQ(to_hex(unit.block.header).substr(8, 128), exchange.at("header").substr(8, 128));
        const RpcCall call = unit.submission({0, {}, {{"header", exchange.at("header")}}});
        EXPECT_EQ(Json::parse(call.parameters), submitted);
    }
}

TEST(StratumV1, TheExtranonceNeverWraps) {
    const auto codec = stratum_v1(login_for("heavy"));
    codec->start();
    codec->receive(R"({"id":1,"result":[[],"",2]})");
    notify(
        *codec, "mining.notify",
        format(R"(["j","{:064}","00","00",[],"00000002","1d00ffff","00000001",true,"0005"])", 0));
    const PoolJob work = codec->take_output().work.value_or(PoolJob{});
    EXPECT_TRUE(work.unit(0xffff));
    EXPECT_FALSE(work.unit(0x10000));
}

TEST(StratumV1, HeavycoinSubmitsInTheHeadersByteOrderAndCapsItsVote) {
    Login login = login_for("heavy");
    login.vote = 0x300;
    const auto codec = stratum_v1(login);
    codec->start();
    codec->receive(R"({"id":1,"result":[[],"",2]})");
    notify(
        *codec, "mining.notify",
        format(R"(["j","{:064}","00","00",[],"00000002","1d00ffff","531af038",true,"0105","0201"])",
               0));
    const WorkUnit unit =
        codec->take_output().work.value_or(PoolJob{}).unit(0).value_or(WorkUnit{});
    std::string header = to_hex(unit.block.header);
    EXPECT_EQ(header.substr(136), "38f01a53ffff001d0000000001020501");
    EXPECT_EQ(unit.submission({0, {}, {{"header", header.replace(152, 8, "cceb4f7d")}}}).parameters,
              R"(["worker","j","0000","38f01a53","cceb4f7d","0201"])");
}

TEST(Difficulty, GivesExactTargets) {
    EXPECT_EQ(to_hex(target_of_difficulty(1)), format("{:0<64}", "00000000ffff"));
    EXPECT_EQ(to_hex(target_of_difficulty(2.5)), format("{:0<64}", "000000006666"));
    EXPECT_EQ(to_hex(target_of_difficulty(1024)), format("{:0<64}", "00000000003fffc0"));
    EXPECT_THAT(to_hex(target_of_difficulty(0.001)), testing::StartsWith("000003e7fc17ffff"));
    EXPECT_EQ(to_hex(target_of_difficulty(1e-300)), std::string(64, 'f'));
}

// Each message is a valid one with one value replaced at random.
TEST(Codecs, ABadMessageAtWorstWarnsOrEndsTheConnection) {
    const std::string hash(64, '0');
    const std::vector<Json> good{
        {{"id", 1}, {"result", {Json::array(), "00", 4}}},
        {{"id", 2}, {"result", true}, {"error", nullptr}},
        {{"id", 0}, {"result", {hash, hash, "0xff", "0x1"}}},
        {{"method", "mining.notify"},
         {"params",
          {"j", hash, hash, "ff", Json::array(), "00000002", "1d00ffff", "00000001", true}}},
        {{"method", "mining.set_difficulty"}, {"params", {1}}},
        {{"method", "client.reconnect"}, {"params", {"host", 1}}},
        {{"id", 1},
         {"result",
          {{"height", 1},
           {"coinbasevalue", 1},
           {"version", 1},
           {"curtime", 1},
           {"target", "ff"},
           {"previousblockhash", hash},
           {"bits", "207fffff"},
           {"transactions", Json::array()}}}}};
    const std::vector<Json> odd{nullptr, -1,   1e300, 0.5,           "",
                                "zz",    "0x", true,  Json::array(), Json::object(),
                                ~u64{0}, hash};
    Random random(14);
    std::size_t warnings = 0;
    for (const auto& [make, coin] : fuzz::pool_dialects()) {
        for (int round = 0; round < 400; ++round) {
            const auto codec = make(login_for(coin->algorithm));
            codec->start();
            codec->tick(0);
            // Any exception but a NetworkError fails the test.
            error_of<NetworkError>([&] {
                for (int i = 0; i < 5; ++i) {
                    Json message = good[random.below(good.size())];
                    Json* at = &message;
                    while (at->is_structured() && !at->empty() && random.below(4) != 0) {
                        at = &*std::next(at->begin(), static_cast<long>(random.below(at->size())));
                    }
                    *at = at == &message ? message : odd[random.below(odd.size())];
                    codec->receive(dump(message));
                }
            });
            warnings += codec->take_output().warnings.size();
        }
    }
    EXPECT_GT(warnings, 1000U);
}

TEST(Codecs, AReplyWithAnUnknownIdIsReportedOnce) {
    const auto codec = stratum_v1(login_for("sha256d"));
    codec->start();
    codec->receive(R"({"id":77,"result":true})");
    codec->receive(R"({"id":78,"result":true})");
    EXPECT_THAT(codec->take_output().warnings, ElementsAre(HasSubstr("unknown id 77")));
}

// The segwit addresses are from BIP 173 and BIP 350.
TEST(Address, GivesItsScriptAndRefusesAnyTypo) {
    const std::map<std::string, std::string> scripts{
        {"1A1zP1eP5QGefi2DMPTfTL5SLmv7DivfNa",
         "76a91462e907b15cbf27d5425399ebf6f0fb50ebb88f1888ac"},
        {"3J98t1WpEZ73CNmQviecrnyiWrnqRhWNLy", "a914b472a266d0bd89c13706a4132ccfb16f7c3b9fcb87"},
        {"BC1QW508D6QEJXTDG4Y5R3ZARVARY0C5XW7KV8F3T4",
         "0014751e76e8199196d454941c45d1b3a323f1433bd6"},
        {"bc1p0xlxvlhemja6c4dqv22uapctqupfhlxm9h8z3k2e72q4k9hcz7vqzk5jj0",
         "512079be667ef9dcbbac55a06295ce870b07029bfcdb2dce28d959f2815b16f81798"}};
    for (const auto& [address, script] : scripts) {
        EXPECT_EQ(to_hex(payout_for(address).script), script);
        for (std::size_t i = 0; i < address.size(); ++i) {
            std::string mistyped = address;
            mistyped[i] = address[i] == '7' ? '8' : '7';
            EXPECT_THROW(payout_for(mistyped), InputError) << mistyped;
            EXPECT_THROW(payout_for(address.substr(0, i) + address.substr(i + 1)), InputError);
        }
    }
}

// These are of Dogecoin, Zcash, Bitcoin Cash and, from BIP 173, a chain whose prefix is "tc".
TEST(Address, OfAnotherChainIsLeftToTheNodeButAKeyIsNot) {
    for (const char* address :
         {"DH5yaieqoZN36fDVciNyRueRGvGLR3mr7L", "t1Hsc1LR8yKnbbe3twRp88p6vFfC5t7DLbs",
          "bitcoincash:qpm2qsznhks23z7629mms6s4cwef74vcwvy22gdx6a",
          "tc1qw508d6qejxtdg4y5r3zarvary0c5xw7kg3g4ty"}) {
        const Payout payout = payout_for(address);
        EXPECT_TRUE(payout.needs_node && payout.script.empty()) << address;
    }
    EXPECT_THAT(
        error_of([] { return payout_for("5HueCGU8rMjxEXxiPuD5BDku4MkFqeZyd4dZ1jvhTVqvbTLvyTJ"); }),
        HasSubstr("is it a key?"));
}

} // namespace
} // namespace sluice::test
