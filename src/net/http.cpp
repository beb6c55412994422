#include "net/http.hpp"

#include "util/text.hpp"

#include <utility> // Boost 1.74 uses std::exchange without including this.

#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/string_body.hpp>
#include <boost/beast/http/write.hpp>
#include <openssl/evp.h>

#include <algorithm>
#include <sstream>

namespace sluice::net {
namespace {

namespace http = boost::beast::http;

constexpr unsigned http_1_1 = 11;
constexpr std::size_t max_request_body_bytes = 4096;

std::string base64(const std::string& text) {
    Bytes encoded((text.size() / 3 * 4) + 5);
    const int size = EVP_EncodeBlock(encoded.data(), reinterpret_cast<const u8*>(text.data()),
                                     static_cast<int>(text.size()));
    return {encoded.begin(), encoded.begin() + size};
}

template <class Message> std::string serialised(const Message& message) {
    std::ostringstream out;
    out << message;
    return out.str();
}

template <bool IsRequest>
auto read_message(Socket& socket, std::size_t max_body_bytes, Seconds timeout) {
    http::parser<IsRequest, http::string_body> parser;
    parser.body_limit(max_body_bytes);
    std::string unparsed;
    const auto start = Clock::now();
    while (!parser.is_done()) {
        boost::system::error_code code = http::error::need_more;
        if (!unparsed.empty()) {
            unparsed.erase(0, parser.put(boost::asio::buffer(unparsed), code));
        }
        if (code == http::error::need_more && socket.has_ended() && parser.got_some()) {
            // A body with no stated length ends when the connection does.
            parser.put_eof(code);
        } else if (code == http::error::need_more) {
            // What has arrived already is still read after the deadline, as this thread may be
            // late.
            const Seconds left = timeout - (Clock::now() - start);
            const std::string more = socket.read(std::max(left, Seconds(0)));
            const bool is_waiting = more.empty() && !socket.has_ended();
            if (left <= Seconds(0) && (is_waiting || unparsed.size() > max_body_bytes)) {
                throw NetworkError(
                    format("no HTTP message came within {}", duration_text(timeout.count())));
            }
            unparsed += more;
            continue;
        }
        if (code) {
            throw NetworkError("the peer sent invalid HTTP: " + code.message());
        }
    }
    return parser.release();
}

} // namespace

HttpResponse send_request(Socket& socket, const HttpRequest& request, Seconds timeout) {
    http::request<http::string_body> message(http::string_to_verb(request.method), request.target,
                                             http_1_1, request.body);
    message.set(http::field::host, request.host);
    message.set(http::field::content_type, "application/json");
    if (!request.login.empty()) {
        message.set(http::field::authorization, "Basic " + base64(request.login));
    }
    message.keep_alive(false);
    message.prepare_payload();
    socket.write(serialised(message));
    auto response = read_message<false>(socket, max_http_body_bytes, timeout);
    return {response.result_int(), "", std::move(response.body())};
}

HttpRequest read_request(Socket& socket) {
    const auto request = read_message<true>(socket, max_request_body_bytes, socket.timeout());
    return {std::string(request.method_string()), std::string(request.target()),
            std::string(request[http::field::host]), "", ""};
}

void send_response(Socket& socket, const HttpResponse& response, bool with_body) {
    http::response<http::string_body> message(http::int_to_status(response.status), http_1_1,
                                              response.body);
    message.set(http::field::content_type, response.content_type);
    message.set(http::field::cache_control, "no-store");
    message.set("X-Content-Type-Options", "nosniff");
    message.keep_alive(false);
    message.prepare_payload();
    socket.write(with_body ? serialised(message) : serialised(message.base()));
}

} // namespace sluice::net
