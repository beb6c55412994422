// What becomes of a device that fails or hangs, and of the search that it was part of.
#include "engine/loop.hpp"
#include "engine/range_tracker.hpp"
#include "engine/search.hpp"
#include "support/checks.hpp"
#include "support/cue.hpp"
#include "support/scratch.hpp"
#include "support/scripted.hpp"

namespace sluice::test {
namespace {

TEST(RestartPolicy, TheWaitDoublesUntilTheDeviceHasRunForAMinute) {
    RestartPolicy policy;
    double now = 0;
    std::vector<double> delays;
    for (int failure = 0; failure < 8; ++failure) {
        delays.push_back(policy.on_failure(now, true));
        EXPECT_FALSE(policy.is_due(now + delays.back() - 0.1));
        EXPECT_TRUE(policy.is_due(now + delays.back()));
        now += delays.back() + 59;
    }
    EXPECT_THAT(delays, ElementsAre(1, 2, 4, 8, 16, 32, 60, 60));
    EXPECT_FALSE(policy.is_hopeless());
    EXPECT_EQ(policy.on_failure(now + 1, true), 1);
}

TEST(RestartPolicy, ADeviceIsHopelessIfItNeverWorkedOrFiveRestartsDidNotHelp) {
    RestartPolicy policy;
    policy.on_failure(0, false);
    EXPECT_TRUE(policy.is_hopeless());
    policy.on_failure(0, true);
    for (int restart = 0; restart < 5; ++restart) {
        EXPECT_FALSE(policy.is_hopeless());
        policy.on_failure(0, false);
    }
    EXPECT_TRUE(policy.is_hopeless());
}

TEST(Restarts, AWorkerOfAnEarlierGenerationCannotTouchItsSuccessorsLease) {
    const JobPtr job = listed_job({});
    RangeTracker tracker({0, 100}, collect_all(job, 1));
    Scheduler scheduler(tracker, {"gpu0"});
    const Scheduler::Request request{job.get(), {0, 100}, 10};
    const WorkerId hung{0};
    ASSERT_TRUE(scheduler.take(hung, request, false));
    while (scheduler.wait(Seconds(0.001), 0).empty()) {
    }
    const WorkerId successor = scheduler.readmit(0);
    ASSERT_TRUE(scheduler.take(successor, request, false));

    scheduler.finish(hung, 10, {});
    scheduler.report_false_hits(hung, 1);
    scheduler.give_back(hung);
    scheduler.fail(hung, std::make_exception_ptr(DeviceError("late")));
    EXPECT_FALSE(scheduler.take(hung, request, false));
    EXPECT_EQ(tracker.searched(), 0U);
    EXPECT_EQ(scheduler.snapshot().devices[0].error, "");
    scheduler.finish(successor, 10, {});
    EXPECT_EQ(tracker.searched(), 10U);
}

TEST(Restarts, ADeviceThatHangsPartWayThroughItsDagGetsNoExtraTime) {
    RangeTracker tracker({0, 100}, collect_all(listed_job({}), 1));
    Scheduler scheduler(tracker, {"building", "compiling"});
    scheduler.report_build({0}, {"the DAG", 0.5, 1});
    scheduler.report_build({1}, {"the DAG", 1, 1});
    const auto failures = scheduler.wait(Seconds(0.02), 0.01);
    ASSERT_EQ(failures.size(), 1U);
    EXPECT_EQ(failures[0].device, 0U);
}

TEST(Restarts, ADeviceThatHangsInItsSelfTestGetsNoExtraTime) {
    RangeTracker tracker({0, 100}, collect_all(listed_job({}), 1));
    Scheduler scheduler(tracker, {"hung", "compiling", "testing"});
    std::vector<std::size_t> failed;
    for (u64 call = 1; call <= 8; ++call) {
        for (const auto& failure :
             scheduler.wait(Seconds(0.01), 0.025, std::array<u64, 3>{1, 0, call})) {
            failed.push_back(failure.device);
        }
    }
    EXPECT_THAT(failed, ElementsAre(0));
}

template <class Failure> Script failing_at_batch(unsigned serial) {
    return on_work([serial](const Batch& batch, ReportedHits&) {
        if (batch.serial == serial) {
            throw Failure("broken");
        }
    });
}

/// Searches with one device that is restarted as a correct one, and returns the hits.
std::vector<u64> hits_after_restart(const Script& first) {
    RangeTracker tracker({0, 50'000}, collect_all(listed_job({7, 2500, 49'999}), 1));
    DeviceOptions options;
    options.launch.intensity = 10;
    Loop loop(scripted_workers({first}), tracker, options, {},
              {[](const DeviceInfo&) { return scripted_workers({{}}).front(); }});
    std::vector<Hit> hits;
    for (bool is_done = false; !is_done;) {
        loop.wait();
        loop.with_source([&] {
            is_done = tracker.done();
            std::ranges::move(tracker.collector().take_final_hits(), std::back_inserter(hits));
        });
    }
    EXPECT_EQ(loop.snapshot().activities[0].generation, 1U);
    EXPECT_EQ(loop.snapshot().devices[0].searched, 50'000U);
    return indices_of(hits);
}

TEST(Restarts, TheOnlyDeviceGoesOnWhereItFailed) {
    EXPECT_THAT(hits_after_restart(failing_at_batch<DeviceError>(2)), ElementsAre(7, 2500, 49'999));
}

TEST(Restarts, ALostDriverIsNotTriedAgainInTheSameProcess) {
    EXPECT_EQ(
        error_of<DeviceError>([] { return hits_after_restart(failing_at_batch<DriverLost>(2)); }),
        "gpu0 failed: broken; this process must be restarted before it can use the GPU again");
}

TEST(Restarts, AGpuThatHangsAsASearchEndsIsGivenUpBeforeTheNext) {
    for (const bool in_self_test : {false, true}) {
        const auto hanging = std::make_shared<Cue>();
        const auto released = std::make_shared<Cue>();
        Script script;
        script.on_batch = [=](const Batch& batch, ReportedHits&) {
            if (batch.is_self_test == in_self_test && !hanging->is_given()) {
                hanging->give();
                released->wait();
            }
        };
        const WorkerThreads workers = scripted_workers({script});
        SearchOptions options;
        options.launch.streams = 1;
        options.device_timeout = 1e6;
        options.should_stop = [&] { return hanging->is_given(); };
        EXPECT_EQ(run_search(workers, {listed_job({}), {0, all_indices}}, options).searched, 0U);
        EXPECT_TRUE(workers[0]->is_lost()) << in_self_test;
        released->give();
    }
}

TEST(Restarts, ASearchThatLosesItsGpuResumesFromItsCheckpoint) {
    const Scratch folder;
    SearchOptions options;
    options.launch.intensity = 10;
    options.checkpoint = (folder.path() / "job").string();
    const Search search{listed_job({7, 49'999}), {0, 50'000}, Goal::all, Clock::now(), "test"};
    EXPECT_THAT(error_of<SearchError>([&] {
                    return run_search(scripted_workers({failing_at_batch<DriverLost>(3)}), search,
                                      options);
                }),
                HasSubstr("the checkpoint is saved, so repeat the same search to go on"));
    const Result result = run_search(scripted_workers({{}}), search, options);
    EXPECT_GE(result.resumed, 3000U);
    EXPECT_THAT(indices_of(result.hits), ElementsAre(7, 49'999));
}

} // namespace
} // namespace sluice::test
