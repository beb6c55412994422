#include "mining/coins.hpp"

#include "mining/demo/dialects.hpp"
#include "mining/protocol/dialects.hpp"
#include "reference/ethash.hpp"
#include "util/text.hpp"

namespace sluice::mining {
namespace {

std::vector<DialectAttempt> with_then_without_extensions(CodecMaker make) {
    return {{make}, {make, false}};
}

Coin ethash_coin(const char* algorithm, std::optional<u64> first_long_epoch_block) {
    return {
        .algorithm = algorithm,
        .dialects =
            {{Scheme::stratum,
              {{ethereum_stratum}, {eth_proxy}, {plain_stratum, false}, {ethereum_stratum, false}}},
             {Scheme::eth_proxy, {{eth_proxy}}},
             {Scheme::ethereum_stratum, with_then_without_extensions(ethereum_stratum)},
             {Scheme::http, {{eth_getwork}}}},
        .demo = &demo_ethereum_stratum,
        .epoch_source = EpochSource::seed,
        .first_long_epoch_block = first_long_epoch_block,
        .takes_rate_reports = true};
}

/// Returns a coin whose pools speak KawPow Stratum. `node` is null if its node hands out no work.
Coin kawpow_coin(const char* algorithm, CodecMaker node,
                 EpochSource epoch_source = EpochSource::height,
                 PayoutKind payout = PayoutKind::none) {
    Coin coin{
        .algorithm = algorithm,
        .dialects = {{Scheme::stratum, with_then_without_extensions(kawpow_stratum)},
                     {Scheme::ethereum_stratum, with_then_without_extensions(kawpow_stratum)}},
        .demo = &demo_kawpow_stratum,
        .epoch_source = epoch_source,
        .payout = payout,
        .takes_rate_reports = true};
    if (node != nullptr) {
        coin.dialects[Scheme::http] = {{node}};
    }
    return coin;
}

} // namespace

const std::vector<Coin>& coins() {
    static const std::vector<Coin> rows{
        {.algorithm = "sha256d",
         .dialects = {{Scheme::stratum, with_then_without_extensions(stratum_v1)},
                      {Scheme::http, {{block_template}}}},
         .demo = &demo_stratum_v1,
         .payout = PayoutKind::script},
        {.algorithm = "heavy",
         .dialects = {{Scheme::stratum, with_then_without_extensions(stratum_v1)}},
         .demo = &demo_heavycoin_stratum,
         .has_heavycoin_header = true},
        ethash_coin("ethash", std::nullopt),
        ethash_coin("etchash", reference::first_etchash_block),
        kawpow_coin("kawpow", ravencoin_node),
        kawpow_coin("firopow", firo_node, EpochSource::height_and_seed, PayoutKind::address),
        {.algorithm = "progpowz",
         .dialects = {{Scheme::stratum, {{eth_proxy}}}, {Scheme::eth_proxy, {{eth_proxy}}}},
         .demo = &demo_eth_proxy,
         .takes_rate_reports = true},
        kawpow_coin("meowpow", nullptr),
        kawpow_coin("evrprogpow", ravencoin_node),
        {.algorithm = "autolykos2",
         .dialects = {{Scheme::stratum, with_then_without_extensions(ergo_stratum)},
                      {Scheme::http, {{ergo_node}}}},
         .demo = &demo_ergo_stratum},
        {.algorithm = "fishhash",
         .dialects = {{Scheme::stratum, {{iron_fish_stratum}}}},
         .demo = &demo_iron_fish_stratum},
    };
    return rows;
}

const Coin& coin_of(const std::string& algorithm) {
    const auto coin = std::ranges::find(coins(), algorithm, &Coin::algorithm);
    if (coin == coins().end()) {
        throw InputError("algorithm", format("{} cannot be mined", quote(algorithm)));
    }
    return *coin;
}

std::string lookalikes_of(const Coin& coin) {
    const auto dialect_of = [](const Coin& row) {
        return std::pair(row.dialects.at(Scheme::stratum).front().make, row.has_heavycoin_header);
    };
    std::vector<std::string> flags;
    for (const Coin& other : coins()) {
        if (&other != &coin && dialect_of(other) == dialect_of(coin)) {
            flags.push_back("-a " + other.algorithm);
        }
    }
    return join(flags, " or ");
}

std::string algorithms_where(bool (*test)(const Coin&)) {
    std::vector<std::string> names;
    for (const Coin& coin : coins()) {
        if (test(coin)) {
            names.push_back(coin.algorithm);
        }
    }
    return join(names);
}

} // namespace sluice::mining
