// The job that tests salts.
#pragma once

#include "algorithm/create2/address_rule.hpp"
#include "core/job.hpp"

namespace sluice::create2 {

/// `best` says how the job ranks its hits.
JobPtr make_job(const Deployment& deployment, const AddressRule& rule,
                Create2::Best best = Create2::Best::none);

} // namespace sluice::create2
