#include "mining/unused_options.hpp"

#include "mining/coins.hpp"
#include "util/text.hpp"

namespace sluice::mining {

void report_unused_options(const MineOptions& options) {
    bool has_tls = false;
    bool has_node = false;
    for (const PoolOptions& given : options.pools) {
        const Pool pool = parse_pool(given);
        if (!pool.warning.empty() && options.on_notice) {
            options.on_notice(format("{}: {}", pool.endpoint.text(), pool.warning));
        }
        has_tls = has_tls || pool.endpoint.tls;
        has_node = has_node || pool.scheme == Scheme::http;
    }
    if (!options.demo && !has_tls && (options.tls.fingerprint || !options.tls.ca_file.empty())) {
        throw InputError(options.tls.fingerprint ? "tls-fingerprint" : "tls-ca",
                         "needs a URL with TLS, such as stratum+tls://");
    }
    const auto warn_if = [&](bool is_unused, const char* option, const std::string& purpose) {
        if (is_unused && options.on_notice) {
            options.on_notice(format("--{} is ignored: it is only for {}", option, purpose));
        }
    };
    const Coin& coin = coin_of(options.algorithm);
    const auto has_payout = [](const Coin& row) { return row.payout != PayoutKind::none; };
    const auto has_script = [](const Coin& row) { return row.payout == PayoutKind::script; };
    warn_if(!options.payout_address.empty() && !(has_node && has_payout(coin)), "payout",
            algorithms_where(has_payout) + " on a node");
    warn_if(!options.payout_script.empty() && !(has_node && has_script(coin)), "payout-script",
            algorithms_where(has_script) + " on a node");
    warn_if(options.report_hashrate && !coin.takes_rate_reports, "report-hashrate",
            algorithms_where([](const Coin& row) { return row.takes_rate_reports; }));
    warn_if(!options.proxy.empty() && options.demo, "proxy", "a real pool or node");
    warn_if(!options.cookie_file.empty() && !has_node, "cookie", "a node");
    warn_if(options.vote != 0 && !coin.has_heavycoin_header, "vote",
            algorithms_where([](const Coin& row) { return row.has_heavycoin_header; }));
}

} // namespace sluice::mining
