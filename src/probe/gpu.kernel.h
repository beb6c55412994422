// The probes' entry point for CUDA and OpenCL. The host defines one of the names tested here.
#include "kernel/bitslice.kernel.h"
#include "probe/memory.kernel.h"
#include "probe/pipes.kernel.h"
#ifdef DOUBLES // Not every device has doubles.
#include "probe/floats.kernel.h"
#endif

KERNEL search(CONSTANTS_PARAMETER(ProbeConstants) constants, Launch launch, GLOBAL u32* hits,
              GLOBAL Quad* memory) {
    CONSTANT ProbeConstants* probe = CONSTANTS_POINTER(constants);
#if defined(DOUBLES)
    NO_UNROLL for (u32 item = first_item(); item < launch.items; item += item_stride()) {
        if (probe_floats_item((u32)launch.first_item + item, LOGIC, FLOATS, DOUBLES) ==
            probe->wanted) {
            report_hit(launch, hits, item);
        }
    }
#elif defined(SHUFFLES)
    SHARED u32 exchange[EXCHANGE_WORDS];
    const u32 from = (thread_in_warp() + 1) % PROBE_RING_THREADS;
    NO_UNROLL for (u32 base = first_item_of_block(); base < launch.items; base += item_stride()) {
        const u32 item = base + thread_in_block();
        u32 x[PROBE_CHAINS];
        UNROLL for (u32 i = 0; i < PROBE_CHAINS; i++) { x[i] = probe_scramble(item + i); }
        NO_UNROLL for (u32 step = 0; step < PROBE_STEPS; step += 4) {
            UNROLL_EXCHANGES for (u32 n = 0; n < 4 * PROBE_CHAINS; n++) {
                x[n % PROBE_CHAINS] = from_lane(exchange, x[n % PROBE_CHAINS], from, WARP_THREADS);
            }
        }
        u32 result = item;
        UNROLL for (u32 i = 0; i < PROBE_CHAINS; i++) { result = probe_scramble(result) + x[i]; }
        if (result == probe->wanted) {
            report_hit(launch, hits, item);
        }
    }
#elif defined(LOGIC)
    probe_pipes(probe, launch, hits, LOGIC, ADDITIONS);
#elif defined(FILL)
    probe_fill(launch, memory);
#elif defined(SHARING)
    probe_read(probe, launch, hits, memory, SHARING, QUADS);
#elif defined(ADD)
    probe_add(probe, launch, memory);
#elif defined(TABLE_READS)
    SHARED u32 table[PROBE_TABLE_WORDS];
    for (u32 i = thread_in_block(); i < PROBE_TABLE_WORDS; i += block_threads()) {
        table[i] = probe_table_entry(i);
    }
    block_barrier();
    NO_UNROLL for (u32 item = first_item(); item < launch.items; item += item_stride()) {
        u32 at[PROBE_CHAINS];
        UNROLL for (u32 i = 0; i < PROBE_CHAINS; i++) {
            at[i] = probe_chain_start(probe, (u32)launch.first_item + item, i);
        }
        NO_UNROLL for (u32 step = 0; step < PROBE_STEPS; step += 4) {
            UNROLL for (u32 n = 0; n < 4 * PROBE_CHAINS; n++) {
                at[n % PROBE_CHAINS] = table[at[n % PROBE_CHAINS]];
            }
        }
        // The item's number is mixed into the result, because many items have the same chains.
        u32 result = (u32)launch.first_item + item;
        UNROLL for (u32 i = 0; i < PROBE_CHAINS; i++) { result = probe_scramble(result) + at[i]; }
        if (result == probe->wanted) {
            report_hit(launch, hits, item);
        }
    }
#endif
}
