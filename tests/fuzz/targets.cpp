// The libFuzzer targets, one for each of our parsers. SLUICE_FUZZ_TARGET picks a target, and
// scripts/fuzz runs them all. A target may throw one of the library's own errors, but nothing else.
#include "api/options/init_code.hpp"
#include "api/options/requests.hpp"
#include "cli/batch_line.hpp"
#include "cli/config.hpp"
#include "cli/foreign_flags.hpp"
#include "cli/gpu_lists.hpp"
#include "core/compact_target.hpp"
#include "engine/checkpoint_format.hpp"
#include "family/puzzle/nonce_format.hpp"
#include "function/c/headers.hpp"
#include "function/constants.kernel.h"
#include "function/emit/cpu.hpp"
#include "function/emit/gpu.hpp"
#include "function/flat/interpreter.hpp"
#include "function/translation.hpp"
#include "function/windows/restate.hpp"
#include "function/windows/widen.hpp"
#include "mining/protocol/address.hpp"
#include "net/socks.hpp"
#include "platform/environment.hpp"
#include "pool_dialects.hpp"
#include "tune/store.hpp"
#include "util/bytes.hpp"
#include "util/fingerprint.hpp"
#include "util/parse.hpp"
#include "util/text.hpp"
#include "util/typed.hpp"

#include <cstdio>
#include <unistd.h>

