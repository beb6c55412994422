// Compares the whole set of hits of Heavycoin, and of every algorithm with a dataset, with the
// reference's, on every back end.
#include "api/registry.hpp"
#include "backend/cuda/backend.hpp"
#include "engine/search.hpp"
#include "support/altered_device.hpp"
#include "support/on_device.hpp"
#include "support/vectors.hpp"
#include "tune/choice.hpp"
#include "util/bytes.hpp"
#include "util/parse.hpp"

namespace sluice::test {
namespace {

constexpr u64 tiny = 40'000;

DigestJobPtr job_of(const BlockHeader& block) {
    return std::ranges::find(algorithms(), block.algorithm, &Algorithm::name)->block(block);
}

std::vector<Hit> by_reference(const BlockHeader& block, Range range) {
    const JobPtr job = job_of(block);
    std::vector<Hit> hits;
    for (Count index = range.first; index < range.end(); ++index) {
        if (auto hit = job->check(static_cast<u64>(index))) {
            hits.push_back(std::move(*hit));
        }
    }
    return hits;
}

BlockHeader on_tiny_dag(const std::string& algorithm, u64 block) {
    return {algorithm,
            Random(block).bytes(algorithm == "fishhash" ? 180 : 32),
            target_with_zero_bits(2),
            {block, tiny}};
}

BlockHeader heavy_at(unsigned zero_bits) {
    return {"heavy", Random(11).bytes(84), target_with_zero_bits(zero_bits)};
}

class Blocks : public OnDevice {
protected:
    void expect_whole_set(const BlockHeader& block, Range range,
                          const std::vector<std::string>& variants) {
        const std::vector<Hit> expected = by_reference(block, range);
        ASSERT_THAT(expected, Not(IsEmpty()));
        SearchOptions options = all_in(range);
        for (const std::string& variant : variants) {
            options.launch.variant = variant;
            EXPECT_EQ(hits_of(engine().scan(block, options)), expected)
                << block.algorithm << " " << variant << " in " << range;
        }
    }

    void expect_exact_target(BlockHeader block, u64 nonce) {
        Digest target = to_digest(job_of(block)->evaluate(nonce).hash);
        block.target = target;
        EXPECT_THAT(indices_of(hits_of(engine().scan(block, all_in({nonce, 1})))),
                    ElementsAre(nonce));
        ASSERT_GT(target.back()--, 0);
        block.target = target;
        EXPECT_THAT(hits_of(engine().scan(block, all_in({nonce, 1}))), IsEmpty());
    }

