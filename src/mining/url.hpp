// Where a pool is, and how to log in there.
#pragma once

#include "net/socket.hpp"

namespace sluice::mining {

/// What a URL's scheme says.
enum class Scheme : u8 { stratum, eth_proxy, ethereum_stratum, http };

struct Pool {
    Scheme scheme = Scheme::stratum;
    net::Endpoint endpoint;
    std::string path = "/"; ///< For HTTP.
    std::string user;
    std::string password;
    bool login_is_in_url = false;
};

/// Throws InputError, which never repeats the URL, as that may hold a password.
Pool parse_pool(const PoolOptions& options);

/// "host:port" or "[address]:port". Throws InputError, naming `option`.
net::Endpoint parse_endpoint(const std::string& option, std::string_view text,
                             std::optional<std::uint16_t> default_port = std::nullopt);

} // namespace sluice::mining
