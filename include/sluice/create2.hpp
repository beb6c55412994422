// The search for a salt that gives an Ethereum contract a chosen address.
#pragma once

#include "sluice/types.hpp"

#include <optional>

namespace sluice {

/// Asks for a salt whose address meets every rule that is set. docs/create2.md explains each field.
///
/// The salt is the caller or 20 zero bytes, then the salt prefix or 4 zero bytes, and then the
/// index as 8 big-endian bytes. An address is 40 hex digits. If it has letters of both cases, they
/// must be its checksum (EIP-55).
struct Create2 {
    /// Which of the addresses that meet the rules is the best. Ties go to the lowest index.
    enum class Best : std::uint8_t { none, lowest, most_zero_bytes, most_zero_digits };

    /// The contract that deploys. The default is CreateX with `createx`, and otherwise the
    /// deterministic deployment proxy that Foundry uses. `create3` alone has no default.
    std::optional<std::string> deployer{};
    // Unless `create3` is set, give either the init code or its Keccak-256 hash.
    std::optional<Bytes> init_code{};
    Bytes constructor_args{}; ///< They are ABI-encoded, and follow the init code.
    std::optional<Digest> init_code_hash{};
    bool create3 = false; ///< Deploy through the proxy of Solady's CREATE3.
    bool createx = false; ///< Guard the salt as CreateX does.

    std::optional<std::string> caller{};
    std::optional<std::uint64_t> chain_id{}; ///< With `createx`: bind the salt to this chain.
    /// 4 bytes. With `createx` the first is CreateX's flag, and may be left out.
    std::optional<Bytes> salt_prefix{};
    /// Only compute the address of this salt, in place of a search. It needs no rule.
    std::optional<Digest> salt{};

    // The rules. In a pattern, '?' matches any digit.
    std::optional<std::string> starts_with{};
    std::optional<std::string> ends_with{};
    std::optional<std::string> matching{}; ///< All 40 digits, where 'X' also matches any.
    bool case_sensitive = false;           ///< The patterns' letters must have their case, too.
    std::optional<unsigned> hook_flags{};  ///< The address's lowest 14 bits, for Uniswap v4.
    std::optional<unsigned> leading_zero_bytes{}; ///< At least this many, like the next two.
    std::optional<unsigned> zero_bytes{};
    std::optional<unsigned> zero_digits{};
    bool either = false; ///< One of `leading_zero_bytes` and `zero_bytes` is enough.
    Best best = Best::none;
};

/// What a Create2 comes to.
struct Create2Summary {
    std::string deployer; ///< With "0x" and its checksum.
    double chance = 0;    ///< About this fraction of all salts meets the rules.
};

/// Checks a request without searching. Throws InputError as Engine::create2 would.
Create2Summary summarise(const Create2& request);

} // namespace sluice
