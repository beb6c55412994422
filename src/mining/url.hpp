// Parses the URL and the login of a pool, and the address of a proxy.
#pragma once

#include "net/socket.hpp"

namespace sluice::mining {

/// The protocols that a URL can name: stratum://, stratum1://, stratum2:// and http://.
enum class Scheme : u8 { stratum, eth_proxy, ethereum_stratum, http };

struct Pool {
    Scheme scheme = Scheme::stratum;
    net::Endpoint endpoint;
    /// Only HTTP has a path.
    std::string path = "/";
    /// The whole login, including any worker.
    std::string user;
    std::string password;
    bool login_is_in_url = false;
    /// `user` in two parts, as eth-proxy sends it. The worker is empty unless it is certain where
    /// the account ends, since a dot may be part of an account.
    std::string account{};
    std::string worker{};
    /// What to tell the user about a login that could be read in another way, or empty.
    std::string warning{};
    std::optional<net::Proxy> proxy{};

    /// Returns the rig's name for the status, or "" if the login seems to have none.
    [[nodiscard]] std::string rig_name() const;
};

/// Throws InputError. Its message never repeats the URL, which may hold a password.
Pool parse_pool(const PoolOptions& options);

/// Parses [socks5://][USER:PASSWORD@]HOST:PORT. Throws InputError, which never repeats the text.
net::Proxy parse_proxy(std::string_view text);

/// Parses "host:port" or "[address]:port". The port may be left out if there is a default. Throws
/// InputError, naming `option`.
net::Endpoint parse_endpoint(const std::string& option, std::string_view text,
                             std::optional<std::uint16_t> default_port = std::nullopt);

} // namespace sluice::mining
