// The Merkle tree of a block's transactions.
#pragma once

#include "util/bytes.hpp"

#include <algorithm>

namespace sluice::mining {

/// The tree's hash function. Every hash here has the byte order in which a block stores it.
using TreeHash = Digest (*)(std::span<const u8>);

inline Digest parent_of(std::span<const u8> left, std::span<const u8> right, TreeHash hash) {
    Bytes both(left.begin(), left.end());
    append(both, right);
    return hash(both);
}

/// Returns the root of the tree whose first leaf is `coinbase`. `branch` holds the sibling of each
/// node on the path up from that leaf.
inline Digest merkle_root(const Bytes& coinbase, const std::vector<Bytes>& branch, TreeHash hash) {
    Digest root = hash(coinbase);
    for (const Bytes& sibling : branch) {
        root = parent_of(root, sibling, hash);
    }
    return root;
}

} // namespace sluice::mining
