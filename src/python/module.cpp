// sluice._native. python/sluice/ puts a typed face on it.
#include "python/bridge.hpp"
#include "python/requests.hpp"
#include "python/results.hpp"

#include <nanobind/stl/string.h>

#include <algorithm>

namespace sluice::python {
namespace {

template <auto Read, auto Search> nb::object search(Engine& engine, const nb::dict& keywords) {
    Keywords given(keywords);
    Bridge bridge;
    const auto request = Read(given);
    SearchOptions options = read_search_options(given);
    bridge.connect_search(given, options);
    given.require_all_read();
    return to_python(bridge.run([&] { return (engine.*Search)(request, options); }));
}

nb::list bench(Engine& engine, const nb::dict& keywords) {
    Keywords given(keywords);
    Bridge bridge;
    BenchOptions options = read_bench_options(given);
    bridge.connect_callbacks(given, options);
    given.require_all_read();
    return to_python(bridge.run([&] { return engine.bench(options); }));
}

nb::list devices(Engine& engine) {
    return to_python(Bridge().run([&] { return engine.devices().devices; }));
}

void raise(const char* name, const std::string& message) {
    PyErr_SetString(nb::module_::import_("sluice._errors").attr(name).ptr(), message.c_str());
}

void translate(const std::exception_ptr& thrown, void* /*payload*/) {
    try {
        std::rethrow_exception(thrown);
    } catch (const InputError& error) {
        std::string keyword = error.option() == "file" ? "source" : error.option();
        std::ranges::replace(keyword, '-', '_');
        raise("InputError", keyword + std::string(error.what()).substr(error.option().size()));
    } catch (const DeviceError& error) {
        raise("DeviceError", error.what());
    }
}

void define(nb::module_& module) {
    // A forked child keeps its parent's engines for ever, as their threads are gone.
    nb::set_leak_warnings(false);
    nb::register_exception_translator(translate);
    module.attr("version") = std::string(version());
    nb::class_<Engine>(module, "Engine")
        .def(nb::init<>())
        .def("solve", search<read_puzzle, &Engine::solve>)
        .def("scan", search<read_block, &Engine::scan>)
        .def("genesis", search<read_genesis, &Engine::genesis>)
        .def("keysearch", search<read_key_search, &Engine::keysearch>)
        .def("run", search<read_function, &Engine::run>)
        .def("bench", bench)
        .def("devices", devices)
        .def("abandon", [](nb::handle self) { nb::inst_set_state(self, true, false); });
}

} // namespace
} // namespace sluice::python

NB_MODULE(_native, module) { sluice::python::define(module); } // NOLINT: the macro's own code.
