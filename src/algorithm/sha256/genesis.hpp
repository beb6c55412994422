#pragma once

#include "core/job.hpp"

namespace sluice::sha256 {

/// `block` must have its time. Throws InputError.
DigestJobPtr make_genesis_job(const Genesis& block);

} // namespace sluice::sha256
