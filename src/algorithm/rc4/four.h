// The RC4 key search for CUDA and OpenCL. The host defines KEY_BYTES, INNER_BYTE and BLOCK_THREADS.
//
// Accesses to shared memory are the bound. A thread keeps to its own bank, and runs four keys whose
// entries share each word, so one read and one write of S[i] serve all four.
#include "algorithm/cipher/keys.h"

// Steps in the schedule's loop. Where that is whole keys, the key stays in registers. All 256 steps
// would outgrow the instruction cache, and run at a sixth of the speed.
enum { RC4_UNROLLED = KEY_BYTES <= 32 ? 32 - (32 % KEY_BYTES) : 16 };

enum { RC4_KEYS = 4, RC4_ROW_BYTES = 128, RC4_WARP_BYTES = 256 * RC4_ROW_BYTES };

typedef struct {
    IN_SHARED u32* words;
    u32 first; // The place of this thread's entries 0.
} Rc4States;

// Four bytes that can be added to without a carry between them. Key k has the lower byte of half
// k / 2 of word k % 2; 128 sums of two bytes fit.
typedef struct {
    u32 of[2];
} Rc4Spread;

// Key k's entry whose number is byte `number` of x.
INLINE IN_SHARED u8* rc4_entry(Rc4States states, int k, u32 x, int number) {
    return at_place(states.words, byte_times_plus(x, number, RC4_ROW_BYTES, states.first)) + k;
}

INLINE IN_SHARED u32* rc4_row(Rc4States states, u32 i) {
    return (IN_SHARED u32*)at_place(states.words, states.first) + (i * RC4_ROW_BYTES / 4);
}

// Adds `moving`, which is row i, and the keys to j, and swaps. Returns row `next_i`.
INLINE u32 rc4_step(Rc4States states, u32 i, u32 next_i, u32 moving, Rc4Spread keys, Rc4Spread* j, u32 one) {
    const u32 odd = odd_bytes(moving);
    j->of[0] += (moving & 0x00ff00ff) + keys.of[0];
    j->of[1] += odd + keys.of[1];
    u32 displaced[RC4_KEYS];
    UNROLL for (int k = 0; k < RC4_KEYS; k++) {
        IN_SHARED u8* entry = rc4_entry(states, k, j->of[k % 2], k & 2);
        displaced[k] = *entry;
        *entry = (u8)(k == 1 ? odd : moving >> (8 * k));
    }
    const u32 next = *rc4_row(states, next_i);
    *rc4_row(states, i) =
        multiply_add(multiply_add(displaced[3], one << 8, displaced[2]), one << 16,
                     multiply_add(displaced[1], one << 8, displaced[0]));
    return next;
}

INLINE Rc4Spread rc4_reduced(Rc4Spread x) {
    const Rc4Spread reduced = {{x.of[0] & 0x00ff00ff, x.of[1] & 0x00ff00ff}};
    return reduced;
}

// Steps `first` and on, of which there are at most 128. `first` is a multiple of RC4_UNROLLED.
INLINE u32 rc4_steps(CONSTANT CipherConstants* job, Rc4States states, u32 first, u32 count,
                     const u32* key, Rc4Spread inner, u32 moving, Rc4Spread* j) {
    UNROLL for (u32 n = 0; n < count; n++) {
        const u32 at = (RC4_UNROLLED % KEY_BYTES == 0 ? n : first + n) % KEY_BYTES;
        const Rc4Spread common = {{key[at], key[at]}};
        const u32 next = n + 1 == count ? (first + count) % 256 : first + n + 1;
        moving = rc4_step(states, first + n, next, moving, at == INNER_BYTE ? inner : common, j,
                          job->one);
    }
    *j = rc4_reduced(*j);
    return moving;
}

// `key` has each byte in both halves of a word, and `inner` stands for the inner one.
INLINE void rc4_schedule(CONSTANT CipherConstants* job, Rc4States states, const u32* key,
                         Rc4Spread inner) {
    NO_UNROLL for (u32 first = 0; first < 256; first += 32) {
        UNROLL for (u32 n = 0; n < 32; n++) {
            *rc4_row(states, first + n) = (first + n) * 0x01010101;
        }
    }
    const u32 whole = 256 - (256 % RC4_UNROLLED);
    Rc4Spread j = {{0, 0}};
    u32 moving = 0;
    NO_UNROLL for (u32 first = 0; first < whole; first += RC4_UNROLLED) {
        moving = rc4_steps(job, states, first, RC4_UNROLLED, key, inner, moving, &j);
    }
    rc4_steps(job, states, whole, 256 - whole, key, inner, moving, &j);
}

