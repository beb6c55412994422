// Reads a DAG on a GPU. The host defines PARTS as 1 or DAG_PARTS.
#pragma once

#include "family/dag/items.kernel.h"
#include "kernel/exchange.kernel.h"

typedef GLOBAL const Quad* DagPart;

#if PARTS == 1
#define DAG_PARAMETERS DagPart dag0
#define DAG_ARGUMENTS dag0
#else
#define DAG_PARAMETERS                                                                             \
    DagPart dag0, DagPart dag1, DagPart dag2, DagPart dag3, DagPart dag4, DagPart dag5,            \
        DagPart dag6, DagPart dag7
#define DAG_ARGUMENTS dag0, dag1, dag2, dag3, dag4, dag5, dag6, dag7
#endif

// Returns quad number `quad` of a page. Each page has `page_quads` quads.
INLINE Quad dag_read(DAG_PARAMETERS, u32 page, u32 page_quads, u32 quad) {
#if PARTS == 1
    const DagPart part = dag0;
#else
    const bool odd = (page & 1) != 0;
    const DagPart low = (page & 2) != 0 ? (odd ? dag3 : dag2) : (odd ? dag1 : dag0);
    const DagPart high = (page & 2) != 0 ? (odd ? dag7 : dag6) : (odd ? dag5 : dag4);
    const DagPart part = (page & 4) != 0 ? high : low;
#endif
    // The largest DAG has fewer than 2^32 quads.
    return load_streaming(part + ((page / PARTS * page_quads) + quad));
}

INLINE Quad fnv1_quad(Quad a, Quad b) {
    return make_quad(fnv1(a.x, b.x), fnv1(a.y, b.y), fnv1(a.z, b.z), fnv1(a.w, b.w));
}

// A group of eight threads has finished `count` hashes from number `first` on, and each thread
// holds one quad of each mix. This writes a hash's mix hash in the thread that has the same number.
INLINE void gather_mix_hashes(IN_SHARED u32* exchange, const Quad* mix, u32 first, u32 count,
                              u32* mix_hash) {
    UNROLL_EXCHANGES for (u32 n = 0; n < 8 * count; n++) {
        const Quad mine = mix[n / 8];
        const u32 value = from_lane(exchange, compress_mix(mine.x, mine.y, mine.z, mine.w), n, 8);
        mix_hash[n % 8] = thread_in_block() % 8 == first + (n / 8) ? value : mix_hash[n % 8];
    }
}
