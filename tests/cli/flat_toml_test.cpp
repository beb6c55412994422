// The values of a configuration file, in each spelling that TOML has for them.
#include "cli/flat_toml.hpp"

#include <gmock/gmock.h>

namespace sluice::test {
namespace {

using cli::parse_flat_toml;
using TomlType = cli::ConfigValue::Type;
using TomlCases = std::vector<std::pair<std::string, std::string>>;

void expect_values(TomlType type, const TomlCases& cases) {
    for (const auto& [written, meant] : cases) {
        const cli::ConfigValue value = parse_flat_toml("key = " + written).at(0).values.at(0);
        EXPECT_EQ(value.type, type) << written;
        EXPECT_EQ(value.text, meant) << written;
    }
}

TEST(FlatToml, EveryKindOfStringIsRead) {
    expect_values(TomlType::string, {{R"("")", ""},
                                     {R"("a # 'b'" # c)", "a # 'b'"},
                                     {R"("\b\t\n\f\r\"\\")", "\b\t\n\f\r\"\\"},
                                     {R"("\u00e9\U0001F600é")", "é😀é"},
                                     {R"('C:\new\"')", R"(C:\new\")"},
                                     {"'''\r\na\\\r\n'b'''''", "a\\\n'b''"},
                                     {"\"\"\"a \\ \n\n\t é\"\"\"", "a é"}});
}

TEST(FlatToml, NumbersAreGivenInDecimal) {
    expect_values(TomlType::integer, {{"+1_000", "1000"},
                                      {"-0", "0"},
                                      {"0xfF", "255"},
                                      {"0o17", "15"},
                                      {"0b0_11", "3"},
                                      {"-9223372036854775808", "-9223372036854775808"}});
    expect_values(TomlType::real,
                  {{"0.5", "0.5"}, {"-1_0.50", "-10.5"}, {"25E-02", "0.25"}, {"+inf", "inf"}});
    expect_values(TomlType::boolean, {{"true", "true"}, {"false#", "false"}});
}

TEST(FlatToml, AWordThatOnlyResemblesAValueHasNoType) {
    for (const char* word : {"010", "1__0", "_1", "1_", "-0x1", "0X1", "0b2", "9223372036854775808",
                             "1.", ".5", "01.5", "1e", "1.2.3", "True", "07:32:00"}) {
        expect_values(TomlType::other, {{word, ""}});
    }
}

TEST(FlatToml, AListMaySpanLinesAndEndWithAComma) {
    const auto entries = parse_flat_toml("# é\r\n\r\n'a b' = [ # c\n 1 , \n'x', ]\n\tb=[]");
    ASSERT_EQ(entries.size(), 2U);
    EXPECT_THAT(entries[0], testing::FieldsAre("a b", 3U, true, testing::SizeIs(2)));
    EXPECT_THAT(entries[1], testing::FieldsAre("b", 6U, true, testing::IsEmpty()));
}

TEST(FlatToml, AMistakeIsNamedWithItsPlace) {
    const TomlCases mistakes{{"[pool]", "line 1, column 1 (a config has no sections)"},
                             {"a.b = 1", "line 1, column 2 (expected =)"},
                             {"a =\n1", "line 1, column 4 (expected a value)"},
                             {"a = [[1]]", "line 1, column 6 (expected a value)"},
                             {"a = [1 2]", "line 1, column 8 (expected a comma or ])"},
                             {"a = 1 2", "line 1, column 7 (expected the end of the line)"},
                             {"a = 1\n'a' = 1", "line 2, column 8 (an earlier line has this key"},
                             {"a = 'x\n'", "line 1, column 7 (a closing quote is missing)"},
                             {"a = '''x\n", "line 2, column 1 (a closing quote is missing)"},
                             {R"(a = "C:\Users")", "line 1, column 10 (this escape is unknown"},
                             {R"(a = "\ud800")", "line 1, column 8 (this escape is unknown"},
                             {"# caf\xe9", "line 1, column 6 (a byte is not UTF-8)"},
                             {"a = '\x1b'", "line 1, column 6 (there is a control character)"}};
    for (const auto& mistake : mistakes) {
        EXPECT_THAT([&] { parse_flat_toml(mistake.first); },
                    testing::ThrowsMessage<cli::TomlError>(testing::StartsWith(mistake.second)));
    }
}

} // namespace
} // namespace sluice::test
