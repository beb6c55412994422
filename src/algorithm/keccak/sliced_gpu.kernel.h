// The bitsliced Keccak-256 search. Each thread has an item, as in the plain search, and a warp
// hashes one step of its 32 items at a time. The host defines IS_LONG.
//
// Theta, rho and pi are linear, so the first round does them once for an item, and the host does
// them for each step's inner digits. `steps` has a word for each step and thread of the warp, whose
// bit i says whether that step inverts the thread's slice i.
#include "algorithm/keccak/search.kernel.h"
#include "kernel/keccak_sliced.kernel.h"

enum { DIGEST_WORDS = 8, STATE_QUADS = (KECCAK_STATE_WORDS + 3) / 4 };

// Slices one block of the threads' messages. `without_nonce` is that block with zeros for the
// nonce. The lanes that equal it are the same in every thread, and need no transposing.
INLINE void slice_block(SlicedKeccak keccak, const u32* block, CONSTANT u32* without_nonce,
                        u32* slices) {
    NO_UNROLL for (int i = 0; i < KECCAK_BLOCK_WORDS; i += 2) {
        u32 lane[2] = {block[i], block[i + 1]};
        const u32 digits = (lane[0] ^ without_nonce[i]) | (lane[1] ^ without_nonce[i + 1]);
        if (or_across_warp(keccak.exchange, digits) == 0) {
            const u32 own_half = thread_in_warp() < 16 ? lane[0] : lane[1];
            slices[i] = spread_bit(own_half, 2 * (thread_in_warp() % 16));
            slices[i + 1] = spread_bit(own_half, (2 * (thread_in_warp() % 16)) + 1);
        } else {
            keccak_split(lane, 2, false);
            slices[i] = transpose_bits(keccak.exchange, lane[0]);
            slices[i + 1] = transpose_bits(keccak.exchange, lane[1]);
        }
    }
}

// Writes to `start` the state before the first chi of the inner digits' block, with zeros for those
// digits. Writes the message's second block to `next`, if the nonce reaches it.
INLINE void load_sliced_items(CONSTANT PuzzleConstants* job, SlicedKeccak keccak, u64 item,
                              Quad* start, u32* next) {
    u32 message[2 * PUZZLE_MAX_BLOCK_WORDS];
    u32 first[KECCAK_BLOCK_WORDS];
    write_item(job, item, KECCAK_BLOCK_WORDS, false, message);
    slice_block(keccak, message, job->message, first);
    const bool starts_in_second_block = job->inner_word >= KECCAK_BLOCK_WORDS;
    if (starts_in_second_block || job->continues != 0) {
        slice_block(keccak, message + KECCAK_BLOCK_WORDS, job->message + KECCAK_BLOCK_WORDS, next);
    }

    u32 a[KECCAK_STATE_WORDS];
    UNROLL for (int i = 0; i < KECCAK_STATE_WORDS; i++) {
        a[i] = invert_if(i < KECCAK_BLOCK_WORDS ? first[i] : 0, job->midstate[i],
                         1U << thread_in_warp());
    }
    if (starts_in_second_block) {
        NO_UNROLL for (int round = 0; round < KECCAK_ROUNDS; round++) {
            keccak_sliced_round(keccak, a, 5, round);
        }
        keccak_add_block(a, next);
    }
    u32 moved[4 * STATE_QUADS] = {0};
    keccak_sliced_linear(keccak, a, 5, moved);
    UNROLL for (int i = 0; i < STATE_QUADS; i++) {
        start[i] =
            make_quad(moved[4 * i], moved[(4 * i) + 1], moved[(4 * i) + 2], moved[(4 * i) + 3]);
    }
}

// Adds block number `later`, counted from the one that follows the inner digits' block.
INLINE void add_later_block(CONSTANT PuzzleConstants* job, u32 later, const u32* next,
                            GLOBAL const u32* tail, u32* a) {
    if (later < job->continues) {
        keccak_add_block(a, next);
        return;
    }
    GLOBAL const u32* block = tail + ((u64)(later - job->continues) * KECCAK_BLOCK_WORDS);
    UNROLL for (int i = 0; i < KECCAK_BLOCK_WORDS; i++) {
        a[i] = invert_if(a[i], block[i], 1U << thread_in_warp());
    }
}

