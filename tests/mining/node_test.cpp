// What the miner asks of a node, and which templates it takes, for chains that have no packaged
// node.
#include "mining/protocol/dialects.hpp"
#include "support/checks.hpp"

namespace sluice::test {
namespace {

using mining::Json;

class Node : public testing::Test {
protected:
    void start(mining::CodecMaker make, const Bytes& script = {0x51}, const char* address = "") {
        mining::Login login{"sha256d", "test", "", "", false, false, 0, script};
        login.payout_address = address;
        codec = make(login);
        codec->start();
    }

    /// Lets time pass, and answers each call. Returns the methods that were called.
    std::vector<std::string> serve_at(double now) {
        std::vector<std::string> methods;
        job.reset();
        codec->tick(now);
        for (bool has_answered = true; std::exchange(has_answered, false);) {
            const mining::CodecOutput output = codec->take_output();
            job = output.work ? output.work : job;
            for (const mining::OutgoingMessage& message : output.outgoing) {
                last_call = Json::parse(message.text);
                methods.push_back(last_call["method"]);
                codec->receive(mining::dump(
                    {{"id", last_call["id"]}, {"result", result_for(methods.back())}}));
                has_answered = true;
            }
        }
        return methods;
    }

    Json result_for(const std::string& method) {
        if (method == "validateaddress") {
            return validation;
        }
        return method == "getblocktemplate" ? block : block["previousblockhash"];
    }

    /// Returns all that follows the header in the block that would be submitted, in hex.
    [[nodiscard]] std::string submitted() const {
        const mining::WorkUnit unit =
            job.value_or(mining::PoolJob{}).unit(0).value_or(mining::WorkUnit{});
        return Json::parse(unit.submission({0, {}, {{"header", ""}}}).parameters).at(0);
    }

    std::unique_ptr<mining::Codec> codec;
    std::optional<mining::PoolJob> job;
    Json last_call;
    Json validation;
    Json block{{"height", 1},        {"coinbasevalue", 1},
               {"version", 1},       {"curtime", 1},
               {"target", "ff"},     {"previousblockhash", std::string(64, '0')},
               {"bits", "207fffff"}, {"transactions", Json::array()},
               {"longpollid", "1"}};
};

TEST_F(Node, ALargeTemplateIsFetchedOnlyForANewBlockOrARefresh) {
    block["transactions"] =
        std::vector<Json>(51, {{"data", std::string(20, '0')}, {"txid", std::string(64, '1')}});
    start(mining::block_template);
    EXPECT_THAT(serve_at(0), ElementsAre("getblocktemplate"));
    EXPECT_THAT(serve_at(1), ElementsAre("getbestblockhash"));
    EXPECT_FALSE(job);
    block["previousblockhash"] = std::string(64, '2');
    EXPECT_THAT(serve_at(2), ElementsAre("getbestblockhash", "getblocktemplate"));
    EXPECT_TRUE(job && job->is_clean);
    EXPECT_THAT(serve_at(22), ElementsAre("getblocktemplate"));
    EXPECT_TRUE(job && !job->is_clean);
    EXPECT_FALSE(last_call["params"][0].contains("longpollid"));
}

TEST_F(Node, ARavencoinHeaderIsReplacedWithinASecond) {
    block["pprpcheader"] = std::string(64, '1');
    start(mining::ravencoin_node);
    serve_at(0);
    EXPECT_THAT(serve_at(0.5), ElementsAre("getblocktemplate"));
    EXPECT_FALSE(job);
    block["pprpcheader"] = std::string(64, '2');
    serve_at(1);
    EXPECT_THAT(job.value_or(mining::PoolJob{}).identity, testing::StartsWith("2222"));
}

TEST_F(Node, OnlyRulesThatWeFollowAreTaken) {
    const auto refusal = [&] {
        start(mining::block_template);
        return error_of<mining::PoolRefusal>([&] { return serve_at(0); });
    };
    block["rules"] = {"csv", "!segwit", "!signet", "optional"};
    block["signet_challenge"] = "51";
    EXPECT_EQ(refusal(), "nothing was thrown");
    EXPECT_TRUE(job);
    EXPECT_EQ(last_call["params"][0]["rules"], Json::array({"segwit", "signet", "mweb"}));
    block["signet_challenge"] = "5121";
    EXPECT_THAT(refusal(), HasSubstr("need a signature"));
    block["rules"].push_back("!future");
    EXPECT_THAT(refusal(), HasSubstr("the rule 'future'"));
}

TEST_F(Node, TheCoinbaseHasAtLeastAHundredBytes) {
    for (const std::size_t script_bytes : {1U, 22U, 25U}) {
        start(mining::block_template, Bytes(script_bytes, 0x51));
        serve_at(0);
        // One byte before the coinbase counts the transactions.
        EXPECT_EQ(submitted().size() / 2, 1 + 100U);
    }
}

TEST_F(Node, TheNodeSuppliesTheScriptOfAnAddressThatWeDoNotKnow) {
    validation = {{"isvalid", true}, {"scriptPubKey", "c0ffee"}};
    start(mining::block_template, {}, "foreign");
    EXPECT_THAT(serve_at(0), ElementsAre("validateaddress"));
    serve_at(1);
    EXPECT_THAT(submitted(), HasSubstr("03c0ffee"));

    validation = {{"isvalid", false}};
    start(mining::block_template, {}, "foreign");
    EXPECT_THAT(error_of<mining::PoolRefusal>([&] { return serve_at(0); }),
                HasSubstr("--payout-script"));
}

} // namespace
} // namespace sluice::test