namespace sluice::fuzz {
namespace {

void require(bool property) {
    if (!property) {
        __builtin_trap();
    }
}

template <class Call> void tolerate(const Call& call) {
    try {
        static_cast<void>(call());
    } catch (const Error& error) {
        require(error.what()[0] != '\0');
    }
}

/// Writes `text` to a temporary file, and returns the file's path.
std::string file_with(const std::string& text) {
    static const int descriptor = fileno(std::tmpfile());
    require(ftruncate(descriptor, 0) == 0 &&
            std::cmp_equal(pwrite(descriptor, text.data(), text.size(), 0), text.size()));
    return format("/proc/self/fd/{}", descriptor);
}

/// Each input goes to every dialect, or only to the one whose number is in SLUICE_FUZZ_DIALECT.
void pool(const std::string& text) {
    static const std::vector<PoolDialect> dialects = [] {
        const std::vector<PoolDialect> all = pool_dialects();
        const auto chosen = environment("SLUICE_FUZZ_DIALECT");
        return chosen ? std::vector{all.at(std::stoul(*chosen))} : all;
    }();
    for (const PoolDialect& dialect : dialects) {
        play_pool(dialect, text);
    }
}

void url(const std::string& text) {
    PoolOptions options;
    options.url = text;
    tolerate([&] { return mining::parse_pool(options); });
    options.worker = "rig";
    tolerate([&] { return mining::parse_pool(options).rig_name(); });
    tolerate([&] { return mining::parse_endpoint("api", text); });
    tolerate([&] { return mining::parse_proxy(text); });
}

/// The text is all that a proxy sends.
void socks(const std::string& text) {
    std::string_view rest = text;
    net::open_socks_tunnel({{}, "user", "password"}, {"pool.example", 1},
                           [&](const std::string& /*request*/, std::size_t size) {
                               if (rest.size() < size) {
                                   throw NetworkError("the proxy hung up");
                               }
                               return std::string(
                                   std::exchange(rest, rest.substr(size)).substr(0, size));
                           });
}

void flags(const std::string& text) {
    static const cli::Command mine = cli::mine_command();
    const auto pieces = split(text, ' ');
    const std::vector<std::string> words(pieces.begin(), pieces.end());
    require(cli::translate_foreign_flags(words, mine.flags).warnings.size() <= words.size());
    MineOptions options;
    cli::apply_gpu_lists({{"grid-size", words}}, options);
}

void address(const std::string& text) { require(mining::payout_for(text).script.size() <= 42); }

void values(const std::string& text) {
    tolerate([&] {
        const Bytes bytes = parse_hex("hex", text);
        require(parse_hex("hex", to_hex(bytes)) == bytes);
        return target_from_compact("bits", compact_bits("bits", bytes));
    });
    tolerate([&] { require(parse_integer("count", text, 1, all_indices) - 1 < all_indices); });
    tolerate([&] { require(parse_count("count", text, all_indices) <= all_indices); });
    tolerate([&] { require(parse_size("size", text, all_indices) <= all_indices); });
    tolerate([&] { require(parse_positive("number", text) > 0); });
    tolerate([&] { require(parse_seconds("seconds", text) > 0); });
    tolerate([&] { require(function::define_directive(text).ends_with('\n')); });
    tolerate([&] { require(Rule::match(text).chance() <= 1); });
    tolerate([&] {
        const NonceFormat nonce(text);
        require(nonce.write(nonce.domain().last()).size() <= NonceFormat::max_digits);
    });
    tolerate([&] {
        SearchOptions options;
        options.shard = parse_shard("shard", text);
        require(select_range({0, all_indices}, options).end() <= all_indices);
    });
}

void config(const std::string& text) {
    static const cli::Command mine = cli::mine_command();
    cli::Arguments given{{"config", {file_with(text)}}};
    cli::add_config(given, mine.flags);
}

/// The input is also read with its checksum corrected, since the fuzzer cannot guess a checksum.
void checkpoint(const std::string& text) {
    tolerate([&] { return read_checkpoint("file", text); });
    auto json = nlohmann::json::parse(text, nullptr, false);
    if (json.is_object() && std::ranges::count(text, '[') + std::ranges::count(text, '{') < 100) {
        json.erase("checksum");
        json["checksum"] = format("{:016x}", fingerprint(json.dump()));
        const std::string written = write_checkpoint(read_checkpoint("file", json.dump()));
        require(write_checkpoint(read_checkpoint("file", written)) == written);
    }
}

void artifact(const std::string& text) {
    require(options::parse_init_code("file", text).bytes.size() <= text.size() / 2);
}

/// Both requests have every kind of value that a line of a batch can give.
void keywords(const std::string& text) {
    const auto read = [&](auto request) {
        const auto table = offered_in(options::FrontEnd::python, options::table_for(request));
        auto given = cli::arguments_in_line(text, table);
        given.erase("init-code-file"); // It could name any file of this machine.
        read_arguments(table, given, options::FrontEnd::python, [](const auto&, const auto&) {});
        return request;
    };
    tolerate([&] { return NonceFormat(read(Puzzle{}).nonce); });
    const double chance = summarise(read(Create2{})).chance;
    require(chance > 0 && chance <= 1.001);
}

void tuning(const std::string& text) { static_cast<void>(TuningStore(file_with(text)).load()); }

bool mentions(const std::string& text, const char* word) {
    return text.find(word) != std::string::npos;
}

/// The functions that the text names decide what it is used for.
function::Use use_of(const std::string& text) {
    // Reading the header takes far longer than the rest, so only a text that needs it gets it.
    const bool needs_header = mentions(text, "tally") || mentions(text, "slice");
    Function file{(needs_header ? "#include <sluice.h>\n" : "") + text};
    if (mentions(text, "encrypt")) {
        file.data.resize(8);
        return {file, function::KeyShape{{0xff, 0x0f, 0, 0}, 4, 4, 4}};
    }
    if (mentions(text, "observe")) {
        file.goal = Histogram{8};
    } else if (mentions(text, "score")) {
        file.goal = Ranking{};
    } else {
        file.is_sliced = mentions(text, "test_slices");
    }
    return {file};
}

void generate_kernels(const function::FlatProgram& program) {
    using function::Instructions;
    DeviceInfo gpu;
    gpu.shared_bytes = 48 * u64{1024};
    const function::SharedMemory memory(program, function::TableHome::banks, gpu,
                                        program.has_scratch() ? 32 : 0);
    for (const Instructions choice :
         {Instructions::none, program.setting.is_sliced ? Instructions::logic_of_three
                                                        : Instructions::sums_on_multiplier}) {
        require(!function::generate_for_gpu(program, memory, choice).kernel.source.empty());
    }
    const bool vectorises = function::can_vectorise(program);
    require(!function::generate_for_cpu(program, vectorises).kernel.source.empty());
}

void source(const std::string& text) {
    if (mentions(text, "include")) { // It could name any file of this machine.
        return;
    }
    const auto no_macros = [](const std::set<std::string>& /*headers*/) { return std::string(); };
    const function::Use use = use_of(text);
    const auto translation =
        function::translate(use, function::read_source(use.function, no_macros));
    if (mentions(text, "long") || mentions(text, "struct")) { // Windows differs most in these.
        const function::Parser parser(translation.file.tokens, translation.file.has_helpers);
        tolerate([&] {
            return function::widen_longs(function::restated_file(translation.file, parser));
        });
    }
    if (translation.program) {
        const std::array<u32, FUNCTION_DATA_WORDS> data{};
        static_cast<void>(function::interpret(*translation.program, 1, {data}, 10'000));
        generate_kernels(translation.kernel_program.value_or(*translation.program));
    }
}

} // namespace
} // namespace sluice::fuzz

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name.
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
    using namespace sluice::fuzz;
    static const auto target =
        std::map<std::string, void (*)(const std::string&)>{
            {"pool", pool},         {"url", url},           {"address", address},
            {"values", values},     {"config", config},     {"checkpoint", checkpoint},
            {"artifact", artifact}, {"keywords", keywords}, {"tuning", tuning},
            {"socks", socks},       {"flags", flags},       {"source", source},
        }
            .at(sluice::environment("SLUICE_FUZZ_TARGET").value_or(""));
    tolerate([&] { target({data, size}); });
    return 0;
}
