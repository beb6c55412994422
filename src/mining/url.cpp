#include "mining/url.hpp"

#include "net/socks.hpp"
#include "util/parse.hpp"
#include "util/text.hpp"

#include <algorithm>
#include <utility>

namespace sluice::mining {
namespace {

constexpr std::size_t nowhere = std::string_view::npos;

/// Removes "scheme://" from the start of `url`, and returns the scheme in lower case. Returns "" if
/// there is none.
std::string take_scheme(std::string_view& url) {
    const std::size_t end = url.find("://");
    if (end == nowhere || url.find_first_of(":@") < end) {
        return "";
    }
    return lower_case(std::exchange(url, url.substr(end + 3)).substr(0, end));
}

void read_scheme(const std::string& name, Pool& pool) {
    const std::map<std::string_view, Scheme> protocols{{"", Scheme::stratum},
                                                       {"stratum", Scheme::stratum},
                                                       {"stratums", Scheme::stratum},
                                                       {"stratumss", Scheme::stratum},
                                                       {"tcp", Scheme::stratum},
                                                       {"tls", Scheme::stratum},
                                                       {"ssl", Scheme::stratum},
                                                       {"nicehash", Scheme::stratum},
                                                       {"stratum1", Scheme::eth_proxy},
                                                       {"ethproxy", Scheme::eth_proxy},
                                                       {"stratum2", Scheme::ethereum_stratum},
                                                       {"ethstratum", Scheme::ethereum_stratum},
                                                       {"http", Scheme::http},
                                                       {"https", Scheme::http},
                                                       {"getwork", Scheme::http}};
    const auto parts = split(name, '+');
    const auto is_last = [&](std::initializer_list<std::string_view> words) {
        return std::ranges::find(words, parts.back()) != words.end();
    };
    if (parts.front() == "stratum3") {
        throw InputError("url", "asks for EthereumStratum/2.0.0, which sluice does not speak; with "
                                "stratum+tcp:// it tries the dialects that it does");
    }
    if (name.starts_with("socks")) {
        throw InputError("url", "names a proxy; give that with --proxy");
    }
    // T-Rex writes a node as stratum+http://, and xmrig as daemon+http://.
    const bool is_node =
        (parts.front() == "stratum" || parts.front() == "daemon") && is_last({"http", "https"});
    const auto protocol = protocols.find(is_node ? "http" : parts.front());
    if (protocol == protocols.end() || parts.size() > 2 ||
        (parts.size() == 2 && !is_node && !is_last({"tcp", "tls", "tls12", "ssl"}))) {
        throw InputError("url", "needs a scheme: stratum+tcp://, stratum+tls://, stratum1+tcp://, "
                                "stratum2+tcp://, http:// or https://");
    }
    pool.scheme = protocol->second;
    pool.endpoint.tls = is_last({"tls", "tls12", "ssl", "https"}) ||
                        parts.front().starts_with("stratums") || parts.front() == "https" ||
                        parts.front() == "tls" || parts.front() == "ssl";
}

std::string percent_decoded(const std::string& option, std::string_view text) {
    std::string plain;
    for (std::size_t i = 0; i < text.size(); ++i) {
        if (text[i] != '%') {
            plain += text[i];
            continue;
        }
        const auto high = i + 2 < text.size() ? hex_digit(text[++i]) : std::nullopt;
        const auto low = high ? hex_digit(text[++i]) : std::nullopt;
        if (!high || !low) {
            throw InputError(option,
                             "has a % without two hex digits after it; write a literal % as %25");
        }
        plain += static_cast<char>((*high * 16) + *low);
    }
    return plain;
}

/// ethminer lets backticks quote the account, the worker or the password. This returns the URL with
/// each quoted part in %xx escapes instead. A backtick within a part stands for itself.
std::string with_quotes_escaped(std::string_view url) {
    std::string escaped;
    for (std::size_t i = 0; i < url.size(); ++i) {
        // A shell needs a backslash before each backtick, and Windows's passes that on.
        const std::string_view mark = url.substr(i).starts_with("\\`") ? "\\`" : "`";
        const std::size_t colon = escaped.find(':');
        const bool starts_part =
            colon == nowhere ? i == 0 || url[i - 1] == '.' : colon + 1 == escaped.size();
        const std::size_t start = i + mark.size();
        const bool opens = starts_part && url.substr(i).starts_with(mark);
        const std::size_t end = opens ? url.find(mark, start) : nowhere;
        if (end == nowhere ||
            url.find_first_of(colon == nowhere ? ".:@/" : "@", end) != end + mark.size()) {
            if (opens && i == 0) {
                throw InputError("url", "has a backtick that does not enclose the whole account; "
                                        "write a literal one as %60");
            }
            escaped += url[i];
            continue;
        }
        for (const char c : url.substr(start, end - start)) {
            escaped += format("%{:02x}", static_cast<u8>(c));
        }
        i = end + mark.size() - 1;
    }
    return escaped;
}

/// NiceHash's addresses end in these hints to other miners. sluice needs neither.
std::string_view without_hints(std::string_view url) {
    for (const std::string_view hint : {"#xnsub", "#skipcbcheck", "#xnsub"}) {
        if (lower_case(url).ends_with(hint)) {
            url.remove_suffix(hint.size());
        }
    }
    return url;
}

bool starts_with_host_and_port(std::string_view text) {
    try {
        parse_endpoint("url", text.substr(0, text.find('/')));
        return true;
    } catch (const InputError&) {
        return false;
    }
}

/// Returns the position at which the host starts. A login may hold a slash, and a path may hold an
/// e-mail address, as long as only one reading has a host with a port.
std::size_t start_of_host(std::string_view url, Scheme scheme) {
    const std::size_t before_path = url.substr(0, url.find('/')).rfind('@') + 1;
    const std::size_t last = url.rfind('@') + 1;
    if (before_path == last) {
        return last;
    }
    const bool is_early = starts_with_host_and_port(url.substr(before_path));
    if (scheme == Scheme::http || is_early == starts_with_host_and_port(url.substr(last))) {
        throw InputError(
            "url",
            "has an @ after a /, so its host is ambiguous; in a login, write @ as %40 and / as "
            "%2F, or give the login with -u and -p");
    }
    return is_early ? before_path : last;
}

/// Only 0xADDRESS.WORKER is split, because a dot anywhere else may be part of a name.
void split_after_address(Pool& pool) {
    constexpr std::size_t address_length = 42;
    const std::string& user = pool.user;
    pool.account = user;
    if (user.starts_with("0x") && user.find('.') == address_length &&
        user.find('/') > address_length) {
        const std::size_t end = std::min(user.find('/'), user.size());
        pool.account = user.substr(0, address_length) + user.substr(end);
        pool.worker = user.substr(address_length + 1, end - address_length - 1);
    }
}

void read_login(std::string_view login, bool is_account_quoted, Pool& pool) {
    const std::size_t colon = login.find(':');
    const std::string_view user = login.substr(0, colon);
    pool.login_is_in_url = true;
    pool.user = percent_decoded("url", user);
    if (colon != nowhere) {
        pool.password = percent_decoded("url", login.substr(colon + 1));
    }
    if (colon != login.rfind(':') && pool.scheme != Scheme::http) {
        pool.warning = "its login has several colons, and the password is all that follows the "
                       "first; write any other colon as %3A";
    }
    // Whoever quotes an account, or escapes its dots, means any plain dot to start the worker.
    const std::size_t dot = user.rfind('.');
    if (dot == nowhere || (!is_account_quoted && lower_case(user).find("%2e") == nowhere)) {
        split_after_address(pool);
        return;
    }
    pool.account = percent_decoded("url", user.substr(0, dot));
    pool.worker = percent_decoded("url", user.substr(dot + 1));
}

void add_worker(const std::string& worker, Pool& pool) {
    if (!pool.worker.empty()) {
        if (pool.worker != worker) {
            pool.warning = "its login names a worker already, so --worker is not used";
        }
        return;
    }
    const std::string suffix = "." + worker;
    const std::size_t end = std::min(pool.user.find('/'), pool.user.size());
    if (pool.user.substr(0, end).ends_with(suffix)) {
        pool.account.erase(end - suffix.size(), suffix.size());
    } else {
        if (!pool.rig_name().empty()) {
            pool.warning = "its login may name a worker already, and --worker is added after that";
        }
        pool.user.insert(end, suffix);
    }
    pool.worker = worker;
}

void read_path(std::string_view path, Pool& pool) {
    if (pool.scheme == Scheme::http) {
        if (printable(path) != path || path.find(' ') != nowhere) {
            throw InputError("url", "has a space or a control character in its path");
        }
        pool.path = path;
    } else if (path[1] == '#' || path[1] == '?') {
        throw InputError("url", "has an option after its port that sluice does not know");
    } else if (!pool.user.empty()) {
        pool.user += percent_decoded("url", path);
        pool.account += percent_decoded("url", path);
    }
}

} // namespace

net::Endpoint parse_endpoint(const std::string& option, std::string_view text,
                             std::optional<std::uint16_t> default_port) {
    const bool bracketed = text.starts_with('[') && text.find(']') != std::string_view::npos;
    const std::size_t host_end =
        bracketed ? text.find(']') + 1 : std::min(text.find(':'), text.size());
    const std::string_view host =
        bracketed ? text.substr(1, host_end - 2) : text.substr(0, host_end);
    const auto allowed = [](unsigned char c) {
        return std::isalnum(c) != 0 ||
               std::string_view("-._:").find(static_cast<char>(c)) != std::string_view::npos;
    };
    if (host.empty() || !std::ranges::all_of(host, allowed)) {
        throw InputError(option, "has no valid host");
    }
    const std::string_view rest = text.substr(host_end);
    if (rest.empty() && default_port) {
        return {std::string(host), *default_port};
    }
    const bool is_number = rest.size() > 1 && rest.size() < 7 && rest.front() == ':' &&
                           rest.find_first_not_of("0123456789", 1) == std::string_view::npos;
    const unsigned long port = is_number ? std::stoul(std::string(rest.substr(1))) : 65536;
    if (port > 65535) {
        throw InputError(option, "needs a port of at most 65535 after its host");
    }
    return {std::string(host), static_cast<std::uint16_t>(port)};
}

std::string Pool::rig_name() const {
    const std::string name = user.substr(0, user.find('/'));
    const std::size_t dot = name.rfind('.');
    const bool has_suffix = dot != nowhere && name.find('@') == nowhere && scheme != Scheme::http;
    return worker.empty() && has_suffix ? name.substr(dot + 1) : worker;
}

Pool parse_pool(const PoolOptions& options) {
    Pool pool{.endpoint = {}, .user = options.user, .password = options.password};
    std::string_view given = without_hints(trim(options.url));
    read_scheme(take_scheme(given), pool);
    const std::string escaped = with_quotes_escaped(given);
    const std::string_view url = escaped;

    const std::size_t host = start_of_host(url, pool.scheme);
    host > 0 ? read_login(url.substr(0, host - 1),
                          given.starts_with('`') || given.starts_with("\\`"), pool)
             : split_after_address(pool);
    const bool is_http = pool.scheme == Scheme::http;
    if (is_http) {
        pool.worker = options.worker;
    } else if (!options.worker.empty() && !pool.user.empty()) {
        add_worker(options.worker, pool);
    }

    const std::size_t path = std::min(url.find('/', host), url.size());
    const bool tls = pool.endpoint.tls || options.tls;
    const std::uint16_t http_port = tls ? 443 : 80;
    pool.endpoint = parse_endpoint("url", url.substr(host, path - host),
                                   is_http ? std::optional(http_port) : std::nullopt);
    pool.endpoint.tls = tls;
    if (path + 1 < url.size()) {
        read_path(url.substr(path), pool);
    }
    return pool;
}

net::Proxy parse_proxy(std::string_view text) {
    text = trim(text);
    if (const std::string scheme = take_scheme(text);
        !scheme.empty() && scheme != "socks5" && scheme != "socks5h") {
        throw InputError("proxy", "must be a SOCKS5 proxy, as in socks5://127.0.0.1:1080");
    }
    text.remove_suffix(text.ends_with('/') ? 1 : 0);
    const std::size_t host = text.rfind('@') + 1;
    net::Proxy proxy{parse_endpoint("proxy", text.substr(host)), "", ""};
    if (host == 0) {
        return proxy;
    }
    const std::string_view login = text.substr(0, host - 1);
    const std::size_t colon = login.find(':');
    proxy.user = percent_decoded("proxy", login.substr(0, colon));
    proxy.password = colon == nowhere ? "" : percent_decoded("proxy", login.substr(colon + 1));
    if (proxy.user.empty() ||
        std::max(proxy.user.size(), proxy.password.size()) > net::max_socks_field_bytes) {
        throw InputError("proxy", "needs a user before its @, and takes at most 255 bytes each "
                                  "for the user and the password");
    }
    return proxy;
}

} // namespace sluice::mining
