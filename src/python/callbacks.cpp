#include "python/callbacks.hpp"

#include "core/range.hpp"
#include "python/results.hpp"

#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

namespace sluice::python {

void PythonCallbacks::with_gil(const std::function<void()>& call) {
    const nb::gil_scoped_acquire held;
    try {
        call();
    } catch (...) {
        if (!failure_) {
            failure_ = std::current_exception();
        }
    }
}

nb::handle PythonCallbacks::keep_alive(nb::object object) {
    return kept_.emplace_back(std::move(object));
}

template <class Value>
std::function<void(const Value&)> PythonCallbacks::wrap(std::optional<nb::object> callable) {
    if (!callable) {
        return nullptr;
    }
    return [this, call = keep_alive(std::move(*callable))](const Value& value) {
        if (!failure_) {
            with_gil([&] { call(to_python(value)); });
        }
    };
}

void PythonCallbacks::connect(Keywords& given, Callbacks& callbacks) {
    callbacks.should_stop =
        [this, ask = keep_alive(given.take_callable("should_stop").value_or(nb::none()))] {
            bool wanted = true;
            with_gil([&] {
                if (PyErr_CheckSignals() != 0) {
                    throw nb::python_error();
                }
                wanted = ask.is_none() || !static_cast<bool>(nb::bool_(ask()));
            });
            return !wanted || failure_;
        };
    callbacks.on_notice = [this](const std::string& notice) { with_gil([&] { warn(notice); }); };
}

void PythonCallbacks::connect_search(Keywords& given, SearchOptions& options) {
    connect(given, options);
    options.on_progress = wrap<Progress>(given.take_callable("on_progress"));
    options.on_hit = wrap<Hit>(given.take_callable("on_hit"));
    options.on_record = wrap<Hit>(given.take_callable("on_record"));
    if (auto delegate = given.take("delegate")) {
        options.delegate = delegate_to(keep_alive(std::move(*delegate)));
    }
}

Delegate PythonCallbacks::delegate_to(nb::handle object) {
    Delegate delegate;
    delegate.room = [this, object] {
        Count room = 0;
        with_gil([&] { room = count_of("room", object.attr("room")(), all_indices); });
        return failure_ ? 0 : room;
    };
    delegate.begin = [this, object](const Delegate::Part& part) {
        with_gil(
            [&] { object.attr("begin")(part.start, to_python(part.count), part.score_limit); });
    };
    delegate.cancel = [this, object](u64 start) {
        with_gil([&] { object.attr("cancel")(start); });
    };
    delegate.collect = [this, object](double seconds) {
        std::vector<Delegate::Finished> finished;
        with_gil([&] {
            using Found = std::pair<nb::object, nb::object>;
            using Parts = std::vector<std::pair<u64, std::optional<Found>>>;
            for (const auto& [start, found] : nb::cast<Parts>(object.attr("collect")(seconds))) {
                finished.push_back(found ? Delegate::Finished{start, from_array(found->first),
                                                              false, from_array(found->second)}
                                         : Delegate::Finished{start, {}, true});
            }
        });
        return finished;
    };
    return delegate;
}

} // namespace sluice::python
