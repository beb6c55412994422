// Runs all of the miner's threads in this process, so that ThreadSanitizer can watch them.
#include "api/registry.hpp"
#include "mining/block_jobs.hpp"
#include "mining/demo/pool.hpp"
#include "mining/status/monitor.hpp"
#include "mining/transport.hpp"
#include "sluice/sluice.hpp"
#include "support/checks.hpp"

#include <atomic>
#include <thread>

namespace sluice::test {
namespace {

/// No test waits this long unless it has failed.
constexpr Seconds failure_timeout(240);

/// Forwards connections to a pool, and can be switched off to imitate that pool's outage.
class PoolProxy {
public:
    explicit PoolProxy(const PoolOptions& pool)
        : pool_(mining::parse_pool(pool).endpoint),
          server_("127.0.0.1", 0, [this](net::Socket& miner) { forward(miner); }) {}

    void set_online(bool is_online) { is_online_ = is_online; }
    [[nodiscard]] std::string address() const { return server_.endpoint().text(); }

private:
    void forward(net::Socket& miner) const {
        net::Socket pool({}, failure_timeout);
        pool.connect(pool_, {});
        while (is_online_) {
            pool.write(miner.read(Seconds(0.005)));
            miner.write(pool.read(Seconds(0.005)));
        }
    }

    net::Endpoint pool_;
    std::atomic<bool> is_online_ = true;
    net::Server server_;
};

/// Asks both status servers for the status, as a rig monitor would, until it is destroyed.
class StatusPoller {
public:
    explicit StatusPoller(status::Monitor& monitor)
        : http_(monitor.serve_http({"127.0.0.1", 0})),
          getstat_(monitor.serve_getstat({"127.0.0.1", 0})),
          thread_([this](const std::stop_token& stop) {
              while (!stop.stop_requested()) {
                  EXPECT_NO_THROW(poll());
                  mining::sleep_unless_stopped(Seconds(0.05), stop);
              }
          }) {}

    /// Returns the number of pool switches that both servers have reported.
    [[nodiscard]] u64 pool_switches() const { return pool_switches_; }

private:
    void poll() {
        net::Socket browser({}, failure_timeout);
        browser.connect(http_, {});
        const mining::Json status = mining::parse_message(
            net::send_request(browser, {"GET", "/status.json", http_.text(), "", ""},
                              failure_timeout)
                .body);

        net::Socket rig_monitor({}, failure_timeout);
        rig_monitor.connect(getstat_, {});
        rig_monitor.write(R"({"id":1,"method":"miner_getstat1"})"
                          "\n");
        std::vector<std::string> lines;
        while (lines.empty()) {
            lines = rig_monitor.read_lines(failure_timeout);
        }
        const auto switches = status.at("pool_switches").get<u64>();
        if (mining::parse_message(lines[0]).at("result").at(8) == format("0;{};0;0", switches)) {
            pool_switches_ = switches;
        }
    }

    net::Endpoint http_;
    net::Endpoint getstat_;
    std::atomic<u64> pool_switches_ = 0;
    std::jthread thread_;
};

class WholeMiner : public testing::TestWithParam<std::string> {};

TEST_P(WholeMiner, FailsOverAndReturnsWhileItsStatusIsRead) {
    const Algorithm& algorithm = find_algorithm("algorithm", GetParam(), &Algorithm::block);
    MineOptions options;
    options.algorithm = GetParam();
    options.dataset_bytes = algorithm.has_dag ? std::optional<u64>(32768) : std::nullopt;
    options.devices = "cpu";
    options.threads = 2;
    options.launch.use_tuning = false;
    options.failback = 0.05;
    options.response_timeout = options.device_timeout = failure_timeout.count();
    options.time_limit = failure_timeout.count();

    const mining::DemoPool backup(
        mining::coin_of(algorithm.name), algorithm.has_dag ? 2 : 10,
        [&algorithm, options](const BlockHeader& block, u64 nonce) {
            return mining::job_for_block(algorithm, block, options)->check(nonce).has_value();
        });
    PoolProxy first(backup.address());
    // The scheme names the demo pool's dialect. Otherwise the pool might come back just as the
    // miner was trying another.
    const std::string scheme = algorithm.has_dag ? "stratum2+tcp://" : "stratum+tcp://";
    options.pools = {{scheme + first.address(), "user", "x"}, backup.address()};

    // The first pool goes down once it has accepted a share, and comes back once the backup has.
    std::vector<std::string> connections;
    std::size_t connections_with_shares = 0;
    options.on_event = [&](const MiningEvent& event) {
        if (event.kind == "connected") {
            connections.push_back(event.text.substr(0, event.text.find(' ')));
        } else if (event.kind == "accepted" && connections_with_shares < connections.size()) {
            first.set_online(++connections_with_shares != 1);
        }
    };
    status::Monitor monitor;
    const StatusPoller poller(monitor);
    options.on_status = [&](const MiningStatus& status) { monitor.publish(status); };
    options.should_stop = [&] {
        return connections_with_shares == 3 && poller.pool_switches() == 2;
    };

    const ShareCounts shares = Engine().mine(options).total.shares;

    EXPECT_THAT(connections,
                ElementsAre(first.address(), mining::parse_pool(backup.address()).endpoint.text(),
                            first.address()));
    EXPECT_EQ(connections_with_shares, 3U);
    EXPECT_EQ(poller.pool_switches(), 2U);
    EXPECT_EQ(shares.rejected, 0U);
    EXPECT_EQ(shares.found, shares.accepted + shares.stale);
}

// With a DAG, the failback thread also checks whether each job fits on the devices.
INSTANTIATE_TEST_SUITE_P(With, WholeMiner, testing::Values("sha256d", "ethash"),
                         [](const auto& test) { return test.param; });

TEST(NodeTransport, CollectsTheAnswersToParallelRequestsWhileItIsWoken) {
    constexpr std::size_t requests = 16;
    std::atomic<std::size_t> served = 0;
    const net::Server node("127.0.0.1", 0, [&](net::Socket& peer) {
        net::read_request(peer);
        net::send_response(peer, {200, "application/json", std::to_string(served++)}, true);
    });
    mining::Pool pool;
    pool.scheme = mining::Scheme::http;
    pool.endpoint = node.endpoint();
    const auto transport = mining::connect(pool, {}, failure_timeout, {});
    const std::jthread worker([&](const std::stop_token& stop) {
        while (!stop.stop_requested()) {
            transport->wake();
            mining::sleep_unless_stopped(Seconds(0.001), stop);
        }
    });

    std::vector<std::string> expected;
    for (std::size_t i = 0; i < requests; ++i) {
        transport->send({"{}", mining::MessageKind::share});
        expected.push_back(std::to_string(i));
    }
    std::vector<std::string> answers;
    for (const auto start = Clock::now();
         answers.size() < requests && Clock::now() - start < failure_timeout;) {
        std::ranges::copy(transport->receive(failure_timeout), std::back_inserter(answers));
    }
    EXPECT_THAT(answers, testing::UnorderedElementsAreArray(expected));
}

} // namespace
} // namespace sluice::test
