#include "mining/unused_options.hpp"

#include "core/callbacks.hpp"
#include "mining/coins.hpp"
#include "util/text.hpp"

#include <algorithm>

namespace sluice::mining {
namespace {

/// Whether the text has what copying from a web page or a word processor tends to add.
bool has_stray_characters(std::string_view text) {
    constexpr std::array marks{"\u00a0", "\u200b", "\ufeff", "\u2018",
                               "\u2019", "\u201c", "\u201d"};
    return text.starts_with(' ') || text.ends_with(' ') || has_control_character(text) ||
           std::ranges::any_of(
               marks, [&](const char* mark) { return text.find(mark) != std::string_view::npos; });
}

} // namespace

void report_unused_options(const MineOptions& options) {
    bool has_tls = false;
    bool has_node = false;
    for (const PoolOptions& given : options.pools) {
        const Pool pool = parse_pool(given);
        if (!pool.warning.empty()) {
            notify(options, format("{}: {}", pool.endpoint.text(), pool.warning));
        }
        if (has_stray_characters(pool.user) || has_stray_characters(pool.password)) {
            notify(
                options,
                format("{}: the user or the password has an invisible character, a curly quote or "
                       "a space at one end, and is sent as it is",
                       pool.endpoint.text()));
        }
        has_tls = has_tls || pool.endpoint.tls;
        has_node = has_node || pool.scheme == Scheme::http;
    }
    if (!options.demo && !has_tls && (options.tls.fingerprint || !options.tls.ca_file.empty())) {
        throw InputError(options.tls.fingerprint ? "tls-fingerprint" : "tls-ca",
                         "needs a URL with TLS, such as stratum+tls://");
    }
    const auto warn_if = [&](bool is_unused, const char* option, const std::string& purpose) {
        if (is_unused) {
            notify(options, format("--{} is ignored: it is only for {}", option, purpose));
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
