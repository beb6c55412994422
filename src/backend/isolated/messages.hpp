// The messages between the miner and the process that drives one of its GPUs.
//
// A request is [number, operation, arguments], and its reply is [number, outcome, value]. Each is
// sent as its length followed by MessagePack. Replies may come in any order.
#pragma once

#include "core/device.hpp"
#include "platform/child_process.hpp"

#include <nlohmann/json.hpp>

namespace sluice::isolated {

using Message = nlohmann::json;

/// Each is a call of Device, Buffer, Program or QueuedBatch. `release` destroys one of the last
/// three, which the server knows by the number of the request that made it.
enum class Operation : u8 {
    free_memory,
    allocate,
    write,
    read,
    load,
    is_compiled,
    compile,
    launch,
    wait,
    release,
};

/// The value of an error holds what is needed to throw it again.
enum class Outcome : u8 { done, device_error, input_error, block_too_large };

/// Larger transfers are sent in pieces of this size.
inline constexpr std::size_t max_transfer_bytes = std::size_t{1} << 20U;

/// Returns false if the other end has closed. Only one thread at a time may send.
bool send(Channel& channel, const Message& message);
/// Returns `nullopt` if the other end has closed, or has sent something that is not a message.
std::optional<Message> receive(Channel& channel);

// Each value is sent as an array of its fields.
Message pack(const Kernel& kernel);
Message pack(const Tuning& tuning);
Message pack(const LaunchShape& shape);
Message pack(const ReportedHits& hits);
Kernel unpack_kernel(const Message& fields);
Tuning unpack_tuning(const Message& fields);
LaunchShape unpack_shape(const Message& fields);
ReportedHits unpack_hits(const Message& fields);

} // namespace sluice::isolated
