#include "net/socket.hpp"

#include "net/socks.hpp"
#include "net/threads.hpp"
#include "platform/environment.hpp"
#include "platform/network.hpp"
#include "util/text.hpp"

#include <tuple>
#include <utility> // Boost 1.74 uses std::exchange without including this.

#include <boost/asio/connect.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/read.hpp>
#include <boost/asio/ssl.hpp>
#include <boost/asio/write.hpp>

namespace sluice::net {
namespace {

namespace asio = boost::asio;
using asio::ip::tcp;
using ErrorCode = boost::system::error_code;

/// A wait checks for a stop request this often.
constexpr std::chrono::milliseconds stop_check_interval(50);

/// By default OpenSSL looks where it was built, which is wrong in a release. It is left to itself
/// only if the user has named another place, or if the system has no authorities.
void trust_system_authorities(asio::ssl::context& context) {
    const bool is_overridden = environment("SSL_CERT_FILE") || environment("SSL_CERT_DIR");
    const auto source = is_overridden ? std::nullopt : system_certificates();
    const auto load =
        source && source->is_file ? SSL_CTX_load_verify_file : SSL_CTX_load_verify_store;
    if (!source || load(context.native_handle(), source->name.c_str()) != 1) {
        context.set_default_verify_paths();
    }
}

asio::ssl::context context_for(const TlsOptions& tls) {
    asio::ssl::context context(asio::ssl::context::tls_client);
    SSL_CTX_set_min_proto_version(context.native_handle(), TLS1_2_VERSION);
    ErrorCode code;
    if (tls.ca_file.empty()) {
        trust_system_authorities(context);
    } else if (context.load_verify_file(tls.ca_file, code)) {
        throw InputError(
            "tls-ca", format("{} is not a readable file of PEM certificates", quote(tls.ca_file)));
    }
    context.set_verify_mode(tls.fingerprint ? asio::ssl::verify_none : asio::ssl::verify_peer);
    return context;
}

/// Makes the handshake check that the certificate is for `host`, which is an address or a name.
void expect_host(SSL* session, const std::string& host) {
    if (X509_VERIFY_PARAM_set1_ip_asc(SSL_get0_param(session), host.c_str()) != 1) {
        SSL_set1_host(session, host.c_str());
        SSL_set_tlsext_host_name(session, host.c_str());
    }
}

void require_fingerprint(SSL* session, const Digest& wanted) {
    Digest actual{};
    const X509* certificate = SSL_get0_peer_certificate(session);
    if (certificate == nullptr ||
        X509_digest(certificate, EVP_sha256(), actual.data(), nullptr) != 1 || actual != wanted) {
        throw NetworkError(
            format("the server's certificate has the fingerprint {}, which is not the pinned one",
                   to_hex(actual)));
    }
}

} // namespace

struct Socket::Impl {
    using Completion = std::function<void(ErrorCode, std::size_t)>;

    Impl(std::stop_token token, Seconds limit) : stop(std::move(token)), timeout(limit) {}

    /// Runs Asio's handlers until `finished` returns true or `wait` has passed, and returns whether
    /// it finished.
    bool run_until(const std::function<bool()>& finished, Seconds wait) {
        const auto start = Clock::now();
        do {
            if (stop.stop_requested()) {
                throw NetworkError("stopped");
            }
            const Seconds left = std::max<Seconds>(wait - (Clock::now() - start), Seconds(0));
            io.restart();
            if (!finished() && io.poll() == 0) {
                io.restart();
                io.run_one_for(std::chrono::duration_cast<Clock::duration>(
                    std::min<Seconds>(left, stop_check_interval)));
            }
        } while (!finished() && Clock::now() - start < wait);
        return finished();
    }

    /// Starts an operation and waits up to the timeout for it. A handler that is still pending
    /// after a failure may run during a later wait, so it owns the outcome that it writes.
    void await(const char* action, const std::function<void(const Completion&)>& start) {
        const auto outcome = std::make_shared<std::optional<ErrorCode>>();
        start([outcome](ErrorCode code, std::size_t) { *outcome = code; });
        if (!run_until([&] { return outcome->has_value(); }, timeout)) {
            throw NetworkError(
                format("could not {} within {}", action, duration_text(timeout.count())));
        }
        if (const ErrorCode code = outcome->value_or(ErrorCode{})) {
            const long verification =
                secure ? SSL_get_verify_result(secure->native_handle()) : X509_V_OK;
            throw NetworkError(format("could not {}: {}", action,
                                      verification != X509_V_OK && !pinned
                                          ? X509_verify_cert_error_string(verification)
                                          : code.message()));
        }
    }

