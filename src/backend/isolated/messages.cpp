#include "backend/isolated/messages.hpp"

#include <cstring>

namespace sluice::isolated {
namespace {

constexpr u32 max_message_bytes = 1U << 28U;

/// Returns a tuple of references to the fields that are sent. A field that is added to one of these
/// structs stops this from compiling, so that it cannot be forgotten.
template <class Value> auto fields_of(Value& value) {
    using Plain = std::remove_const_t<Value>;
    if constexpr (std::is_same_v<Plain, Kernel>) {
        auto& [source, only_for_the_cpu, span, shared_bytes, counters] = value;
        return std::tie(source, span, shared_bytes, counters);
    } else if constexpr (std::is_same_v<Plain, Tuning>) {
        auto& [variant, block_size, grid_size, work_per_thread, streams, register_cap] = value;
        return std::tie(variant, block_size, grid_size, work_per_thread, streams, register_cap);
    } else if constexpr (std::is_same_v<Plain, LaunchShape>) {
        auto& [block_size, grid_size, resident_threads, registers, shared_bytes] = value;
        return std::tie(block_size, grid_size, resident_threads, registers, shared_bytes);
    } else {
        auto& [reported, offsets, untested, counts] = value;
        return std::tie(reported, offsets, untested, counts);
    }
}

template <class Value> Message packed(const Value& value) {
    return std::apply([](const auto&... field) { return Message::array({field...}); },
                      fields_of(value));
}

template <class Value> Value unpacked(const Message& fields) {
    Value value{};
    std::size_t next = 0;
    std::apply([&](auto&... field) { (fields.at(next++).get_to(field), ...); }, fields_of(value));
    return value;
}

} // namespace

bool send(Channel& channel, const Message& message) {
    std::string bytes(sizeof(u32), '\0');
    Message::to_msgpack(message, bytes);
    const auto size = static_cast<u32>(bytes.size() - sizeof(u32));
    std::memcpy(bytes.data(), &size, sizeof size);
    return channel.write(bytes);
}

std::optional<Message> receive(Channel& channel) {
    u32 size = 0;
    if (!channel.read(reinterpret_cast<char*>(&size), sizeof size) || size > max_message_bytes) {
        return std::nullopt;
    }
    std::string bytes(size, '\0');
    if (!channel.read(bytes.data(), size)) {
        return std::nullopt;
    }
    Message message = Message::from_msgpack(bytes, true, false);
    if (!message.is_array() || message.size() != 3 || !message[0].is_number_unsigned()) {
        return std::nullopt;
    }
    return std::make_optional<Message>(std::move(message));
}

Message pack(const Kernel& kernel) { return packed(kernel); }
Message pack(const Tuning& tuning) { return packed(tuning); }
Message pack(const LaunchShape& shape) { return packed(shape); }
Message pack(const ReportedHits& hits) { return packed(hits); }
Kernel unpack_kernel(const Message& fields) { return unpacked<Kernel>(fields); }
Tuning unpack_tuning(const Message& fields) { return unpacked<Tuning>(fields); }
LaunchShape unpack_shape(const Message& fields) { return unpacked<LaunchShape>(fields); }
ReportedHits unpack_hits(const Message& fields) { return unpacked<ReportedHits>(fields); }

} // namespace sluice::isolated
