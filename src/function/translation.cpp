#include "function/translation.hpp"

#include "function/c/headers.hpp"
#include "function/c/helpers.hpp"
#include "function/emit/cpu.hpp"
#include "function/flat/analysis.hpp"
#include "function/flat/flatten.hpp"
#include "function/windows/restate.hpp"
#include "kernel/source.hpp"
#include "platform/c_compiler.hpp"

namespace sluice::function {
namespace {

/// The most bytes that the local arrays of one index may take together.
constexpr u64 max_array_bytes = 128 * u64{1024};

/// Checkpoints and tuning files depend on this text, so it must never change.
constexpr const char* misread_mark = "read as C is";

std::string as_written(const Use& use, const PreprocessedFile& file, const Parser& parser) {
    const Function& function = use.function;
    const Setting setting = use.setting();
    std::string text =
        expand_includes(specialise("function/emit/as_written.kernel.h",
                                   {{"__SLUICE_BINS", setting.bins},
                                    {"__SLUICE_SHARES_COUNTERS", threads_share_counters(setting)},
                                    {"__SLUICE_TABLE_BYTES", setting.table_bytes}}));
    const bool has_linux_c = c_compiler().has_linux_c;
    for (const std::string& header : file.implied_headers) {
        text += has_linux_c ? format("#include <{}>\n", header) : "";
    }
    std::vector<ProvidedName> names = provided_names();
    if (file.has_helpers) {
        text += hash_forwarders();
        names.insert(names.end(), helper_names().begin(), helper_names().end());
    }
    for (const auto& [name, definition] : names) {
        text += parser.declares(name) ? "" : definition + "\n";
    }
    if (!has_linux_c) {
        return text + restated_file(file, parser);
    }
    for (const std::string_view qualifier : ignored_qualifiers) {
        text += format("#define {}\n", qualifier);
    }
    for (const std::string& definition : function.defines) {
        text += define_directive(definition);
    }
    return format("{}{}{}\n\n", text, line_directive({function.name, 1}),
                  normalised_source(function.name, function.source));
}

FlatProgram flat_program(Parser& parser, std::string_view name, const std::string& body,
                         const Setting& setting) {
    FlatProgram program =
        flatten(parser, parser.add_function(name, entry_definition(name, body)), setting);
    finish_program(program);
    const u64 array_bytes = program.array_bytes();
    for (const ValueId id : program.placed_values()) {
        if (program[id].kind == ValueKind::load && array_bytes > max_array_bytes) {
            throw Untranslatable(
                program[id].line,
                format("the local arrays take {}, and a GPU's thread has room for {}",
                       byte_size(array_bytes), byte_size(max_array_bytes)));
        }
    }
    return program;
}

void add_warnings(const FlatProgram& program, std::vector<std::string>& warnings) {
    std::vector<std::string> own = program.ambiguities;
    for (const auto& [object, suspicion] : program.suspicions) {
        own.push_back(suspicion);
    }
    std::erase_if(own,
                  [&](const std::string& one) { return std::ranges::count(warnings, one) > 0; });
    warnings.insert(warnings.end(), own.begin(), own.end());
}

/// If this throws, the translation has no program.
void add_programs(const Use& use, Parser& parser, Translation& translation) {
    Setting unsliced = use.setting();
    unsliced.is_sliced = false;
    FlatProgram program =
        flat_program(parser, "__sluice_reference", translation.entries.reference, unsliced);
    if (!translation.entries.kernel.empty()) {
        translation.kernel_program =
            flat_program(parser, "__sluice_kernel", translation.entries.kernel, use.setting());
        add_warnings(*translation.kernel_program, translation.warnings);
    }
    add_warnings(program, translation.warnings);
    translation.program = std::move(program);
}

Translation translate_tokens(const Use& use, PreprocessedFile file) {
    Parser parser(file.tokens, file.has_helpers);
    Translation translation;
    translation.as_written = as_written(use, file, parser);
    translation.file = std::move(file);
    try {
        translation.entries = entry_points_for(use, parser, translation.file.has_helpers);
        translation.warnings = translation.entries.warnings;
        add_programs(use, parser, translation);
    } catch (const Untranslatable& error) {
        translation.cpu_only_because = error.cause();
        if (use.function.is_sliced) {
            translation.refusal =
                InputError("file", error.cause() + ". A sliced file must be able to run on a GPU");
        }
        if (const auto line = parser.first_writable_static()) {
            translation.refusal = RefusedFile(
                *line, format("all indices share this static variable; make it const, as sluice "
                              "cannot see whether it is written ({})",
                              error.cause()));
        }
    } catch (const InputError& error) {
        translation.refusal = error;
    }
    return translation;
}

std::string ignored_macro_warning(const Token& macro) {
    return macro.line.with(
        format("sluice cannot translate the code that {} selects, so it searches "
               "with the portable code instead; both must give the same answers",
               quote(macro.text)));
}

/// Returns nothing if the file is refused with these macros.
std::optional<PreprocessedFile> read_with(VisibleMacros visible, const Function& function) {
    try {
        PreprocessedFile file;
        preprocess(function, visible, {}, file);
        return file;
    } catch (const InputError&) {
        return std::nullopt;
    }
}

/// Whether release 0.1.0, whose #if saw no macros but the user's, read the file as other code.
bool was_misread(const Use& use, const Translation& translation) {
    if (translation.program && !translation.program->ambiguities.empty()) {
        return true;
    }
    auto file = read_with(VisibleMacros::none, use.function);
    if (!file || file->branches == translation.file.branches) {
        return false;
    }
    const Translation released = translate_tokens(use, std::move(*file));
    if (!released.program || !translation.program) {
        return true;
    }
    const GeneratedCode then = generate_for_cpu(*released.program, false);
    const GeneratedCode now = generate_for_cpu(*translation.program, false);
    return then.kernel != now.kernel || then.tables != now.tables;
}

} // namespace

PreprocessedFile read_source(const Function& function, const CompilerMacros& compiler_macros) {
    PreprocessedFile file;
    try {
        preprocess(function, VisibleMacros::all, compiler_macros, file);
        return file;
    } catch (const RefusedFile&) {
        auto portable =
            file.compiler_macro ? read_with(VisibleMacros::portable, function) : std::nullopt;
        if (!portable) {
            throw;
        }
        portable->ignored_macro = ignored_macro_warning(*file.compiler_macro);
        return std::move(*portable);
    }
}

Translation translate(const Use& use, PreprocessedFile file) {
    Translation translation = translate_tokens(use, std::move(file));
    const std::optional<Token> macro = translation.file.compiler_macro;
    auto portable = macro && !translation.cpu_only_because.empty()
                        ? read_with(VisibleMacros::portable, use.function)
                        : std::nullopt;
    if (macro && portable) {
        portable->ignored_macro = ignored_macro_warning(*macro);
        if (Translation other = translate_tokens(use, std::move(*portable)); other.program) {
            translation = std::move(other);
        }
    }
    if (!translation.file.ignored_macro.empty()) {
        translation.warnings.push_back(translation.file.ignored_macro);
    }
    return translation;
}

std::string dependencies_of(const Use& use, const Translation& translation) {
    std::string text;
    for (const std::string& definition : use.function.defines) {
        text += define_directive(definition);
    }
    for (const std::string& header : translation.file.local_headers) {
        text += format("header {}\n{}", header.size(), header);
    }
    return text.empty() && was_misread(use, translation) ? misread_mark : text;
}

} // namespace sluice::function
