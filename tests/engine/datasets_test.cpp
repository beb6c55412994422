// How DAGs are built, checked, kept and freed. These tests use tiny DAGs on the CPU.
#include "api/workload.hpp"
#include "engine/loader.hpp"
#include "engine/search.hpp"
#include "support/altered_device.hpp"
#include "support/checks.hpp"
#include "support/scratch.hpp"
#include "tune/choice.hpp"

namespace sluice::test {
namespace {

constexpr u64 dag_bytes = u64{1} << 16U;
/// Only a DAG's buffer is this large.
constexpr u64 dag_threshold_bytes = dag_bytes * 3 / 4;

JobPtr job_at(const std::string& algorithm, u64 block, std::optional<u64> bytes = dag_bytes) {
    Workload workload;
    workload.algorithm = algorithm;
    workload.chain = {block, bytes};
    workload.zero_bits = 1;
    return job_series(workload).make(0);
}

class Dags : public testing::Test {
protected:
    [[nodiscard]] Result search(const JobPtr& job, Count count,
                                const SearchOptions& options = {}) const {
        return run_search(workers_on(device), {job, {0, count}, Goal::all}, options);
    }

    [[nodiscard]] PlannedJob plan_job(const JobPtr& job) const {
        const Tuning tuning = default_tuning(job->tuning_space(device->info()), device->info());
        return {job, tuning, job->plan(0, device->info(), tuning)};
    }

    /// Loads `job`, and then waits for the look-ahead to its successor, as a miner would have time
    /// to. Returns whether loading `job` had to build a dataset.
    bool move_to(const JobPtr& job) {
        bool built = false;
        running =
            loader.load(plan_job(job), std::move(running), [&](const Build&) { built = true; });
        const JobPtr later = job->successor();
        for (int call = 0; call < 2; ++call) {
            while (!loader.look_ahead(later ? std::optional(plan_job(later)) : std::nullopt)) {
                std::this_thread::sleep_for(std::chrono::microseconds(100));
            }
        }
        return built;
    }

