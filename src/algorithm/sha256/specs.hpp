// SHA-256 and SHA-256d as members of the puzzle family.
#pragma once

#include "family/puzzle/job.hpp"

namespace sluice::sha256 {

extern const puzzle::HashSpec single_spec;
extern const puzzle::HashSpec double_spec;

/// Returns the search over an 80-byte header's nonces.
DigestJobPtr make_header_job(const Bytes& header, const Rule& rule);

/// Compresses sixteen words into a state of eight.
void absorb(u32* state, const puzzle::Block& block);

} // namespace sluice::sha256
