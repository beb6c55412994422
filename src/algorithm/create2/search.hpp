// Turns a request for a salt into a job.
#pragma once

#include "core/job.hpp"
#include "sluice/create2.hpp"

namespace sluice::create2 {

struct SaltSearch {
    JobPtr job;
    /// All that decides which indices pass, and which is the best. It is the same however the
    /// request spelled that. Checkpoints store its hash, so its form must never change.
    std::string definition;
    std::optional<u64> only_index; ///< It is set if the request gives a whole salt.
};

/// Throws InputError if the request is invalid.
SaltSearch prepare_search(const Create2& request);

} // namespace sluice::create2
