// ProgPoW's parameters and programs. The host and the kernels both compile this file.
#pragma once

#include "core/types.kernel.h"
#include "family/dag/constants.kernel.h"

SLUICE_BEGIN_TYPES

enum {
    PROGPOW_LANES = 16,
    PROGPOW_ROUNDS = 64,
    PROGPOW_CACHE_WORDS = 4096,
    PROGPOW_DAG_WORDS = 4,
    PROGPOW_MAX_REGISTERS = 32,
    PROGPOW_MAX_STEPS = 40
};

// What a coin puts in its two Keccak states: see reference::ProgpowParameters.
typedef struct {
    u32 first_padding[15];
    u32 last_padding[9];
    u32 is_before_0_9_4;
} ProgpowKeccak;

// A step's source is one of these two, or a smaller number that selects a math operation on two
// registers.
enum { PROGPOW_FROM_CACHE = 11, PROGPOW_FROM_DAG = 12 };

// One step of a round, which merges a value into a register.
typedef struct {
    u8 source;
    u8 first; // A register, or with PROGPOW_FROM_DAG a word of the lane's quad.
    u8 second;
    u8 target;
    u8 merge;
    u8 rotation;
} ProgpowStep;

// The CPU interprets the program. A GPU has it compiled into its kernel, and takes only
// DagConstants.
typedef struct {
    DagConstants dag;
    ProgpowKeccak keccak;
    u32 registers;
    u32 steps;
    ProgpowStep program[PROGPOW_MAX_STEPS];
} ProgpowConstants;

SLUICE_END_TYPES
