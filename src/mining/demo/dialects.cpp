#include "mining/demo/dialects.hpp"

#include "mining/protocol/merkle.hpp"
#include "reference/heavycoin.hpp"
#include "reference/sha256.hpp"
#include "util/parse.hpp"
#include "util/text.hpp"

namespace sluice::mining {
namespace {

constexpr const char* extranonce = "0d";
constexpr u64 height = 1;

std::string hash_of(u64 job) { return format("{:064x}", job); }

Json notification(const char* method, const Json& parameters) {
    return {{"id", nullptr}, {"method", method}, {"params", parameters}};
}

Json difficulty_notice(const DemoJob& job) {
    return notification("mining.set_difficulty", Json::array({job.difficulty}));
}

Json json_rpc_reply(const JsonField& call, bool succeeds) {
    const std::string method = call.at("method").text();
    Json result = succeeds;
    if (method == "mining.configure") {
        result = {{"version-rolling", true}, {"version-rolling.mask", "1fffe000"}};
    } else if (method == "mining.subscribe") {
        result = {Json::array({"mining.notify", "1", "EthereumStratum/1.0.0"}), extranonce, 4};
    }
    const Json error = succeeds ? Json() : Json{23, "Low difficulty share", nullptr};
    return {{"id", call.at("id").json()}, {"result", result}, {"error", error}};
}

/// Reads a nonce, which may lack the extranonce.
u64 nonce_in(const JsonField& field) {
    const std::string digits = field.digits(14, 16);
    return std::stoull(digits.size() == 16 ? digits : extranonce + digits, nullptr, 16);
}

DemoShare share_on_hash(u64 job, const JsonField& nonce) {
    return {job, parse_hex("job", hash_of(job)), nonce_in(nonce), {height, std::nullopt}};
}

DemoShare read_job_and_nonce(const JsonField& call) {
    const JsonField share = call.at("params");
    return share_on_hash(share.at(1, "job_id").integer(~u64{0}), share.at(2, "nonce"));
}

std::vector<Json> announce_v1(const DemoJob& job) {
    return {difficulty_notice(job),
            notification("mining.notify",
                         {std::to_string(job.number), hash_of(0), hash_of(job.number), "",
                          Json::array(), "00000000", "00000000", "00000000", false, "0000"})};
}

template <bool IsHeavy> DemoShare read_v1_share(const JsonField& call) {
    const JsonField share = call.at("params");
    const u64 job = share.at(1, "job_id").integer(~u64{0});
    const Bytes coinbase =
        parse_hex("coinbase", hash_of(job) + extranonce + share.at(2, "extranonce2").digits(8, 8));
    const JsonField sixth = share.at(5, "version bits or vote");
    Bytes header = !IsHeavy && sixth.exists() ? reversed(sixth.bytes(4)) : Bytes(4);
    header.resize(36);
    append(header,
           IsHeavy ? reversed(reference::heavycoin(coinbase)) : reference::sha256d(coinbase));
    header.resize(80);
    if (IsHeavy) {
        append(header, reversed(sixth.bytes(2)));
        header.resize(84);
    }
    return {job, header, (IsHeavy ? load_le32 : load_be32)(share.at(4, "nonce").bytes(4), 0)};
}

Json iron_fish_message(const char* method, const Json& body) {
    return {{"id", 0}, {"method", method}, {"body", body}};
}

std::string iron_fish_header(u64 job) { return format("{:0<360}", hash_of(job)); }

} // namespace

constexpr DemoDialect demo_stratum_v1{"mining.authorize", "mining.submit", json_rpc_reply,
                                      announce_v1, read_v1_share<false>};

constexpr DemoDialect demo_heavycoin_stratum{"mining.authorize", "mining.submit", json_rpc_reply,
                                             announce_v1, read_v1_share<true>};

constexpr DemoDialect demo_ethereum_stratum{
    "mining.authorize", "mining.submit", json_rpc_reply,
    [](const DemoJob& job) {
        return std::vector{
            difficulty_notice(job),
            notification("mining.notify", {std::to_string(job.number), hash_of(0),
                                           hash_of(job.number), false, nullptr, height})};
    },
    read_job_and_nonce};

constexpr DemoDialect demo_kawpow_stratum{
    "mining.authorize", "mining.submit", json_rpc_reply,
    [](const DemoJob& job) {
        return std::vector<Json>(
            1, notification("mining.notify", {std::to_string(job.number), hash_of(job.number),
                                              hash_of(0), to_hex(job.target), false, height}));
    },
    read_job_and_nonce};

constexpr DemoDialect demo_eth_proxy{
    "eth_submitLogin", "eth_submitWork", json_rpc_reply,
    [](const DemoJob& job) {
        return std::vector<Json>(
            1,
            {{"id", 0}, {"result", {hash_of(job.number), hash_of(0), to_hex(job.target), height}}});
    },
    [](const JsonField& call) {
        const JsonField share = call.at("params");
        return share_on_hash(load_le64(reversed(share.at(1, "header_hash").bytes(32)), 0),
                             share.at(0, "nonce"));
    }};

constexpr DemoDialect demo_ergo_stratum{
    "mining.authorize", "mining.submit", json_rpc_reply,
    [](const DemoJob& job) {
        return std::vector<Json>(
            1,
            notification("mining.notify", {std::to_string(job.number), height, hash_of(job.number),
                                           "", "", 2, decimal_of(job.target), "", false}));
    },
    read_job_and_nonce};

constexpr DemoDialect demo_iron_fish_stratum{
    "mining.subscribe", "mining.submit",
    [](const JsonField& call, bool succeeds) {
        return call.at("method").text() == "mining.subscribe"
                   ? iron_fish_message("mining.subscribed", {{"clientId", 0}, {"xn", extranonce}})
                   : iron_fish_message("mining.submitted",
                                       {{"id", call.at("id").json()}, {"result", succeeds}});
    },
    [](const DemoJob& job) {
        return std::vector{
            iron_fish_message("mining.set_target", {{"target", to_hex(job.target)}}),
            iron_fish_message("mining.notify", {{"miningRequestId", job.number},
                                                {"header", iron_fish_header(job.number)}})};
    },
    [](const JsonField& call) {
        const u64 job = call.at("body").at("miningRequestId").integer(~u64{0});
        return DemoShare{job, parse_hex("header", iron_fish_header(job)),
                         nonce_in(call.at("body").at("randomness"))};
    }};

} // namespace sluice::mining
