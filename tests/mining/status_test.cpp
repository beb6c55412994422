// The figures that the miner reports, and its temperature limit.
#include "backend/hwmon/hwmon.hpp"
#include "mining/difficulty.hpp"
#include "mining/figures.hpp"
#include "mining/protocol/fields.hpp"
#include "mining/sensors.hpp"
#include "mining/share_counter.hpp"
#include "mining/status/monitor.hpp"
#include "mining/temperature_limit.hpp"
#include "support/checks.hpp"
#include "support/cue.hpp"
#include "support/scratch.hpp"

namespace sluice::test {
namespace {

TEST(TemperatureLimit, PausesAtTheLimitUntilTheDeviceIsTenDegreesCooler) {
    mining::TemperatureLimit limit(80);
    EXPECT_FALSE(limit.update(79));
    EXPECT_TRUE(limit.update(80));
    EXPECT_FALSE(limit.update(70));
    EXPECT_FALSE(limit.update(std::nullopt));
    EXPECT_TRUE(limit.is_too_hot());
    EXPECT_TRUE(limit.update(69));
    EXPECT_FALSE(limit.update(79));
    EXPECT_FALSE(limit.is_too_hot());
    EXPECT_FALSE(mining::TemperatureLimit(std::nullopt).update(200));
}

TEST(Sensors, AreReadFromHwmonInItsUnits) {
    const Scratch devices;
    const std::string folder = "0000:0a:00.0/hwmon/hwmon3/";
    std::filesystem::create_directories(devices.path() / folder);
    for (const auto& [name, text] : {std::pair{"temp1_input", "64500\n"},
                                     {"power1_input", "121000000\n"},
                                     {"pwm1", "102\n"},
                                     {"freq1_input", "1340000000\n"},
                                     {"freq2_input", "N/A\n"}}) {
        static_cast<void>(devices.write(folder + name, text));
    }
    const Sensors sensors = hwmon::read("0000:0a:00.0", devices.path());
    EXPECT_EQ(sensors.celsius, 64.5);
    EXPECT_EQ(sensors.watts, 121);
    EXPECT_NEAR(sensors.fan_percent.value_or(0), 40, 1e-9);
    EXPECT_EQ(sensors.core_mhz, 1340);
    EXPECT_EQ(sensors.memory_mhz, std::nullopt);
    EXPECT_EQ(hwmon::read("0000:0b:00.0", devices.path()).celsius, std::nullopt);
}

TEST(Sensors, ADriverThatBlocksDoesNotBlockTheMiner) {
    const auto blocked = std::make_shared<Cue>();
    const auto released = std::make_shared<Cue>();
    DeviceInfo card;
    card.backend = Backend::cuda;
    {
        const mining::SensorWatch watch(card, [=, reads = 0](const DeviceInfo&) mutable {
            if (++reads == 2) {
                blocked->give();
                released->wait();
            }
            return Sensors{70, {}, {}, {}, {}};
        });
        blocked->wait();
        EXPECT_EQ(watch.latest().celsius, 70);
    }
    released->give();
}

TEST(Difficulty, IsTheInverseOfItsTarget) {
    for (const double difficulty : {1e-6, 1.0, 16384.0, 1e14}) {
        EXPECT_NEAR(mining::difficulty_of(mining::target_of_difficulty(difficulty)) / difficulty, 1,
                    1e-12);
    }
    EXPECT_EQ(mining::difficulty_text(16384), "16.38k");
    EXPECT_EQ(mining::difficulty_text(0.5), "0.5");
}

TEST(History, KeepsTheLastDayInBoundedMemory) {
    status::History history;
    constexpr int day = 24 * 3600;
    for (int seconds = 0; seconds < 3 * day; seconds += 5) {
        history.add_rate(seconds, seconds % 10 == 0 ? 100 : 300);
        history.add_event(seconds, {seconds % 10 == 0 ? "warning" : "accepted", "", ""});
        ASSERT_LE(history.rates().size(), status::History::max_points);
    }
    EXPECT_NEAR(history.rates().front().seconds, 2 * day, 60);
    EXPECT_EQ(history.rates().back().seconds, (3 * day) - 5);
    EXPECT_NEAR(history.rates().back().rate, 200, 1e-9);
    EXPECT_EQ(history.events().size(), status::History::max_events);
    EXPECT_EQ(history.events().back().second.kind, "warning");
}

TEST(Health, FailsOnceTheStatusIsStale) {
    const auto health_with = [](Seconds max_age) {
        status::Monitor monitor(max_age);
        MiningStatus status;
        status.connected = true;
        status.total.state = "mining";
        monitor.publish(status);
        net::Socket client({}, Seconds(60));
        client.connect(monitor.serve_http({"127.0.0.1", 0}), {});
        const auto reply =
            net::send_request(client, {"GET", "/health", "localhost", "", ""}, Seconds(60));
        return format("{} {}", reply.status, reply.body);
    };
    EXPECT_EQ(health_with(Seconds(3600)), "200 mining\n");
    EXPECT_EQ(health_with(Seconds(0)), "503 stale\n");
}

TEST(RecentRate, CoversOnlyTheLastTenSeconds) {
    mining::RecentRate rate;
    const auto at = [](int seconds) { return Clock::time_point(std::chrono::seconds(seconds)); };
    EXPECT_EQ(rate.update(at(0), 0), 0);
    EXPECT_EQ(rate.update(at(5), 5000), 1000);
    EXPECT_EQ(rate.update(at(10), 5100), 510);
    EXPECT_EQ(rate.update(at(15), 5200), 20);
}

TEST(ShareCounter, KeepsThirtyTwoReasonsAndCountsTheRestAsOther) {
    mining::ShareCounter shares(1);
    for (int i = 0; i < 40; ++i) {
        shares.add_found(0);
        EXPECT_TRUE(shares.has_pending());
        shares.add_result({{}, format("reason {}", i)});
        EXPECT_FALSE(shares.has_pending());
    }
    shares.add_result({{}, "reason 0"});
    EXPECT_EQ(shares.counts(0).rejections.at("reason 0"), 2U);
    EXPECT_EQ(shares.counts(0).rejections.at("other"), 8U);
    EXPECT_EQ(shares.rejections_in_a_row(), 41U);
    shares.add_result({{{}, 0, 256}, std::nullopt});
    EXPECT_EQ(shares.rejections_in_a_row(), 0U);
    EXPECT_EQ(shares.accepted_hashes(0), 256);
}

} // namespace
} // namespace sluice::test
