// What the host tells Autolykos2's kernels. The host and the kernels both compile this file.
//
// In a device's table, an element is a little-endian number of 32 bytes, so that its words can be
// added as they are.
#pragma once

#include "core/digest_rule.kernel.h"
#include "core/types.kernel.h"
#include "family/dag/constants.kernel.h"

SLUICE_BEGIN_TYPES

enum {
    AUTOLYKOS_ELEMENT_BYTES = 32,
    AUTOLYKOS_ELEMENT_BLOCKS = 65, // The blocks of BLAKE2b that make one element.
    AUTOLYKOS_TERMS = 32           // The elements that a hash adds up.
};

typedef struct {
    u32 message[8];
    DigestRule rule;
    Divisor elements;
    u32 height;
} AutolykosConstants;

typedef struct {
    u32 height;
    u32 parts;
    u32 part; // The part that is being built: see DAG_PARTS.
} AutolykosBuildConstants;

SLUICE_END_TYPES
