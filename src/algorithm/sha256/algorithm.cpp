#include "algorithm/sha256/algorithm.hpp"

#include "algorithm/sha256/rolled_job.hpp"
#include "algorithm/sha256/specs.hpp"
#include "core/compact_target.hpp"
#include "util/bytes.hpp"
#include "util/parse.hpp"
#include "util/text.hpp"

#include <algorithm>

namespace sluice::sha256 {
namespace {

constexpr std::size_t header_bytes = 80;
constexpr std::size_t time_at = 68;

DigestJobPtr block_job(const BlockHeader& block) {
    const Rule rule = rule_of_header(block, header_bytes);
    return block.version_mask != 0 ? make_rolled_job(block.header, block.version_mask, rule)
                                   : make_header_job(block.header, rule);
}

Bytes genesis_header() {
    return parse_hex("header",
                     "01000000 0000000000000000000000000000000000000000000000000000000000000000"
                     "3ba3edfd7a7b12b27ac72c3e67768f617fc81bc3888a51323a9fb8aa4b1e5e4a"
                     "29ab5f49 ffff001d 1dac2b7c");
}

JobPtr sample_double(const Workload& workload, u32 serial, unsigned hit_bits) {
    if (workload.nonce || workload.nonce_offset) {
        return sample_job(double_spec, workload, serial, hit_bits);
    }
    Bytes header = genesis_header();
    std::ranges::copy(memory_of(serial), header.begin() + time_at);
    return block_job({"sha256d",
                      header,
                      target_with_zero_bits(hit_bits),
                      {},
                      workload.version_rolling ? 0x1fffe000U : 0});
}

/// These are the two examples of FIPS 180-4.
std::vector<KnownAnswer> single_answers() {
    return {known_answer(single_spec, "abc",
                         "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"),
            known_answer(single_spec, "abcdbcdecdefdefgefghfghighijhijkijkljklmklmnlmnomnopnopq",
                         "248d6a61d20638b8e5c026930c3e6039a33ce45964ff2167f6ecedd419db06c1")};
}

std::vector<KnownAnswer> double_answers() {
    return {{block_job({"sha256d", genesis_header(), std::nullopt}), 2083236893,
             "000000000019d6689c085ae165831e934ff763ae46a2a6c172b3f1b60a8ce26f"}};
}

} // namespace

std::vector<Algorithm> algorithms() {
    Algorithm twice = puzzle::algorithm_for<double_spec>(double_answers);
    twice.block = block_job;
    twice.sample = sample_double;
    twice.rolls_versions = true;
    return {puzzle::algorithm_for<single_spec>(single_answers), twice};
}

} // namespace sluice::sha256
