#include "mining/status/monitor.hpp"

#include "kernel/source.hpp"
#include "mining/status/formats.hpp"

namespace sluice::status {
namespace {

constexpr const char* plain_text = "text/plain; charset=utf-8";
/// A rig monitor that sends nothing for this long is disconnected.
constexpr double idle_seconds = 120;

/// Guards against DNS rebinding: a web page can point its own domain at the loopback address, but
/// the browser then sends that domain as the Host.
bool is_local_host_header(const std::string& host) {
    const std::string name = host.substr(0, host.find(':'));
    return name == "localhost" || host.starts_with('[') ||
           name.find_first_not_of("0123456789.") == std::string::npos;
}

} // namespace

net::Endpoint Monitor::serve_http(const net::Endpoint& where) {
    const bool is_loopback = where.host.starts_with("127.") || where.host == "::1";
    return http_
        .emplace(where.host, where.port,
                 [this, is_loopback](net::Socket& peer) {
                     const net::HttpRequest request = net::read_request(peer);
                     net::send_response(peer, answer(request, is_loopback),
                                        request.method != "HEAD");
                 })
        .endpoint();
}

net::Endpoint Monitor::serve_getstat(const net::Endpoint& where) {
    return getstat_
        .emplace(where.host, where.port,
                 [this](net::Socket& peer) {
                     for (auto last_request = Clock::now();
                          seconds_since(last_request) < idle_seconds;) {
                         for (const std::string& line : peer.read_lines(Seconds(1))) {
                             peer.write(answer_getstat(line, latest()) + "\n");
                             last_request = Clock::now();
                         }
                     }
                 })
        .endpoint();
}

void Monitor::publish(const MiningStatus& status) {
    const std::scoped_lock lock(mutex_);
    status_ = status;
    published_ = Clock::now();
    history_.add_rate(status.seconds, status.total.rate);
}

void Monitor::record(const MiningEvent& event) {
    const std::scoped_lock lock(mutex_);
    history_.add_event(status_.seconds, event);
}

net::HttpResponse Monitor::health() const {
    const std::scoped_lock lock(mutex_);
    std::string state = status_.connected ? status_.total.state : "not connected";
    if (Clock::now() - published_ > max_status_age_) {
        state = "stale";
    }
    return {state == "mining" || state == "preparing" ? 200U : 503U, plain_text, state + "\n"};
}

MiningStatus Monitor::latest() const {
    const std::scoped_lock lock(mutex_);
    return status_;
}

net::HttpResponse Monitor::answer(const net::HttpRequest& request, bool is_loopback) const {
    const std::string path = request.target.substr(0, request.target.find('?'));
    const MiningStatus status = latest();
    if (request.method != "GET" && request.method != "HEAD") {
        return {405, plain_text, "this API is read-only\n"};
    }
    if (is_loopback && !is_local_host_header(request.host)) {
        return {403, plain_text, "the Host header must be localhost or a numeric address\n"};
    }
    if (path == "/") {
        return {200, "text/html; charset=utf-8",
                std::string(embedded_file("mining/status/page.html").value_or(""))};
    }
    if (path == "/status.json") {
        return {200, "application/json", to_json(status) + "\n"};
    }
    if (path == "/history.json") {
        const std::scoped_lock lock(mutex_);
        return {200, "application/json", to_json(history_) + "\n"};
    }
    if (path == "/metrics") {
        return {200, "text/plain; version=0.0.4; charset=utf-8", to_metrics(status)};
    }
    if (path == "/health") {
        return health();
    }
    return {404, plain_text,
            "not found; the paths are /, /status.json, /history.json, /metrics and /health\n"};
}

} // namespace sluice::status
