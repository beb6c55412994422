// Blocking TCP and TLS connections with timeouts. Asio stays inside socket.cpp, because it is slow
// to compile.
#pragma once

#include "platform/ints.hpp"
#include "sluice/mining.hpp"
#include "util/clock.hpp"

#include <stop_token>

namespace sluice::net {

inline constexpr std::size_t max_line_bytes = std::size_t{1} << 20U;

struct Endpoint {
    std::string host;
    std::uint16_t port = 0;
    bool tls = false;

    /// Returns "host:port", with brackets around an IPv6 address.
    [[nodiscard]] std::string text() const;
};

/// A SOCKS5 proxy. It has no login if the user is empty.
struct Proxy {
    Endpoint endpoint;
    std::string user;
    std::string password;
};

/// One connection. Its calls block, and only one thread may make them at a time, except for wake().
/// They throw NetworkError if the connection fails, if connecting or sending takes longer than the
/// timeout, or within about 50 ms of a stop request. After that, the socket must not be used again.
class Socket {
public:
    Socket(std::stop_token stop, Seconds timeout);
    Socket(Socket&&) noexcept;
    ~Socket();

    /// Tries each of the host's addresses in turn. For a TLS endpoint, it checks the certificate
    /// and the host's name, or only the fingerprint if `tls` has one. With a proxy, only the
    /// proxy's name is looked up here.
    void connect(const Endpoint& endpoint, const TlsOptions& tls,
                 const std::optional<Proxy>& proxy = std::nullopt);

    void write(std::string_view bytes);
    /// Returns the bytes that have arrived. If there are none, it waits for up to `wait` or until
    /// wake(), and may return none. Throws if has_ended().
    std::string read(Seconds wait);
    /// Returns the complete lines that have arrived, without their "\n". It waits as read() does.
    /// Throws if a line is longer than `max_line_bytes`, or if the connection has ended and no
    /// complete line is left.
    std::vector<std::string> read_lines(Seconds wait);
    /// Makes the current or the next read return early. Any thread may call it.
    void wake();

    /// Whether the connection has ended, and everything that the peer sent has been read.
    [[nodiscard]] bool has_ended() const;
    [[nodiscard]] Seconds timeout() const;

private:
    void connect_directly(const Endpoint& endpoint);
    void connect_through(const Proxy& proxy, const Endpoint& endpoint);
    void start_tls(const std::string& host, const TlsOptions& tls);

    friend class Listener;
    struct Impl;
    std::unique_ptr<Impl> impl_;
};

/// A listening TCP socket.
class Listener {
public:
    /// `host` must be a numeric address, and port 0 picks a free port. Throws NetworkError.
    Listener(const std::string& host, std::uint16_t port);
    ~Listener();

    /// Returns the address that it listens on. Any thread may call it, even during accept().
    [[nodiscard]] const Endpoint& endpoint() const { return endpoint_; }
    /// Waits up to 50 ms for a connection, and returns whether `peer` now holds one. Throws
    /// NetworkError if accepting fails, as when the process has no descriptor left.
    bool accept(Socket& peer);

private:
    struct Impl;
    std::unique_ptr<Impl> impl_;
    Endpoint endpoint_;
};

/// Throws InputError if the file of certificate authorities cannot be loaded.
void validate(const TlsOptions& tls);

} // namespace sluice::net
