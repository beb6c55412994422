// An epoch's light cache, and the datasets that come from it.
#pragma once

#include "family/dag/parts.hpp"
#include "reference/ethash.hpp"

#include <mutex>

namespace sluice::dag {

/// The last epoch that sluice supports, whose DAG is 17 GiB in Ethash. Soon after it, a kernel's
/// 32-bit offsets would overflow.
inline constexpr u64 last_epoch = 2047;

/// The parameters in which the algorithms' DAGs differ.
struct DagFormat {
    u32 parents = 256;
    u32 page_bytes = 128;
    u64 base_bytes = u64{1} << 30U; ///< The size in epoch 0.
    /// The light cache's seed in hex, for an algorithm that has only one.
    const char* fixed_seed = nullptr;
};

/// Most algorithms use an epoch's number for all three.
struct EpochNumber {
    u64 number = 0;
    u64 seed_steps = number; ///< How many times the seed is hashed.
    u64 size_steps = number; ///< How many times the sizes have grown.
};

class Epoch : public std::enable_shared_from_this<Epoch> {
public:
    struct Parameters {
        EpochNumber epoch;
        DagFormat dag_format;
        std::optional<u64> dataset_bytes; ///< See Chain::dataset_bytes.
    };

    /// Returns an epoch that all callers with the same parameters share. The two most recent epochs
    /// are cached. An epoch costs little until light() is called. Throws InputError if the size is
    /// out of bounds.
    static std::shared_ptr<const Epoch> get(const Parameters& parameters);

    explicit Epoch(const Parameters& parameters);

    /// Returns the light cache. The first call reads it from disk, or takes seconds to compute it.
    [[nodiscard]] reference::LightDataset light() const;
    /// Returns the DAG's first 16 KiB as words. ProgPoW uses them as its cache.
    [[nodiscard]] const std::vector<u32>& head() const;

    [[nodiscard]] const DagFormat& dag_format() const { return parameters_.dag_format; }
    [[nodiscard]] u32 pages() const;
    [[nodiscard]] ItemConstants item_constants() const;

    [[nodiscard]] Dataset light_dataset() const;
    [[nodiscard]] Dataset head_dataset() const;
    /// Returns the DAG as one dataset, or as DAG_PARTS datasets if it exceeds the device's largest
    /// buffer.
    [[nodiscard]] std::vector<Dataset> dag_datasets(const DeviceInfo& device) const;

private:
    Parameters parameters_;
    reference::EthashSizes sizes_;
    std::string cache_name_;
    std::string dag_name_;
    mutable std::once_flag cache_made_;
    mutable std::string cache_;
    mutable std::once_flag head_made_;
    mutable std::vector<u32> head_;
};

} // namespace sluice::dag
