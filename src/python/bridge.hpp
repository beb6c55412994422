// Calls back into Python from a search that runs without the GIL.
#pragma once

#include "python/keywords.hpp"
#include "sluice/sluice.hpp"

#include <exception>

namespace sluice::python {

/// An exception from Python, Ctrl-C's included, stops the search cleanly, so that its checkpoint is
/// saved. It is raised once the search has ended. The bridge must outlive what it connects.
class Bridge {
public:
    void connect_callbacks(Keywords& given, Callbacks& callbacks);
    void connect_search(Keywords& given, SearchOptions& options);

    /// Returns work(), which it calls without the GIL.
    template <class Work> auto run(const Work& work) {
        std::optional<decltype(work())> result;
        {
            const nb::gil_scoped_release released;
            result = work();
        }
        if (failure_) {
            std::rethrow_exception(failure_);
        }
        return std::move(*result);
    }

private:
    /// Calls `call` with the GIL.
    void guarded(const std::function<void()>& call);
    /// A handle that may be copied without the GIL.
    nb::handle kept(nb::object object);
    template <class Value>
    std::function<void(const Value&)> relay(std::optional<nb::object> callable);
    Delegate delegate_to(nb::handle object);

    std::vector<nb::object> kept_;
    std::exception_ptr failure_;
};

} // namespace sluice::python
