// The Ethash search on CUDA and OpenCL. Each thread does the first and last Keccak of its own hash.
// In between, a group of eight threads works on its eight hashes together. Each thread holds one
// quad of a hash's mix, so the group reads a page in one 128-byte access. The host defines TOGETHER
// as the number of the eight hashes that are in progress at once.
#include "algorithm/ethash/steps.kernel.h"
#include "family/dag/gpu_pages.kernel.h"

KERNEL search(CONSTANTS_PARAMETER(DagConstants) constants, Launch launch, GLOBAL u32* hits,
              DAG_PARAMETERS) {
    CONSTANT DagConstants* job = CONSTANTS_POINTER(constants);
    SHARED u32 exchange[EXCHANGE_WORDS];
    const Divisor pages = job->pages;
    const u32 lane = thread_in_block() % 8;
    for (u32 base = first_item_of_block(); base < launch.items; base += item_stride()) {
        const u32 item = base + thread_in_block();
        u32 words[ETHASH_WORDS];
        ethash_seed(job, launch.first_item + item, words);
        UNROLL for (int i = 16; i < ETHASH_WORDS; i++) { words[i] = 0; }

        NO_UNROLL for (u32 first = 0; first < 8; first += TOGETHER) {
            Quad mix[TOGETHER];
            u32 salt[TOGETHER];
            UNROLL_EXCHANGES for (u32 k = 0; k < TOGETHER; k++) {
                mix[k] = quad_from_lane(exchange, words, lane % 4, first + k, 8);
                salt[k] = from_lane(exchange, words[0], first + k, 8);
            }
            NO_UNROLL for (u32 access = 0; access < ETHASH_ACCESSES; access += 4) {
                UNROLL_EXCHANGES for (u32 i = 0; i < 4; i++) {
                    Quad read[TOGETHER];
                    UNROLL_EXCHANGES for (u32 k = 0; k < TOGETHER; k++) {
                        const u32 mine = fnv1(salt[k] ^ (access + i), quad_word(mix[k], i));
                        const u32 page =
                            remainder_by(from_lane(exchange, mine, access / 4, 8), pages);
                        read[k] = dag_read(DAG_ARGUMENTS, page, 8, lane);
                    }
                    UNROLL for (u32 k = 0; k < TOGETHER; k++) {
                        mix[k] = fnv1_quad(mix[k], read[k]);
                    }
                }
            }
            gather_mix_hashes(exchange, mix, first, TOGETHER, words + 16);
        }
        ethash_finish(job, words, launch, hits, item);
    }
}
