#include "cli/batch.hpp"

#include "api/options/requests.hpp"
#include "cli/batch_line.hpp"
#include "cli/console.hpp"
#include "cli/json.hpp"
#include "cli/result_printer.hpp"
#include "util/clock.hpp"
#include "util/input_file.hpp"
#include "util/parse.hpp"
#include "util/text.hpp"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <set>

namespace sluice::cli {
namespace {

/// This leaves room for the longest prefix and suffix, with every byte escaped.
constexpr std::size_t max_line_bytes = std::size_t{16} << 20U;

/// Returns nullopt at the end of the file. Throws InputError for a file that is not JSON Lines.
std::optional<std::string> next_line(std::istream& file, u64 number) {
    std::string line;
    std::streambuf& bytes = *file.rdbuf();
    for (int byte = bytes.sbumpc(); byte != '\n'; byte = bytes.sbumpc()) {
        if (byte == EOF) {
            return line.empty() ? std::nullopt : std::optional(line);
        }
        if (line.size() == max_line_bytes) {
            throw InputError(
                "batch", format("line {} is longer than the limit of {}, so the batch ends there",
                                number, byte_size(max_line_bytes)));
        }
        line += static_cast<char>(byte);
    }
    return line;
}

class BatchSolver {
public:
    BatchSolver(Engine& engine, const Batch& batch, const Arguments& given)
        : engine_(&engine), batch_(&batch), given_(&given), common_options_(batch.flags.options) {
        // A line comes from elsewhere, so it can name neither a file nor a device.
        table_ = offered_in(options::FrontEnd::python, options::table_for(puzzle_));
        const options::Names rules = options::names_in({table_.back()});
        if (std::ranges::any_of(rules,
                                [&](const std::string& rule) { return given.contains(rule); })) {
            std::ranges::for_each(table_.back().options,
                                  [](Option& rule) { rule.is_required = false; });
        }
        table_.push_back(options::table_for(options_).front());
        std::erase_if(table_.back().options,
                      [](const Option& option) { return option.name == "checkpoint"; });
        connect_to_console(common_options_);
        common_options_.on_notice = [this](const std::string& notice) { warn_once(notice); };
    }
    BatchSolver(const BatchSolver&) = delete;
    BatchSolver& operator=(const BatchSolver&) = delete;

    void solve(u64 number, std::string_view line) {
        number_ = number;
        puzzle_ = batch_->puzzle;
        options_ = common_options_;
        try {
            read_arguments(
                table_,
                with_whole_mask(arguments_in_line(utf8_text("batch", line), table_, *given_)),
                options::FrontEnd::python,
                [this](const std::string& key, const std::string& warning) {
                    warn_once(key + ": " + warning);
                });
            print_result(engine_->solve(puzzle_, options_));
        } catch (const InputError& error) {
            const std::string key = spelled_for(options::FrontEnd::python, error.option());
            const std::string message =
                key == "batch" ? "the line " + error.cause() : key + ": " + error.cause();
            print_error(format("line {}: {}", number, message));
            print_line(batch_->flags.print.empty() ? batch_line_json(number, message) : "");
            ++bad_;
        }
        flush_output();
    }

    [[nodiscard]] Exit finish() const {
        if (number_ == 0 && !interrupted()) {
            print_warning("the batch has no puzzles");
        }
        print_note(format("{} solved, {} without a hit and {} refused, in {}", solved_, unsolved_,
                          bad_, duration_text(seconds_since(started_))));
        if (interrupted()) {
            return Exit::interrupted;
        }
        if (bad_ > 0) {
            return Exit::bad_input;
        }
        return unsolved_ > 0 ? Exit::nothing_found : Exit::done;
    }

private:
    /// A mask and the value that it must give are one rule, so the flags supply the half that a
    /// line lacks.
    [[nodiscard]] Arguments with_whole_mask(Arguments line) const {
        if (line.contains("bit-mask") || line.contains("equals")) {
            for (const char* half : {"bit-mask", "equals"}) {
                if (given_->contains(half)) {
                    line.emplace(half, given_->at(half));
                }
            }
        }
        return line;
    }

    void print_result(const Result& result) {
        ++(result.hits.empty() ? unsolved_ : solved_);
        options::Names hits;
        for (const Hit& hit : result.hits) {
            hits.push_back(line_for(hit, batch_->flags.print));
        }
        print_line(batch_->flags.print.empty() ? batch_line_json(number_, result)
                                               : join(hits, " "));
    }

    void warn_once(const std::string& warning) {
        if (warnings_.insert(warning).second) {
            print_warning(format("line {}: {}", number_, warning));
        }
    }

    Engine* engine_;
    const Batch* batch_;
    const Arguments* given_;
    SearchOptions common_options_;
    // The table fills these two in.
    Puzzle puzzle_;
    SearchOptions options_;
    Table table_;
    u64 number_ = 0;
    std::set<std::string> warnings_;
    u64 solved_ = 0;
    u64 unsolved_ = 0;
    u64 bad_ = 0;
    Clock::time_point started_ = Clock::now();
};

} // namespace

Exit solve_batch(Engine& engine, const Batch& batch, const Arguments& given) {
    std::ifstream file;
    if (const std::filesystem::path path = batch.path; batch.path != "-") {
        file.open(path, std::ios::binary);
        if (std::error_code ignored; !file || std::filesystem::is_directory(path, ignored)) {
            throw InputError(
                "batch",
                format("cannot read {} as a file{}", quote(batch.path),
                       std::filesystem::exists(path, ignored) ? "" : ", as it does not exist"));
        }
    }
    std::istream& lines = batch.path == "-" ? take_standard_input("batch") : file;
    BatchSolver solver(engine, batch, given);
    for (u64 number = 1; !interrupted(); ++number) {
        const std::optional<std::string> line = next_line(lines, number);
        if (!line) {
            break;
        }
        if (const std::string_view text = trim(number == 1 ? utf8_text("batch", *line) : *line);
            !text.empty()) {
            solver.solve(number, text);
        }
    }
    return solver.finish();
}

} // namespace sluice::cli
