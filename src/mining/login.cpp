#include "mining/login.hpp"

#include "mining/protocol/address.hpp"
#include "util/input_file.hpp"
#include "util/parse.hpp"
#include "util/text.hpp"

namespace sluice::mining {
namespace {

constexpr std::size_t max_cookie_bytes = 4096;

} // namespace

Login login_for(const MineOptions& options, std::string agent) {
    if (options.vote > 0xffff) {
        throw InputError("vote", "must be at most 65535");
    }
    Login login{options.algorithm,
                std::move(agent),
                "",
                "",
                options.version_rolling,
                options.extranonce_subscribe,
                options.vote,
                options.payout_script};
    if (options.payout_script.size() > max_payout_script_bytes) {
        throw InputError("payout-script",
                         format("is longer than the limit of {} bytes", max_payout_script_bytes));
    }
    const std::string_view address = trim(options.payout_address);
    const PayoutKind kind = coin_of(options.algorithm).payout;
    if (kind == PayoutKind::address) {
        login.payout_script.clear();
        login.payout_address = address;
    } else if (kind == PayoutKind::script && !address.empty()) {
        if (!options.payout_script.empty()) {
            throw InputError("payout-script", "cannot be combined with a payout address");
        }
        const Payout payout = payout_for(address);
        login.payout_script = payout.script;
        login.payout_address = payout.needs_node ? address : "";
    }
    return login;
}

std::vector<Pool> usable_pools(const std::vector<PoolOptions>& given, const MineOptions& options,
                               const Login& login) {
    if (given.empty()) {
        throw InputError(
            "url", "is required, because there is no default pool; use --demo to mine without one");
    }
    const Coin& coin = coin_of(options.algorithm);
    const auto proxy =
        options.proxy.empty() ? std::nullopt : std::optional(parse_proxy(options.proxy));
    std::vector<Pool> pools;
    for (const PoolOptions& one : given) {
        Pool& pool = pools.emplace_back(parse_pool(one));
        pool.proxy = options.demo ? std::nullopt : proxy;
        if (!coin.dialects.contains(pool.scheme)) {
            throw InputError("url",
                             format("has a scheme that cannot be used for {}; use stratum+tcp://",
                                    options.algorithm));
        }
        if (pool.scheme != Scheme::http && pool.user.empty()) {
            throw InputError("user", format("is required for {}", pool.endpoint.text()));
        }
        if (pool.scheme == Scheme::http && coin.payout != PayoutKind::none &&
            login.payout_script.empty() && login.payout_address.empty()) {
            throw InputError(
                "payout",
                "is required to mine on a node: it is the address that gets each block's reward");
        }
    }
    return pools;
}

void read_cookie(const std::string& path, Pool& pool) {
    std::string cookie;
    try {
        const std::string text = read_input("cookie", path, max_cookie_bytes);
        cookie = split(trim(utf8_text("cookie", text, quote(path))), '\n').front();
    } catch (const InputError& error) {
        throw NetworkError("--cookie: " + error.cause());
    }
    const std::size_t colon = cookie.find(':');
    if (colon == std::string::npos) {
        throw NetworkError(format("the cookie file {} does not hold USER:PASSWORD; a node writes "
                                  "it as .cookie in its data folder",
                                  quote(path)));
    }
    pool.user = cookie.substr(0, colon);
    pool.password = cookie.substr(colon + 1);
}

} // namespace sluice::mining
