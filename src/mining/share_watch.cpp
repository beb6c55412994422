#include "mining/share_watch.hpp"

#include "util/text.hpp"

namespace sluice::mining {
namespace {

/// Any pool is left once it has rejected this many shares in a row, over this many jobs.
constexpr unsigned max_rejections = 32;
constexpr unsigned max_rejected_jobs = 3;
/// With a backup this many suffice, if they span the response timeout. A burst of stale shares at a
/// change of job does not.
constexpr unsigned max_rejections_with_backup = 5;

} // namespace

void ShareWatch::on_result(double now, bool is_accepted, bool is_waiting) {
    waiting_since_ = is_waiting ? std::optional(now) : std::nullopt;
    if (is_accepted) {
        rejections_ = rejected_jobs_ = 0;
        role_ = role_ == Role::unproven ? Role::has_backup : role_;
        return;
    }
    first_rejection_ = rejections_++ == 0 ? now : first_rejection_;
    last_rejection_ = now;
}

std::optional<std::string> ShareWatch::why_to_leave(double now) const {
    const bool is_unproven = role_ == Role::unproven;
    if (now - waiting_since_.value_or(now) >
        response_timeout_ * (is_unproven ? 1 : share_timeout_factor)) {
        return "the server does not answer shares";
    }
    if (is_unproven && rejections_ > 0) {
        return "the server still rejects shares";
    }
    if ((rejections_ >= max_rejections && rejected_jobs_ >= max_rejected_jobs) ||
        (role_ == Role::has_backup && rejections_ >= max_rejections_with_backup &&
         last_rejection_ - first_rejection_ >= response_timeout_)) {
        return format("the server rejected {} shares in a row", rejections_);
    }
    return std::nullopt;
}

} // namespace sluice::mining
