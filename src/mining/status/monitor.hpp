// Read-only servers for the miner's status.
#pragma once

#include "mining/status/history.hpp"
#include "net/http.hpp"
#include "net/server.hpp"

#include <mutex>

namespace sluice::status {

/// Each server answers on its own threads, from the status that was published last.
class Monitor {
public:
    /// /health fails if no status has been published for `max_status_age`.
    explicit Monitor(Seconds max_status_age = Seconds(10)) : max_status_age_(max_status_age) {}

    /// Starts serving the status page, /status.json, /history.json, /metrics and /health. Returns
    /// the address that it listens on, or throws NetworkError.
    net::Endpoint serve_http(const net::Endpoint& where);
    /// Does the same for ethminer's miner_getstat1.
    net::Endpoint serve_getstat(const net::Endpoint& where);

    void publish(const MiningStatus& status);
    void record(const MiningEvent& event);

private:
    [[nodiscard]] MiningStatus latest() const;
    [[nodiscard]] net::HttpResponse answer(const net::HttpRequest& request, bool is_loopback) const;
    [[nodiscard]] net::HttpResponse health() const;

    Seconds max_status_age_;
    mutable std::mutex mutex_;
    MiningStatus status_;
    Clock::time_point published_ = Clock::now();
    History history_;
    std::optional<net::Server> http_;
    std::optional<net::Server> getstat_;
};

} // namespace sluice::status
