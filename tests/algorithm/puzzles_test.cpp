// Compares the whole set of a puzzle's hits with those that the references give, on every back
// end. tests/program/test_puzzles.py checks the references against other code.
#include "api/registry.hpp"
#include "core/rule.hpp"
#include "family/puzzle/nonce_format.hpp"
#include "support/on_device.hpp"
#include "support/vectors.hpp"
#include "util/bytes.hpp"
#include "util/parse.hpp"

namespace sluice::test {
namespace {

Bytes digest_of(const Puzzle& puzzle, u64 index) {
    Bytes message = puzzle.prefix;
    append(message, NonceFormat(puzzle.nonce).write(index));
    append(message, puzzle.suffix);
    return find_algorithm("hash", puzzle.hash, &Algorithm::puzzle).digest_of(message);
}

Digest header_hash(Bytes header, u64 nonce) {
    header.resize(76);
    Digest digest = to_digest(digest_of({"sha256d", header, {}, "le32", {}}, nonce));
    std::ranges::reverse(digest);
    return digest;
}

/// Returns every hash but sha256d, which has sha256's kernels.
std::vector<std::string> puzzle_hashes() {
    std::vector<std::string> names = algorithm_names(&Algorithm::puzzle);
    std::erase(names, "sha256d");
    return names;
}

class Puzzles : public OnDevice {
protected:
    /// Each new layout costs a compilation, which takes OpenCL on a CPU many seconds.
    [[nodiscard]] bool compiles_slowly() const { return device().backend == Backend::opencl; }

    /// A quarter of the indices pass.
    void expect_whole_set(Puzzle puzzle, Range range, const std::vector<std::string>& variants) {
        puzzle.rule = ZeroBits{2};
        const auto expected = passing(range, [&](u64 i) { return digest_of(puzzle, i)[0] < 0x40; });
        SearchOptions options = all_in(range);
        for (const std::string& variant : variants) {
            options.launch.variant = variant;
            ASSERT_EQ(indices_of(hits_of(engine().solve(puzzle, options))), expected)
                << variant << ": " << puzzle.hash << " of " << puzzle.prefix.size() << " bytes, "
                << puzzle.nonce << ", " << puzzle.suffix.size() << " bytes, in " << range;
        }
    }

    /// Expects the specialised kernel to find exactly the indices whose digests `passes` accepts.
    template <class Passes>
    void expect_rule(const Puzzle& puzzle, Range range, const Passes& passes) {
        const auto expected = passing(range, [&](u64 i) { return passes(digest_of(puzzle, i)); });
        ASSERT_THAT(expected, Not(IsEmpty()));
        SearchOptions options = all_in(range);
        std::vector<std::string> names = variants(puzzle.hash);
        names.resize(device().backend == Backend::cpu ? names.size() : 1);
        for (const std::string& variant : names) {
            options.launch.variant = variant;
            EXPECT_EQ(indices_of(hits_of(engine().solve(puzzle, options))), expected)
                << variant << ": " << puzzle.hash << " of " << puzzle.prefix.size() << " bytes, "
                << puzzle.nonce << ", " << puzzle.suffix.size() << " bytes, rule "
                << puzzle.rule.index();
        }
    }

    /// With one hit among many items, a kernel's early test must be right too.
    void expect_lone_hit(Puzzle puzzle) {
        const Bytes digest = digest_of(puzzle, carry + 77);
        puzzle.rule = Match{to_hex(digest)};
        expect_rule(puzzle, {carry - 300, 601},
                    [&](const Bytes& other) { return other == digest; });
    }

