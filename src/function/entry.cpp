#include "function/entry.hpp"

#include "function/constants.kernel.h"

#include <algorithm>
#include <bit>

namespace sluice::function {
namespace {

/// A wrong key fits this many bytes so seldom that the reference has time for all that do.
constexpr u32 min_compared_bytes = 6;

bool is_slice(const Type* type) { return type->is_integer() && type->size == slice_width / 8; }

/// Writes calls of the functions that a file must define.
class Caller {
public:
    explicit Caller(const Parser& parser) : parser_(&parser) {}

    [[nodiscard]] const Type* find(std::string_view name) const {
        return parser_->type_of_function(name);
    }

    [[nodiscard]] std::string test() const {
        return call("test", "bool test(u64 index", "__index", [](const Type& routine) {
            return routine.target->is_integer() && takes_index(routine);
        });
    }

    [[nodiscard]] std::string score() const {
        return call("score", "u64 score(u64 index", "__index", [](const Type& routine) {
            return routine.target->is_integer() && takes_index(routine);
        });
    }

    [[nodiscard]] std::string observe() const {
        return call("observe", "void observe(u64 index", "__index", takes_index);
    }

    [[nodiscard]] std::string test_slices() const {
        return call("test_slices", "slice test_slices(const slice index[64]", "__sluice_slices",
                    [](const Type& routine) {
                        const Type* first = routine.members[0].type;
                        return is_slice(routine.target) && first->kind == TypeKind::pointer &&
                               is_slice(first->target);
                    });
    }

    [[nodiscard]] std::string encrypt() const {
        const Type* routine = find("encrypt");
        if (routine == nullptr || routine->members.size() != 3 ||
            !std::ranges::all_of(routine->members, [](const Member& parameter) {
                return parameter.type->kind == TypeKind::pointer;
            })) {
            throw InputError("file", "must define void encrypt(const u8* key, const u8* plaintext, "
                                     "u8* ciphertext)");
        }
        return "encrypt((void*)__sluice_key, (void*)__sluice_plaintext, "
               "(void*)__sluice_ciphertext)";
    }

private:
    static bool takes_index(const Type& routine) { return routine.members[0].type->is_integer(); }

    /// Returns a call with `first`, and then as many of the data and its size as the function
    /// takes.
    std::string call(std::string_view name, std::string_view signature, std::string_view first,
                     bool (*fits)(const Type& routine)) const {
        const Type* routine = find(name);
        const std::size_t count = routine == nullptr ? 0 : routine->members.size();
        if (count == 0 || count > 3 || !fits(*routine) ||
            (count > 1 && routine->members[1].type->kind != TypeKind::pointer) ||
            (count > 2 && !routine->members[2].type->is_integer())) {
            throw InputError("file", format("must define {}, const u8* data, u32 size), with or "
                                            "without its last parameters",
                                            signature));
        }
        return format("{}({}{}{})", name, first, count > 1 ? ", __data" : "",
                      count > 2 ? ", __size" : "");
    }

