// Defines sluice._native. The package in python/sluice/ wraps it in typed, documented calls.
#include "api/options/init_code.hpp"
#include "api/options/requests.hpp"
#include "python/callbacks.hpp"
#include "python/results.hpp"

#include <nanobind/stl/string.h>

namespace sluice::python {
namespace {

using options::table_for;

/// Raises the exception of that name in sluice._errors.
template <class... Arguments> void raise(const char* name, const Arguments&... arguments) {
    const nb::object type = nb::module_::import_("sluice._errors").attr(name);
    PyErr_SetObject(type.ptr(), type(arguments...).ptr());
}

/// A driver's message may not be valid UTF-8.
nb::object message_of(const std::string& text) {
    return nb::bytes(text.data(), text.size()).attr("decode")("utf-8", "backslashreplace");
}

template <class Request>
using SearchMethod = Result (Engine::*)(const Request&, const SearchOptions&);

/// Adds a search to `engines`, and a description of its keywords to `tables`.
template <class Request>
void define_search(nb::class_<Engine>& engines, nb::dict& tables, const char* name,
                   SearchMethod<Request> search) {
    engines.def(name, [search](Engine& engine, const nb::dict& keywords) {
        Keywords given(keywords);
        PythonCallbacks callbacks;
        Request request;
        SearchOptions options;
        callbacks.connect_search(given, options);
        if constexpr (std::is_same_v<Request, Function>) {
            request.table = given.take_buffer("table");
        }
        HitArrays arrays;
        if (const auto wanted = given.take("arrays_only"); wanted && nb::bool_(*wanted)) {
            if (options.on_hit) {
                throw InputError("arrays-only", "cannot be combined with on_hit");
            }
            options.on_hit = [&](const Hit& hit) { arrays.add(hit); };
        }
        given.read_into(table_for(request) + table_for(options));
        try {
            const Result result = callbacks.run([&] { return (engine.*search)(request, options); });
            return to_python(result, std::move(arrays));
        } catch (const SearchError& error) {
            raise("SearchError", message_of(error.what()), to_python(error.so_far(), arrays));
            throw nb::python_error();
        } catch (const InputError& error) {
            // The library calls a cipher's source by the name of the program's flag.
            const bool is_source = error.option() == "cipher-file" &&
                                   keywords.contains("cipher_source") &&
                                   !keywords["cipher_source"].is_none();
            throw InputError(is_source ? "cipher-source" : error.option(), error.cause());
        }
    });
    Request request;
    SearchOptions options;
    tables[name] = describe_keywords(table_for(request) + table_for(options));
}

void define_bench(nb::class_<Engine>& engines, nb::dict& tables) {
    engines.def("bench", [](Engine& engine, const nb::dict& keywords) {
        Keywords given(keywords);
        PythonCallbacks callbacks;
        BenchOptions options;
        callbacks.connect(given, options);
        const auto table = given.take_buffer("table");
        given.read_into(table_for(options));
        if (table && !options.workload.function) {
            throw InputError("table", "can only be used with source");
        }
        if (table) {
            options.workload.function->table = table;
        }
        return to_python(callbacks.run([&] { return engine.bench(options); }));
    });
    BenchOptions options;
    tables["bench"] = describe_keywords(table_for(options));
}

void define_merge(nb::class_<Engine>& engines, nb::dict& tables) {
    engines.def("merge", [](Engine& engine, const nb::dict& keywords) {
        Keywords given(keywords);
        PythonCallbacks callbacks;
        Merge parts;
        Callbacks options;
        callbacks.connect(given, options);
        given.read_into(table_for(parts));
        return to_python(callbacks.run([&] { return engine.merge(parts, options); }));
    });
    Merge parts;
    tables["merge"] = describe_keywords(table_for(parts));
}

nb::list devices(Engine& engine) {
    return to_python(PythonCallbacks().run([&] { return engine.devices().devices; }));
}

/// `path` is what os.fsencode returns.
nb::bytes read_init_code(const nb::bytes& path) {
    const Bytes code = options::read_init_code("init-code-file", {path.c_str(), path.size()}).bytes;
    return nb::bytes(code.data(), code.size());
}

void translate(const std::exception_ptr& thrown, void* /*payload*/) {
    try {
        std::rethrow_exception(thrown);
    } catch (const InputError& error) {
        // The library calls a function's source by the name of the program's flag.
        const std::string keyword = spelled_for(
            options::FrontEnd::python, error.option() == "file" ? "source" : error.option());
        raise("InputError", message_of(keyword + ": " + error.cause()));
    } catch (const SearchError& error) {
        raise("SearchError", message_of(error.what()), to_python(error.so_far()));
    } catch (const DeviceError& error) {
        raise("DeviceError", message_of(error.what()));
    }
}

void define(nb::module_& module) {
    // A forked child leaks its parent's engines on purpose, because their threads are gone.
    nb::set_leak_warnings(false);
    nb::register_exception_translator(translate);
    module.attr("version") = std::string(version());

    nb::class_<Engine> engines(module, "Engine");
    engines.def(nb::init<>()).def("devices", devices).def("abandon", [](nb::handle self) {
        nb::inst_set_state(self, true, false);
    });
    nb::dict tables;
    define_search(engines, tables, "solve", &Engine::solve);
    define_search(engines, tables, "create2", &Engine::create2);
    define_search(engines, tables, "scan", &Engine::scan);
    define_search(engines, tables, "genesis", &Engine::genesis);
    define_search(engines, tables, "keysearch", &Engine::keysearch);
    define_search(engines, tables, "run", &Engine::run);
    define_bench(engines, tables);
    define_merge(engines, tables);
    module.def("read_init_code", read_init_code);
    module.attr("option_tables") = tables;
}

} // namespace
} // namespace sluice::python

NB_MODULE(_native, module) { sluice::python::define(module); } // NOLINT: the macro's own code.
