// The terminal. Results go to standard output; progress, notes and errors to standard error.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace sluice::cli {

/// These throw std::system_error if the output cannot be written.
void print(std::string_view text);
void print_line(std::string_view text);
void flush_output();

bool output_is_terminal();

/// Columns as wide as their longest cell.
void print_table(const std::vector<std::vector<std::string>>& rows);

/// `share` of `width` characters, for a chart.
std::string bar(double share, unsigned width);

void print_note(std::string_view text);
void print_warning(std::string_view text);
void print_error(std::string_view text);

/// Replaces the live line, on a terminal only. Anything else that is printed erases it first.
void show_status(std::string_view text);

/// After this, the first Ctrl-C or SIGTERM asks for a clean stop, and a later one ends the process.
void catch_interrupts();
bool interrupted();

} // namespace sluice::cli
