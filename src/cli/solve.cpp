// The command solve, for one puzzle or a batch of them.
#include "api/options/fields.hpp"
#include "api/options/requests.hpp"
#include "cli/batch.hpp"

namespace sluice::cli {

Command solve_command() {
    static const SearchCommandText text{
        "solve",
        "Find a nonce for which hash(prefix + nonce + suffix) meets a rule",
        {"solve --prefix 'hello ' --zero-bits 24",
         "solve --hash md5 --suffix salt --nonce chars:a-zA-Z0-9:6 --ends-with c0ffee --print "
         "nonce",
         "solve --prefix-hex deadbeef --nonce le64 --best --time-limit 5s --json",
         "solve --zero-bits 12 --batch puzzles.jsonl"},
        {"hash", "nonce"}};
    const auto batch = std::make_shared<Batch>();
    Table flags = options::table_for(batch->puzzle);
    options::waive_required(flags, "batch");
    flags.push_back({"Many puzzles",
                     {Option("batch", options::path(batch->path),
                             "Solve the puzzle on each line of this file of JSON Lines, whose keys "
                             "replace flags; - is standard input")
                          .excluding({"checkpoint", "shard"})}});
    return {text.name, text.summary, flags + search_flags(text, batch->flags), text.examples,
            [batch](Engine& engine, const Arguments& given) {
                if (given.contains("batch")) {
                    return solve_batch(engine, *batch, given);
                }
                return run_and_print(engine, text, batch->flags, given,
                                     [&](Engine& solver, const SearchOptions& options) {
                                         return solver.solve(batch->puzzle, options);
                                     });
            }};
}

} // namespace sluice::cli
