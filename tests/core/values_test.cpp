// Reading and writing hex, numbers, nonces and rules.
#include "core/compact_target.hpp"
#include "family/puzzle/nonce_format.hpp"
#include "support/checks.hpp"
#include "util/parse.hpp"

namespace sluice::test {
namespace {

TEST(Hex, TakesEverySpellingOfTheSameBytes) {
    for (const char* text : {"deadbeef", "0xDEADBEEF", "de:ad:be:ef", " de ad\r\nbe\tef\n",
                             "0xde 0Xad 0xbe 0xef", "0xdead0xbeef", "de0xad0Xbe0xef"}) {
        EXPECT_THAT(parse_hex("x", text), ElementsAre(0xde, 0xad, 0xbe, 0xef)) << text;
    }
}

TEST(Hex, AZeroBeforeAGluedPrefixIsKept) {
    EXPECT_THAT(parse_hex("x", "0xa00x000x0b"), ElementsAre(0xa0, 0x00, 0x0b));
    EXPECT_EQ(hex_pattern("x", "0xA00x??"), "a0??");
    EXPECT_THAT(error_of([] { return parse_hex("x", "0xabc0xdef"); }), HasSubstr("odd number"));
}

TEST(Hex, RoundTrips) {
    Random random(3);
    for (std::size_t size = 0; size < 100; ++size) {
        const Bytes bytes = random.bytes(size);
        ASSERT_EQ(parse_hex("x", to_hex(bytes)), bytes);
    }
}

TEST(Hex, NamesTheFault) {
    EXPECT_EQ(error_of([] { return parse_hex("x", "00 0g"); }),
              "x: 'g' at character 5 is not a hex digit");
    EXPECT_THAT(error_of([] { return parse_hex("x", "a bc"); }), HasSubstr("odd number"));
    EXPECT_EQ(error_of([] { return parse_digest("x", "00ff"); }), "x: needs 64 hex digits, not 4");
}

TEST(Integer, TakesThreeNotationsUpTo2To64) {
    for (const char* text : {"18446744073709551616", "0x10000000000000000", "2^64", " 2^64\n"}) {
        EXPECT_EQ(parse_integer("x", text, 0, all_indices), all_indices) << text;
    }
    for (const char* text : {"", "-1", "1.5", "1e9", "0x", "2^", "3^2", "12a", "2^65", "2^128",
                             "340282366920938463463374607431768211457"}) {
        EXPECT_THROW(parse_integer("x", text, 0, all_indices), InputError) << text;
    }
}

TEST(Text, InputCannotSteerATerminal) {
    EXPECT_EQ(quote("a\x1b[2J\n"), "'a\\x1b[2J\\x0a'");
    EXPECT_LT(quote(std::string(100'000, 'x')).size(), 300U);
}

TEST(Text, FiguresGetTheUnitThatFits) {
    EXPECT_EQ(with_prefix(8.534e9, "H/s"), "8.53 GH/s");
    EXPECT_EQ(with_prefix(999'990, "H/s"), "1.00 MH/s");
    EXPECT_EQ(with_prefix(6.5e-8, "J/H"), "65.00 nJ/H");
    EXPECT_EQ(byte_size(3U << 29U), "1.5 GiB");
    EXPECT_EQ(duration_text(0.012), "12 ms");
    EXPECT_EQ(duration_text(210), "3.5 min");
}

TEST(NonceFormat, WritesEachForm) {
    EXPECT_EQ(NonceFormat("decimal").show(0), "0");
    EXPECT_EQ(NonceFormat("decimal").show(~u64{0}), "18446744073709551615");
    EXPECT_EQ(NonceFormat("hex").show(0xabc), "abc");
    EXPECT_EQ(NonceFormat("le32").show(0x010203), "03020100");
    EXPECT_EQ(NonceFormat("be64").show(0x010203), "0000000000010203");
    EXPECT_EQ(NonceFormat("alphabet:x:y:4").show(5), "xx:y");
    EXPECT_EQ(NonceFormat("alphabet:abc:4").domain(), (Range{0, 81}));
    EXPECT_EQ(NonceFormat("alphabet:abc:64").domain(), (Range{0, all_indices}));
}

TEST(NonceFormat, RefusesAlphabetsThatAreAmbiguous) {
    for (const char* name : {"octal", "alphabet:abc", "alphabet:a:4", "alphabet:aba:4",
                             "alphabet:ab:0", "alphabet:ab:65", "alphabet:a\xc3\xa9:4"}) {
        EXPECT_THROW(NonceFormat{name}, InputError) << name;
    }
}

TEST(Rule, HoldsAtItsEdge) {
    const auto digest = [](const char* hex) { return parse_hex("x", hex); };
    EXPECT_TRUE(Rule::zero_bits(9).passes(digest("007fff")));
    EXPECT_FALSE(Rule::zero_bits(9).passes(digest("0080")));
    EXPECT_TRUE(Rule::match("c?F").passes(digest("c5f1")));
    EXPECT_FALSE(Rule::match("c?F").passes(digest("c5e1")));
    EXPECT_DOUBLE_EQ(Rule::zero_bits(9).chance(), 1.0 / 512);
    EXPECT_DOUBLE_EQ(Rule::match("c?F").chance(), 1.0 / 256);
}

TEST(Rule, CompactBitsGiveBitcoinsTargets) {
    EXPECT_EQ(to_hex(target_from_compact("x", 0x1d00ffff)), "00000000ffff" + std::string(52, '0'));
    EXPECT_EQ(to_hex(target_from_compact("x", 0x207fffff)), "7fffff" + std::string(58, '0'));
    EXPECT_EQ(to_hex(target_from_compact("x", 0x02123456)), std::string(60, '0') + "1234");
    for (const u32 bits : {0U, 0x01003456U, 0x04923456U, 0xff123456U}) {
        EXPECT_THROW(target_from_compact("x", bits), InputError) << bits;
    }
}

} // namespace
} // namespace sluice::test
