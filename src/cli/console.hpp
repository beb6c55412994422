// What the program prints. Results go to standard output. Progress, notes and errors go to standard
// error.
#pragma once

#include "platform/signals.hpp"

#include <string>
#include <string_view>
#include <vector>

namespace sluice::cli {

// These three write results. They throw std::system_error if standard output cannot be written.
void print(std::string_view text);
void print_line(std::string_view text);
void flush_output();

bool output_is_terminal();

/// Lays out a table. Each column is as wide as its longest cell.
std::vector<std::string> table_lines(const std::vector<std::vector<std::string>>& rows);
/// Prints a table as a result.
void print_table(const std::vector<std::vector<std::string>>& rows);

/// Returns a bar for a chart, which fills the fraction `share` of `width` characters.
std::string bar(double share, unsigned width);

// These three write one line to standard error. Warnings and errors get a label, which is coloured
// on a terminal unless NO_COLOR is set. The first returns whether the line was written.
bool print_note(std::string_view text);
void print_warning(std::string_view text);
void print_error(std::string_view text);

/// Replaces the status line on standard error, if that is a terminal. Printing anything else erases
/// the status line first.
void show_status(std::string_view text);

} // namespace sluice::cli
