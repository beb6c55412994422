#include "mining/unused_options.hpp"

#include "mining/session.hpp"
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
    const auto warn_if = [&](bool is_unused, const char* option, const char* purpose) {
        if (is_unused && options.on_notice) {
            options.on_notice(format("--{} is ignored: it is only for {}", option, purpose));
        }
    };
    warn_if(!options.payout_address.empty() && !(has_node && options.algorithm == "sha256d"),
            "payout", "sha256d on a node");
    warn_if(!options.payout_script.empty() && !(has_node && options.algorithm == "sha256d"),
            "payout-script", "sha256d on a node");
    warn_if(options.report_hashrate && !takes_rate_reports(options.algorithm), "report-hashrate",
            "algorithms with a DAG, as Stratum v1 cannot report a rate");
    warn_if(!options.proxy.empty() && options.demo, "proxy", "a real pool or node");
    warn_if(!options.cookie_file.empty() && !has_node, "cookie", "a node");
    warn_if(options.vote != 0 && options.algorithm != "heavy", "vote", "heavy");
}

} // namespace sluice::mining
