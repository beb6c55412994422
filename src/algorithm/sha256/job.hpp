#pragma once

#include "algorithm/sha256/layout.hpp"
#include "core/job.hpp"

namespace sluice::sha256 {

DigestJobPtr make_job(Message message, const Rule& rule);

} // namespace sluice::sha256
