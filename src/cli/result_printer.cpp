#include "cli/result_printer.hpp"

#include "cli/console.hpp"
#include "cli/experiment_report.hpp"
#include "cli/json.hpp"
#include "util/text.hpp"

#include <numeric>

namespace sluice::cli {

std::string line_for(const Hit& hit) {
    std::string line = format("{}{}{}", hit.index, hit.hash.empty() ? "" : " ", to_hex(hit.hash));
    line += hit.score ? format(" score={}", *hit.score) : "";
    for (const auto& [name, value] : hit.details) {
        line += format(" {}={}", name, value);
    }
    return line;
}

std::string line_for(const Hit& hit, const options::Names& fields) {
    options::Names values;
    for (const std::string& field : fields) {
        if (field == "index") {
            values.push_back(to_string(hit.index));
        } else if (field == "hash") {
            values.push_back(to_hex(hit.hash));
        } else if (field == "score" && hit.score) {
            values.push_back(to_string(*hit.score));
        } else if (hit.details.contains(field)) {
            values.push_back(hit.details.at(field));
        } else {
            throw InputError(
                "print", format("this search has no {}, but it found {}", field, line_for(hit)));
        }
    }
    return join(values, " ");
}

void ResultPrinter::hit(const Hit& hit) {
    if (layout_.is_json) {
        print(format("{}\n{}", hits_ == 0 ? R"({"hits":[)" : ",", to_json(hit)));
    } else if (!layout_.fields.empty()) {
        print_line(line_for(hit, layout_.fields));
    } else if (layout_.one_line_each || hit.score) {
        print_line(line_for(hit));
    } else {
        std::vector<std::vector<std::string>> rows{{"index", to_string(hit.index)}};
        if (!hit.hash.empty()) {
            rows.push_back({"hash", to_hex(hit.hash)});
        }
        for (const auto& [name, value] : hit.details) {
            rows.push_back({name, value});
        }
        print_table(rows);
    }
    ++hits_;
}

void ResultPrinter::finish(const Result& result) const {
    if (layout_.is_json) {
        print_line(format("{}],{}", hits_ == 0 ? R"({"hits":[)" : "\n", to_json(result).substr(1)));
    } else if (result.hit_count) {
        print_count(*result.hit_count, result.searched);
    } else if (!result.histogram.empty()) {
        print_histogram(result.histogram, result.outside, layout_.saves_histogram);
    }
    flush_output();
}

std::string ResultPrinter::outcome(const Result& result) const {
    const Count found = found_in(result);
    const auto [one, many] =
        result.histogram.empty() ? std::pair("hit", "hits") : std::pair("tally", "tallies");
    return format("{} {}", found == 0 ? "no" : to_string(found), found > 1 ? many : one);
}

Exit ResultPrinter::exit_status(const Result& result) const {
    return found_in(result) > 0 ? Exit::done : Exit::nothing_found;
}

bool ResultPrinter::at_line_start() const {
    return !layout_.is_json || hits_ == 0 || !output_is_terminal();
}

Count ResultPrinter::found_in(const Result& result) const {
    return std::accumulate(result.histogram.begin(), result.histogram.end(),
                           hits_ + result.hit_count.value_or(0) + result.outside);
}

} // namespace sluice::cli
