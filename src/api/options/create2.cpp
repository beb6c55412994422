// The options of create2.
#include "api/options/fields.hpp"
#include "api/options/init_code.hpp"
#include "api/options/requests.hpp"

namespace sluice::options {
namespace {

/// Nobody would take these values for text, so Python takes them with or without "0x".
template <class Member, class Parse> Field any_hex(Member& member, const Parse& parse) {
    return field(Kind::hex_text, member, parse);
}

constexpr std::size_t abi_word_bytes = 32;

void warn_if_like_a_hash(const Input& input, const Bytes& code) {
    if (code.size() == sizeof(Digest)) {
        input.warn(input.option,
                   "has 32 bytes; if they are the code's hash, give them as the init code's hash");
    }
}

/// Hand-written code may take packed arguments, so their length earns only a warning.
Bytes read_constructor_args(const Input& input) {
    Bytes arguments = read_hex(input);
    if (arguments.size() % abi_word_bytes != 0) {
        input.warn(input.option, format("has {} bytes, but ABI-encoded arguments are padded to "
                                        "multiples of 32",
                                        arguments.size()));
    }
    return arguments;
}

/// Compares the arguments with the number of `inputs` that the contract's ABI gives.
void check_constructor_args(const Input& input, const Bytes& arguments, std::size_t inputs) {
    if (inputs > 0 && arguments.empty()) {
        throw InputError("constructor-args",
                         "is required, because the contract's constructor takes arguments, and "
                         "its address depends on them");
    }
    if (arguments.size() < inputs * abi_word_bytes) {
        throw InputError("constructor-args",
                         format("has {} bytes, but the contract's constructor takes at least {}; "
                                "each argument must be ABI-encoded",
                                arguments.size(), inputs * abi_word_bytes));
    }
    if (inputs == 0 && !arguments.empty()) {
        input.warn("constructor-args",
                   "changes the address, although the contract's constructor takes no arguments");
    }
}

Group deployment_group(Create2& request) {
    // An unset variable of the shell must not turn into a search for the wrong contract.
    const auto init_code = [](const Input& input) {
        if (trim(input.text).empty()) {
            throw InputError(input.option, "is empty; write 0x if you mean that");
        }
        Bytes code = read_hex(input);
        warn_if_like_a_hash(input, code);
        return code;
    };
    // Rows are stored in order, so the constructor's arguments are known by now.
    const auto init_code_file = [&request](const Input& input) {
        InitCode read = read_init_code(input.option, read_path(input));
        warn_if_like_a_hash(input, read.bytes);
        if (read.constructor_inputs && !request.create3) {
            check_constructor_args(input, request.constructor_args, *read.constructor_inputs);
        }
        if (read.is_joined) {
            input.warn(
                input.option,
                "has several values that start with 0x, which are joined into one init code");
        }
        return std::move(read.bytes);
    };
    return {
        "Deployment",
        {Option("deployer", any_hex(request.deployer, read_text), "The contract that deploys")
             .with_placeholder("ADDRESS")
             .with_default("0x4e59...956C, or CreateX with --createx"),
         Option("create3", toggle(request.create3),
                "Deploy through Solady's CREATE3 proxy, which needs no init code"),
         Option("createx", toggle(request.createx), "Guard the salt as CreateX does"),
         Option("constructor-args", any_hex(request.constructor_args, read_constructor_args),
                "The constructor's ABI-encoded arguments, which follow the init code"),
         Option("init-code", any_hex(request.init_code, init_code),
                "The code that creates the contract"),
         Option(
             "init-code-file", field(Kind::path, request.init_code, init_code_file),
             "Read the init code from Foundry's, Hardhat's or solc's output; - is standard input")
             .excluding({"init-code"}),
         Option("init-code-hash", any_hex(request.init_code_hash, read_digest),
                "The Keccak-256 hash of the init code")
             .excluding({"constructor-args", "init-code", "init-code-file"})}};
}

Group salt_group(Create2& request) {
    return {"Salt",
            {Option("caller", any_hex(request.caller, read_text),
                    "Start the salt with this address, and not with 20 zero bytes")
                 .with_placeholder("ADDRESS"),
             Option("chain-id", count(request.chain_id),
                    "Use CreateX's protection against redeploying on another chain")
                 .needing({"createx"}),
             Option("salt-prefix", any_hex(request.salt_prefix, read_hex),
                    "The 4 bytes between the caller and the index")
                 .with_default("zeros"),
             Option("salt", any_hex(request.salt, read_digest),
                    "Only print the address that this salt gives")
                 .excluding({"salt-prefix"})}};
}

Group address_group(Create2& request) {
    return {
        "Rules (the address must meet all that you give)",
        {Option("starts-with", text(request.starts_with),
                "The address must start with these hex digits; ? matches any digit")
             .with_placeholder("PATTERN"),
         Option("ends-with", text(request.ends_with), "The address must end with these hex digits")
             .with_placeholder("PATTERN"),
         Option("matching", text(request.matching),
                "The address must match these 40 digits; X or ? matches any digit")
             .with_placeholder("PATTERN"),
         Option("case-sensitive", toggle(request.case_sensitive),
                "The letters of a pattern must also have their case in the checksummed address")
             .needing({"starts-with", "ends-with", "matching"}),
         Option("hook-flags",
                often_in_hex(count(request.hook_flags),
                             [](std::string_view digits) {
                                 return digits.ends_with("00") && read_digits(digits, 16) < 0x4000U;
                             }),
                "The lowest 14 bits must be N, such as 0x2400, for a hook of Uniswap v4"),
         Option("leading-zero-bytes", count(request.leading_zero_bytes),
                "The address must start with at least N zero bytes"),
         Option("zero-bytes", count(request.zero_bytes),
                "The address must have at least N zero bytes, anywhere"),
         Option("either", toggle(request.either),
                "Meeting one of --leading-zero-bytes and --zero-bytes is enough"),
         Option("zero-digits", count(request.zero_digits),
                "The address must have at least N zero digits, anywhere")}};
}

Group best_group(Create2::Best& best) {
    const auto choose = [&](Create2::Best chosen) {
        return field(Kind::toggle, best, [chosen](const Input& /*input*/) { return chosen; });
    };
    return {"The best address within the range or the time limit (give at most one)",
            exclusive({Option("best", choose(Create2::Best::lowest),
                              "Find the lowest address, which has the most leading zeros"),
                       Option("most-zero-bytes", choose(Create2::Best::most_zero_bytes),
                              "Find the address with the most zero bytes"),
                       Option("most-zero-digits", choose(Create2::Best::most_zero_digits),
                              "Find the address with the most zero digits")})};
}

} // namespace

Table table_for(Create2& request) {
    return {deployment_group(request), salt_group(request), address_group(request),
            best_group(request.best)};
}

} // namespace sluice::options