    /// Waits up to `wait` for more bytes, the end of the connection, or wake(). A read that has not
    /// completed by then stays pending for the next call.
    void read_some(Seconds wait) {
        if (!reading && !ended) {
            reading = true;
            const Completion done = [this](ErrorCode code, std::size_t size) {
                reading = false;
                received.append(chunk.data(), size);
                ended = code;
            };
            secure ? secure->async_read_some(asio::buffer(chunk), done)
                   : socket.async_read_some(asio::buffer(chunk), done);
        }
        run_until([&] { return !reading || woken; }, wait);
        woken = false;
    }

    [[noreturn]] void throw_ended() const {
        const bool closed =
            ended == asio::error::eof || ended == asio::ssl::error::stream_truncated;
        throw NetworkError(closed ? "the peer closed the connection" : ended.message());
    }

    std::stop_token stop;
    Seconds timeout;
    asio::io_context io;
    tcp::socket socket{io};
    std::optional<asio::ssl::context> context;
    std::unique_ptr<asio::ssl::stream<tcp::socket&>> secure;
    bool pinned = false;

    std::array<char, 16384> chunk{};
    std::string received;
    bool reading = false;
    bool woken = false;
    ErrorCode ended;
};

std::string Endpoint::text() const {
    return host.find(':') == std::string::npos ? format("{}:{}", host, port)
                                               : format("[{}]:{}", host, port);
}

Socket::Socket(std::stop_token stop, Seconds timeout)
    : impl_(std::make_unique<Impl>(std::move(stop), timeout)) {}
Socket::Socket(Socket&&) noexcept = default;
Socket::~Socket() = default;

void Socket::connect(const Endpoint& endpoint, const TlsOptions& tls,
                     const std::optional<Proxy>& proxy) {
    proxy ? connect_through(*proxy, endpoint) : connect_directly(endpoint);
    if (endpoint.tls) {
        start_tls(endpoint.host, tls);
    }
}

void Socket::connect_through(const Proxy& proxy, const Endpoint& endpoint) {
    try {
        connect_directly(proxy.endpoint);
    } catch (const NetworkError& error) {
        throw NetworkError(format("the proxy {}: {}", proxy.endpoint.text(), error.what()));
    }
    // Nothing past the proxy's reply may be read, because that belongs to the pool or to TLS.
    open_socks_tunnel(proxy, endpoint, [this](const std::string& request, std::size_t size) {
        write(request);
        impl_->await("get the proxy's answer", [&](const Impl::Completion& done) {
            asio::async_read(impl_->socket, asio::buffer(impl_->chunk, size), done);
        });
        return std::string(impl_->chunk.data(), size);
    });
}

void Socket::connect_directly(const Endpoint& endpoint) {
    Impl& impl = *impl_;
    tcp::resolver resolver(impl.io);
    tcp::resolver::results_type addresses;
    impl.await("look up the host", [&](const Impl::Completion& done) {
        try {
            resolver.async_resolve(
                endpoint.host, std::to_string(endpoint.port), tcp::resolver::numeric_service,
                [&addresses, done](ErrorCode code, tcp::resolver::results_type found) {
                    addresses = std::move(found);
                    done(code, 0);
                });
        } catch (const boost::system::system_error& error) {
            // Asio looks hosts up on a thread of its own.
            throw_no_thread("looking up the host", error.code().message());
        }
    });
    // Each address gets its own timeout, so that one which drops packets does not hide the rest.
    for (auto address = addresses.begin(); address != addresses.end(); ++address) {
        try {
            impl.await("connect", [&](const Impl::Completion& done) {
                impl.socket.async_connect(*address, [done](ErrorCode code) { done(code, 0); });
            });
            break;
        } catch (const NetworkError&) {
            if (std::next(address) == addresses.end()) {
                throw;
            }
            impl.socket = tcp::socket(impl.io);
        }
    }
    // Shares should leave at once. If the option cannot be set, they are only a little slower.
    ErrorCode ignored;
    std::ignore = impl.socket.set_option(tcp::no_delay(true), ignored);
}

void Socket::start_tls(const std::string& host, const TlsOptions& tls) {
    Impl& impl = *impl_;
    impl.pinned = tls.fingerprint.has_value();
    impl.secure = std::make_unique<asio::ssl::stream<tcp::socket&>>(
        impl.socket, impl.context.emplace(context_for(tls)));
    expect_host(impl.secure->native_handle(), host);
    impl.await("complete the TLS handshake", [&](const Impl::Completion& done) {
        impl.secure->async_handshake(asio::ssl::stream_base::client,
                                     [done](ErrorCode code) { done(code, 0); });
    });
    if (tls.fingerprint) {
        require_fingerprint(impl.secure->native_handle(), *tls.fingerprint);
    }
}

void Socket::write(std::string_view bytes) {
    const auto buffer = asio::buffer(bytes.data(), bytes.size());
    impl_->await("send", [&](const Impl::Completion& done) {
        impl_->secure ? asio::async_write(*impl_->secure, buffer, done)
                      : asio::async_write(impl_->socket, buffer, done);
    });
}

std::string Socket::read(Seconds wait) {
    if (has_ended()) {
        impl_->throw_ended();
    }
    if (impl_->received.empty()) {
        impl_->read_some(wait);
    }
    return std::exchange(impl_->received, {});
}

std::vector<std::string> Socket::read_lines(Seconds wait) {
    std::string& received = impl_->received;
    if (received.find('\n') == std::string::npos) {
        impl_->read_some(wait);
    }
    std::vector<std::string> lines;
    std::size_t at = 0;
    for (std::size_t end = 0; (end = received.find('\n', at)) != std::string::npos; at = end + 1) {
        if (end - at > max_line_bytes) {
            break;
        }
        lines.push_back(received.substr(at, end - at));
    }
    received.erase(0, at);
    if (lines.empty() && received.size() > max_line_bytes) {
        throw NetworkError(
            format("the peer sent a line longer than {}", byte_size(max_line_bytes)));
    }
    if (lines.empty() && impl_->ended) {
        impl_->throw_ended();
    }
    return lines;
}

void Socket::wake() {
    asio::post(impl_->io, [impl = impl_.get()] { impl->woken = true; });
}

bool Socket::has_ended() const { return impl_->ended && impl_->received.empty(); }

Seconds Socket::timeout() const { return impl_->timeout; }

struct Listener::Impl {
    asio::io_context io;
    tcp::acceptor acceptor{io};
};

Listener::Listener(const std::string& host, std::uint16_t port) : impl_(std::make_unique<Impl>()) {
    try {
        impl_->acceptor = tcp::acceptor(impl_->io, {asio::ip::make_address(host), port},
                                        listeners_reuse_address());
        const tcp::endpoint local = impl_->acceptor.local_endpoint();
        endpoint_ = {local.address().to_string(), local.port()};
    } catch (const boost::system::system_error& error) {
        throw NetworkError(format("cannot listen on {}: {}", printable(Endpoint{host, port}.text()),
                                  error.code().message()));
    }
}

Listener::~Listener() = default;

bool Listener::accept(Socket& peer) {
    ErrorCode outcome;
    impl_->acceptor.async_accept(peer.impl_->socket,
                                 [&outcome](ErrorCode code) { outcome = code; });
    impl_->io.restart();
    impl_->io.run_for(stop_check_interval);
    if (!impl_->io.stopped()) {
        // The handler must run before `outcome` goes away. It may still report a peer.
        impl_->acceptor.cancel();
        impl_->io.run();
    }
    if (outcome && outcome != asio::error::operation_aborted) {
        throw NetworkError("could not accept a connection: " + outcome.message());
    }
    return !outcome;
}

void validate(const TlsOptions& tls) {
    if (!tls.ca_file.empty()) {
        context_for(tls);
    }
}

} // namespace sluice::net
