// The parts of the engine that need no threads: range tracking, batch sizes and progress.
#include "engine/batch_sizer.hpp"
#include "engine/checkpoint.hpp"
#include "engine/range_tracker.hpp"
#include "engine/search.hpp"
#include "support/checks.hpp"
#include "support/program.hpp"
#include "support/scripted.hpp"

namespace sluice::test {
namespace {

/// Divides the range at random, and finishes or gives back the pieces in random order. Returns the
/// final hits.
std::vector<u64> search_at_random(const JobPtr& job, Range range, Goal goal, Random& random) {
    RangeTracker tracker(range, Search{job, range, goal}.make_collector());
    std::vector<Lease> leased;
    std::vector<Hit> final;
    while (!tracker.done()) {
        if (auto lease = tracker.next(); lease && (leased.empty() || random.below(2) == 0)) {
            lease->range.count = std::min<Count>(lease->range.count, 1 + random.below(40));
            tracker.take(*lease);
            leased.push_back(*lease);
            continue;
        }
        std::swap(leased.at(random.below(leased.size())), leased.back());
        const Lease lease = leased.back();
        leased.pop_back();
        if (random.below(4) == 0) {
            tracker.give_back(lease);
            continue;
        }
        std::vector<Hit> hits;
        for (u64 index = lease.range.first; index < lease.range.end(); ++index) {
            if (auto hit = job->check(index)) {
                hits.push_back(*hit);
            }
        }
        tracker.finish(lease, {hits});
        std::ranges::move(tracker.collector().take_final_hits(), std::back_inserter(final));
    }
    std::ranges::move(tracker.collector().held().hits, std::back_inserter(final));
    return indices_of(final);
}

TEST(RangeTracker, AFailureDropsAllAboveItAndALowerHitDropsTheFailure) {
    const JobPtr job = listed_job({});
    RangeTracker tracker({0, 300}, collect_lowest(job, 1));
    tracker.take({job, {0, 300}});
    tracker.finish({job, {200, 100}}, {{Hit{250, {}, {}}}});
    tracker.stop_at({100, "it crashed"});
    tracker.finish({job, {150, 50}}, {});
    EXPECT_TRUE(tracker.failure());
    EXPECT_THAT(tracker.saved_progress().finished, testing::IsEmpty());
    EXPECT_THAT(tracker.collector().held().hits, testing::IsEmpty());
    EXPECT_EQ(tracker.searched(), 0);

    tracker.finish({job, {0, 100}}, {{Hit{99, {}, {}}}});
    EXPECT_FALSE(tracker.failure());
    EXPECT_THAT(indices_of(tracker.collector().held().hits), ElementsAre(99));
}

TEST(RangeTracker, TheAnswerDoesNotDependOnHowTheRangeIsDividedOrOrdered) {
    const JobPtr job = listed_job({130, 131, 400, 599});
    for (u64 seed = 0; seed < 200; ++seed) {
        Random random(seed);
        ASSERT_THAT(search_at_random(job, {100, 500}, Goal::lowest, random), ElementsAre(130));
        ASSERT_THAT(search_at_random(job, {100, 500}, Goal::all, random),
                    ElementsAre(130, 131, 400, 599));
    }
}

TEST(RangeTracker, ReopeningRepeatsFinishedWorkButNotWorkInFlight) {
    RangeTracker tracker({0, 100}, collect_lowest(listed_job({}), 1));
    tracker.take({nullptr, {0, 60}});
    tracker.finish({nullptr, {0, 20}}, {});
    tracker.finish({nullptr, {40, 20}}, {});
    tracker.reopen(10);
    EXPECT_EQ(tracker.searched(), 10U);
    EXPECT_EQ(tracker.next().value_or(Lease{}).range, (Range{10, 10}));
    tracker.take({nullptr, {10, 10}});
    EXPECT_EQ(tracker.next().value_or(Lease{}).range, (Range{40, 60}));
}

TEST(RangeTracker, WorkPausesWhileTooManyHitsWait) {
    RangeTracker tracker({0, 1'000'000}, collect_all(listed_job({}), 1));
    std::vector<Hit> hits(RangeTracker::max_waiting_hits + 1);
    for (u64 i = 0; i < hits.size(); ++i) {
        hits[i].index = i;
    }
    const Lease lease{nullptr, {0, hits.size()}};
    tracker.take(lease);
    tracker.finish(lease, {hits});
    EXPECT_FALSE(tracker.next());
    EXPECT_EQ(tracker.collector().take_final_hits().size(), hits.size());
    EXPECT_TRUE(tracker.next());
}

TEST(Checkpoint, KeepsAHitThatWaitsForLowerIndices) {
    const Scratch folder;
    const std::string file = (folder.path() / "search.json").string();
    const Search search{.job = listed_job({150}), .range = {0, 300}, .identity = "listed"};
    RangeTracker tracker(search.range, search.make_collector());
    const Lease above{search.job, {100, 100}};
    tracker.take(above);
    tracker.finish(above, {{Hit{150, {}, {}}}});
    ASSERT_EQ(Checkpoint(file, search).save(tracker.saved_progress()), std::nullopt);

    SearchOptions options;
    options.checkpoint = file;
    const Result result = run_search(scripted_workers({{}}), search, options);
    EXPECT_THAT(indices_of(result.hits), ElementsAre(150));
    EXPECT_EQ(result.resumed, 100U);
}

TEST(BatchSizer, SizesBatchesByTimeInWholeWaves) {
    BatchSizer batch_sizer;
    const BatchSizer::Limits limits{.wave = 300, .seconds = 0.02};
    EXPECT_EQ(batch_sizer.batch_size(limits, 0, {}), 300U);
    batch_sizer.record_time(1000, 0.001);
    EXPECT_EQ(batch_sizer.batch_size(limits, 0, {}), 19'800U);
    EXPECT_EQ(batch_sizer.batch_size(limits, 0.01, {.hits = 2}), 200U);
}

TEST(BatchSizer, ABatchWithManyCountersOutgrowsItsFixedCosts) {
    BatchSizer batch_sizer;
    batch_sizer.record_time(100, 0.125);
    EXPECT_EQ(batch_sizer.batch_size({.wave = 100, .seconds = 0.02, .counters = 1}, 0, {}), 100U);
    EXPECT_EQ(batch_sizer.batch_size({.wave = 100, .seconds = 0.02, .counters = 1U << 24U}, 0, {}),
              800U);
}

TEST(Progress, APuzzleHasAChanceAndAnExhaustiveSearchHasAnEnd) {
    const JobPtr job = listed_job({}, 0, 0.001);
    const Progress puzzle = estimate_progress({job, {0, all_indices}}, 1000, 100);
    EXPECT_NEAR(puzzle.chance.value_or(0), 0.632, 0.001);
    EXPECT_NEAR(puzzle.seconds_left.value_or(0), 10, 1e-6);

    const Progress sweep = estimate_progress({job, {0, 5000}, Goal::all}, 1000, 100);
    EXPECT_EQ(sweep.chance, std::nullopt);
    EXPECT_EQ(sweep.seconds_left, 40);
}

} // namespace
} // namespace sluice::test
