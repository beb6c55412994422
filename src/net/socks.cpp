#include "net/socks.hpp"

#include "util/text.hpp"

#include <utility> // Boost 1.74 uses std::exchange without including this.

#include <boost/asio/ip/address.hpp>

namespace sluice::net {
namespace {

constexpr char socks_version = 5;
constexpr char no_login = 0;
constexpr char password_login = 2;
constexpr char password_login_version = 1;
constexpr char connect_command = 1;
constexpr char ipv4_address = 1;
constexpr char host_name = 3;
constexpr char ipv6_address = 4;

std::string with_length(const std::string& field) {
    return static_cast<char>(field.size()) + field;
}

std::string socks_address(const std::string& host) {
    boost::system::error_code is_a_name;
    const auto address = boost::asio::ip::make_address(host, is_a_name);
    const auto text = [](const auto& bytes) { return std::string(bytes.begin(), bytes.end()); };
    if (!is_a_name) {
        return address.is_v4() ? ipv4_address + text(address.to_v4().to_bytes())
                               : ipv6_address + text(address.to_v6().to_bytes());
    }
    if (host.size() > max_socks_field_bytes) {
        throw NetworkError("the host's name is too long for a SOCKS5 proxy");
    }
    return host_name + with_length(host);
}

void log_in_to_proxy(const Proxy& proxy, const SocksExchange& exchange) {
    const std::string methods =
        proxy.user.empty() ? std::string{no_login} : std::string{no_login, password_login};
    const std::string choice = exchange(socks_version + with_length(methods), 2);
    if (choice[0] != socks_version) {
        throw NetworkError("the proxy does not speak SOCKS5");
    }
    if (methods.find(choice[1]) == std::string::npos) {
        throw NetworkError(proxy.user.empty() ? "the proxy wants a user and a password"
                                              : "the proxy does not take a user and a password");
    }
    if (choice[1] == password_login &&
        exchange(password_login_version + with_length(proxy.user) + with_length(proxy.password),
                 2)[1] != 0) {
        throw NetworkError("the proxy refused its user or password");
    }
}

std::string socks_failure(u8 code) {
    constexpr std::array reasons{"it gave no reason",
                                 "its rules forbid it",
                                 "the network is unreachable",
                                 "the host is unknown or unreachable",
                                 "the connection was refused",
                                 "the connection timed out",
                                 "it does not make connections",
                                 "it does not take this kind of address"};
    return code <= reasons.size() ? reasons.at(code - 1U) : format("error {}", code);
}

} // namespace

void open_socks_tunnel(const Proxy& proxy, const Endpoint& target, const SocksExchange& exchange) {
    log_in_to_proxy(proxy, exchange);
    const std::string port{static_cast<char>(target.port >> 8U), static_cast<char>(target.port)};
    const std::string reply = exchange(
        std::string{socks_version, connect_command, 0} + socks_address(target.host) + port, 4);
    if (reply[1] != 0) {
        throw NetworkError("the proxy could not connect: " +
                           socks_failure(static_cast<u8>(reply[1])));
    }
    // The reply ends with the proxy's own address and port, which are of no use here.
    switch (reply[3]) {
    case ipv4_address: exchange("", 4 + port.size()); break;
    case ipv6_address: exchange("", 16 + port.size()); break;
    case host_name: exchange("", static_cast<u8>(exchange("", 1)[0]) + port.size()); break;
    default: throw NetworkError("the proxy's reply is not valid SOCKS5");
    }
}

} // namespace sluice::net
