#include "cli/console.hpp"

#include "platform/environment.hpp"
#include "platform/terminal.hpp"
#include "util/text.hpp"

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <cmath>
#include <cstdio>
#include <system_error>

namespace sluice::cli {
namespace {

std::atomic<bool> status_is_shown = false;

bool errors_go_to_terminal() {
    static const bool terminal =
        is_terminal(StandardStream::error) && environment("TERM") != "dumb";
    return terminal;
}

bool write_to_errors(std::string_view text) {
    return std::fwrite(text.data(), 1, text.size(), stderr) == text.size();
}

void erase_status() {
    if (status_is_shown.exchange(false)) {
        // Without the space, tmux would copy a line at the top of the screen into its history.
        write_to_errors("\r \x1b[J\r");
    }
}

void print_labelled(std::string_view label, int colour, std::string_view text) {
    const bool coloured = errors_go_to_terminal() && !environment("NO_COLOR");
    print_note(coloured ? format("sluice: \x1b[1;{}m{}:\x1b[0m {}", colour, label, text)
                        : format("sluice: {}: {}", label, text));
}

void require_written(bool written) {
    if (!written) {
        throw std::system_error(errno, std::generic_category(), "could not write the results");
    }
}

} // namespace

void print(std::string_view text) {
    erase_status();
    require_written(std::fwrite(text.data(), 1, text.size(), stdout) == text.size());
}

void print_line(std::string_view text) {
    print(text);
    print("\n");
}

void flush_output() { require_written(std::fflush(stdout) == 0); }

bool output_is_terminal() { return is_terminal(StandardStream::output); }

std::vector<std::string> table_lines(const std::vector<std::vector<std::string>>& rows) {
    std::vector<std::size_t> widths;
    for (const auto& row : rows) {
        widths.resize(std::max(widths.size(), row.size()));
        for (std::size_t i = 0; i < row.size(); ++i) {
            widths[i] = std::max(widths[i], row[i].size());
        }
    }
    std::vector<std::string> lines;
    for (const auto& row : rows) {
        std::string line;
        for (std::size_t i = 0; i < row.size(); ++i) {
            line += format("{:{}}  ", row[i], widths[i]);
        }
        lines.push_back(line.erase(line.find_last_not_of(' ') + 1));
    }
    return lines;
}

void print_table(const std::vector<std::vector<std::string>>& rows) {
    std::ranges::for_each(table_lines(rows), print_line);
}

std::string bar(double share, unsigned width) {
    return std::string(static_cast<std::size_t>(std::round(std::clamp(share, 0.0, 1.0) * width)),
                       '#');
}

bool print_note(std::string_view text) {
    erase_status();
    return write_to_errors(format("{}\n", text));
}

void print_warning(std::string_view text) { print_labelled("warning", 33, text); }

void print_error(std::string_view text) { print_labelled("error", 31, text); }

void show_status(std::string_view text) {
    if (!errors_go_to_terminal()) {
        return;
    }
    // A terminal that is made narrower wraps the line. So the cursor is left at the line's start,
    // from where erasing the rest of the screen removes all of it.
    const unsigned width = terminal_width(StandardStream::error).value_or(80);
    write_to_errors(format("\r{}\x1b[J\r", text.substr(0, width - 1)));
    status_is_shown = true;
}

} // namespace sluice::cli
