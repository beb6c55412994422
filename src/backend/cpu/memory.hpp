// The host's memory, as a device's.
#pragma once

#include "core/device.hpp"

namespace sluice::cpu {

/// Bytes that the process could take now without swapping or passing its container's limit.
u64 available_memory();

/// Aligned for any vector. A large one asks for huge pages, as datasets are read at random.
class HostBuffer final : public Buffer {
public:
    explicit HostBuffer(u64 bytes);

    [[nodiscard]] u8* data() const { return memory_.get(); }

    void write(u64 offset, std::span<const u8> bytes) override;
    void read(u64 offset, std::span<u8> bytes) override;

private:
    std::unique_ptr<u8, void (*)(void*)> memory_;
};

} // namespace sluice::cpu