    std::shared_ptr<AlteredDevice> device = std::make_shared<AlteredDevice>(cpu::discover(1));
    Loader loader{*device};
    TestedProgram running;
};

TEST_F(Dags, AShortSearchOnTheCpuBuildsNoDag) {
    for (const char* algorithm : {"ethash", "kawpow"}) {
        const auto before = device->allocations_of(dag_threshold_bytes);
        const std::vector<Hit> light = search(job_at(algorithm, 9), 3).hits;
        EXPECT_EQ(device->allocations_of(dag_threshold_bytes), before);
        std::vector<Hit> full = search(job_at(algorithm, 9), 50).hits;
        EXPECT_EQ(device->allocations_of(dag_threshold_bytes), before + 1);
        std::erase_if(full, [](const Hit& hit) { return hit.index >= 3; });
        EXPECT_EQ(light, full);
    }
}

TEST_F(Dags, ADagThatDoesNotFitIsRefusedBeforeAnyAllocation) {
    device->memory_limit = 1'000'000'000;
    EXPECT_THAT(error_of<DeviceError>(
                    [&] { return search(job_at("ethash", 0, std::nullopt), all_indices); }),
                HasSubstr("the DAG of epoch 0 needs 1090516800 bytes (1.016 GiB) of memory, and "
                          "1000000000 bytes (953.7 MiB) are free"));
    EXPECT_EQ(device->allocations_of(0), 0);
}

TEST_F(Dags, ABuildShowsItsProgressAndCanBeStopped) {
    std::optional<Build> seen;
    SearchOptions options;
    options.on_build = [&](const std::string&, const Build& build) { seen = build; };
    options.should_stop = [&] { return seen && seen->share > 0; };
    EXPECT_EQ(search(job_at("kawpow", 7500, u64{1} << 27U), all_indices, options).searched, 0U);
    EXPECT_EQ(seen.value_or(Build{}).name, "the DAG of epoch 1");
}

TEST_F(Dags, ADagThatIsBuiltWrongIsNeverUsed) {
    // The builder's second buffer is the light cache.
    device->on_load = [](const Buffers& buffers) {
        if (buffers.size() == 2) {
            buffers[1]->write(0, Bytes(4));
        }
    };
    EXPECT_THAT(error_of<DeviceError>([&] { return search(job_at("ethash", 0), 100); }),
                HasSubstr("of the DAG of epoch 0 came out wrong"));
}

TEST_F(Dags, ADagThatIsCorruptedLaterIsBuiltAgain) {
    const JobPtr job = job_at("ethash", 0);
    const std::vector<Hit> expected = search(job, 300).hits;
    std::weak_ptr<Buffer> dag;
    device->on_load = [&](const Buffers& buffers) { dag = buffers.empty() ? dag : buffers[0]; };
    const WorkerThreads workers = workers_on(device);
    static_cast<void>(run_search(workers, {job, {0, 300}, Goal::all}, {}));
    dag.lock()->write(0, Bytes(dag_bytes / 8));

    // The search must be repeated if the damage shows only after some hits have been delivered.
    Result result;
    try {
        result = run_search(workers, {job, {0, 300}, Goal::all}, {});
        EXPECT_GT(result.devices[0].false_hits, 0U);
    } catch (const SearchError& error) {
        EXPECT_GT(error.so_far().devices[0].false_hits, 0U);
        result = run_search(workers, {job, {0, 300}, Goal::all}, {});
    }
    EXPECT_EQ(device->allocations_of(dag_threshold_bytes), 3);
    EXPECT_EQ(result.hits, expected);
}

TEST_F(Dags, ARangeWhoseHitsCameFromADamagedDagCountsAsNotSearched) {
    const Scratch folder;
    std::weak_ptr<Buffer> dag;
    device->on_load = [&](const Buffers& buffers) { dag = buffers.empty() ? dag : buffers[0]; };
    const WorkerThreads workers = workers_on(device);
    const Search all{job_at("ethash", 0), {0, all_indices}, Goal::all, Clock::now(), "test"};
    SearchOptions options;
    options.checkpoint = (folder.path() / "job").string();
    options.launch.intensity = 8;
    std::vector<Hit> hits;
    options.on_hit = [&](const Hit& hit) { hits.push_back(hit); };
    options.should_stop = [&] { return hits.size() > 10; };
    const Result first = run_search(workers, all, options);
    const std::vector<Hit> first_hits = std::exchange(hits, {});

    // The DAG is damaged between two batches, once this run has delivered hits of its own.
    std::atomic<bool> has_new_hits = false;
    device->on_launch = [&] {
        if (has_new_hits.exchange(false)) {
            dag.lock()->write(0, Bytes(dag_bytes / 8));
        }
    };
    options.on_hit = [&, count = std::size_t{0}](const Hit&) mutable {
        if (++count == first_hits.size() + 100) {
            has_new_hits = true;
        }
    };
    options.should_stop = nullptr;
    options.launch.streams = 1;
    try {
        static_cast<void>(run_search(workers, all, options));
        ADD_FAILURE() << "an endless search ended without an error";
    } catch (const SearchError& error) {
        EXPECT_THAT(error.what(), HasSubstr("DAG turned out to be damaged"));
        EXPECT_EQ(error.so_far().status, Status::stopped);
        EXPECT_EQ(error.so_far().resume_from, first.resume_from);
        EXPECT_EQ(error.so_far().searched, first.searched);
    }

    // The next search leaves a worker behind, which must not share the hooks with a later one.
    device->on_load = nullptr;
    device->on_launch = nullptr;
    options.on_hit = nullptr;
    options.should_stop = [] { return true; };
    const Result resumed = run_search(workers, all, options);
    EXPECT_EQ(resumed.resumed, first.searched);
    EXPECT_EQ(resumed.hits, search(all.job, resumed.searched).hits);
}

TEST_F(Dags, TheNextEpochIsBuiltBeforeItIsNeeded) {
    EXPECT_TRUE(move_to(job_at("ethash", 29'000)));
    EXPECT_LT(device->held_bytes(), dag_bytes);
    EXPECT_FALSE(move_to(job_at("ethash", 29'999)));
    EXPECT_GT(device->held_bytes(), dag_bytes);
    EXPECT_FALSE(move_to(job_at("ethash", 30'000)));
    EXPECT_LT(device->held_bytes(), dag_bytes);
    EXPECT_TRUE(move_to(job_at("ethash", 1)));
}

TEST_F(Dags, WithRoomForOneDagTheNextIsNotBuiltEarly) {
    constexpr u64 large = u64{1} << 21U;
    device->memory_limit = large * 3 / 2;
    EXPECT_TRUE(move_to(job_at("ethash", 29'999, large)));
    EXPECT_EQ(device->allocations_of(large / 2), 1);
    move_to(job_at("ethash", 30'000, large));
    EXPECT_EQ(device->allocations_of(large / 2), 2);
    EXPECT_LT(device->held_bytes(), device->memory_limit);
}

TEST_F(Dags, ErgosNextTableIsBuiltEarlyIfTwoFit) {
    constexpr u64 large = u64{1} << 20U;
    device->memory_limit = large * 5 / 2;
    EXPECT_TRUE(move_to(job_at("autolykos2", 7, large)));
    EXPECT_FALSE(move_to(job_at("autolykos2", 8, large)));
    EXPECT_EQ(device->allocations_of(large), 3);
}

TEST_F(Dags, ErgosNextTableReplacesTheLastIfOnlyOneFits) {
    constexpr u64 large = u64{1} << 20U;
    device->memory_limit = large * 3 / 2;
    EXPECT_TRUE(move_to(job_at("autolykos2", 7, large)));
    move_to(job_at("autolykos2", 8, large));
    EXPECT_EQ(device->allocations_of(large), 2);
    EXPECT_EQ(device->held_bytes(), large);
}

TEST_F(Dags, MemoryStaysFlatOverAThousandPeriodsAndTwentyEpochs) {
    for (u64 epoch = 1; epoch <= 20; ++epoch) {
        for (u64 block = (epoch * 7500) - 75; block < (epoch * 7500) + 75; block += 3) {
            ASSERT_FALSE(move_to(job_at("kawpow", block)) && block > 7425) << block;
            ASSERT_LT(device->held_bytes(), 3 * dag_bytes);
        }
    }
    EXPECT_EQ(device->allocations_of(dag_threshold_bytes), 21);
}

TEST_F(Dags, EtchashIsEthashUntilItsFork) {
    const auto hash = [](const char* algorithm, u64 block) {
        return dynamic_cast<const DigestJob&>(*job_at(algorithm, block)).evaluate(0).hash;
    };
    EXPECT_EQ(hash("etchash", 11'699'999), hash("ethash", 11'699'999));
    // A tiny DAG's size is fixed, so only the seed tells its epochs apart.
    EXPECT_EQ(hash("etchash", 11'759'999), hash("ethash", 11'700'000));
    EXPECT_EQ(hash("etchash", 11'760'000), hash("ethash", 11'760'000));
}

} // namespace
} // namespace sluice::test
