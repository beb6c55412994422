// The client's side of SOCKS5 (RFC 1928), with a user and a password (RFC 1929). It does no I/O of
// its own.
#pragma once

#include "net/socket.hpp"

namespace sluice::net {

/// A user, a password and a host's name may each have this many bytes.
inline constexpr std::size_t max_socks_field_bytes = 255;

/// Sends `request`, which may be empty, and returns exactly the next `reply_bytes` bytes.
using SocksExchange =
    std::function<std::string(const std::string& request, std::size_t reply_bytes)>;

/// Asks the proxy to connect to `target`, whose name it is left to look up. Throws NetworkError
/// with the proxy's reason.
void open_socks_tunnel(const Proxy& proxy, const Endpoint& target, const SocksExchange& exchange);

} // namespace sluice::net
