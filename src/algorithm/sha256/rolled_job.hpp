#pragma once

#include "core/job.hpp"

namespace sluice::sha256 {

/// A job over an 80-byte header's nonces, and up to the five lowest bits that `version_mask` sets.
/// An index is the nonce, followed by those bits.
DigestJobPtr make_rolled_job(const Bytes& header, u32 version_mask, const Rule& rule);

} // namespace sluice::sha256