    /// Naming the variant makes a GPU run the specialised kernel from the start.
    void expect_whole_set(const Puzzle& puzzle, Range range) {
        std::vector<std::string> names = variants(puzzle.hash);
        names.resize(device().backend == Backend::cpu ? names.size() : 1);
        expect_whole_set(puzzle, range, names);
    }
};

TEST_P(Puzzles, EveryVariantFindsTheWholeSetOfAHeader) {
    const Bytes header = Random(4).bytes(80);
    Digest target{};
    target[0] = 0x08;
    for (const Range range : {Range{0, 5001}, Range{carry - 3333, 3333}, Range{0x00ffff7b, 301}}) {
        const auto expected =
            passing(range, [&](u64 i) { return header_hash(header, i) <= target; });
        SearchOptions options = all_in(range);
        for (const std::string& variant : variants("sha256d")) {
            options.launch.variant = variant;
            EXPECT_EQ(indices_of(hits_of(engine().scan({"sha256d", header, target}, options))),
                      expected)
                << variant << " in " << range;
        }
    }
}

TEST_P(Puzzles, RollingTheVersionGivesWholeSets) {
    const Bytes header = Random(13).bytes(80);
    const Digest target = target_with_zero_bits(3);
    for (const unsigned bits : {1U, 5U}) {
        const u32 mask = bits == 5 ? 0x1fffe000 : 0x2000;
        const auto rolled = [&](u64 index) {
            Bytes changed = header;
            const u32 version =
                load_le32(header, 0) ^ static_cast<u32>((index % (1U << bits)) << 13U);
            std::ranges::copy(memory_of(version), changed.begin());
            return header_hash(changed, index >> bits);
        };
        for (const Range range : {Range{3, 2001}, Range{(carry << bits) - 777, 777}}) {
            EXPECT_EQ(indices_of(hits_of(
                          engine().scan({"sha256d", header, target, {}, mask}, all_in(range)))),
                      passing(range, [&](u64 i) { return rolled(i) <= target; }));
        }
    }
}

TEST_P(Puzzles, EveryVariantCrossesThe32BitCarryAndReachesTheLastIndex) {
    for (const std::string& hash : puzzle_hashes()) {
        const Puzzle puzzle{hash, to_bytes("carry"), {}, "le64", {}};
        expect_whole_set(puzzle, {carry - 700, 1401}, variants(hash));
        expect_whole_set(puzzle, {~u64{0} - 700, 701}, variants(hash));
    }
}

TEST_P(Puzzles, EveryVariantHashesWordsOfAllOnes) {
    for (const std::string& hash : puzzle_hashes()) {
        expect_whole_set({hash, Bytes(64, 0xff), Bytes(47, 0xff), "le64", {}}, {~u64{0} - 300, 301},
                         variants(hash));
    }
}

TEST_P(Puzzles, ATargetIsMetExactlyAndMissedByOne) {
    const Bytes header = Random(5).bytes(80);
    for (const u64 nonce : {u64{0}, u64{255}, u64{256}, carry - 1}) {
        Digest target = header_hash(header, nonce);
        EXPECT_THAT(
            indices_of(hits_of(engine().scan({"sha256d", header, target}, all_in({nonce, 1})))),
            ElementsAre(nonce));
        ASSERT_GT(target.back()--, 0);
        EXPECT_THAT(hits_of(engine().scan({"sha256d", header, target}, all_in({nonce, 1}))),
                    IsEmpty());
    }
}

TEST_P(Puzzles, AShortNonceIsFoundAtEveryOffset) {
    Random random(6);
    for (const std::string& hash : puzzle_hashes()) {
        for (std::size_t offset = 0; offset < 140; ++offset) {
            expect_whole_set({hash, random.bytes(offset), {}, "decimal", {}}, {99'811, 400});
        }
    }
}

// Long runs of nonces get a kernel made for the word that they lie in.
TEST_P(Puzzles, ALongNonceIsFoundAtEveryOffset) {
    Random random(7);
    const std::size_t step = compiles_slowly() ? 58 : 1;
    for (std::size_t offset = 0; offset < 64; offset += step) {
        expect_whole_set({"sha256", random.bytes(offset), {}, "decimal", {}}, {carry - 150, 301});
    }
}

TEST_P(Puzzles, RandomPuzzlesGiveWholeSets) {
    const std::array forms{"decimal", "hex",  "le32",           "be32",
                           "le64",    "be64", "alphabet:01:64", "alphabet:xyz:7"};
    Random random(8);
    const std::vector<std::string> hashes = algorithm_names(&Algorithm::puzzle);
    int rounds = compiles_slowly() ? 9 : 45;
    rounds = device().backend == Backend::cpu ? 630 : rounds;
    for (int round = 0; round < rounds; ++round) {
        const Puzzle puzzle{hashes.at(static_cast<std::size_t>(round) % hashes.size()),
                            random.bytes(random.below(300)),
                            random.bytes(random.below(300)),
                            forms.at(random.below(forms.size())),
                            {}};
        const Range domain = NonceFormat(puzzle.nonce).domain();
        const u64 first = random.below(domain.last()) >> random.below(32);
        expect_whole_set(puzzle, intersect(domain, {first, 1 + random.below(600)}));
    }
}

TEST_P(Puzzles, TakesAMebibyteOnEachSide) {
    Random random(9);
    const std::size_t max_bytes = Puzzle::max_affix_bytes;
    for (const std::string& hash : puzzle_hashes()) {
        expect_whole_set({hash, random.bytes(max_bytes), random.bytes(max_bytes), "decimal", {}},
                         {10, 9});
    }
}

TEST_P(Puzzles, APatternMatchesAnywhereInTheDigest) {
    const Range range{1000, 2000};
    for (const std::string& hash : puzzle_hashes()) {
        for (const std::size_t at : std::vector<std::size_t>{
                 0, 5, 12, digest_of({hash, {}, {}, "hex", {}}, 0).size() - 1}) {
            const Puzzle puzzle{
                hash, to_bytes("x"), {}, "decimal", Match{std::string(2 * at, '?') + "a?"}};
            EXPECT_EQ(
                indices_of(hits_of(engine().solve(puzzle, all_in(range)))),
                passing(range, [&](u64 i) { return digest_of(puzzle, i).at(at) >> 4U == 0xa; }))
                << hash << " " << at;
        }
    }
}

TEST_P(Puzzles, AShortDigestMeetsItsTargetExactly) {
    Puzzle puzzle{"sha1", to_bytes("x"), {}, "decimal", {}};
    Bytes target = digest_of(puzzle, 1234);
    for (const std::size_t hits : {1U, 0U}) {
        puzzle.rule = Target{target};
        EXPECT_EQ(hits_of(engine().solve(puzzle, all_in({1234, 1}))).size(), hits);
        ASSERT_GT(target.back()--, 0);
    }
}

TEST_P(Puzzles, TheLastBitOfADigestDecidesATargetFromEitherSide) {
    for (const std::string& hash : puzzle_hashes()) {
        Puzzle puzzle{hash, to_bytes("x"), {}, "decimal", {}};
        Bytes value = digest_of(puzzle, 1234);
        const bool is_odd = value.back() % 2 == 1;
        const auto passes = [&](const decltype(Puzzle::rule)& rule) {
            puzzle.rule = rule;
            return !hits_of(engine().solve(puzzle, all_in({1234, 1}))).empty();
        };
        EXPECT_TRUE(passes(Target{value}) && passes(AtLeast{value})) << hash;
        value.back() ^= 1U;
        EXPECT_EQ(passes(Target{value}), !is_odd) << hash;
        EXPECT_EQ(passes(AtLeast{value}), is_odd) << hash;
    }
}

// Each of these rules makes the kernel test other words early.
TEST_P(Puzzles, EveryRuleGivesItsWholeSet) {
    const Range range{carry - 1000, 3001};
    for (const std::string& hash :
         compiles_slowly() ? std::vector<std::string>{"md5"} : puzzle_hashes()) {
        const auto with = [&](const decltype(Puzzle::rule)& rule) {
            return Puzzle{hash, to_bytes("x"), {}, "be64", rule};
        };
        const Bytes lone = digest_of(with({}), carry);
        expect_rule(with(EndsWith{to_hex(lone).substr((2 * lone.size()) - 9)}), range,
                    [&](const Bytes& digest) { return digest == lone; });
        expect_rule(with(TrailingZeroBits{5}), range,
                    [](const Bytes& digest) { return digest.back() % 32 == 0; });
        Bytes value(lone.size());
        value[0] = 0xfa;
        expect_rule(with(AtLeast{value}), range,
                    [](const Bytes& digest) { return digest[0] >= 0xfa; });
        BitMask rule{Bytes(lone.size()), Bytes(lone.size())};
        rule.mask[5] = 0x81;
        rule.equals[5] = 0x80;
        rule.mask.back() = rule.equals.back() = 0x0c;
        expect_rule(with(rule), range, [](const Bytes& digest) {
            return (digest[5] & 0x81U) == 0x80 && (digest.back() & 0x0cU) == 0x0c;
        });
    }
}

// The nonce lies across two words, before the padding's own block, and across two blocks.
TEST_P(Puzzles, ALoneHitIsFoundInEveryKindOfLayout) {
    Random random(10);
    for (const auto& [hash, block] :
         {std::pair("md5", 64U), {"blake3", 64U}, {"sha512", 128U}, {"blake2b-256", 128U}}) {
        expect_lone_hit({hash, random.bytes(block - 3), random.bytes(block), "le64", {}});
        if (!compiles_slowly()) {
            expect_lone_hit({hash, random.bytes(block - 3), {}, "be64", {}});
            expect_lone_hit({hash, random.bytes(block - 12), {}, "decimal", {}});
            expect_lone_hit({hash, random.bytes((3 * block) + 7), {}, "decimal", {}});
            expect_lone_hit({hash, random.bytes(21), random.bytes(9), "chars:a-c:30", {}});
        }
    }
}

// A chunk has 1,024 bytes. The nonce lies before, across and after the end of one, in trees of many
// shapes.
TEST_P(Puzzles, Blake3FindsItsWayToTheRoot) {
    Random random(11);
    for (const std::size_t chunks : {1U, 2U, 3U, 4U, 6U, 8U}) {
        for (const std::size_t before_end : {0U, 2U, 5U}) {
            for (const std::size_t suffix : {0U, 1021U, 1022U, 3000U, 9000U}) {
                for (const char* nonce : {"chars:a-z:5", "le32"}) {
                    const Puzzle puzzle{"blake3", random.bytes((1024 * chunks) - before_end),
                                        random.bytes(suffix), nonce, ZeroBits{1}};
                    EXPECT_EQ(
                        indices_of(hits_of(engine().solve(puzzle, all_in({250, 16})))),
                        passing({250, 16}, [&](u64 i) { return digest_of(puzzle, i)[0] < 0x80; }))
                        << puzzle.prefix.size() << " bytes, " << nonce << ", " << suffix
                        << " bytes";
                }
            }
        }
    }
    expect_lone_hit({"blake3", random.bytes(4093), random.bytes(5000), "be64", {}});
}

TEST_P(Puzzles, BestIsTheLowestDigestInTheRange) {
    for (const std::string& hash : puzzle_hashes()) {
        const Puzzle puzzle{hash, to_bytes("x"), {}, "decimal", Best{}};
        SearchOptions options = all_in({0, 30'000});
        options.all = false;
        const u64 best = std::ranges::min(passing({0, 30'000}, [](u64) { return true; }), {},
                                          [&](u64 i) { return digest_of(puzzle, i); });
        EXPECT_THAT(indices_of(hits_of(engine().solve(puzzle, options))), ElementsAre(best));
    }
}

TEST_P(Puzzles, EveryIndexCanBeAHit) {
    const Result result =
        engine().solve({"sha256", to_bytes("x"), {}, "decimal", ZeroBits{0}}, all_in({0, 70'000}));
    EXPECT_EQ(indices_of(hits_of(result)), passing({0, 70'000}, [](u64) { return true; }));
}

TEST_P(Puzzles, LaunchSettingsDoNotChangeTheHits) {
    const Range range{100'000, 60'001};
    for (const char* hash : {"sha256", "keccak256"}) {
        const Puzzle puzzle{hash, to_bytes("x"), {}, "decimal", ZeroBits{8}};
        const auto expected = passing(range, [&](u64 i) { return digest_of(puzzle, i)[0] == 0; });
        for (const auto& [block, grid] : {std::pair{1U, 1U}, {33U, 7U}, {128U, 1000U}}) {
            SearchOptions options = all_in(range);
            options.launch.block_size = block;
            options.launch.grid_size = grid;
            options.launch.streams = options.threads = 1 + (grid % 5);
            EXPECT_EQ(indices_of(hits_of(engine().solve(puzzle, options))), expected) << block;
        }
    }
}

TEST_P(Puzzles, RecoversTheNoncesOfRealBitcoinHeaders) {
    const auto blocks = vectors("sha256d");
    if (blocks.empty()) {
        GTEST_SKIP() << no_vectors;
    }
    for (const Vector& block : blocks) {
        const Bytes header = parse_hex("header", block.at("header"));
        const u64 nonce = load_le32(header, 76);
        const Range range = device().is_gpu ? Range{0, carry} : Range{nonce & ~u64{0xfff}, 0x1000};
        const auto hits = hits_of(engine().scan({"sha256d", header, std::nullopt}, all_in(range)));
        const auto hit = std::ranges::find(hits, nonce, &Hit::index);
        ASSERT_NE(hit, hits.end()) << block.at("height");
        EXPECT_EQ(to_hex(hit->hash), block.at("hash"));
    }
}

SLUICE_ON_EVERY_BACKEND(Puzzles);

} // namespace
} // namespace sluice::test
