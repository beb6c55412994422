#include "cli/command_line.hpp"

#include "cli/config.hpp"
#include "cli/console.hpp"
#include "cli/foreign_flags.hpp"
#include "util/parse.hpp"
#include "util/text.hpp"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include <set>

namespace sluice::cli {
namespace {

/// Returns the help of the command that was named, or else the program's. The examples are not a
/// footer, because CLI11 2.5 and later would wrap them.
std::string help_text(const CLI::App& app, const std::vector<Command>& commands) {
    const auto with_examples = [&](const std::vector<std::string>& examples) {
        return format("{}\n\nExamples:\n  sluice {}\n", trim(app.help()),
                      join(examples, "\n  sluice "));
    };
    std::vector<std::string> first_examples;
    for (const Command& command : commands) {
        if (app.got_subcommand(command.name)) {
            return with_examples(command.examples);
        }
        first_examples.push_back(command.examples.front());
    }
    return with_examples(first_examples) + "\nsluice COMMAND --help lists a command's flags.\n";
}

void declare(CLI::App& app, const Command& command) {
    CLI::App* parser = app.add_subcommand(command.name, command.summary);
    for (const Group& group : command.flags) {
        for (const Option& flag : group.options) {
            const std::string names = (flag.letter != 0 ? format("-{},--", flag.letter) : "--") +
                                      flag.name + (flag.is_positional ? "," + flag.name : "");
            CLI::Option* option = flag.placeholder.empty()
                                      ? parser->add_flag(names)->disable_flag_override()
                                      : parser->add_option(names)->type_name(flag.placeholder);
            if (!flag.placeholder.empty() || flag.field.repeats) {
                option->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
            }
            if (flag.field.repeats) {
                option->allow_extra_args(flag.is_positional);
            }
            option->description(help_for(flag))->group(group.title);
        }
    }
}

/// Returns the arguments in the order that CLI11 wants, last first. CLI11 would take the word after
/// `--flag=` as that flag's value, so the empty value is turned into a word of its own.
std::vector<std::string> words_of(const std::vector<Command>& commands,
                                  const std::vector<std::string>& arguments) {
    std::set<std::string> take_values;
    for (const Command& command : commands) {
        for (const Option* flag : rows_of(command.flags)) {
            if (!flag->placeholder.empty()) {
                take_values.insert("--" + flag->name);
            }
        }
    }
    std::vector<std::string> words;
    bool is_value = false;
    for (const std::string& word : arguments) {
        const std::string name = word.substr(0, word.size() - (word.ends_with('=') ? 1 : 0));
        const bool is_flag = !is_value && take_values.contains(name);
        words.push_back(is_flag ? name : word);
        if (is_flag && name != word) {
            words.emplace_back();
        }
        is_value = is_flag && name == word;
    }
    std::ranges::reverse(words);
    return words;
}

Arguments arguments_of(const CLI::App& parser, const Command& command) {
    Arguments given;
    for (const CLI::Option* option : parser.get_options()) {
        if (option->count() > 0) {
            given[option->get_lnames().front()] = option->results();
        }
    }
    for (const Option* flag : rows_of(command.flags)) {
        const auto values = given.find(flag->name);
        if (values != given.end() && values->second.size() > 1 && !flag->field.repeats &&
            !flag->placeholder.empty()) {
            throw InputError(flag->name, "may be given only once");
        }
    }
    if (given.contains("config")) {
        std::ranges::for_each(add_config(given, command.flags), print_warning);
    }
    return given;
}

/// Whether `option` is positional and the user did not type its flag. Its errors then have no
/// dashes.
bool stands_alone(const Command& command, const std::string& option,
                  const std::vector<std::string>& words) {
    const Option* row = find_option(command.flags, option);
    const auto is_typed = [flag = "--" + option](const std::string& word) {
        return word == flag || word.starts_with(flag + "=");
    };
    return row != nullptr && row->is_positional && std::ranges::none_of(words, is_typed);
}

Exit run_command_line(Engine& engine, const Command& command, const CLI::App& parser,
                      const std::vector<std::string>& words,
                      const std::vector<std::string>& warnings) {
    try {
        Arguments given = arguments_of(parser, command);
        if (!warnings.empty()) {
            given[translation_warnings] = warnings;
        }
        read_arguments(command.flags, given, options::FrontEnd::program,
                       [](const std::string& flag, const std::string& warning) {
                           print_warning(format("--{}: {}", flag, warning));
                       });
        return command.run(engine, given);
    } catch (const InputError& error) {
        print_error(
            format("{}{}", stands_alone(command, error.option(), words) ? "" : "--", error.what()));
        return Exit::bad_input;
    }
}

} // namespace

Exit dispatch(Engine& engine, const std::vector<Command>& commands,
              const std::vector<std::string>& arguments) {
    CLI::App app("Searches huge ranges of nonces or keys on GPUs and CPUs.", "sluice");
    app.set_version_flag("--version", format("sluice {}", version()));
    app.allow_windows_style_options(false); // A word that starts with "/" is a path.
    app.require_subcommand(0, 1);
    app.get_formatter()->column_width(30);
    app.get_formatter()->label("SUBCOMMAND", "COMMAND");
    for (const Command& command : commands) {
        declare(app, command);
        app.get_subcommand(command.name)->group("Commands");
    }

    const auto mine = std::ranges::find(commands, "mine", &Command::name);
    const Translation own = mine != commands.end() && !arguments.empty() && arguments[0] == "mine"
                                ? translate_foreign_flags(arguments, mine->flags)
                                : Translation{arguments, {}};
    const std::vector<std::string> words = words_of(commands, own.arguments);
    try {
        app.parse(std::vector(words));
    } catch (const CLI::CallForVersion& request) {
        print_line(request.what());
        return Exit::done;
    } catch (const CLI::Success&) {
        print(help_text(app, commands));
        return Exit::done;
    } catch (const CLI::ExtrasError&) {
        // The message names only flags, because a stray word may be a password.
        std::vector<std::string> flags = app.remaining(true);
        std::erase_if(flags, [](const std::string& word) { return !word.starts_with('-'); });
        const std::string stray = app.get_subcommands().empty()
                                      ? "no such command"
                                      : "a value was given without a flag before it";
        print_error(format("{} (see --help)",
                           flags.empty()
                               ? stray
                               : "no such flag: " + printable(split(flags.front(), '=').front())));
        return Exit::bad_input;
    } catch (const CLI::ParseError& error) {
        print_error(format("{} (see --help)", printable(error.what())));
        return Exit::bad_input;
    }
    for (const Command& command : commands) {
        if (app.got_subcommand(command.name)) {
            return run_command_line(engine, command, *app.get_subcommand(command.name), words,
                                    own.warnings);
        }
    }
    print_note(help_text(app, commands));
    return Exit::bad_input;
}

} // namespace sluice::cli