    const Parser* parser_;
};

/// Within a group, bit j of the lowest five slices spells j. The group's number gives the others.
std::string sliced_entry(const Caller& caller) {
    return format(
        "unsigned __sluice_slices[64] = {{0xaaaaaaaa, 0xcccccccc, 0xf0f0f0f0, 0xff00ff00, "
        "0xffff0000}};\n"
        "for (int __bit = 0; __bit < 59; __bit++) __sluice_slices[__bit + 5] = "
        "(int)((unsigned)(__index >> (__bit & 32)) << (31 - __bit % 32)) >> 31;\n"
        "return {};",
        caller.test_slices());
}

EntryPoints search_entries(const Function& function, const Caller& caller,
                           const std::string& clear_scratch) {
    const std::string test = format("{}return {} != 0;", clear_scratch, caller.test());
    EntryPoints entries{test};
    if (function.with_score) {
        entries = {format("{}if (!{}) return 0; __sluice_report({}); return 1;", clear_scratch,
                          caller.test(), caller.score()),
                   test};
    }
    if (function.is_sliced) {
        entries.kernel = clear_scratch + sliced_entry(caller);
    }
    return entries;
}

std::string ranking_entry(const Ranking& ranking, const Caller& caller) {
    return format("if (!{}) return 0;\n"
                  "const unsigned long __score = {}; __sluice_report(__score);\n"
                  "return (__score ^ {:#x}UL) <= *(unsigned long*)((char*)__data + {});",
                  caller.find("test") == nullptr ? "1" : caller.test(), caller.score(),
                  best_score(ranking), int{DATA_MAX_SHORTFALL});
}

/// Returns the statements that set each byte of the key. Its last unknown bit is the index's
/// lowest.
std::string key_statements(const Bytes& unknown) {
    std::string text;
    int taken = 0;
    for (std::size_t at = unknown.size(); at-- > 0;) {
        text += format("__sluice_key[{}] = {}", at,
                       unknown[at] == 0xff ? "0" : format("__bytes[{}]", DATA_KEY + at));
        for (unsigned mask = unknown[at]; mask != 0;) { // Each run of ones takes one term.
            const int first = std::countr_zero(mask);
            const int length = std::countr_one(mask >> first);
            const unsigned ones = (1U << length) - 1;
            text += format(" | ((unsigned)(__index >> {}) & {}) << {}", taken, ones, first);
            taken += length;
            mask ^= ones << first;
        }
        text += ";\n";
    }
    return text;
}

/// The cipher gets arrays of exactly the right sizes, so an access past their ends shows up.
/// `clear_scratch` runs before each block.
EntryPoints key_entries(const KeyShape& shape, const Caller& caller,
                        const std::string& clear_scratch) {
    const std::string start =
        format("const unsigned char* __bytes = __data; unsigned __fits = 1;\n"
               "unsigned char __sluice_key[{0}] __attribute__((__aligned__(16))), "
               "__sluice_plaintext[{1}] __attribute__((__aligned__(16))), "
               "__sluice_ciphertext[{1}] __attribute__((__aligned__(16)));\n",
               shape.unknown.size(), shape.block_bytes);
    const auto encrypt_block = [&](const std::string& offset, const std::string& fill) {
        return format("{0}__builtin_memcpy(__sluice_plaintext, __bytes + {1}, {2});\n"
                      "__builtin_memset(__sluice_ciphertext, {3}, {2});\n{4}{5};\n",
                      key_statements(shape.unknown), offset, shape.block_bytes, fill, clear_scratch,
                      caller.encrypt());
    };
    EntryPoints entries;
    entries.reference = format(
        "{0}for (int __at = 0; __at < {1}; __at += {2}) {{\n{3}"
        "for (int __i = 0; __i < {2} && __at + __i < {1}; __i++) {{\n"
        "__sluice_report(__sluice_ciphertext[__i]);\n"
        "__fits &= __sluice_ciphertext[__i] == __bytes[{4} + __at + __i]; }} }}\nreturn __fits;",
        start, shape.ciphertext_bytes, shape.block_bytes,
        encrypt_block("__at", format("__bytes[{}]", int{DATA_FILL})), shape.plaintext_bytes);
    entries.kernel = start;
    for (u32 at = 0; at < shape.kernel_bytes(); ++at) {
        entries.kernel += at % shape.block_bytes == 0 ? encrypt_block(std::to_string(at), "0") : "";
        entries.kernel += format("if (__sluice_ciphertext[{}] != __bytes[{}]) return 0;\n",
                                 at % shape.block_bytes, shape.plaintext_bytes + at);
    }
    entries.kernel +=
        shape.kernel_bytes() < shape.ciphertext_bytes ? "__sluice_defer(); return 0;" : "return 1;";
    return entries;
}

EntryPoints entries_for_goal(const Function& function, const Caller& caller,
                             const std::string& clear_scratch) {
    if (const auto* ranking = std::get_if<Ranking>(&function.goal)) {
        return {clear_scratch + ranking_entry(*ranking, caller)};
    }
    if (std::holds_alternative<Histogram>(function.goal)) {
        return {clear_scratch + caller.observe() + "; return 0;"};
    }
    return search_entries(function, caller, clear_scratch);
}

} // namespace

u32 KeyShape::kernel_bytes() const {
    return std::min(ciphertext_bytes,
                    (min_compared_bytes + block_bytes - 1) / block_bytes * block_bytes);
}

Setting Use::setting() const {
    const auto* histogram = std::get_if<Histogram>(&function.goal);
    return {.data_bytes = static_cast<u32>(function.data.size()),
            .table_bytes = function.table ? function.table->size() : 0,
            .bins = histogram == nullptr ? 0 : static_cast<u32>(histogram->bins),
            .counts_hits = std::holds_alternative<CountHits>(function.goal),
            .is_sliced = function.is_sliced};
}

std::string Use::summary() const {
    const Setting own = setting();
    const auto* ranking = std::get_if<Ranking>(&function.goal);
    std::string text;
    text += own.table_bytes > 0 ? format(" table {}", own.table_bytes) : "";
    text += own.bins > 0 ? format(" histogram {}", own.bins) : "";
    text += own.counts_hits ? " count" : "";
    text += own.is_sliced ? " sliced" : "";
    text += function.with_score ? " scores" : "";
    text += ranking == nullptr ? "" : format(" ranking {:x}", best_score(*ranking));
    text += key_shape ? format(" key {} {} {}", to_hex(key_shape->unknown), key_shape->block_bytes,
                               key_shape->ciphertext_bytes)
                      : "";
    return text;
}

EntryPoints entry_points_for(const Use& use, const Parser& parser, bool has_helpers) {
    const Setting setting = use.setting();
    if (!has_helpers && (setting.bins > 0 || setting.table_bytes > 0)) {
        throw InputError("file", format("needs #include <sluice.h>, which gives it {}",
                                        setting.bins > 0 ? "tally()" : "table_u8() and its kin"));
    }
    const Caller caller(parser);
    const Function& function = use.function;
    const std::string clear_scratch =
        has_helpers ? format("__builtin_memset(__sluice_scratch(), 0, {});\n", scratch_bytes) : "";
    EntryPoints entries = use.key_shape ? key_entries(*use.key_shape, caller, clear_scratch)
                                        : entries_for_goal(function, caller, clear_scratch);
    if (reports_score(function) && caller.find("score")->target->is_signed) {
        entries.warnings.push_back(format("{}: `score` returns a signed type, and a score of -N "
                                          "counts as 2^64 - N; make it return u64",
                                          printable(function.name)));
    }
    return entries;
}

std::string entry_definition(std::string_view name, const std::string& body) {
    return format(
        "static unsigned {}(unsigned long __index, void* __data, unsigned __size) {{\n{}\n}}\n",
        name, body);
}

} // namespace sluice::function