// Writes to the first row of `a` the digests of one step, whose word of `steps` is `inverted`.
INLINE void hash_sliced_step(CONSTANT PuzzleConstants* job, SlicedKeccak keccak, const Quad* start,
                             u64 inverted, const u32* next, GLOBAL const u32* tail, u32* a) {
    const u32 later_blocks = IS_LONG ? job->continues + job->tail_blocks : 0;
    u32 moved[KECCAK_STATE_WORDS];
    UNROLL for (int i = 0; i < KECCAK_STATE_WORDS; i++) {
        moved[i] = invert_if(quad_word(start[i / 4], i % 4), (u32)(inverted >> (32 * (i / 32))),
                             1U << (i % 32));
    }
    NO_UNROLL for (u32 later = 0;; later++) {
        keccak_sliced_middle(keccak, moved, a);
        if (later == later_blocks) {
            break;
        }
        keccak_sliced_round(keccak, a, 5, KECCAK_ROUNDS - 1);
        add_later_block(job, later, next, tail, a);
        keccak_sliced_linear(keccak, a, 5, moved);
    }
    keccak_sliced_round(keccak, a, 1, KECCAK_ROUNDS - 1);
}

// Returns whether any of the 32 digests passes the early test. `early` has the slices of early_want
// and early_mask, in the lower and upper halves of its words.
INLINE bool any_may_pass(SlicedKeccak keccak, IN_SHARED const u64* early, const u32* a) {
    u32 missed = 0;
    UNROLL for (int i = 0; i < DIGEST_WORDS; i++) {
        const u64 pair = early[(i * WARP_THREADS) + thread_in_warp()];
        missed |= (a[i] ^ (u32)pair) & (u32)(pair >> 32);
    }
    return or_across_warp(keccak.exchange, missed) != ~0U;
}

KERNEL search(CONSTANTS_PARAMETER(PuzzleConstants) constants, Launch launch, GLOBAL u32* hits,
              GLOBAL const u32* tail, GLOBAL const u64* steps) {
    CONSTANT PuzzleConstants* job = CONSTANTS_POINTER(constants);
    SHARED u32 exchange[EXCHANGE_WORDS];
    SHARED u64 round_constants[KECCAK_SLICED_CONSTANTS];
    SHARED u64 early[DIGEST_WORDS * WARP_THREADS];
    const SlicedKeccak keccak = {exchange, round_constants};
    for (u32 i = thread_in_block(); i < DIGEST_WORDS * WARP_THREADS; i += block_threads()) {
        early[i] = ((u64)spread_bit(job->early_mask[i / WARP_THREADS], i % WARP_THREADS) << 32) |
                   spread_bit(job->early_want[i / WARP_THREADS], i % WARP_THREADS);
    }
    keccak_sliced_prepare(keccak);

    // Threads past the last item go on with the others, and report_hit ignores their indices.
    NO_UNROLL for (u32 base = first_item_of_block(); base < launch.items; base += item_stride()) {
        const u32 item = base + thread_in_block();
        Quad start[STATE_QUADS];
        u32 next[KECCAK_BLOCK_WORDS];
        load_sliced_items(job, keccak, launch.first_item + item, start, next);
        NO_UNROLL for (u32 step = 0; step < job->span; step++) {
            u32 a[KECCAK_STATE_WORDS];
            const u64 inverted = steps[(step * WARP_THREADS) + thread_in_warp()];
            // An offset that the compiler cannot tell is 0 keeps `start` in local memory, which
            // leaves the registers to the rounds.
            hash_sliced_step(job, keccak, start + (opaque(step) - step), inverted, next, tail, a);
            if (any_may_pass(keccak, early, a)) {
                UNROLL_EXCHANGES for (int i = 0; i < DIGEST_WORDS; i++) {
                    a[i] = transpose_bits(exchange, a[i]);
                }
                keccak_check_digest(job, a, (item * job->span) + step, launch, hits);
            }
        }
    }
}
