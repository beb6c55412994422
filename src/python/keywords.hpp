// Converts the keywords of a Python call for a table of options. Everything here needs the GIL.
#pragma once

#include "api/options/table.hpp"
#include "platform/ints.hpp"
#include "sluice/types.hpp"

#include <nanobind/nanobind.h>

#include <memory>
#include <optional>

namespace sluice::python {

namespace nb = nanobind;

/// The keywords of one call that have not been read yet. A keyword that is None counts as not
/// given.
class Keywords {
public:
    explicit Keywords(const nb::dict& given);

    /// Removes a keyword that is in no table, and returns its value.
    std::optional<nb::object> take(const std::string& name);
    /// The same, but throws TypeError unless the value can be called.
    std::optional<nb::object> take_callable(const std::string& name);

    /// Removes the keyword only if its value is a buffer, and returns a copy of that buffer's
    /// bytes. Otherwise it returns null.
    std::shared_ptr<const Bytes> take_buffer(const std::string& name);

    /// Stores all remaining keywords in the table's request. Throws TypeError for an unknown
    /// keyword or a value of the wrong type, and InputError for a bad value or combination.
    void read_into(const options::Table& table);

private:
    std::map<std::string, nb::object> remaining_;
};

/// Returns a list with one dict for each keyword of `table`, which describes it.
nb::list describe_keywords(const options::Table& table);

/// Issues a RuntimeWarning that points at the user's call.
void warn(const std::string& message);

nb::object to_python(Count count);

/// Converts an int of up to `max`. Errors call it `name`.
Count count_of(const std::string& name, nb::handle value, Count max);

} // namespace sluice::python
