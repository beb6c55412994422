// Heavycoin's hash, and the three functions in it that nothing else here uses.
#pragma once

#include "reference/keccak.hpp"

namespace sluice::reference {

Digest hefty1(std::span<const u8> message);
/// The versions of the SHA-3 competition's final round.
Digest512 groestl512(std::span<const u8> message);
Digest512 blake512(std::span<const u8> message);

/// As it is shown: most significant byte first.
Digest heavycoin(std::span<const u8> message);

} // namespace sluice::reference