    void expect_vectors(const std::string& algorithm) {
        const auto known = vectors(algorithm);
        if (known.empty()) {
            GTEST_SKIP() << no_vectors;
        }
        if (device().backend == Backend::opencl && !device().is_gpu) {
            GTEST_SKIP() << "OpenCL on a CPU would take hours to build these DAGs";
        }
        for (const Vector& vector : known) {
            if (!vector.contains("nonce")) { // FishHash has one whose input is no header.
                continue;
            }
            const u64 nonce = std::stoull(vector.at("nonce"), nullptr, 16);
            BlockHeader block{
                algorithm,
                parse_hex("header",
                          vector.at(vector.contains("header") ? "header" : "header_hash")),
                parse_digest("target", vector.at("final_hash"))};
            if (vector.contains("block_number")) {
                block.chain.block = std::stoull(vector.at("block_number"));
            }
            if (vector.contains("table_items") && device().is_gpu &&
                std::stod(vector.at("table_items")) * 33 >
                    static_cast<double>(device().memory_bytes)) {
                std::cout << "skipped block " << vector.at("block_number")
                          << ", whose table does not fit\n";
                continue;
            }
            const auto hits =
                hits_of(engine().scan(block, all_in({nonce - std::min<u64>(nonce, 2), 5})));
            const auto hit = std::ranges::find(hits, nonce, &Hit::index);
            ASSERT_NE(hit, hits.end()) << vector.at("final_hash");
            EXPECT_EQ(to_hex(hit->hash), vector.at("final_hash"));
            if (vector.contains("mix_hash")) {
                EXPECT_EQ(hit->details.at("mix_hash"), vector.at("mix_hash"));
            }
        }
    }
};

TEST_P(Blocks, EthashGivesWholeSets) {
    for (const Range range : {Range{0, 301}, {carry - 70, 141}, {~u64{0} - 76, 77}}) {
        expect_whole_set(on_tiny_dag("ethash", 30'001), range, variants("ethash"));
    }
    expect_whole_set(on_tiny_dag("etchash", 12'000'000), {5, 99}, variants("etchash"));
    expect_exact_target(on_tiny_dag("ethash", 7), carry);
}

TEST_P(Blocks, KawpowGivesWholeSets) {
    for (const Range range : {Range{0, 301}, {carry - 70, 141}, {~u64{0} - 76, 77}}) {
        expect_whole_set(on_tiny_dag("kawpow", 7501), range, variants("kawpow"));
    }
    expect_exact_target(on_tiny_dag("kawpow", 7501), carry);
}

TEST_P(Blocks, TheOtherProgpowCoinsGiveWholeSets) {
    for (const Algorithm& algorithm : algorithms()) {
        if (const std::string name = algorithm.name;
            algorithm.program_blocks != 0 && name != "kawpow") {
            expect_whole_set(on_tiny_dag(name, 1'500'001), {carry - 70, 141}, variants(name));
        }
    }
}

TEST_P(Blocks, FishhashAndAutolykosGiveWholeSets) {
    for (const char* algorithm : {"fishhash", "autolykos2"}) {
        // On the CPU, only the longest range is worth building a dataset for.
        for (const Range range : {Range{0, 203}, {carry - 10, 21}, {~u64{0} - 26, 27}}) {
            expect_whole_set(on_tiny_dag(algorithm, 7), range, variants(algorithm));
        }
        expect_exact_target(on_tiny_dag(algorithm, 7), carry);
    }
}

TEST_P(Blocks, KawpowRunsOneProgramAfterAnother) {
    const u64 periods = device().backend == Backend::opencl ? 2 : 12;
    for (u64 period = 0; period < periods; ++period) {
        expect_whole_set(on_tiny_dag("kawpow", 3 * period), {9, 45}, variants("kawpow"));
    }
}

TEST_P(Blocks, ADagLargerThanABufferIsSplitOverSeveral) {
    for (const char* algorithm : {"ethash", "kawpow", "fishhash", "autolykos2"}) {
        const auto limited = std::make_shared<AlteredDevice>(entry());
        limited->altered.max_buffer_bytes = device().id == "cpu" ? tiny : tiny / 2;
        const BlockHeader block = on_tiny_dag(algorithm, 1);
        const Result result =
            run_search(workers_on(limited), {job_of(block), {0, 200}, Goal::all}, {});
        EXPECT_EQ(hits_of(result), by_reference(block, {0, 200})) << algorithm;
    }
}

TEST_P(Blocks, AGridFarLargerThanTheWorkOrFarSmallerChangesNothing) {
    for (const BlockHeader& block :
         {on_tiny_dag("ethash", 1), on_tiny_dag("kawpow", 1), on_tiny_dag("fishhash", 1),
          on_tiny_dag("autolykos2", 1), heavy_at(2)}) {
        const std::vector<Hit> expected = by_reference(block, {3, 333});
        for (const auto& [block_size, grid_size] : {std::pair{32U, 1U}, {256U, 1U << 20U}}) {
            SearchOptions options = all_in({3, 333});
            options.launch.block_size = block_size;
            options.launch.grid_size = grid_size;
            EXPECT_EQ(hits_of(engine().scan(block, options)), expected) << block.algorithm;
        }
    }
}

// The easiest targets fill the queue of survivors many times over. The others reject nonces at each
// stage of the hash.
TEST_P(Blocks, HeavycoinIsRightAtEveryKindOfTarget) {
    const auto names = device().backend == Backend::cpu ? variants("heavy")
                                                        : std::vector<std::string>{"plain", "imad"};
    for (const unsigned zero_bits : {0U, 1U, 2U, 3U, 4U, 7U}) {
        expect_whole_set(heavy_at(zero_bits), {carry - 1201, 1201}, names);
    }
    BlockHeader arbitrary = heavy_at(0);
    arbitrary.target = to_digest(Random(12).bytes(32));
    expect_whole_set(arbitrary, {0, 777}, names);
    expect_exact_target(heavy_at(0), 0);
    expect_exact_target(heavy_at(0), carry - 1);
}

TEST_P(Blocks, EveryHeavycoinVectorIsFound) {
    const auto known = vectors("heavycoin");
    if (known.empty()) {
        GTEST_SKIP() << no_vectors;
    }
    for (const Vector& vector : known) {
        const Bytes header = parse_hex("input", vector.at("input"));
        if (header.size() == 84) {
            const u64 nonce = load_le32(header, 76);
            const BlockHeader block{"heavy", header, parse_digest("hash", vector.at("hash"))};
            EXPECT_THAT(indices_of(hits_of(engine().scan(block, all_in({nonce & ~u64{63}, 64})))),
                        Contains(nonce));
        }
    }
}

TEST_P(Blocks, EveryEthashVectorIsFound) { expect_vectors("ethash"); }
TEST_P(Blocks, EveryEtchashVectorIsFound) { expect_vectors("etchash"); }
TEST_P(Blocks, EveryKawpowVectorIsFound) { expect_vectors("kawpow"); }
TEST_P(Blocks, EveryFiropowVectorIsFound) { expect_vectors("firopow"); }
TEST_P(Blocks, EveryProgpowzVectorIsFound) { expect_vectors("progpowz"); }
TEST_P(Blocks, EveryMeowpowVectorIsFound) { expect_vectors("meowpow"); }
TEST_P(Blocks, EveryEvrprogpowVectorIsFound) { expect_vectors("evrprogpow"); }
TEST_P(Blocks, EveryAutolykos2VectorIsFound) { expect_vectors("autolykos2"); }
TEST_P(Blocks, EveryFishhashVectorIsFound) { expect_vectors("fishhash"); }

SLUICE_ON_EVERY_BACKEND(Blocks);

std::string dataset_of(const Job& job) {
    const DeviceInfo cpu = cpu::discover(1).info;
    return job.plan(0, cpu, default_tuning(job.tuning_space(cpu), cpu)).datasets.front().id;
}

TEST(Successors, NeedTheDatasetThatTheirBlockWill) {
    for (const auto& [algorithm, block, next] :
         std::vector<std::tuple<const char*, u64, u64>>{{"firopow", 1299, 1300},
                                                        {"firopow", 1'205'099, 1'205'100},
                                                        {"progpowz", 29'950, 30'000},
                                                        {"meowpow", 824'994, 825'000},
                                                        {"evrprogpow", 11'997, 12'000},
                                                        {"autolykos2", 9, 10}}) {
        const JobPtr job = job_of(on_tiny_dag(algorithm, block));
        EXPECT_EQ(dataset_of(*job->successor()), dataset_of(*job_of(on_tiny_dag(algorithm, next))));
        EXPECT_NE(dataset_of(*job->successor()), dataset_of(*job)) << algorithm;
    }
    EXPECT_EQ(job_of(on_tiny_dag("fishhash", 1))->successor(), nullptr);
}

TEST(Successors, KeepAnEpochThatIsNotTheMainNetworks) {
    BlockHeader block = on_tiny_dag("firopow", (200 * 1300) - 1);
    block.chain.epoch = 100;
    EXPECT_EQ(dataset_of(*job_of(block)), dataset_of(*job_of(on_tiny_dag("firopow", 130'000))));
    EXPECT_EQ(dataset_of(*job_of(block)->successor()), dataset_of(*job_of(block)));
    block.chain.epoch = 199;
    EXPECT_NE(dataset_of(*job_of(block)->successor()), dataset_of(*job_of(block)));
}

class RealDag : public OnDevice {};

// These DAGs are larger than 4 GiB. The reference checks each hit, and a missed hit goes unnoticed
// only if both back ends miss it.
TEST_P(RealDag, CudaAndOpenclFindTheSameSets) {
    if (!device().is_gpu || cuda::discover().entries.empty()) {
        GTEST_SKIP() << "it needs a GPU under both CUDA and OpenCL";
    }
    const Digest target = target_with_zero_bits(20);
    const Range range{carry - (1U << 25U), 1U << 26U};
    for (const BlockHeader& block : {BlockHeader{"ethash", Bytes(32, 1), target, {12'965'001, {}}},
                                     {"etchash", Bytes(32, 2), target, {13'344'137, {}}},
                                     {"kawpow", Bytes(32, 3), target, {2'976'194, {}}},
                                     {"fishhash", Bytes(180, 4), target},
                                     {"autolykos2", Bytes(32, 5), target, {1'415'098, {}}},
                                     heavy_at(20)}) {
        const Search search{job_of(block), intersect(range, job_of(block)->domain()), Goal::all};
        SearchOptions on_cuda = all_in(search.range);
        on_cuda.devices = "cuda:0";
        const std::vector<Hit> expected = hits_of(engine().scan(block, on_cuda));
        EXPECT_GT(expected.size(), 10U);
        EXPECT_EQ(hits_of(engine().scan(block, all_in(search.range))), expected) << block.algorithm;

        const auto limited = std::make_shared<AlteredDevice>(entry());
        limited->altered.max_buffer_bytes = u64{1} << 30U;
        EXPECT_EQ(hits_of(run_search(workers_on(limited), search, {})), expected)
            << block.algorithm;
    }
}

INSTANTIATE_TEST_SUITE_P(On, RealDag, testing::Values("opencl"),
                         [](const auto& instance) { return instance.param; });

} // namespace
} // namespace sluice::test
