// The members of the ProgPoW family. Another is a row here, its name in algorithms(), and a row in
// mining/coins.cpp.
#pragma once

#include "family/dag/epoch.hpp"
#include "reference/progpow.hpp"

#include <algorithm>

namespace sluice::progpow {

struct Member {
    const char* name;
    u64 epoch_blocks;
    u64 period_blocks; ///< The blocks that share a program. It divides `epoch_blocks`.
    dag::DagFormat dag_format{.parents = 512, .page_bytes = 256};
    reference::ProgpowParameters parameters{};
    /// Returns the epoch that the chain uses when its height has passed `epochs` epochs.
    dag::EpochNumber (*epoch_after)(u64 epochs) = [](u64 epochs) {
        return dag::EpochNumber{epochs};
    };
    u64 last_block = ((dag::last_epoch + 1) * epoch_blocks) - 1;
    bool takes_epoch = false; ///< See Algorithm::takes_epoch.

    struct Answer {
        u64 block;
        const char* header_hash;
        u64 nonce;
        const char* final_hash;
    } known_answer;
};

/// Returns `parameters` with one letter in each word of the paddings.
constexpr reference::ProgpowParameters padded_with(std::string_view letters,
                                                   reference::ProgpowParameters parameters = {}) {
    std::copy_n(letters.begin(), 15, parameters.first_padding.begin());
    std::copy_n(letters.begin(), 9, parameters.last_padding.begin());
    return parameters;
}

/// Ravencoin's chain really does use a lower-case first letter. The answer comes from the tests of
/// cpp-kawpow.
inline constexpr Member kawpow{
    .name = "kawpow",
    .epoch_blocks = 7500,
    .period_blocks = 3,
    .parameters = padded_with("rAVENCOINKAWPOW"),
    .known_answer = {99, "de37e1824c86d35d154cf65a88de6d9286aec4f7f10c3fc9f0fa1bcc2687188d",
                     0x3917afab,
                     "aa85340690f2e907054324a5021937910e15edfd1ef1577231843e7d32ec3a61"}};

/// Firo's DAG went back to epoch 650 after epoch 926, and stays there. The answer comes from Firo's
/// tests.
inline constexpr Member firopow{
    .name = "firopow",
    .epoch_blocks = 1300,
    .period_blocks = 1,
    .dag_format = {.parents = 512, .page_bytes = 256, .base_bytes = u64{3} << 29U},
    .parameters = {.first_padding = {1, 0, 0, 0, 0, 0, 0, 0, 0x80008081},
                   .last_padding = {0, 1, 0, 0, 0, 0, 0, 0, 0x80008081}},
    .epoch_after = [](u64 epochs) { return dag::EpochNumber{epochs > 926 ? 650 : epochs}; },
    .last_block = 0xffffffff,
    .takes_epoch = true,
    .known_answer = {1, "2d794e900dcad779e658de9078d9a88eee87d75f7b09a8fdd270d3a8e76650c7",
                     0x85f22c9b3cd2f123,
                     "00017c7de1fa499314f9e3dd3537546982073624f7d478592cf28a6d13929f2d"}};

/// Zano's own code computed the answer.
inline constexpr Member progpowz{
    .name = "progpowz",
    .epoch_blocks = 30'000,
    .period_blocks = 50,
    .dag_format = {.parents = 256, .page_bytes = 256},
    .parameters = {.cache_reads = 12,
                   .math_operations = 20,
                   .math_offset = 9,
                   .is_before_0_9_4 = true},
    .known_answer = {50, "f3955712a14a1119d29677f7eaf561221a8b20135f91b8d4e2b72b6ee275c739",
                     0x1ce945740b9dda1d,
                     "88245a6d50b0dac3d45bb97853f446706b35cbf8067019270ec396508f33ca71"}};

/// From epoch 110 on, Meowcoin's sizes are those of four times the epoch. Its own code computed the
/// answer.
inline constexpr Member meowpow{
    .name = "meowpow",
    .epoch_blocks = 7500,
    .period_blocks = 6,
    .parameters =
        padded_with("MEOWCOINMEOWPOW", {.registers = 16, .cache_reads = 6, .math_operations = 9}),
    .epoch_after =
        [](u64 epochs) {
            return dag::EpochNumber{epochs, epochs, epochs < 110 ? epochs : 4 * epochs};
        },
    .last_block = ((dag::last_epoch + 1) / 4 * 7500) - 1,
    .known_answer = {6, "091443eee6f92d74c0f094ce5470b670d9c6b77f4e7f32900a85983d939cf930",
                     0x1a48cc77f42ba0a7,
                     "dcbb648ff01d9e6438bb9be06f87f0e69cc6fc734988560e7baadc3a557f5c67"}};

/// Evrmore's own code computed the answer.
inline constexpr Member evrprogpow{
    .name = "evrprogpow",
    .epoch_blocks = 12'000,
    .period_blocks = 3,
    .dag_format = {.parents = 512, .page_bytes = 256, .base_bytes = u64{3} << 30U},
    .parameters = padded_with("EVRMORE-PROGPOW"),
    .known_answer = {3, "f744d79137e1555aaaa2ecfc9a6a7992df000ea954e5c072d5229011da89171a",
                     0x801125136d32a628,
                     "3ef3a5153e1831cc9f972c53d76af2d993cd8a807a3abf18361b5f90d59524c3"}};

template <const Member&... Rows> struct MemberList {};

/// The help lists the members in this order.
using Members = MemberList<kawpow, firopow, progpowz, meowpow, evrprogpow>;

} // namespace sluice::progpow
