#include "algorithm/create2/deployment.hpp"

#include "reference/keccak.hpp"
#include "util/bytes.hpp"
#include "util/parse.hpp"
#include "util/text.hpp"

#include <algorithm>

namespace sluice::create2 {
namespace {

constexpr const char* deterministic_deployer = "0x4e59b44847b379578588920cA78FbF26c0B4956C";
constexpr const char* createx_deployer = "0xba5Ed099633D3B313e4D5F7bdc1305d3c28ba5Ed";
/// Solady, Solmate and CreateX all deploy this proxy, which deploys whatever it is sent.
constexpr std::string_view proxy_init_code = "67363d3d37363d34f03d5260086018f3";
constexpr std::size_t flag_at = sizeof(Address); ///< CreateX reads this byte of the salt.

Address read_address(const char* option, std::string_view text) {
    const Bytes bytes = parse_hex(option, text);
    Address address{};
    if (bytes.size() != address.size()) {
        throw InputError(option, format("an address has 40 hex digits, not {}", 2 * bytes.size()));
    }
    std::ranges::copy(bytes, address.begin());
    const auto letters_of = [](std::string digits) {
        std::erase_if(digits, [](char c) { return hex_digit(c).value_or(0) < 10; });
        return digits;
    };
    const std::string letters = letters_of(std::string(text));
    const bool has_both_cases =
        letters != lower_case(letters) && letters.find_first_of("abcdef") != std::string::npos;
    // The right checksum is not shown, as it would invite the user to copy a mistyped address.
    if (has_both_cases && letters != letters_of(reference::checksummed(address))) {
        throw InputError(
            option, format("{} has a wrong checksum (EIP-55), so it may be mistyped; copy it again",
                           quote(text)));
    }
    return address;
}

Address deployer_of(const Create2& request) {
    if (!request.deployer && request.create3 && !request.createx) {
        throw InputError("deployer", "is required for CREATE3, unless CreateX deploys");
    }
    return read_address(
        "deployer",
        request.deployer.value_or(request.createx ? createx_deployer : deterministic_deployer));
}

Digest init_code_hash_of(const Create2& request) {
    if (request.create3) {
        return reference::keccak256(parse_hex("create3", proxy_init_code));
    }
    if (request.init_code_hash && (request.init_code || !request.constructor_args.empty())) {
        throw InputError("init-code-hash",
                         "cannot be combined with init code or a constructor's arguments");
    }
    if (request.init_code_hash) {
        return *request.init_code_hash;
    }
    if (!request.init_code) {
        throw InputError("init-code",
                         "is required, unless you give its file or its hash, or use CREATE3");
    }
    return reference::Keccak256()
        .update(*request.init_code)
        .update(request.constructor_args)
        .digest();
}

Bytes salt_start_of(const Create2& request, const Address& caller) {
    if (request.salt && request.salt_prefix) {
        throw InputError("salt-prefix", "cannot be combined with a whole salt");
    }
    if (request.salt) {
        if (request.caller && !request.createx &&
            !std::equal(caller.begin(), caller.end(), request.salt->begin())) {
            throw InputError("salt", "does not start with the caller");
        }
        return {request.salt->begin(), request.salt->begin() + 24};
    }
    Bytes prefix = request.salt_prefix.value_or(Bytes(request.createx ? 3 : 4));
    if (request.createx && prefix.size() == 3) {
        prefix.insert(prefix.begin(), request.chain_id ? 1 : 0);
    }
    if (prefix.size() != 4) {
        throw InputError("salt-prefix", format("needs {}8 hex digits, not {}",
                                               request.createx ? "6 or " : "", 2 * prefix.size()));
    }
    prefix.insert(prefix.begin(), caller.begin(), caller.end());
    return prefix;
}

/// Returns what CreateX's function _guard hashes before the salt. Each value takes 32 bytes.
Bytes guard_of(const Create2& request, const Address& caller, std::span<const u8> salt) {
    const auto starts_with = [&](const Address& address) {
        return std::ranges::equal(salt.first(flag_at), address);
    };
    const bool starts_with_zeros = starts_with({});
    if (!starts_with_zeros && !request.caller) {
        throw InputError(
            "caller",
            "is required for this salt, as CreateX checks whether the salt starts with it");
    }
    Bytes guard;
    if (!starts_with_zeros && !starts_with(caller)) {
        return guard;
    }
    if (salt[flag_at] != (request.chain_id ? 1 : 0)) {
        throw InputError(request.salt ? "salt" : "salt-prefix",
                         format("CreateX needs the salt's 21st byte to be 01 with a chain's id and "
                                "00 without one, and it is {:02x}",
                                salt[flag_at]));
    }
    if (!starts_with_zeros) {
        guard.resize(12);
        append(guard, caller);
    }
    if (request.chain_id) {
        guard.resize(guard.size() + 24);
        append_be64(guard, *request.chain_id);
    }
    return guard;
}

void write_padded_block(std::initializer_list<std::span<const u8>> parts,
                        std::span<u64, SALT_BLOCK_LANES> lanes) {
    Bytes block;
    for (const std::span<const u8> part : parts) {
        append(block, part);
    }
    block.push_back(0x01);
    block.resize(lanes.size_bytes());
    block.back() = 0x80;
    std::memcpy(lanes.data(), block.data(), block.size());
}

} // namespace

Deployment Deployment::of(const Create2& request) {
    if (request.chain_id && !request.createx) {
        throw InputError("chain-id", "applies only to CreateX");
    }
    const Address caller = request.caller ? read_address("caller", *request.caller) : Address{};
    Deployment deployment{deployer_of(request), init_code_hash_of(request), request.create3};
    std::ranges::copy(salt_start_of(request, caller), deployment.salt_start.begin());
    if (request.createx) {
        deployment.guard = guard_of(request, caller, deployment.salt_start);
    }
    return deployment;
}

Digest Deployment::salt_at(u64 index) const {
    Digest salt{};
    std::ranges::copy(memory_of(__builtin_bswap64(index)),
                      std::ranges::copy(salt_start, salt.begin()).out);
    return salt;
}

Address Deployment::address_at(u64 index) const {
    const Digest salt = guard
                            ? reference::Keccak256().update(*guard).update(salt_at(index)).digest()
                            : salt_at(index);
    const Address deployed = reference::create2_address(deployer, salt, init_code_hash);
    return has_proxy ? reference::first_created_address(deployed) : deployed;
}

void Deployment::write(SaltConstants& constants) const {
    const Digest salt = salt_at(0);
    write_padded_block({guard.value_or(Bytes{}), salt}, constants.blocks[GUARD_HASH]);
    write_padded_block({Bytes{0xff}, deployer, guard ? Digest{} : salt, init_code_hash},
                       constants.blocks[CREATE2_HASH]);
    write_padded_block({Bytes{0xd6, 0x94}, Address{}, Bytes{0x01}}, constants.blocks[CREATE_HASH]);
    constants.guard_lanes = guard ? static_cast<u32>((guard->size() + salt.size()) / 8) : 0;
    constants.has_proxy = has_proxy ? 1 : 0;
}

} // namespace sluice::create2
