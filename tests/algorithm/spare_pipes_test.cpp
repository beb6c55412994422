// Tests at their edges the kernels that move rotations off a GPU's ALU.
#include "api/registry.hpp"
#include "core/rule.hpp"
#include "family/puzzle/nonce_format.hpp"
#include "kernel/variants.hpp"
#include "reference/keccak.hpp"
#include "support/on_device.hpp"
#include "tune/choice.hpp"
#include "util/bytes.hpp"

namespace sluice::test {
namespace {

class OnNvidia : public OnDevice {
protected:
    void SetUp() override {
        OnDevice::SetUp();
        if (!IsSkipped() && nvidia_architecture(device()) == 0) {
            GTEST_SKIP() << "these kernels run only on NVIDIA's cards";
        }
    }
};

class SlicedKeccak : public OnNvidia {
protected:
    static Puzzle puzzle_of(std::size_t prefix_bytes, const char* nonce, std::size_t suffix_bytes) {
        return {"keccak256", Bytes(prefix_bytes, 0xff), Bytes(suffix_bytes, 0xff), nonce, {}};
    }

    static Digest digest_of(const Puzzle& puzzle, u64 index) {
        Bytes message = puzzle.prefix;
        append(message, NonceFormat(puzzle.nonce).write(index));
        append(message, puzzle.suffix);
        return reference::keccak256(message);
    }

    [[nodiscard]] u64 span_of(const Puzzle& puzzle) const {
        const JobPtr job =
            find_algorithm("hash", puzzle.hash, &Algorithm::puzzle).puzzle(puzzle, {});
        return job->plan(0, device(), default_tuning(job->tuning_space(device()), device()))
            .kernel.span;
    }

    [[nodiscard]] std::vector<u64> search(Puzzle puzzle, const decltype(Puzzle::rule)& rule,
                                          Range range) const {
        puzzle.rule = rule;
        SearchOptions options = all_in(range);
        options.launch.variant = "sliced";
        options.launch.block_size = 64;
        options.launch.grid_size = 1;
        return indices_of(hits_of(engine().solve(puzzle, options)));
    }

    void expect_whole_set(const Puzzle& puzzle, Range range) const {
        EXPECT_EQ(search(puzzle, ZeroBits{2}, range),
                  passing(range, [&](u64 i) { return digest_of(puzzle, i)[0] < 0x40; }))
            << puzzle.prefix.size() << " bytes, " << puzzle.nonce << ", " << puzzle.suffix.size()
            << " bytes, in " << range;
    }
};

TEST_P(SlicedKeccak, FindsALoneHitInEveryPositionOfASlice) {
    const Puzzle puzzle = puzzle_of(5, "alphabet:abcdefghijklmnopq:5", 0);
    const u64 span = span_of(puzzle);
    for (u64 thread = 0; thread < 65; ++thread) {
        const u64 index = (thread * span) + (thread % span);
        EXPECT_THAT(search(puzzle, Match{to_hex(digest_of(puzzle, index))}, {0, Count{65} * span}),
                    ElementsAre(index));
    }
}

TEST_P(SlicedKeccak, GivesWholeSetsOfRaggedBatches) {
    const Puzzle puzzle = puzzle_of(131, "le32", 0);
    const u64 span = span_of(puzzle);
    for (const u64 items : {0U, 1U, 31U, 32U, 64U}) {
        const u64 count = (items * span) + 3;
        expect_whole_set(puzzle, {carry - count, count});
    }
}

// A block has 136 bytes. The nonce lies before, across and after its end.
TEST_P(SlicedKeccak, GivesWholeSetsWhereverTheNonceLies) {
    for (const char* nonce : {"decimal", "le64", "be64"}) {
        for (const std::size_t prefix_bytes : {0U, 7U, 127U, 131U, 135U, 136U}) {
            expect_whole_set(puzzle_of(prefix_bytes, nonce, 2 * prefix_bytes), {carry - 150, 301});
        }
    }
}

class Fp64Shifts : public OnNvidia {};

// The kernel also reports the word in its constants, which shows that it ran.
TEST_P(Fp64Shifts, AgreeWithTheAluOnEveryWord) {
    Kernel kernel;
    kernel.source = R"(
#include "kernel/fp64_shift.kernel.h"
#include "kernel/hits.kernel.h"
typedef struct { u32 planted; } Planted;
KERNEL search(CONSTANTS_PARAMETER(Planted) constants, Launch launch, GLOBAL u32* hits) {
    CONSTANT Planted* job = CONSTANTS_POINTER(constants);
    for (u32 item = first_item(); item < launch.items; item += item_stride()) {
        const WordPair x = {(u32)launch.first_item + item, 0};
        u32 wrong = x.lower == job->planted;
        UNROLL for (int bits = 1; bits < 32; bits++) {
            const WordPair shifted = fp64_shift_right(x, bits);
            wrong |= (shifted.lower ^ (x.lower >> bits)) | shifted.upper;
            wrong |= bits < 11 ? 0 : fp64_rotr(x, bits) ^ rotr(x.lower, bits);
        }
        const u64 pair = join_halves(x.lower * 0x9e3779b1U, x.lower);
        UNROLL for (int bits = 1; bits < 64; bits++) {
            wrong |= bits < 32 && fp64_shift_wide_right(pair, bits) != pair >> bits;
            wrong |= bits % 32 >= 12 && fp64_rotr_wide(pair, bits) != rotr_wide(pair, bits);
        }
        if (wrong != 0) report_hit(launch, hits, item);
    }
})";
    const auto opened = entry().make();
    const auto program = opened->load(kernel, default_tuning({"shifts", {"only"}}, device()), {});
    for (const u32 first : {0U, 1U << 31U}) {
        EXPECT_THAT(program->launch(memory_of(first + 77), {first, max_batch})->wait().offsets,
                    ElementsAre(77));
    }
}

SLUICE_ON_GPU_BACKENDS(SlicedKeccak);
SLUICE_ON_GPU_BACKENDS(Fp64Shifts);

} // namespace
} // namespace sluice::test
