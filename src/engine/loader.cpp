#include "engine/loader.hpp"

#include "util/fingerprint.hpp"

#include <bit>

namespace sluice {
namespace {

constexpr std::size_t max_self_tests_kept = 256;

/// Identifies what a self-test has checked. That includes a dataset that the device built, so each
/// new DAG gets a new self-test.
u64 self_test_key(const Plan& plan, const Tuning& tuning) {
    const Kernel& kernel = plan.kernel;
    const bool has_built_dataset = !plan.datasets.empty() && plan.datasets.front().builder;
    return fingerprint(format("{} {} {} {} {} {} {}",
                              has_built_dataset ? plan.datasets.front().id : "", kernel.source,
                              std::bit_cast<std::uintptr_t>(kernel.cpu.search), kernel.span,
                              tuning.block_size, tuning.grid_size, tuning.register_cap));
}

} // namespace

TestedProgram Loader::load(const PlannedJob& next, TestedProgram previous,
                           const BuildCallback& on_progress) {
    carried_over_ = datasets_.resident(next.plan.datasets);
    // The look-ahead thread may be about to allocate as much again, and could take the memory that
    // `previous` frees. Unless there is room for both, let it finish if it builds what `next`
    // needs, and otherwise cancel it.
    if (look_ahead_result_.valid() && !datasets_.has_room_for(next.plan.datasets, 2)) {
        next.plan.datasets == later_datasets_ ? look_ahead_result_.wait() : cancel_look_ahead();
    }
    previous = {};
    TestedProgram tested = prepare(next, on_progress);
    carried_over_.clear();
    return tested;
}

bool Loader::look_ahead(std::optional<PlannedJob> later) {
    if (look_ahead_result_.valid() &&
        look_ahead_result_.wait_for(std::chrono::seconds(0)) != std::future_status::ready) {
        return false;
    }
    Buffers still_wanted = later ? datasets_.resident(later->plan.datasets) : Buffers{};
    look_ahead_result_ = {};
    if (!later) {
        return true;
    }
    const auto work = [this](const PlannedJob& next, const Buffers& /*kept_meanwhile*/) {
        if (!datasets_.has_room_for(next.plan.datasets)) {
            // Checking one index makes the host compute what the reference needs, such as a light
            // cache.
            static_cast<void>(next.job->check(next.plan.range.first));
            static_cast<void>(device_->load(next.plan.kernel, next.tuning, {}));
            return Buffers{};
        }
        const TestedProgram tested = prepare(next, [this](const Build&) {
            if (cancelling_) {
                throw BuildCancelled();
            }
        });
        return datasets_.resident(next.plan.datasets);
    };
    later_datasets_ = later->plan.datasets;
    look_ahead_result_ =
        std::async(std::launch::async, work, std::move(*later), std::move(still_wanted));
    return true;
}

void Loader::discard_datasets(TestedProgram previous) {
    previous = {};
    carried_over_.clear();
    cancel_look_ahead();
    passed_self_tests_.clear();
}

TestedProgram Loader::prepare(const PlannedJob& next, const BuildCallback& on_progress) {
    const auto& [job, tuning, plan] = next;
    if (plan.constants.size() > Plan::max_constant_bytes) {
        throw std::logic_error("a plan has more constants than a kernel can take");
    }
    TestedProgram tested{
        device_->load(plan.kernel, tuning, datasets_.get(plan.datasets, on_progress))};
    tested.self_test_size = self_test_size(plan, tested.program->shape());
    find_expected_hits(*tested.program, next, device_->info());
    const u64 key = self_test_key(plan, tuning);
    if (const std::scoped_lock lock(self_tests_mutex_);
        passed_self_tests_[key] >= tested.self_test_size) {
        tested.self_test_size = passed_self_tests_[key];
        return tested;
    }
    self_test(*tested.program, next, device_->info());
    const std::scoped_lock lock(self_tests_mutex_);
    if (passed_self_tests_.size() > max_self_tests_kept) {
        passed_self_tests_.clear();
    }
    passed_self_tests_[key] = tested.self_test_size;
    return tested;
}

void Loader::cancel_look_ahead() {
    cancelling_ = true;
    look_ahead_result_ = {};
    cancelling_ = false;
}

} // namespace sluice
