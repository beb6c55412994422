// Carries a codec's messages, either as lines on one connection or as one HTTP request each.
#pragma once

#include "mining/protocol/codec.hpp"
#include "mining/share_watch.hpp"

namespace sluice::mining {

/// Sleeps for `length`, or until a stop is requested.
void sleep_unless_stopped(Seconds length, const std::stop_token& stop);

/// send() and receive() throw NetworkError if the connection has failed.
class Transport {
public:
    virtual ~Transport() = default;

    virtual void send(const OutgoingMessage& message) = 0;
    /// Returns the messages that have arrived. If there are none, it waits for up to `wait` or
    /// until wake(), and may return none.
    virtual std::vector<std::string> receive(Seconds wait) = 0;
    /// Any thread may call this.
    virtual void wake() = 0;
};

/// Returns the transport for the pool's scheme. Stratum connects at once, and throws NetworkError
/// if that fails. HTTP connects for each message.
std::unique_ptr<Transport> connect(const Pool& pool, const TlsOptions& tls, Seconds timeout,
                                   const std::stop_token& stop);

} // namespace sluice::mining
