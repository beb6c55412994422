// The rules for leaving a pool and returning to it, on a simulated clock.
#include "mining/pool_order.hpp"
#include "mining/share_watch.hpp"
#include "sluice/mining.hpp"
#include "support/checks.hpp"

namespace sluice::test {
namespace {

using mining::PoolOrder;
using mining::ShareWatch;

/// Returns the fraction of an hour's shares that go to a first pool which takes none of them, with
/// the default timeouts and a healthy backup.
double fraction_lost(bool answers, int seconds_per_share) {
    const MineOptions defaults;
    PoolOrder order(2, defaults.failback);
    std::optional<ShareWatch> first(defaults.response_timeout);
    first->set_role(ShareWatch::Role::has_backup);
    double return_at = 0;
    int lost = 0;
    for (int now = 1; now <= 3600; ++now) {
        if (!first && now >= return_at) {
            first.emplace(defaults.response_timeout).set_role(ShareWatch::Role::unproven);
        }
        if (first && now % seconds_per_share == 0) {
            ++lost;
            first->on_sent(now);
            if (answers) {
                first->on_result(now, false, false);
            }
        }
        if (first && first->why_to_leave(now)) {
            first.reset();
            order.on_wasted_work(0, now);
            return_at = now + order.failback_wait(now);
        }
    }
    return lost * seconds_per_share / 3600.0;
}

TEST(Failover, ASickFirstPoolCostsUnderFivePercentOfAnHour) {
    for (const int seconds_per_share : {1, 2, 5, 10, 15}) {
        for (const bool answers : {false, true}) {
            EXPECT_THAT(fraction_lost(answers, seconds_per_share),
                        testing::AllOf(testing::Gt(0), testing::Lt(0.05)))
                << seconds_per_share << " " << answers;
        }
    }
}

TEST(Failover, TheWaitDoublesUntilThePoolAcceptsAShare) {
    PoolOrder order(2, 30);
    std::vector waits{order.failback_wait(0)};
    for (int failure = 0; failure < 7; ++failure) {
        order.on_wasted_work(0, 100);
        waits.push_back(order.failback_wait(100));
    }
    EXPECT_THAT(waits, ElementsAre(30, 60, 120, 240, 480, 960, 1920, 1920));
    order.on_accepted_share(0);
    EXPECT_EQ(order.failback_wait(100), 30);
}

TEST(Failover, APoolThatIsAvoidedComesLastButIsStillTried) {
    PoolOrder order(3, 30);
    const auto pass_at = [&](double now) {
        std::vector<std::size_t> pools;
        while (const auto pool = order.next(now)) {
            pools.push_back(*pool);
        }
        return pools;
    };
    order.on_wasted_work(0, 0);
    EXPECT_THAT(pass_at(59), ElementsAre(1, 2, 0));
    EXPECT_THAT(pass_at(60), ElementsAre(0, 1, 2));
    order.on_wasted_work(1, 60);
    order.on_failback();
    EXPECT_THAT(pass_at(61), ElementsAre(2, 1));
}

TEST(Failover, AWorkingBackupThatHangsUpIsTriedAgainBeforeASickPool) {
    PoolOrder order(2, 30);
    EXPECT_EQ(order.next(0), 0U);
    order.on_wasted_work(0, 0);
    EXPECT_EQ(order.next(0), 1U);
    for (const double now : {10, 20}) {
        order.on_working_pool_lost();
        EXPECT_EQ(order.next(now), std::nullopt);
        EXPECT_EQ(order.next(now), 1U);
    }
    EXPECT_EQ(order.next(20), 0U);
}

TEST(Failover, ABurstOfRejectionsOrOneAfterAPassedTrialIsForgiven) {
    ShareWatch watch(10);
    watch.set_role(ShareWatch::Role::unproven);
    watch.on_result(0, true, false);
    for (int share = 0; share < 100; ++share) {
        watch.on_result(1, false, false);
    }
    EXPECT_EQ(watch.why_to_leave(1000), std::nullopt);
    watch.on_result(11, false, false);
    EXPECT_EQ(watch.why_to_leave(11), "the server rejected 101 shares in a row");
    watch.set_role(ShareWatch::Role::only_pool);
    EXPECT_EQ(watch.why_to_leave(11), std::nullopt);
}

TEST(Failover, AnAcceptedShareEndsARowOfRejections) {
    ShareWatch watch(10);
    watch.set_role(ShareWatch::Role::has_backup);
    for (int share = 0; share < 200; ++share) {
        watch.on_job();
        watch.on_result(share, share % 4 == 0, false);
        ASSERT_EQ(watch.why_to_leave(share), std::nullopt) << share;
    }
}

} // namespace
} // namespace sluice::test
