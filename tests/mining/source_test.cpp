// Tests of a pool's jobs in the search loop, on scripted devices.
#include "engine/loop.hpp"
#include "mining/source.hpp"
#include "support/checks.hpp"
#include "support/scripted.hpp"

#include <set>

namespace sluice::test {
namespace {

/// Returns a job with one work unit of 3,000 nonces, which all pass. Each share holds the job's
/// name and the nonce.
mining::PoolJob work_named(const std::string& name, bool is_clean) {
    const mining::WorkUnit only{{}, {1000, 3000}, [name](const Hit& hit) {
                                    return mining::RpcCall{name, to_string(hit.index)};
                                }};
    return {name, name, is_clean, false,
            [only](u64 serial) { return serial == 0 ? std::optional(only) : std::nullopt; }};
}

class Source : public testing::Test {
protected:
    Lease take(Count count) {
        Lease lease = source.next().value_or(Lease{});
        lease.range.count = count;
        source.take(lease);
        return lease;
    }

    std::vector<std::string> warnings;
    mining::ShareCounter shares{3};
    mining::MiningSource source{{[](const BlockHeader&) { return listed_job({}, 1, 1); }, [] {},
                                 [this](const std::string& text) { warnings.push_back(text); }},
                                shares};
};

TEST_F(Source, UnequalAndFailingDevicesGiveEachNonceOnceAndThenIdle) {
    Script slow;
    slow.on_batch = [](const Batch&, ReportedHits&) {
        std::this_thread::sleep_for(Seconds(0.001));
    };
    Script failing;
    failing.on_batch = [](const Batch& batch, ReportedHits&) {
        if (batch.serial == 2) {
            throw DeviceError("broken");
        }
    };
    source.start(work_named("a", true));
    Loop loop(scripted_workers({{}, slow, failing}), source, {}, {});
    std::multiset<std::string> nonces;
    while (nonces.size() < 3000) {
        loop.wait(0.001);
        for (const mining::PoolShare& share :
             loop.with_source([&] { return source.take_shares(500); })) {
            nonces.insert(share.call.parameters);
        }
    }
    EXPECT_EQ(std::set(nonces.begin(), nonces.end()).size(), nonces.size());
    EXPECT_EQ(*nonces.begin(), "1000");
    EXPECT_EQ(*nonces.rbegin(), "3999");
    EXPECT_FALSE(loop.with_source([&] { return source.has_work(); }));
    EXPECT_THAT(loop.with_source([&] { return warnings; }),
                ElementsAre(HasSubstr("the nonces of job 'a' have run out")));
}

TEST_F(Source, AHitIsSubmittedForItsOwnJobUntilACleanJobMakesItStale) {
    source.start(work_named("a", true));
    const Lease first = take(10);
    const Lease second = take(10);
    source.start(work_named("b", false));
    source.finish(first, {{Hit{1005, {}, {}}}});
    EXPECT_EQ(source.take_shares(9).at(0).call.method, "a");
    source.start(work_named("c", true));
    source.finish(second, {{Hit{1015, {}, {}}}});
    EXPECT_THAT(source.take_shares(9), IsEmpty());
    EXPECT_EQ(shares.counts(0).found, 2U);
    EXPECT_EQ(shares.counts(0).stale, 1U);
}

TEST_F(Source, SharesUnderANewerDifficultyAreHeldBack) {
    source.start(work_named("a", true));
    const auto find_two = [&] {
        source.finish(take(10), {{Hit{1, Bytes{0x0f}, {}}, Hit{2, Bytes{0x1f}, {}}}});
    };
    find_two();
    source.set_target(Digest{0x10});
    find_two();
    EXPECT_THAT(source.take_shares(9),
                testing::AllOf(testing::SizeIs(2), testing::Each(testing::Field(
                                                       &mining::PoolShare::hash, Digest{0x0f}))));
    EXPECT_EQ(shares.counts(0).found, 3U);
    EXPECT_EQ(shares.counts(0).stale, 1U);
}

TEST_F(Source, AJobThatComesAgainResumesWhereItStopped) {
    source.start(work_named("a", true));
    source.finish(take(10), {});
    source.start(work_named("b", true));
    source.start(work_named("a", true));
    EXPECT_EQ(take(1).range.first, 1010U);
}

} // namespace
} // namespace sluice::test
