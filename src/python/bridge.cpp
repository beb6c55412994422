#include "python/bridge.hpp"

#include "core/range.hpp"
#include "python/results.hpp"

#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

namespace sluice::python {

void Bridge::guarded(const std::function<void()>& call) {
    const nb::gil_scoped_acquire held;
    try {
        call();
    } catch (...) {
        if (!failure_) {
            failure_ = std::current_exception();
        }
    }
}

nb::handle Bridge::kept(nb::object object) { return kept_.emplace_back(std::move(object)); }

template <class Value>
std::function<void(const Value&)> Bridge::relay(std::optional<nb::object> callable) {
    if (!callable) {
        return nullptr;
    }
    return [this, call = kept(std::move(*callable))](const Value& value) {
        if (!failure_) {
            guarded([&] { call(to_python(value)); });
        }
    };
}

void Bridge::connect_callbacks(Keywords& given, Callbacks& callbacks) {
    callbacks.should_stop = [this, ask = kept(given.callable("should_stop").value_or(nb::none()))] {
        bool wanted = true;
        guarded([&] {
            if (PyErr_CheckSignals() != 0) {
                throw nb::python_error();
            }
            wanted = ask.is_none() || !static_cast<bool>(nb::bool_(ask()));
        });
        return !wanted || failure_;
    };
    callbacks.on_notice = [this](const std::string& notice) {
        guarded([&] {
            if (PyErr_WarnEx(PyExc_RuntimeWarning, notice.c_str(), 3) != 0) {
                throw nb::python_error();
            }
        });
    };
}

void Bridge::connect_search(Keywords& given, SearchOptions& options) {
    connect_callbacks(given, options);
    options.on_progress = relay<Progress>(given.callable("on_progress"));
    options.on_hit = relay<Hit>(given.callable("on_hit"));
    if (auto delegate = given.object("delegate")) {
        options.delegate = delegate_to(kept(std::move(*delegate)));
    }
}

Delegate Bridge::delegate_to(nb::handle object) {
    Delegate delegate;
    delegate.room = [this, object] {
        Count room = 0;
        guarded([&] { room = count_of("room", object.attr("room")(), all_indices); });
        return failure_ ? 0 : room;
    };
    delegate.begin = [this, object](const Delegate::Part& part) {
        guarded([&] { object.attr("begin")(part.start, to_python(part.count)); });
    };
    delegate.cancel = [this, object](u64 start) { guarded([&] { object.attr("cancel")(start); }); };
    delegate.collect = [this, object](double seconds) {
        std::vector<Delegate::Finished> finished;
        guarded([&] {
            using Parts = std::vector<std::pair<u64, std::optional<std::vector<u64>>>>;
            for (auto& [start, hits] : nb::cast<Parts>(object.attr("collect")(seconds))) {
                finished.push_back({start, hits.value_or(std::vector<u64>{}), !hits});
            }
        });
        return finished;
    };
    return delegate;
}

} // namespace sluice::python
