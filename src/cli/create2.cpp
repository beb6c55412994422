// The command create2, which also says how long its search should take.
#include "api/options/requests.hpp"
#include "cli/console.hpp"
#include "cli/search_command.hpp"
#include "util/clock.hpp"
#include "util/text.hpp"

namespace sluice::cli {
namespace {

/// The rate of a search's first moments is too low to estimate from.
constexpr double seconds_before_estimate = 0.5;

Result search_with_estimate(Engine& engine, const Create2& request, SearchOptions options) {
    const Create2Summary summary = summarise(request);
    const double salts = 1 / summary.chance;
    bool owes_estimate = salts > 1 && !request.salt;
    print_note(format("the deployer is {}", summary.deployer) +
               (owes_estimate
                    ? format("; one salt in {} meets the rules",
                             salts < 1e15 ? format("{:.0f}", salts) : format("{:.2g}", salts))
                    : ""));
    const auto estimate = [&](double rate) {
        if (owes_estimate && rate > 0) {
            // The wait is exponential, and exceeds three times its mean once in 20 searches.
            print_note(
                format("at {}, a hit should take {} on average, and 19 in 20 take less than {}",
                       with_prefix(rate, "H/s"), duration_text(salts / rate),
                       duration_text(3 * salts / rate)));
            owes_estimate = false;
        }
    };
    std::optional<Clock::time_point> started;
    options.on_progress = [&, show = options.on_progress](const Progress& progress) {
        if (progress.rate > 0 && !started) {
            started = Clock::now();
        } else if (started && seconds_since(*started) >= seconds_before_estimate) {
            estimate(progress.rate);
        }
        show(progress);
    };
    Result result = engine.create2(request, options);
    estimate(result.rate());
    return result;
}

} // namespace

Command create2_command() {
    const auto request = std::make_shared<Create2>();
    return search_command(
        {"create2",
         "Find a salt that gives an Ethereum contract an address of your choice",
         {"create2 --init-code-file out/Token.sol/Token.json --starts-with c0ffee",
          R"(create2 --deployer "$FACTORY" --caller "$ME" --init-code-hash "$HASH" --best --time-limit 1h)",
          R"(create2 --createx --create3 --caller "$ME" --leading-zero-bytes 4 --print salt)"},
         {"salt", "address"}},
        options::table_for(*request), [=](Engine& engine, const SearchOptions& options) {
            return search_with_estimate(engine, *request, options);
        });
}

} // namespace sluice::cli
