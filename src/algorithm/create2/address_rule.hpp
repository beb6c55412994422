// The test that an address must pass.
#pragma once

#include "algorithm/create2/deployment.hpp"
#include "core/rule.hpp"

namespace sluice::create2 {

/// An address passes if it meets every part. With its default, a part passes every address.
struct AddressRule {
    Rule pattern{};     ///< It fixes some bits, and has no limit.
    Rule limit{};       ///< A search for the lowest address lowers this as it goes.
    Rule letter_case{}; ///< It applies to the address's checksum_of().
    unsigned zero_bytes = 0;
    unsigned zero_digits = 0;
    // The address must reach one of these two.
    unsigned either_leading_bytes = 0;
    unsigned either_zero_bytes = 0;

    /// Throws InputError if the request's rules are malformed, or no address can meet them all.
    static AddressRule of(const Create2& request);

    /// Returns a rule that only `address` passes, and that uses every part of a kernel's test.
    static AddressRule exactly(const Address& address);

    [[nodiscard]] bool passes(const Address& address) const;

    /// The fraction of addresses that pass. It is exact unless several parts count zeros.
    [[nodiscard]] double chance() const;

    /// Returns the rule that also refuses addresses above `highest`, which must pass this one.
    [[nodiscard]] AddressRule at_most(const Address& highest) const;

    /// Writes the constants that depend on the rule.
    void write(SaltConstants& constants) const;
};

unsigned zero_bytes_in(const Address& address);
unsigned zero_digits_in(const Address& address);

} // namespace sluice::create2
