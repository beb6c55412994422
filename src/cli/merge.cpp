// The command that adds up the parts of an experiment.
#include "api/options/requests.hpp"
#include "cli/console.hpp"
#include "cli/result_printer.hpp"
#include "util/text.hpp"

namespace sluice::cli {
namespace {

struct MergeFlags {
    Merge parts;
    bool json = false;
};

Exit merge_and_print(Engine& engine, const MergeFlags& flags) {
    const Result total =
        engine.merge(flags.parts, {.should_stop = {}, .on_notice = print_warning, .on_build = {}});
    ResultPrinter printer({.is_json = flags.json,
                           .one_line_each = true,
                           .fields = {},
                           .saves_histogram = flags.parts.output.has_value()});
    for (const Hit& hit : total.hits) {
        printer.hit(hit);
    }
    printer.finish(total);
    const bool is_incomplete = total.status == Status::stopped;
    print_note(format("{}{} in {} indices", is_incomplete ? "incomplete: " : "",
                      printer.outcome(total), to_string(total.searched)));
    return is_incomplete ? Exit::nothing_found : printer.exit_status(total);
}

} // namespace

Command merge_command() {
    const auto flags = std::make_shared<MergeFlags>();
    return {"merge",
            "Add up the checkpoints of a count, histogram or ranking that ran in shards",
            options::table_for(flags->parts) + json_flag(flags->json),
            {"merge shard-*.json", "merge shard-*.json --output chart.html"},
            [=](Engine& engine, const Arguments& /*given*/) {
                return merge_and_print(engine, *flags);
            }};
}

} // namespace sluice::cli
