#include "reference/contract_address.hpp"

#include "reference/keccak.hpp"
#include "util/bytes.hpp"
#include "util/text.hpp"

#include <algorithm>

namespace sluice::reference {
namespace {

Address end_of(const Digest& digest) {
    Address address{};
    std::ranges::copy(std::span(digest).last(address.size()), address.begin());
    return address;
}

} // namespace

Address create2_address(const Address& deployer, const Digest& salt, const Digest& init_code_hash) {
    return end_of(Keccak256()
                      .update(Bytes{0xff})
                      .update(deployer)
                      .update(salt)
                      .update(init_code_hash)
                      .digest());
}

// The message is the RLP list of the creator and its nonce, which starts at 1 (EIP-161).
Address first_created_address(const Address& creator) {
    return end_of(
        Keccak256().update(Bytes{0xd6, 0x94}).update(creator).update(Bytes{0x01}).digest());
}

Digest checksum_of(const Address& address) { return keccak256(to_bytes(to_hex(address))); }

std::string checksummed(const Address& address) {
    const std::string checksum = to_hex(checksum_of(address));
    std::string digits = to_hex(address);
    for (std::size_t i = 0; i < digits.size(); ++i) {
        if (digits[i] >= 'a' && checksum[i] >= '8') {
            digits[i] = static_cast<char>(digits[i] - 'a' + 'A');
        }
    }
    return "0x" + digits;
}

} // namespace sluice::reference
