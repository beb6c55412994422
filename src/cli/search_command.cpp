#include "cli/search_command.hpp"

#include "api/options/fields.hpp"
#include "api/options/requests.hpp"
#include "cli/console.hpp"
#include "cli/result_printer.hpp"
#include "util/text.hpp"

#include <algorithm>

namespace sluice::cli {
namespace {

std::string summary(const Result& result, const ResultPrinter& printer,
                    const SearchOptions& options, std::string_view unit) {
    std::vector<std::string> devices(result.devices.size());
    std::ranges::transform(result.devices, devices.begin(), &DeviceReport::id);
    std::string text = format(
        "{}{} in {} indices, {} at {} on {}", result.status == Status::stopped ? "stopped: " : "",
        printer.outcome(result), to_string(result.searched), duration_text(result.seconds),
        with_prefix(result.rate(), unit), join(devices));
    if (result.resumed > 0) {
        text +=
            format("; {} of the indices were tested before this run", to_string(result.resumed));
    }
    if (result.resume_from && options.checkpoint) {
        text += "\nrun the same command again to resume from the checkpoint";
    } else if (result.resume_from) {
        const bool is_shard = options.shard.parts > 1;
        const bool has_counts = result.hit_count || !result.histogram.empty();
        const std::string keep =
            printer.hits() == 0 || options.all
                ? ""
                : format("keep {}, though a better one may lie in what is left; ",
                         printer.hits() == 1 ? "this hit" : "these hits");
        text += format(
            "\n{0}the lowest untested index is {1}; go on with --start {1}{2}{3}",
            has_counts ? "add these counts to those of the rest; " : keep, *result.resume_from,
            options.count || is_shard ? " --count " + to_string(result.resume_count) : "",
            is_shard ? " and no --shard" : "");
    }
    return text;
}

std::string progress_line(const Progress& progress, std::string_view unit) {
    if (progress.rate <= 0) {
        return "preparing kernels";
    }
    const auto searched = static_cast<double>(progress.searched);
    std::vector<std::string> parts{
        with_prefix(progress.rate, unit),
        progress.chance
            ? format("{:.1f}% chance so far", 100 * *progress.chance)
            : format("{:.1f}% of the range", 100 * searched / static_cast<double>(progress.total))};
    if (progress.hits > 0) {
        parts.push_back(format("{} found", to_string(progress.hits)));
    }
    if (progress.seconds_left) {
        parts.push_back(format("about {} left", duration_text(*progress.seconds_left)));
    }
    return join(parts, " | ");
}

} // namespace

Table search_flags(const SearchCommandText& text, SearchFlags& flags) {
    options::Names fields{"index"};
    fields.insert(fields.end(), text.fields.begin(), text.fields.end());
    const auto read_fields = [fields](const options::Input& input) {
        options::Names chosen;
        for (const std::string_view name : split(input.text, ',')) {
            chosen.push_back(parse_name(input.option, name, fields));
        }
        return chosen;
    };
    Table output = json_flag(flags.json);
    output.front().options.push_back(
        Option("print", options::field(options::Kind::name, flags.print, read_fields),
               format("Print only this field of each hit, or several with commas between them: {}",
                      join(fields)))
            .with_placeholder("FIELD")
            .excluding({"json", "count-hits", "histogram"}));
    return options::table_for(flags.options) + output;
}

Exit run_and_print(Engine& engine, const SearchCommandText& text, const SearchFlags& flags,
                   const Arguments& given, const SearchCall& search) {
    const std::string_view unit = text.rate_unit;
    SearchOptions options = flags.options;
    connect_to_console(options);
    const bool has_default = flags.print.empty() && *text.sole_field != 0;
    ResultPrinter printer({.is_json = flags.json,
                           .one_line_each = options.all,
                           .fields = has_default ? options::Names{text.sole_field} : flags.print,
                           .saves_histogram = given.contains("output")});
    options.on_hit = [&](const Hit& hit) { printer.hit(hit); };
    options.on_record = [](const Hit& hit) { print_note("best so far: " + line_for(hit)); };
    options.on_progress = [&](const Progress& progress) {
        flush_output();
        if (printer.at_line_start()) {
            show_status(progress_line(progress, unit));
        }
    };
    Result result;
    try {
        result = search(engine, options);
    } catch (const SearchError& error) {
        printer.finish(error.so_far());
        throw;
    }
    printer.finish(result);
    print_note(summary(result, printer, options, unit));
    if (result.status == Status::stopped && interrupted()) {
        return Exit::interrupted;
    }
    return printer.exit_status(result);
}

Command search_command(const SearchCommandText& text, const Table& own_flags,
                       const SearchCall& search) {
    const auto flags = std::make_shared<SearchFlags>();
    return {text.name, text.summary, own_flags + search_flags(text, *flags), text.examples,
            [=](Engine& engine, const Arguments& given) {
                return run_and_print(engine, text, *flags, given, search);
            }};
}

} // namespace sluice::cli
