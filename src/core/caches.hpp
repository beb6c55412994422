// Small in-memory caches, keyed on text. Neither is thread-safe.
#pragma once

#include <algorithm>
#include <list>
#include <map>
#include <memory>
#include <string>

namespace sluice {

/// Keeps the `Capacity` values that were used last.
template <class Value, std::size_t Capacity> class RecentCache {
public:
    template <class Make> Value& get(const std::string& key, const Make& make) {
        const auto found = std::ranges::find(entries_, key, &Entry::first);
        if (found != entries_.end()) {
            entries_.splice(entries_.begin(), entries_, found);
        } else {
            entries_.emplace_front(key, make());
            if (entries_.size() > Capacity) {
                entries_.pop_back();
            }
        }
        return entries_.front().second;
    }

private:
    using Entry = std::pair<std::string, Value>;
    std::list<Entry> entries_;
};

/// Shares a value for as long as something else holds it.
template <class Value> class SharingCache {
public:
    template <class Make> std::shared_ptr<Value> get(const std::string& key, const Make& make) {
        std::erase_if(entries_, [](const auto& entry) { return entry.second.expired(); });
        std::shared_ptr<Value> value = entries_[key].lock();
        if (!value) {
            value = make();
            entries_[key] = value;
        }
        return value;
    }

private:
    std::map<std::string, std::weak_ptr<Value>> entries_;
};

} // namespace sluice
