// The options of solve.
#include "api/options/fields.hpp"
#include "api/options/requests.hpp"
#include "api/registry.hpp"

namespace sluice::options {
namespace {

Group message_group(Puzzle& puzzle) {
    const Names hashes = algorithm_names(&Algorithm::puzzle);
    return {
        "Message",
        {Option("hash", choice(puzzle.hash, hashes), "The hash function: " + join(hashes)),
         Option("prefix", text_or_bytes(puzzle.prefix), "The text before the nonce, up to 1 MiB"),
         Option("prefix-hex", field(Kind::hex_text, puzzle.prefix, read_hex), "The prefix, in hex")
             .excluding({"prefix"}),
         Option("prefix-file", file_contents(puzzle.prefix, Puzzle::max_affix_bytes),
                "Read the prefix from this file, byte for byte; - is standard input")
             .excluding({"prefix", "prefix-hex"})
             .only_in(FrontEnd::program),
         Option("suffix", text_or_bytes(puzzle.suffix), "The text after the nonce, up to 1 MiB"),
         Option("suffix-hex", field(Kind::hex_text, puzzle.suffix, read_hex), "The suffix, in hex")
             .excluding({"suffix"}),
         Option("suffix-file", file_contents(puzzle.suffix, Puzzle::max_affix_bytes),
                "Read the suffix from this file, byte for byte; - is standard input")
             .excluding({"suffix", "suffix-hex"})
             .only_in(FrontEnd::program),
         Option("nonce", field(Kind::name, puzzle.nonce, read_nonce_form),
                "How the nonce is written: decimal, hex, le32, be32, le64, be64, "
                "chars:SET:LENGTH as in chars:a-zA-Z0-9:4, or alphabet:CHARS:LENGTH")
             .with_placeholder("FORM")}};
}

Group rule_group(decltype(Puzzle::rule)& rule) {
    const auto bits = [](const Input& input) {
        return static_cast<unsigned>(parse_count(input.option, input.text, ~0U));
    };
    const auto zero_bits = [=](const Input& input) { return ZeroBits{bits(input)}; };
    const auto target = [](const Input& input) { return Target{read_hex(input)}; };
    const auto match = [](const Input& input) { return Match{input.text}; };
    const auto best = [](const Input& /*input*/) { return Best{}; };
    const auto ends_with = [](const Input& input) { return EndsWith{input.text}; };
    const auto trailing = [=](const Input& input) { return TrailingZeroBits{bits(input)}; };
    const auto at_least = [](const Input& input) { return AtLeast{read_hex(input)}; };
    const auto bit_mask = [](const Input& input) { return BitMask{read_hex(input), {}}; };
    Group group{
        "Rule (give exactly one)",
        exclusive({Option("zero-bits", field(Kind::count, rule, zero_bits),
                          "The digest must start with N zero bits")
                       .required(),
                   Option("target", field(Kind::hex, rule, target),
                          "The digest must be at most this value of its own length"),
                   Option("match", field(Kind::text, rule, match),
                          "The digest must start with these hex digits; ? matches any digit")
                       .with_placeholder("PATTERN"),
                   Option("best", field(Kind::toggle, rule, best),
                          "Find the lowest digest within the range or the time limit"),
                   Option("ends-with", field(Kind::text, rule, ends_with),
                          "The digest must end with these hex digits; ? matches any digit")
                       .with_placeholder("PATTERN"),
                   Option("trailing-zero-bits", field(Kind::count, rule, trailing),
                          "The digest must end with N zero bits"),
                   Option("at-least", field(Kind::hex, rule, at_least),
                          "The digest must be at least this value of its own length"),
                   Option("bit-mask", field(Kind::hex, rule, bit_mask),
                          "The digest's bits under this mask of its own length must be those of "
                          "--equals")})};
    // Rows are stored in order, so the rule is a BitMask by now.
    const auto equals = [&rule](const Input& input) {
        std::get<BitMask>(rule).equals = read_hex(input);
    };
    group.options.push_back(
        Option("equals", {Kind::hex, equals}, "The bits that --bit-mask asks for")
            .needing({"bit-mask"}));
    return group;
}

} // namespace

Table table_for(Puzzle& puzzle) { return {message_group(puzzle), rule_group(puzzle.rule)}; }

} // namespace sluice::options
