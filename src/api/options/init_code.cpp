#include "api/options/init_code.hpp"

#include "util/input_file.hpp"
#include "util/json.hpp"
#include "util/parse.hpp"
#include "util/text.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace sluice::options {
namespace {

using Json = nlohmann::json;

constexpr std::size_t max_artifact_bytes = std::size_t{64} << 20U;
/// An artifact may hold the whole syntax tree of its source.
constexpr int max_artifact_depth = 1000;

struct Contract {
    std::string name;
    std::string hex;
    std::optional<std::size_t> constructor_inputs{};
};

const Json& member(const Json& json, const char* key) {
    static const Json none;
    const auto found = json.find(key);
    return found == json.end() ? none : *found;
}

/// The combined JSON of old versions of solc has the ABI as a string.
std::optional<std::size_t> constructor_inputs(const Json& abi) {
    const Json parsed =
        abi.is_string() ? Json::parse(abi.get<std::string>(), nullptr, false) : Json();
    const Json& entries = abi.is_string() ? parsed : abi;
    for (const Json& entry : entries) {
        if (member(entry, "type") == "constructor") {
            return member(entry, "inputs").size();
        }
    }
    return entries.is_array() ? std::optional(std::size_t{0}) : std::nullopt;
}

/// Adds `json` to `contracts` if it describes one.
bool add_contract(const std::string& name, const Json& json, std::vector<Contract>& contracts) {
    for (const Json* code :
         {&member(json, "bytecode"), &member(json, "bin"), &member(member(json, "evm"), "bytecode"),
          &member(member(json, "data"), "bytecode")}) {
        if (const Json& hex = code->is_object() ? member(*code, "object") : *code;
            hex.is_string()) {
            contracts.push_back(
                {name, hex.get<std::string>(), constructor_inputs(member(json, "abi"))});
            return true;
        }
    }
    return false;
}

/// solc lists its contracts either as "FILE:NAME", or by file and then by name.
std::vector<Contract> contracts_in_json(const Json& json) {
    std::vector<Contract> contracts;
    if (json.is_string()) {
        return {{"", json.get<std::string>()}};
    }
    if (add_contract("", json, contracts)) {
        return contracts;
    }
    for (const auto& outer : member(json, "contracts").items()) {
        if (!add_contract(outer.key(), outer.value(), contracts)) {
            for (const auto& inner : outer.value().items()) {
                add_contract(inner.key(), inner.value(), contracts);
            }
        }
    }
    return contracts;
}

/// Reads what `solc --bin` prints: each contract's name between rows of '=', "Binary:" and its hex.
std::vector<Contract> contracts_in_listing(std::string_view text) {
    constexpr std::string_view rule = "=======";
    std::vector<Contract> contracts;
    std::string_view name;
    std::string_view heading;
    for (const std::string_view line : split(text, '\n')) {
        if (line.starts_with(rule) && line.size() > 2 * rule.size()) {
            name = trim(line.substr(rule.size(), line.size() - (2 * rule.size())));
        } else if (line == "Binary:") {
            contracts.push_back({std::string(name), ""});
        } else if (heading == "Binary:" && !line.empty() &&
                   line.find(' ') == std::string_view::npos && !line.ends_with(':')) {
            contracts.back().hex += line; // A terminal or an editor may have wrapped the hex.
            continue;
        } else if (heading == "Contract JSON ABI" && !contracts.empty() &&
                   contracts.back().name == name) {
            contracts.back().constructor_inputs = constructor_inputs(Json(line));
        }
        heading = line;
    }
    return contracts;
}

std::vector<Contract> contracts_in(const std::string& option, std::string_view text) {
    if (text.starts_with('{') || text.starts_with('"')) {
        if (is_nested_too_deeply(text, max_artifact_depth)) {
            throw InputError(option, format("is nested more than {} deep", max_artifact_depth));
        }
        try {
            return contracts_in_json(Json::parse(text));
        } catch (const Json::parse_error& error) {
            throw InputError(option, format("is not valid JSON, at byte {}", error.byte));
        } catch (const Json::out_of_range&) {
            throw InputError(option, "is not valid JSON: a number is too large");
        }
    }
    return text.find("=======") != std::string_view::npos
               ? contracts_in_listing(text)
               : std::vector<Contract>{{"", std::string(text)}};
}

} // namespace

InitCode parse_init_code(const std::string& option, std::string_view text) {
    std::vector<Contract> contracts = contracts_in(option, trim(utf8_text(option, text)));
    if (contracts.empty()) {
        throw InputError(option, "has no init code; give a contract's artifact from Foundry or "
                                 "Hardhat, or what solc wrote with --bin");
    }
    std::erase_if(contracts, [](const Contract& contract) {
        return contract.hex.empty() || contract.hex == "0x";
    });
    if (contracts.empty()) {
        throw InputError(
            option,
            "has no init code; an interface, an abstract contract and deployed code have none");
    }
    if (contracts.size() > 1) {
        throw InputError(option, format("has {} contracts, among them {} and {}; give the file of "
                                        "just one, as `solc --bin -o FOLDER` writes it",
                                        contracts.size(), quote(contracts[0].name),
                                        quote(contracts[1].name)));
    }
    if (contracts[0].hex.find("__") != std::string::npos) {
        throw InputError(option, "has a placeholder for a library's address; link the code first");
    }
    return {parse_hex(option, contracts[0].hex), contracts[0].constructor_inputs,
            contracts[0].hex.find("0x", 1) != std::string::npos};
}

InitCode read_init_code(const std::string& option, const std::string& path) {
    if (path.ends_with(".bin-runtime")) {
        throw InputError(option, format("{} holds the deployed code; give the .bin file beside it",
                                        quote(path)));
    }
    return parse_init_code(option, read_file_or_standard_input(option, path, max_artifact_bytes));
}

} // namespace sluice::options
