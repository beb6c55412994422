// Counts and rankings stay exact on devices that are slow, fail, stop early or count wrongly.
#include "engine/checkpoint.hpp"
#include "engine/search.hpp"
#include "sluice/experiment.hpp"
#include "support/checks.hpp"
#include "support/cue.hpp"
#include "support/program.hpp"
#include "support/scripted.hpp"

namespace sluice::test {
namespace {

constexpr Range counted_range{5, 200'000};
constexpr u64 multiples_of_7 = 28'572; // In that range.

Search count_of_multiples() {
    return {.job = counting_job(7), .range = counted_range, .goal = Goal::count, .identity = "7"};
}

SearchOptions in_batches_of_64() {
    SearchOptions options;
    options.launch.intensity = 6;
    return options;
}

Result count_on(const std::vector<Script>& scripts,
                const SearchOptions& options = in_batches_of_64()) {
    return run_search(scripted_workers(scripts), count_of_multiples(), options);
}

/// Returns the findings of `range` for a histogram of 3 bins, and for scores with many ties.
Findings findings_in(Range range) {
    Findings findings{{}, Counts(4)};
    for (u64 index = range.first; index < range.end(); ++index) {
        findings.hits.push_back({index, {}, {}, 1 + (index * index % 23)});
        ++findings.counts[index * index % 4];
    }
    return findings;
}

/// Finishes or gives back random pieces of `range` in random order, and returns what is collected.
Findings collect_at_random(Range range, CollectorPtr collector, u64 seed) {
    Random random(seed);
    RangeTracker tracker(range, std::move(collector));
    std::vector<Lease> leased;
    while (!tracker.done()) {
        if (auto lease = tracker.next(); lease && (leased.empty() || random.below(2) == 0)) {
            lease->range.count = std::min<Count>(lease->range.count, 1 + random.below(40));
            tracker.take(leased.emplace_back(*lease));
            continue;
        }
        std::swap(leased.at(random.below(leased.size())), leased.back());
        if (random.below(4) == 0) {
            tracker.give_back(leased.back());
        } else {
            tracker.finish(leased.back(), findings_in(leased.back().range));
        }
        leased.pop_back();
        if (random.below(50) == 0 && !tracker.done() && tracker.collector().reopen()) {
            tracker.reopen(range.first + random.below(100));
        }
    }
    return tracker.collector().held();
}

TEST(Collectors, TheResultDoesNotDependOnHowTheRangeIsDividedOrOrdered) {
    const Range range{100, 500};
    const Findings all = findings_in(range);
    std::vector<Hit> highest = all.hits;
    std::vector<Hit> lowest = all.hits;
    std::ranges::sort(highest, {},
                      [](const Hit& hit) { return std::pair(~hit.score.value_or(0), hit.index); });
    std::ranges::sort(lowest, {}, [](const Hit& hit) { return std::pair(hit.score, hit.index); });
    highest.resize(60);
    lowest.resize(60);
    for (u64 seed = 0; seed < 100; ++seed) {
        ASSERT_EQ(collect_at_random(range, collect_counts(nullptr, 4), seed).counts, all.counts);
        ASSERT_EQ(collect_at_random(range, collect_top(nullptr, 60), seed).hits, highest);
        ASSERT_EQ(collect_at_random(range, collect_bottom(nullptr, 60), seed).hits, lowest);
    }
}

TEST(Collectors, ARankingAsksOnlyForBetterScoresAndEndsWhenThereAreNone) {
    RangeTracker tracker({0, 100}, collect_bottom(nullptr, 2));
    tracker.finish({nullptr, {0, 10}}, {{{1, {}, {}, 9}, {2, {}, {}, 0}, {3, {}, {}, 5}}});
    EXPECT_EQ(tracker.collector().score_limit(), 4U);
    EXPECT_FALSE(tracker.done());
    tracker.finish({nullptr, {10, 10}}, {{{11, {}, {}, 0}}});
    EXPECT_TRUE(tracker.done());
    EXPECT_THAT(indices_of(tracker.collector().held().hits), ElementsAre(2, 11));
}

TEST(Collectors, CountsAboveAGapAreNeitherSavedNorKeptAfterAFailure) {
    RangeTracker tracker({0, 300}, collect_counts(nullptr, 1));
    tracker.take({nullptr, {0, 300}});
    tracker.finish({nullptr, {0, 100}}, {{}, {1}});
    tracker.finish({nullptr, {200, 100}}, {{}, {10}});
    EXPECT_THAT(tracker.saved_progress().finished, ElementsAre(Range{0, 100}));
    tracker.stop_at({150, "it crashed"});
    tracker.finish({nullptr, {100, 50}}, {{}, {100}});
    EXPECT_TRUE(tracker.done());
    EXPECT_THAT(tracker.saved_progress().findings.counts, ElementsAre(101));
}

TEST(Counting, AFailedDevicesBatchesAreCountedOnceByTheOthers) {
    Cue failed;
    const Script failing = on_work([&](const Batch& batch, ReportedHits& /*found*/) {
        if (batch.serial == 20) {
            failed.give();
            throw DeviceError("it fell off the bus");
        }
    });
    const Result result = count_on({failing, waiting_for(failed)});
    EXPECT_EQ(result.hit_count, multiples_of_7);
    EXPECT_GT(result.devices[0].searched, 0U);
    EXPECT_THAT(result.devices[0].error, HasSubstr("bus"));
}

TEST(Counting, AKernelThatStopsEarlyCountsNothingTwice) {
    const Script stopping = on_work([](const Batch& batch, ReportedHits& found) {
        for (const u64 stop : {199'997U, 99'000U, 14U, 5U}) {
            if (batch.range.contains(stop)) {
                found.untested = static_cast<u32>(batch.range.end() - stop);
            }
        }
    });
    EXPECT_EQ(count_on({stopping}).hit_count, multiples_of_7);
}

/// Returns a device that counts one hit too many in some of the batches of a search.
Script miscounting_from(u64 first) {
    return on_work([=](const Batch& batch, ReportedHits& found) {
        if (batch.range.first >= first && batch.range.count == 64) {
            ++found.counts[0];
        }
    });
}

// About 3,000 batches are wrong, and one in 64 is checked, so the odds of missing all are 2^-68.
TEST(Counting, ADeviceThatMiscountsIsDroppedWithAllThatItHadCounted) {
    Cue dropped;
    SearchOptions options = in_batches_of_64();
    options.on_notice = [&](const std::string& notice) {
        EXPECT_THAT(notice, HasSubstr("gpu0 failed: its counts differ from a recount"));
        dropped.give();
    };
    const Result result = count_on({miscounting_from(5000), waiting_for(dropped)}, options);
    EXPECT_EQ(result.hit_count, multiples_of_7);
    EXPECT_EQ(result.devices[1].searched, counted_range.count);
}

TEST(Counting, TheFirstBatchIsAlwaysRecounted) {
    const Script wrong_at_first = on_work([](const Batch& batch, ReportedHits& found) {
        found.counts[0] += batch.serial == 0 ? 1 : 0;
    });
    EXPECT_THAT([&] { count_on({wrong_at_first}); },
                testing::ThrowsMessage<SearchError>(HasSubstr("recount")));
}

TEST(Counting, ACheckpointGoesBackToWhatEarlierRunsHadCounted) {
    const Scratch folder;
    SearchOptions options = in_batches_of_64();
    options.checkpoint = (folder.path() / "count.json").string();
    ASSERT_EQ(Checkpoint(*options.checkpoint, count_of_multiples()).save({{{5, 700}}, {{}, {100}}}),
              std::nullopt);
    try {
        count_on({miscounting_from(5000)}, options);
        FAIL() << "the wrong counts were accepted";
    } catch (const SearchError& error) {
        EXPECT_EQ(error.so_far().hit_count, 100U);
        EXPECT_EQ(error.so_far().searched, 700U);
    }
    const Result result = count_on({{}}, options);
    EXPECT_EQ(result.hit_count, multiples_of_7);
    EXPECT_EQ(result.resumed, 700U);
}

TEST(Share, HasWilsonsInterval) {
    for (const auto& [hits, trials, low, high] : {std::tuple(81U, 263U, 0.2553, 0.3662),
                                                  {15U, 148U, 0.0624, 0.1605},
                                                  {0U, 20U, 0.0, 0.1611},
                                                  {1U, 29U, 0.0061, 0.1718}}) {
        EXPECT_NEAR(share_of(hits, trials).low, low, 5e-5);
        EXPECT_NEAR(share_of(hits, trials).high, high, 5e-5);
    }
}

} // namespace
} // namespace sluice::test
