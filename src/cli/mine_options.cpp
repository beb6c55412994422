#include "cli/mine_options.hpp"

#include "api/options/fields.hpp"
#include "api/options/requests.hpp"
#include "api/registry.hpp"
#include "cli/gpu_lists.hpp"
#include "mining/url.hpp"

#include <algorithm>

namespace sluice::cli {
namespace {

using options::Input;
using options::Kind;

/// The nth value of a repeated flag belongs to the nth pool, and its last to any further pools.
std::string for_pool(const std::vector<std::string>& values, std::size_t pool) {
    return values.empty() ? "" : values[std::min(pool, values.size() - 1)];
}

void require_each_is_used(const std::vector<std::string>& users,
                          const std::vector<PoolOptions>& pools) {
    for (std::size_t n = 0; n < users.size() && !pools.empty(); ++n) {
        bool is_used = users[n].empty();
        for (std::size_t pool = 0; pool < pools.size(); ++pool) {
            is_used = is_used || (std::min(pool, users.size() - 1) == n &&
                                  !mining::parse_pool(pools[pool]).login_is_in_url);
        }
        if (!is_used) {
            throw InputError("user", format("number {} would not be used: {}", n + 1,
                                            n < pools.size() ? "its pool's URL has a login"
                                                             : "there are fewer pools than users"));
        }
    }
}

double read_celsius(const Input& input) {
    std::string_view number = trim(input.text);
    for (const std::string_view unit : {"C", "c", "\u00b0"}) {
        number.remove_suffix(number.ends_with(unit) ? unit.size() : 0);
    }
    return parse_positive(input.option, number);
}

/// It also takes the names that other miners use.
std::string read_algorithm(const Input& input) {
    const std::map<std::string, const char*> aliases{
        {"daggerhashimoto", "ethash"}, {"sha256", "sha256d"}, {"heavycoin", "heavy"}};
    const auto alias = aliases.find(lower_case(trim(input.text)));
    return alias != aliases.end()
               ? alias->second
               : parse_name(input.option, input.text, algorithm_names(&Algorithm::block));
}

/// An unset variable in a script must not make the miner connect directly.
std::string read_proxy(const Input& input) {
    if (trim(input.text).empty()) {
        throw InputError(input.option, "is empty; leave it out to connect directly");
    }
    return input.text;
}

Group pool_flags(MineRequest& request) {
    using options::text;
    const auto store_login = [&request](const Input& input) {
        const std::size_t colon = input.text.find(':');
        request.users.push_back(input.text.substr(0, colon));
        request.passwords.push_back(colon == std::string::npos ? "" : input.text.substr(colon + 1));
    };
    const options::Names names = algorithm_names(&Algorithm::block);
    return {
        "Pools",
        {Option("algorithm", options::field(Kind::name, request.options.algorithm, read_algorithm),
                "The algorithm: " + join(names))
             .with_letter('a')
             .required(),
         Option(
             "url", text(request.urls),
             "A pool (stratum+tcp://, stratum+tls://) or a node (http://); repeat it for backups")
             .with_letter('o')
             .with_placeholder("URL"),
         Option("user", text(request.users), "The login; repeat it to give each pool its own")
             .with_letter('u'),
         Option("pass", text(request.passwords),
                "The password; repeat it to give each pool its own")
             .with_letter('p'),
         Option("worker", text(request.workers), "The rig's name, which is added to the login")
             .with_letter('w')
             .with_placeholder("NAME"),
         Option("userpass", {.kind = Kind::text, .store = store_login, .repeats = true},
                "The login and the password together")
             .with_letter('O')
             .with_placeholder("USER:PASS")
             .excluding({"user", "pass"}),
         Option("pool", text(request.urls),
                "A pool in ethminer's form, scheme://user:password@host:port, or the word exit")
             .with_letter('P')
             .with_placeholder("URL")
             .excluding({"url"}),
         Option("tls", options::toggle(request.tls), "Use TLS for every URL, whatever its scheme"),
         Option("proxy", field(Kind::text, request.options.proxy, read_proxy),
                "Connect through this SOCKS5 proxy, which also looks up the names")
             .with_placeholder("[USER:PASS@]HOST:PORT"),
         Option("demo", options::toggle(request.options.demo),
                "Mine on a built-in pool, which needs no wallet or network")
             .excluding({"url", "pool"}),
         // The file has been read by the time that values are stored: see add_config.
         Option("config", {Kind::path, [](const Input& /*input*/) {}},
                "Read flags from this TOML file; the command line overrides it")
             .with_letter('c')}};
}

Group protocol_flags(MineOptions& mine) {
    using options::count;
    using options::path;
    using options::seconds;
    using options::toggle;
    return {"Protocol",
            {Option("payout", options::text(mine.payout_address),
                    "The address that receives the reward when you mine on a node")
                 .with_placeholder("ADDRESS"),
             Option("payout-script", options::hex(mine.payout_script),
                    "The output script that receives the reward, in place of an address")
                 .excluding({"payout"}),
             Option("report-hashrate", toggle(mine.report_hashrate),
                    "Tell the pool the hash rate once a minute")
                 .with_letter('R'),
             Option("cookie", path(mine.cookie_file), "Log in to a node with its .cookie file"),
             Option("tls-ca", path(mine.tls.ca_file),
                    "Trust the certificate authorities in this file instead of the system's"),
             Option("tls-fingerprint", field(Kind::hex, mine.tls.fingerprint, options::read_digest),
                    "Trust only the certificate that has this fingerprint")
                 .with_placeholder("SHA256")
                 .excluding({"tls-ca"}),
             Option("vote", count(mine.vote), "Your vote on Heavycoin's block reward"),
             Option("no-version-rolling", toggle(mine.version_rolling, false),
                    "Do not ask the pool for version rolling (overt AsicBoost)"),
             Option("no-extranonce", toggle(mine.extranonce_subscribe, false),
                    "Do not subscribe to changes of the extranonce"),
             Option("follow-any-redirect", toggle(mine.follow_any_redirect),
                    "Let a pool redirect the miner to another host"),
             Option("retries", count(mine.retries),
                    "When every pool has failed, try them all N more times and then exit")
                 .with_letter('r')
                 .with_default("no limit"),
             Option("response-timeout", seconds(mine.response_timeout),
                    "Wait this long for a connection or a login"),
             Option("work-timeout", seconds(mine.work_timeout),
                    "Leave a pool that sends no new work for this long"),
             Option("failback", seconds(mine.failback),
                    "Wait this long between attempts to return to the first pool"),
             options::dataset_size_option(mine.dataset_bytes)}};
}

Group rig_flags(MineRequest& request) {
    MineOptions& mine = request.options;
    const options::Field back_end{Kind::toggle,
                                  [&mine](const Input& input) { mine.devices = input.option; }};
    return {"Rig",
            {Option("cuda", back_end, "The same as -d cuda, as in ethminer")
                 .with_letter('U')
                 .excluding({"device"}),
             Option("opencl", back_end, "The same as -d opencl, as in ethminer")
                 .with_letter('G')
                 .excluding({"device", "cuda"}),
             Option("benchmark", options::count(request.benchmark_block),
                    "Measure the rate at this block instead of mining, as in ethminer")
                 .with_letter('M')
                 .with_placeholder("BLOCK")
                 .excluding({"api", "demo", "getstat", "max-temp", "time-limit"}),
             Option("max-temp", field(Kind::real, mine.max_celsius, read_celsius),
                    "Pause a card at this temperature, until it is 10 degrees cooler")
                 .with_placeholder("CELSIUS"),
             Option("no-restart", options::toggle(mine.restart_devices, false),
                    "Do not restart a device that fails or hangs"),
             Option("time-limit", options::seconds(mine.time_limit),
                    "Stop after this long, such as 30s or 2h"),
             Option("api", field(Kind::name, request.api_address, options::read_text),
                    "Serve a status page, JSON and metrics; HOST defaults to localhost")
                 .with_placeholder("[HOST:]PORT"),
             Option("getstat", field(Kind::name, request.getstat_address, options::read_text),
                    "Serve miner_getstat1 for rig monitors; HOST defaults to localhost")
                 .with_placeholder("[HOST:]PORT")}};
}

Group log_flags(LogOptions& log) {
    return {"Log",
            {Option("log-file", options::path(log.file), "Append the log to this file too"),
             Option("log-size", options::size(log.max_file_bytes),
                    "At this size, move the log file to FILE.1 and begin a new one")
                 .with_default("10M")
                 .needing({"log-file"}),
             Option("status-interval", options::seconds(log.status_seconds),
                    "Log a table of the devices this often"),
             Option("json", options::toggle(log.json),
                    "Log each event as a line of JSON, and print the last status as JSON")}};
}

} // namespace

Table mine_flags(MineRequest& request) {
    return Table{pool_flags(request), protocol_flags(request.options), rig_flags(request),
                 log_flags(request.log)} +
           device_flags_with_lists(request.options, request.launch_lists);
}

void add_pools(MineRequest& request) {
    std::vector<PoolOptions>& pools = request.options.pools;
    for (const std::string& url : request.urls) {
        if (url == "exit") {
            request.options.retries = 0;
            break;
        }
        const std::size_t number = pools.size();
        pools.push_back({url, for_pool(request.users, number), for_pool(request.passwords, number),
                         for_pool(request.workers, number), request.tls});
    }
    require_each_is_used(request.users, pools);
}

} // namespace sluice::cli
