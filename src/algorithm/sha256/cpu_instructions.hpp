// The SHA-256 instructions of x86 and of Arm, behind the same few functions.
#pragma once

#include "kernel/prelude_cpu.hpp"

#ifdef __aarch64__
#include <arm_neon.h>
#endif

namespace sluice::sha256 {
namespace {

using FourWords [[gnu::vector_size(16)]] = u32;

// The eight words of a state, in whatever order the instructions keep them.
struct PackedState {
    FourWords first;
    FourWords second;
};

#ifdef __aarch64__

// Arm keeps the words in their usual order.
INLINE PackedState pack(FourWords abcd, FourWords efgh) { return {abcd, efgh}; }
INLINE PackedState unpack(PackedState state) { return state; }
INLINE bool is_zero(FourWords words) { return vmaxvq_u32(words) == 0; }

INLINE void four_rounds(PackedState& state, FourWords sums) {
    state = {vsha256hq_u32(state.first, state.second, sums),
             vsha256h2q_u32(state.second, state.first, sums)};
}

INLINE FourWords next_schedule_words(FourWords oldest, FourWords older, FourWords newer,
                                     FourWords newest) {
    return vsha256su1q_u32(vsha256su0q_u32(oldest, older), newer, newest);
}

#else

// x86 keeps the words abef and cdgh, from the top lane down.
INLINE PackedState pack(FourWords abcd, FourWords efgh) {
    const __m128i dcba = _mm_shuffle_epi32(__m128i(abcd), 0x1b);
    const __m128i hgfe = _mm_shuffle_epi32(__m128i(efgh), 0x1b);
    return {FourWords(_mm_unpackhi_epi64(hgfe, dcba)), FourWords(_mm_unpacklo_epi64(hgfe, dcba))};
}

INLINE PackedState unpack(PackedState state) {
    const auto abef = __m128i(state.first);
    const auto cdgh = __m128i(state.second);
    return {FourWords(_mm_shuffle_epi32(_mm_unpackhi_epi64(cdgh, abef), 0x1b)),
            FourWords(_mm_shuffle_epi32(_mm_unpacklo_epi64(cdgh, abef), 0x1b))};
}

INLINE bool is_zero(FourWords words) {
    return _mm_testz_si128(__m128i(words), __m128i(words)) != 0;
}

INLINE void four_rounds(PackedState& state, FourWords sums) {
    const auto abef = __m128i(state.first);
    const __m128i cdgh = _mm_sha256rnds2_epu32(__m128i(state.second), abef, __m128i(sums));
    state = {FourWords(_mm_sha256rnds2_epu32(abef, cdgh, _mm_shuffle_epi32(__m128i(sums), 0x0e))),
             FourWords(cdgh)};
}

INLINE FourWords next_schedule_words(FourWords oldest, FourWords older, FourWords newer,
                                     FourWords newest) {
    const auto back7 = FourWords(_mm_alignr_epi8(__m128i(newest), __m128i(newer), 4));
    const auto partial = FourWords(_mm_sha256msg1_epu32(__m128i(oldest), __m128i(older)));
    return FourWords(_mm_sha256msg2_epu32(__m128i(partial + back7), __m128i(newest)));
}

#endif

} // namespace
} // namespace sluice::sha256
