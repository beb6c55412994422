// The search loop's promises, on devices that are slow, fail, hang or report false hits.
#include "engine/search.hpp"
#include "support/checks.hpp"
#include "support/cue.hpp"
#include "support/scripted.hpp"

namespace sluice::test {
namespace {

constexpr Range searched_range{5, 200'000};

std::vector<u64> answers() { return {5, 6, 77'777, 123'456, 200'004}; }

SearchOptions small_batches() {
    SearchOptions options;
    options.launch.intensity = 10;
    return options;
}

Result search_all(const std::vector<Script>& scripts,
                  const SearchOptions& options = small_batches()) {
    return run_search(scripted_workers(scripts), {listed_job(answers()), searched_range, Goal::all},
                      options);
}

void expect_complete(const Result& result) {
    EXPECT_EQ(result.status, Status::found);
    EXPECT_EQ(indices_of(result.hits), answers());
    EXPECT_EQ(result.searched, searched_range.count);
}

TEST(Loop, ABlockSizeThatNobodyGaveIsLoweredToWhatTheKernelAllows) {
    Script small;
    small.on_load = [](const Tuning& tuning) {
        if (tuning.block_size > 40) {
            throw BlockTooLarge("at most 40", 40);
        }
    };
    const Result result = search_all({small});
    expect_complete(result);
    EXPECT_EQ(result.devices[0].tuning.block_size, 32U);

    SearchOptions options;
    options.launch.block_size = 64;
    EXPECT_EQ(error_of([&] { return search_all({small}, options); }), "block-size: at most 40");
}

TEST(Loop, AKernelThatStopsEarlyLosesNoHit) {
    // It stops at two hits and at a miss, and what it reports from there on is wrong.
    const Script stopping = on_work([](const Batch& batch, ReportedHits& reported_hits) {
        for (const u64 stop : {200'004U, 99'000U, 6U}) {
            if (batch.range.contains(stop)) {
                reported_hits.untested = static_cast<u32>(batch.range.end() - stop);
            }
        }
        if (reported_hits.untested > 1) {
            reported_hits.offsets.push_back(static_cast<u32>(batch.range.count - 1));
            ++reported_hits.reported;
        }
    });
    const Result result = search_all({stopping, stopping});
    expect_complete(result);
    EXPECT_EQ(result.devices[0].false_hits + result.devices[1].false_hits, 0);
}

TEST(Loop, UnequalDevicesCoverEachIndexOnce) {
    std::mutex mutex;
    std::vector<Range> batches;
    const auto recording = [&](int microseconds) {
        return on_work([&, microseconds](const Batch& batch, ReportedHits&) {
            std::this_thread::sleep_for(std::chrono::microseconds(microseconds));
            const std::scoped_lock lock(mutex);
            batches.push_back(batch.range);
        });
    };
    expect_complete(search_all({recording(0), recording(200), recording(3000)}));
    std::ranges::sort(batches, {}, &Range::first);
    Count next = searched_range.first;
    for (const Range batch : batches) {
        ASSERT_EQ(batch.first, next);
        next = batch.end();
    }
    EXPECT_EQ(next, searched_range.end());
}

TEST(Loop, LowestHitWinsEvenWhenItArrivesLast) {
    Cue slow_has_the_start;
    Cue fast_found_one;
    const Script slow = on_work([&](const Batch& batch, ReportedHits&) {
        if (batch.serial == 0) {
            slow_has_the_start.give();
            fast_found_one.wait();
            std::this_thread::sleep_for(std::chrono::milliseconds(20));
        }
    });
    Script fast = on_work([&](const Batch&, ReportedHits& reported_hits) {
        if (reported_hits.reported > 0) {
            fast_found_one.give();
        }
    });
    fast.on_load = waiting_for(slow_has_the_start).on_load;
    const Result result = run_search(scripted_workers({slow, fast}),
                                     {listed_job({9, 150'000}), searched_range}, small_batches());
    EXPECT_THAT(indices_of(result.hits), ElementsAre(9));
}

TEST(Loop, AFailedDevicesRangesGoToAnother) {
    Cue failing_now;
    const Script failing = on_work([&](const Batch& batch, ReportedHits&) {
        if (batch.serial == 3) {
            failing_now.give();
            throw DeviceError("it fell off the bus");
        }
    });
    SearchOptions options = small_batches();
    std::vector<std::string> notices;
    options.on_notice = [&](const std::string& notice) { notices.push_back(notice); };
    const Result result = search_all({failing, waiting_for(failing_now)}, options);
    expect_complete(result);
    EXPECT_EQ(result.devices[0].error, "it fell off the bus");
    EXPECT_THAT(notices, ElementsAre(HasSubstr("gpu0 failed: it fell off the bus")));
}

TEST(Loop, AFailureInTheLastBatchIsStillReported) {
    std::atomic<bool> working = false;
    Cue stopping;
    const Script failing = on_work([&](const Batch&, ReportedHits&) {
        working = true;
        stopping.wait();
        throw DeviceError("it fell off the bus");
    });
    SearchOptions options = small_batches();
    options.launch.max_latency = 10; // The search then waits long enough for its last batch.
    options.should_stop = [&] {
        if (working) {
            stopping.give();
        }
        return stopping.is_given();
    };
    std::vector<std::string> notices;
    options.on_notice = [&](const std::string& notice) { notices.push_back(notice); };
    EXPECT_EQ(search_all({failing}, options).status, Status::stopped);
    EXPECT_THAT(notices, ElementsAre("gpu0 failed: it fell off the bus"));
}

TEST(Loop, AHungDeviceIsDropped) {
    Cue hanging_now;
    const auto released = std::make_shared<Cue>();
    const Script hanging = on_work([&hanging_now, released](const Batch& batch, ReportedHits&) {
        if (batch.serial == 0) {
            hanging_now.give();
            released->wait();
        }
    });
    SearchOptions options = small_batches();
    options.device_timeout = 2;
    const Result result = search_all({hanging, waiting_for(hanging_now)}, options);
    released->give();
    expect_complete(result);
    EXPECT_THAT(result.devices[0].error, HasSubstr("did not answer"));
}

TEST(Loop, ABatchWithAFalseHitIsSearchedAgain) {
    const std::vector<std::vector<u32>> false_reports{{500}, {0, 0}, {0, 1, 4'000'000}};
    for (const std::vector<u32>& offsets : false_reports) {
        const Result result =
            search_all({on_work([&](const Batch& batch, ReportedHits& reported_hits) {
                if (batch.serial == 0) {
                    reported_hits = {offsets.size(), offsets};
                }
            })});
        expect_complete(result);
        EXPECT_EQ(result.devices[0].false_hits, 1U);
    }
}

TEST(Loop, ADeviceThatKeepsReportingFalseHitsIsDropped) {
    const Script faulty =
        on_work([](const Batch&, ReportedHits& reported_hits) { reported_hits = {1, {500}}; });
    EXPECT_THAT(error_of<DeviceError>([&] { return search_all({faulty}); }),
                HasSubstr("keeps reporting hits that fail verification"));
}

TEST(Loop, AKernelThatMissesPlantedAnswersGetsNoWork) {
    bool got_work = false;
    Script blind;
    blind.on_batch = [&](const Batch& batch, ReportedHits& reported_hits) {
        got_work = got_work || !batch.is_self_test;
        // It drops only the last index of each batch.
        reported_hits.reported -= std::erase(reported_hits.offsets, batch.range.count - 1);
    };
    EXPECT_THAT(error_of<DeviceError>([&] { return search_all({blind}); }),
                HasSubstr("failed its self-test"));
    EXPECT_FALSE(got_work);
}

TEST(Loop, WhenTheLastDeviceFailsItSaysHowFarItGot) {
    const Script failing = on_work([](const Batch& batch, ReportedHits&) {
        if (batch.serial == 1) {
            throw DeviceError("broken");
        }
    });
    SearchOptions options = small_batches();
    std::vector<u64> delivered;
    options.on_hit = [&](const Hit& hit) { delivered.push_back(hit.index); };
    EXPECT_EQ(error_of<DeviceError>([&] { return search_all({failing}, options); }),
              "gpu0 failed: broken (every index before 1005 was tested); go on with --start 1005 "
              "--count 199000");
    EXPECT_THAT(delivered, ElementsAre(5, 6));
}

TEST(Loop, TheHitsOfAStoppedSearchHaveNoGap) {
    Cue slow_has_the_start;
    const auto released = std::make_shared<Cue>();
    std::atomic<bool> passed_the_gap = false;
    const Script slow = on_work([&slow_has_the_start, released](const Batch& batch, ReportedHits&) {
        if (batch.serial == 0) {
            slow_has_the_start.give();
            released->wait();
        }
    });
    SearchOptions options = small_batches();
    options.should_stop = [&] { return passed_the_gap.load(); };
    Script fast = on_work(
        [&](const Batch& batch, ReportedHits&) { passed_the_gap = batch.range.first > 80'000; });
    fast.on_load = waiting_for(slow_has_the_start).on_load;
    const WorkerThreads workers = scripted_workers({slow, fast});
    const Result result =
        run_search(workers, {listed_job(answers()), searched_range, Goal::all}, options);
    released->give();
    EXPECT_THAT(result.hits, IsEmpty());
    EXPECT_EQ(result.resume_from, searched_range.first);
}

TEST(Loop, AFullResultBufferLosesNoHit) {
    unsigned overflows = 0;
    Script script = on_work([&](const Batch&, ReportedHits& reported_hits) {
        overflows += reported_hits.reported > hit_capacity ? 1 : 0;
    });
    script.wave = 1'000'000;
    const Result result =
        run_search(scripted_workers({script}), {listed_job({}, 2), {0, 300'000}, Goal::all}, {});
    EXPECT_GT(overflows, 0U);
    ASSERT_EQ(result.hits.size(), 150'000U);
    for (u64 i = 0; i < result.hits.size(); ++i) {
        ASSERT_EQ(result.hits[i].index, 2 * i);
    }
}

// This happens when the worker's thread is descheduled during a launch, and wakes to find the batch
// complete.
TEST(Loop, ABatchThatEndsDuringItsLaunchDoesNotSeemInstant) {
    std::vector<Count> sizes;
    Script script;
    script.on_launch = [&](const Batch& batch) {
        if (!batch.is_self_test) {
            if (batch.serial == 0) {
                std::this_thread::sleep_for(Seconds(LaunchOptions{}.max_latency));
            }
            sizes.push_back(batch.range.count);
        }
    };
    expect_complete(search_all({script}, {}));
    EXPECT_EQ(sizes.at(2), script.wave);
}

TEST(Loop, ReachesTheLastOfAllIndices) {
    constexpr u64 last = ~u64{0};
    const Result result = run_search(scripted_workers({{}, {}}),
                                     {listed_job({last}), {last - 9999, 10'000}}, small_batches());
    EXPECT_THAT(indices_of(result.hits), ElementsAre(last));
}

TEST(Loop, NoHitMeansExhausted) {
    const Result result =
        run_search(scripted_workers({{}}), {listed_job({4, 200'005}), searched_range}, {});
    EXPECT_EQ(result.status, Status::exhausted);
    EXPECT_EQ(result.searched, searched_range.count);
    EXPECT_EQ(result.resume_from, std::nullopt);
}

TEST(Loop, AStoppedSearchSaysWhereToResume) {
    std::atomic<bool> worked = false;
    SearchOptions options = small_batches();
    options.launch.max_latency = 10; // The search then waits long enough for its last batch.
    options.should_stop = [&] { return worked.load(); };
    const Script script = on_work([&](const Batch&, ReportedHits&) { worked = true; });
    const Result result =
        run_search(scripted_workers({script}), {listed_job({}), {0, all_indices}}, options);
    EXPECT_EQ(result.status, Status::stopped);
    EXPECT_GT(result.searched, 0U);
    EXPECT_EQ(result.resume_from, static_cast<u64>(result.searched));
}

TEST(Loop, ATimeLimitStopsAnEndlessSearch) {
    SearchOptions options;
    options.time_limit = 0.02;
    EXPECT_EQ(
        run_search(scripted_workers({{}}), {listed_job({}), {0, all_indices}}, options).status,
        Status::stopped);
}

TEST(Loop, ATimeLimitThatEndsDuringSetUpSaysSo) {
    const auto compiled = std::make_shared<Cue>();
    Script slow;
    slow.on_load = [compiled](const Tuning&) { compiled->wait(); };
    const WorkerThreads workers = scripted_workers({slow});
    std::vector<std::string> notices;
    SearchOptions options;
    options.on_notice = [&](const std::string& notice) { notices.push_back(notice); };
    options.time_limit = 0.02;
    const Search search{listed_job(answers()), searched_range, Goal::all};
    EXPECT_EQ(run_search(workers, search, options).searched, 0U);
    EXPECT_THAT(notices, testing::ElementsAre(HasSubstr("ran out during set-up")));

    compiled->give();
    options.time_limit = 1e6;
    expect_complete(run_search(workers, search, options));
    EXPECT_EQ(notices.size(), 1U);
}

} // namespace
} // namespace sluice::test
