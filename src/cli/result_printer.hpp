// Prints the results of a search, as text or as JSON.
#pragma once

#include "cli/command.hpp"

namespace sluice::cli {

/// Returns the whole hit as one line.
std::string line_for(const Hit& hit);

/// Returns these fields of the hit, with spaces between them. Throws InputError if it lacks one.
std::string line_for(const Hit& hit, const options::Names& fields);

/// Prints each hit as it arrives, so that millions of hits take no memory. This is why the JSON has
/// the hits before the status.
class ResultPrinter {
public:
    struct Layout {
        bool is_json;
        bool one_line_each;    ///< A hit with a score always gets one line.
        options::Names fields; ///< If there are any, text shows only these fields of a hit.
        bool saves_histogram;  ///< A file gets every bin, so the chart need not show them all.
    };

    explicit ResultPrinter(Layout layout) : layout_(std::move(layout)) {}

    void hit(const Hit& hit);
    /// Prints all of `result` but its hits.
    void finish(const Result& result) const;

    [[nodiscard]] Count hits() const { return hits_; }
    /// Returns what was found, such as "2 hits" or "512 tallies".
    [[nodiscard]] std::string outcome(const Result& result) const;
    [[nodiscard]] Exit exit_status(const Result& result) const;

    /// Returns false while a progress line would overwrite an unfinished line of JSON.
    [[nodiscard]] bool at_line_start() const;

private:
    [[nodiscard]] Count found_in(const Result& result) const;

    Layout layout_;
    Count hits_ = 0;
};

} // namespace sluice::cli
