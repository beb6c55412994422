// How an index becomes a salt, and a salt an address.
#pragma once

#include "algorithm/create2/constants.kernel.h"
#include "reference/contract_address.hpp"
#include "sluice/create2.hpp"

namespace sluice::create2 {

using reference::Address;

struct Deployment {
    Address deployer{};
    Digest init_code_hash{}; ///< With a proxy, it is the proxy's.
    bool has_proxy = false;
    std::array<u8, 24> salt_start{};
    /// CreateX hashes these bytes and then the salt, and deploys with the result.
    std::optional<Bytes> guard{};

    /// Throws InputError if the request is invalid. It ignores the rules.
    static Deployment of(const Create2& request);

    [[nodiscard]] Digest salt_at(u64 index) const;
    /// Computes the address with the reference.
    [[nodiscard]] Address address_at(u64 index) const;

    [[nodiscard]] unsigned hashes() const { return 1U + (guard ? 1U : 0U) + (has_proxy ? 1U : 0U); }

    /// Writes the constants that do not depend on the rule.
    void write(SaltConstants& constants) const;
};

} // namespace sluice::create2
