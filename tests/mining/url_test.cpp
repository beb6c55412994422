// The URLs of pools and proxies, as other miners and pools print them.
#include "mining/url.hpp"
#include "support/checks.hpp"

namespace sluice::test {
namespace {

/// Returns the endpoint, the user, the password, and eth-proxy's account and worker.
std::string fields_of(const PoolOptions& options) {
    const mining::Pool pool = mining::parse_pool(options);
    return format("{}{} {} {} {} {}", pool.endpoint.text(), pool.endpoint.tls ? "+tls" : "",
                  pool.user, pool.password, pool.account, pool.worker);
}

TEST(Url, EachPartLandsInItsField) {
    const std::vector<std::pair<const char*, const char*>> forms{
        {"h.example:3333", "h.example:3333 U P U "},
        {" Stratum+TCP://h:1/ ", "h:1 U P U "},
        {"me:pw@h:1", "h:1 me pw me "},
        {"stratum+tcp://h:9200#xnsub", "h:9200 U P U "},
        {"stratum+ssl://h:443/#xnsub", "h:443+tls U P U "},
        {"stratum2+tcp://h:1/#skipcbcheck#xnsub", "h:1 U P U "},
        {"ssl://h:1", "h:1+tls U P U "},
        {"stratumss://h:1", "h:1+tls U P U "},
        {"stratum2+tls12://me.rig:pw@h:1", "h:1+tls me.rig pw me.rig "},
        {"stratum://`account.1234`.Worker:pw@h:1",
         "h:1 account.1234.Worker pw account.1234 Worker"},
        {R"(stratum://\`account.1234\`.Worker:pw@h:1)",
         "h:1 account.1234.Worker pw account.1234 Worker"},
        {"stratum://account%2e1234.Worker:pw@h:1",
         "h:1 account.1234.Worker pw account.1234 Worker"},
        {"stratum2+tcp://name%2erig:pw@h:1", "h:1 name.rig pw name.rig "},
        {"stratum://`solo:a@b/c`:`p:@%`@h:1", "h:1 solo:a@b/c p:@% solo:a@b/c "},
        {"stratum1+tcp://`me`.rig@h:1", "h:1 me.rig P me rig"},
        {"stratum://me:pa.`ss`x@h:1", "h:1 me pa.`ss`x me "},
        {"stratum://me:`pa`ss@h:1", "h:1 me `pa`ss me "},
        {"stratum://me:`pass@h:1", "h:1 me `pass me "},
        {"stratum://me:a`b@h:1", "h:1 me a`b me "},
        {"stratum1+tcp://W@h:9999/rig/a%40b.invalid",
         "h:9999 W/rig/a@b.invalid P W/rig/a@b.invalid "},
        {"stratum1+tcp://W@h:9999/rig/a@b.invalid",
         "h:9999 W/rig/a@b.invalid P W/rig/a@b.invalid "},
        {"stratum+tcp://W/rig:pw@h:1", "h:1 W/rig pw W/rig "},
        {"stratum1+ssl://a.1.rig:p@ss:w+rd%2F@[::1]:9/x",
         "[::1]:9+tls a.1.rig/x p@ss:w+rd/ a.1.rig/x "},
        {"http://127.0.0.1", "127.0.0.1:80 U P U "}};
    for (const auto& [url, fields] : forms) {
        EXPECT_EQ(fields_of({url, "U", "P"}), fields) << url;
    }
    EXPECT_EQ(fields_of({"h:1", "`a%/b`", "c@d:", "", true}), "h:1+tls `a%/b` c@d: `a%/b` ");
}

TEST(Url, TheSchemeNamesTheDialect) {
    using enum mining::Scheme;
    for (const auto& [name, scheme] : {std::pair{"stratum1+tcp", eth_proxy},
                                       {"ethstratum", ethereum_stratum},
                                       {"nicehash+tcp", stratum},
                                       {"stratum+http", http},
                                       {"daemon+https", http},
                                       {"getwork", http}}) {
        EXPECT_EQ(mining::parse_pool({format("{}://h:1", name), "", ""}).scheme, scheme) << name;
    }
}

TEST(Url, AWorkerIsAddedOnce) {
    const std::string address = "0x" + std::string(40, 'a');
    EXPECT_EQ(fields_of({"h:1", "me", "P", "rig"}), "h:1 me.rig P me rig");
    EXPECT_EQ(fields_of({"h:1", "me.rig", "P", "rig"}), "h:1 me.rig P me rig");
    EXPECT_EQ(fields_of({"me@h:1/mail", "", "P", "rig"}), "h:1 me.rig/mail P me/mail rig");
    EXPECT_EQ(fields_of({"h:1", "me/mail", "P", "rig"}), "h:1 me.rig/mail P me/mail rig");
    EXPECT_EQ(mining::parse_pool({address + "%2erig@h:1", "", ""}).worker, "rig");
    EXPECT_THAT(mining::parse_pool({"h:1", "me.one", "", "two"}).warning, HasSubstr("already"));
    EXPECT_EQ(fields_of({"http://h:1", "rpc", "P", "rig"}), "h:1 rpc P rpc rig");
    const mining::Pool both = mining::parse_pool({"h:1", address + ".one", "", "two"});
    EXPECT_EQ(both.user, address + ".one");
    EXPECT_THAT(both.warning, HasSubstr("--worker is not used"));
    EXPECT_EQ(mining::parse_pool({"h:1", "me.rig", ""}).rig_name(), "rig");
    EXPECT_EQ(mining::parse_pool({"h:1", "me@mail.invalid", ""}).rig_name(), "");
}

TEST(Url, WhatIsAmbiguousIsNeverReadInSilence) {
    EXPECT_THAT(mining::parse_pool({"solo:wallet:x@h:1", "", ""}).warning, HasSubstr("%3A"));
    for (const char* url :
         {"stratum1+tcp://W:secret@h:9999/rig@other:1", "stratum3+tcp://h:1", "socks5://h:1",
          "stratum+tcp://u:secret@h", "stratum+tcp://h:65536", "stratum+tcp://:1", "ftp://h:1",
          "stratum+tcp://u:secret%@h:1", "http://h/a b", "stratum://`u:secret@h:1",
          "stratum://h:1/?secret", "stratum://h:1/#secret", "stratum+udp://h:1", ""}) {
        EXPECT_THAT(error_of([&] { return mining::parse_pool({url, "", ""}); }),
                    testing::AllOf(testing::StartsWith("url: "), Not(HasSubstr("secret"))))
            << url;
    }
}

TEST(Url, AProxyIsSocks5WithAnOptionalLogin) {
    const net::Proxy proxy = mining::parse_proxy("SOCKS5h://me:p@ss%3a@[::1]:1080/");
    EXPECT_EQ(format("{} {} {}", proxy.endpoint.text(), proxy.user, proxy.password),
              "[::1]:1080 me p@ss:");
    EXPECT_EQ(mining::parse_proxy("localhost:9050").user, "");
    for (const std::string& text : std::vector<std::string>{
             "http://u:secret@h:1", "u:secret@h", ":secret@h:1", std::string(256, 'u') + "@h:1"}) {
        EXPECT_THAT(error_of([&] { return mining::parse_proxy(text); }),
                    testing::AllOf(testing::StartsWith("proxy: "), Not(HasSubstr("secret"))));
    }
}

} // namespace
} // namespace sluice::test
