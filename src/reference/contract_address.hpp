// The addresses of Ethereum's contracts.
#pragma once

#include "platform/ints.hpp"
#include "sluice/types.hpp"

#include <span>

namespace sluice::reference {

using Address = std::array<u8, 20>;

/// Returns the address that the instruction CREATE2 gives (EIP-1014).
Address create2_address(const Address& deployer, const Digest& salt, const Digest& init_code_hash);

/// Returns the address that the instruction CREATE gives to the first contract that `creator`,
/// which is itself a contract, deploys.
Address first_created_address(const Address& creator);

/// Returns the hash whose digits decide the case of an address's letters (EIP-55).
Digest checksum_of(const Address& address);

/// Returns "0x" and the address's digits, with each letter in the case that EIP-55 gives it.
std::string checksummed(const Address& address);

} // namespace sluice::reference
