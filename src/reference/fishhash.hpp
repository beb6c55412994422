// FishHash, the proof of work of Iron Fish. It computes the dataset's items from the light cache as
// they are needed.
#pragma once

#include "reference/ethash.hpp"

namespace sluice::reference {

/// `header` holds the nonce already.
ProofOfWork fishhash(const LightDataset& dataset, std::span<const u8> header);

} // namespace sluice::reference
