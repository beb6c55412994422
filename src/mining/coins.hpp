// One row for each coin that the miner knows. No other part of the miner tests an algorithm's name.
#pragma once

#include "mining/url.hpp"

#include <map>
#include <memory>

namespace sluice::mining {

class Codec;
struct DemoDialect;
struct Login;

using CodecMaker = std::unique_ptr<Codec> (*)(Login login);

/// A way to log in. Some pools hang up on a method that they do not know, so a later attempt may
/// leave out the extensions.
struct DialectAttempt {
    CodecMaker make;
    bool with_extensions = true;
};

/// Where a job's DAG is found in its fields.
enum class EpochSource : u8 {
    height,
    /// The seed hash decides, and a height is used only if it agrees.
    seed,
    /// The height gives the program, and the seed hash gives the epoch.
    height_and_seed,
};

/// What a node needs in order to pay for a block.
enum class PayoutKind : u8 {
    none, ///< The node's own configuration has the address.
    script,
    address,
};

struct Coin {
    std::string algorithm;
    /// The dialects to try for each scheme of URL, in order. Every coin has Scheme::stratum.
    std::map<Scheme, std::vector<DialectAttempt>> dialects;
    const DemoDialect* demo = nullptr;

    EpochSource epoch_source = EpochSource::height;
    /// With EpochSource::seed, epochs are twice as long from this block on, and skip every second
    /// seed.
    std::optional<u64> first_long_epoch_block{};
    PayoutKind payout = PayoutKind::none;
    bool takes_rate_reports = false;
    /// Whether its header is Heavycoin's, which has a vote and its own Merkle tree.
    bool has_heavycoin_header = false;
};

const std::vector<Coin>& coins();

/// Throws InputError if the algorithm cannot be mined.
const Coin& coin_of(const std::string& algorithm);

/// Returns "-a X or -a Y" for the other coins whose pools speak the same dialect, so that only
/// rejections reveal a wrong choice. It is empty if there are none.
std::string lookalikes_of(const Coin& coin);

/// Returns the algorithms of the coins that pass `test`, as a list for a message.
std::string algorithms_where(bool (*test)(const Coin&));

} // namespace sluice::mining
