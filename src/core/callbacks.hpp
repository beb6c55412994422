// Calls a user's callback, which may be unset.
#pragma once

#include "sluice/search.hpp"

namespace sluice {

inline bool wants_stop(const Callbacks& callbacks) {
    return callbacks.should_stop && callbacks.should_stop();
}

inline void notify(const Callbacks& callbacks, const std::string& notice) {
    if (callbacks.on_notice) {
        callbacks.on_notice(notice);
    }
}

} // namespace sluice
