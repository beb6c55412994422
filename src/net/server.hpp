#pragma once

#include "net/socket.hpp"

#include <thread>

namespace sluice::net {

/// Serves each peer on a thread of its own for as long as it lives, so a slow one delays no other.
/// Peers past the first 64 at a time are turned away.
class Server {
public:
    /// `serve` ends a connection by returning or throwing.
    Server(const std::string& host, std::uint16_t port, std::function<void(Socket&)> serve);

    [[nodiscard]] Endpoint endpoint() const { return listener_.endpoint(); }

private:
    void accept_peers(const std::stop_token& stop);

    Listener listener_;
    std::function<void(Socket&)> serve_;
    std::jthread thread_;
};

} // namespace sluice::net
