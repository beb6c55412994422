#pragma once

#include <memory>
#include <vector>

namespace sluice {

/// Spare objects that are costly to make. One that is never put back is simply destroyed.
template <class T> class Pool {
public:
    /// A spare, or else a new one made from `arguments`.
    template <class... Args> std::unique_ptr<T> take(const Args&... arguments) {
        if (spares_.empty()) {
            return std::make_unique<T>(arguments...);
        }
        std::unique_ptr<T> spare = std::move(spares_.back());
        spares_.pop_back();
        return spare;
    }

    void put_back(std::unique_ptr<T> spare) { spares_.push_back(std::move(spare)); }

private:
    std::vector<std::unique_ptr<T>> spares_;
};

} // namespace sluice