// Returns j after the bytes that are dropped.
INLINE Rc4Spread rc4_drop(CONSTANT CipherConstants* job, Rc4States states) {
    const Rc4Spread none = {{0, 0}};
    Rc4Spread j = none;
    u32 moving = *rc4_row(states, 1);
    NO_UNROLL for (u32 n = 0; n < job->drop; n++) {
        moving = rc4_step(states, (n + 1) % 256, (n + 2) % 256, moving, none, &j, job->one);
        j = rc4_reduced(j);
    }
    return j;
}

// Makes key k's byte number n after the drop, and says whether it fits.
INLINE bool rc4_next_matches(CONSTANT CipherConstants* job, Rc4States states, int k, u32 n,
                             u32* j) {
    IN_SHARED u8* at_i = rc4_entry(states, k, job->drop + n + 1, 0);
    const u32 moving = *at_i;
    *j += moving;
    IN_SHARED u8* at_j = rc4_entry(states, k, *j, 0);
    const u32 displaced = *at_j;
    *at_j = (u8)moving;
    *at_i = (u8)displaced;
    return byte_matches(job, n, *rc4_entry(states, k, moving + displaced, 0));
}

// A bit for each key whose first byte fits, which 255 of 256 do not. It changes nothing, so the
// four keys need not wait for each other.
INLINE u32 rc4_candidates(CONSTANT CipherConstants* job, Rc4States states, Rc4Spread j) {
    const u32 i = (job->drop + 1) % 256;
    const u32 row = *rc4_row(states, i);
    u32 at_j[RC4_KEYS];
    u32 displaced[RC4_KEYS];
    u32 sum[RC4_KEYS];
    u32 found[RC4_KEYS];
    UNROLL for (int k = 0; k < RC4_KEYS; k++) {
        at_j[k] = byte_plus(row, k, j.of[k % 2] >> (16 * (k / 2))) & 0xff;
        displaced[k] = *rc4_entry(states, k, at_j[k], 0);
    }
    UNROLL for (int k = 0; k < RC4_KEYS; k++) {
        sum[k] = byte_plus(row, k, displaced[k]) & 0xff;
        found[k] = *rc4_entry(states, k, sum[k], 0);
    }
    u32 candidates = 0;
    UNROLL for (int k = 0; k < RC4_KEYS; k++) {
        const u32 output =
            sum[k] == i ? displaced[k] : (sum[k] == at_j[k] ? row >> (8 * k) : found[k]);
        candidates |= byte_matches(job, 0, output) ? 1U << k : 0;
    }
    return candidates;
}

INLINE bool rc4_text_matches(CONSTANT CipherConstants* job, Rc4States states, int k, Rc4Spread js) {
    u32 j = (k % 2 == 0 ? js.of[0] : js.of[1]) >> (16 * (k / 2));
    NO_UNROLL for (u32 n = 0; 8 * n < job->known_bits; n++) {
        if (!rc4_next_matches(job, states, k, n, &j)) {
            return false;
        }
    }
    return true;
}

KERNEL search(CONSTANTS_PARAMETER(CipherConstants) constants, Launch launch, GLOBAL u32* hits) {
    CONSTANT CipherConstants* job = CONSTANTS_POINTER(constants);
    SHARED_AT_LAUNCH(u32, words, (BLOCK_THREADS + 31) / 32 * RC4_WARP_BYTES / 4);
    const u32 me = thread_in_block();
    const Rc4States states = {words,
                              pin(place_of(words) + (me / 32 * RC4_WARP_BYTES) + (me % 32 * 4))};
    NO_UNROLL for (u32 item = first_item(); item < launch.items; item += item_stride()) {
        const u64 first = (launch.first_item + item) * job->span;
        u32 key[KEY_BYTES];
        UNROLL for (u32 at = 0; at < KEY_BYTES; at++) {
            key[at] = pin(key_byte(job, first, at) * 0x10001);
        }
        NO_UNROLL for (u32 step = 0, bits = 0; step < job->span; step += RC4_KEYS) {
            Rc4Spread inner = {{key[INNER_BYTE], key[INNER_BYTE]}};
            UNROLL for (int k = 0; k < RC4_KEYS; k++) {
                inner.of[k % 2] |= bits << (16 * (k / 2));
                bits = next_inner(bits, job->inner_mask);
            }
            rc4_schedule(job, states, key, inner);
            const Rc4Spread j = rc4_drop(job, states);
            NO_UNROLL for (u32 left = rc4_candidates(job, states, j); left != 0;) {
                const u32 k = highest_one(left);
                left ^= 1U << k;
                if (step + k < job->span && rc4_text_matches(job, states, (int)k, j)) {
                    report_key(job, launch, hits, item, step + k);
                }
            }
        }
    }
}
