// Reads a user's file, from its text to a flat program.
#pragma once

#include "function/c/preprocessor.hpp"
#include "function/entry.hpp"

namespace sluice::function {

/// What sluice has made of a file. The program's messages point into the text that it holds.
struct Translation {
    PreprocessedFile file;
    /// It is empty if sluice cannot translate the file. The CPU may still run it as it is written.
    std::optional<FlatProgram> program;
    /// What the kernels run instead, if they have an entry point of their own.
    std::optional<FlatProgram> kernel_program;
    /// Why there is no program, with the line at fault.
    std::string cpu_only_because;
    /// Why the file must not run at all. It is reported only if the system's compiler finds no
    /// error, because a mistake that the compiler explains better may be the cause.
    std::optional<InputError> refusal;
    std::vector<std::string> warnings;
    /// The user's text, with what the system's compiler needs before it.
    std::string as_written;
    EntryPoints entries; ///< They are empty if the file is refused.

    /// Returns all that the system's compiler gets, for the entry point with this body.
    [[nodiscard]] std::string with_entry(const std::string& body) const {
        return as_written + entry_definition("__sluice_entry", body);
    }

    /// Returns a text for finding syntax errors. Nothing follows the user's own part, so a brace
    /// that is left open is reported in the user's lines.
    [[nodiscard]] std::string with_empty_entry() const {
        return entry_definition("__sluice_entry", "return 0;") + as_written;
    }
};

/// Preprocesses the file with the macros of the system's compiler. If a branch that those choose is
/// refused, it uses the portable macros instead. Throws InputError.
PreprocessedFile read_source(const Function& function, const CompilerMacros& compiler_macros);

/// `file` is the result of read_source. Throws InputError.
Translation translate(const Use& use, PreprocessedFile file);

/// Returns what the function's meaning depends on besides its text and its data. It is empty for a
/// file that release 0.1.0 read in the same way, so that its checkpoints stay valid.
std::string dependencies_of(const Use& use, const Translation& translation);

} // namespace sluice::function
