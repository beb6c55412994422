// The FishHash search on CUDA and OpenCL. Each thread does the BLAKE3 of its own hash. In between,
// a group of eight threads works on its eight hashes together. Each thread holds one quad of a
// hash's mix, so the group reads a page in one 128-byte access. The host defines TOGETHER as the
// number of the eight hashes that are in progress at once.
#include "algorithm/fishhash/steps.kernel.h"
#include "family/dag/gpu_pages.kernel.h"

KERNEL search(CONSTANTS_PARAMETER(FishhashConstants) constants, Launch launch, GLOBAL u32* hits,
              DAG_PARAMETERS) {
    CONSTANT FishhashConstants* job = CONSTANTS_POINTER(constants);
    SHARED u32 exchange[EXCHANGE_WORDS];
    const Divisor pages = job->dag.pages;
    const u32 lane = thread_in_block() % 8;
    for (u32 base = first_item_of_block(); base < launch.items; base += item_stride()) {
        const u32 item = base + thread_in_block();
        u32 words[FISHHASH_WORDS];
        fishhash_seed(&job->header, launch.first_item + item, words);
        UNROLL for (int i = 16; i < FISHHASH_WORDS; i++) { words[i] = 0; }

        NO_UNROLL for (u32 first = 0; first < 8; first += TOGETHER) {
            Quad mix[TOGETHER];
            UNROLL_EXCHANGES for (u32 k = 0; k < TOGETHER; k++) {
                mix[k] = quad_from_lane(exchange, words, lane % 4, first + k, 8);
            }
            NO_UNROLL for (u32 step = 0; step < FISHHASH_STEPS; step++) {
                // Words 0, 4 and 8 of a mix choose its pages, and lie in threads 0, 1 and 2.
                Quad read[TOGETHER][3];
                UNROLL_EXCHANGES for (u32 n = 0; n < 3 * TOGETHER; n++) {
                    const u32 page =
                        from_lane(exchange, remainder_by(mix[n / 3].x, pages), n % 3, 8);
                    read[n / 3][n % 3] = dag_read(DAG_ARGUMENTS, page, 8, lane);
                }
                UNROLL for (u32 k = 0; k < TOGETHER; k++) {
                    mix[k] = fishhash_mix(mix[k], read[k][0], read[k][1], read[k][2]);
                }
            }
            gather_mix_hashes(exchange, mix, first, TOGETHER, words + 16);
        }
        fishhash_finish(&job->dag, words, launch, hits, item);
    }
}
