#include "function/algorithm.hpp"

#include "function/cipher_job.hpp"
#include "util/clock.hpp"
#include "util/parse.hpp"

#include <future>
#include <thread>

namespace sluice::function {
namespace {

void require_valid(const Function& function) {
    if (function.data.size() > Function::max_data_bytes) {
        throw InputError("data", format("has {} bytes, and the limit is {}", function.data.size(),
                                        Function::max_data_bytes));
    }
    if (function.table && function.table->empty()) {
        throw InputError("table", "is empty");
    }
    const auto* histogram = std::get_if<Histogram>(&function.goal);
    const auto* ranking = std::get_if<Ranking>(&function.goal);
    if (histogram != nullptr) {
        require_between("histogram", histogram->bins, 1, Histogram::max_bins);
    } else if (ranking != nullptr) {
        require_between(ranking->prefers_lowest ? "bottom" : "top", ranking->count, 1,
                        Ranking::max_count);
    }
    const bool counts = histogram != nullptr || std::holds_alternative<CountHits>(function.goal);
    if (function.with_score && counts) {
        throw InputError("with-score", "needs hits, and a count or a histogram has none");
    }
    if (function.is_sliced && (histogram != nullptr || ranking != nullptr)) {
        throw InputError("sliced", "is for searches and counts, not for histograms or rankings");
    }
    if (!function.expected_hits.empty() && histogram != nullptr) {
        throw InputError("expect", "needs hits, and a histogram has none");
    }
    if (function.score_limit && ranking == nullptr) {
        throw InputError("score-limit", "applies only to the top or the bottom scores");
    }
}

/// Calls `check`, which gives `index` to the reference, on a thread of its own. That thread is left
/// behind if the function never returns. Any failure becomes an InputError for `option`.
void check_in_time(const char* option, const Job& job, u64 index, double timeout,
                   std::function<void()> check) {
    std::packaged_task<void()> task(std::move(check));
    std::future<void> done = task.get_future();
    std::thread(std::move(task)).detach();
    if (done.wait_for(Seconds(timeout)) != std::future_status::ready) {
        throw InputError(option, job.explain_stall({index, 1}, timeout).value_or(""));
    }
    try {
        done.get();
    } catch (const UntestableIndex& error) {
        throw InputError(option, error.what());
    }
}

void confirm_expected_hit(const JobPtr& job, u64 index) {
    const JobPtr unlimited = job->with_score_limit(std::nullopt);
    const bool passes = (unlimited ? unlimited : job)->check(index).has_value();
    job->check_own_code({index, 1});
    if (!passes) {
        throw InputError("expect", format("the function does not pass index {} on the CPU", index));
    }
}

FunctionSearch search_of(const std::shared_ptr<const FunctionJob>& job) {
    return {job, job->compiled().dependencies(), job->compiled().translation().cpu_only_because};
}

JobPtr sample_job(const Workload& workload, u32 /*serial*/, unsigned /*hit_bits*/) {
    const Function function = workload.function.value_or(Function{});
    if (std::holds_alternative<Ranking>(function.goal)) {
        throw InputError("file",
                         "a ranking cannot be measured, as its work changes with its results");
    }
    return prepare_search(function, {0, all_indices}, DeviceOptions{}.device_timeout).job;
}

} // namespace

FunctionSearch prepare_search(const Function& function, Range domain, double timeout) {
    require_valid(function);
    const auto job = std::make_shared<const FunctionJob>(Use{function}, domain);
    for (const u64 index : function.expected_hits) {
        check_in_time("expect", *job, index, timeout, [=] { confirm_expected_hit(job, index); });
    }
    return search_of(job);
}

FunctionSearch prepare_search(const KeySearch& search, double timeout) {
    const auto job = CipherJob::of(search);
    check_in_time("file", *job, 0, timeout, [=] { job->require_right_sizes(); });
    return search_of(job);
}

const Algorithm& algorithm() {
    static const Algorithm one{.name = "function", .sample = sample_job};
    return one;
}

} // namespace sluice::function
