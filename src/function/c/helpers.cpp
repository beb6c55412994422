#include "function/c/helpers.hpp"

#include "core/algorithm.hpp"
#include "util/text.hpp"

#include <algorithm>
#include <set>

namespace sluice::function {
namespace {

/// Returns the C name of each hash, by its position in the registry.
std::map<unsigned, std::string> hash_names() {
    std::map<unsigned, std::string> names;
    for (unsigned number = 0; number < algorithms().size(); ++number) {
        if (const Algorithm& algorithm = algorithms()[number]; algorithm.helper_source != nullptr) {
            names[number] = algorithm.name;
            std::ranges::replace(names[number], '-', '_');
        }
    }
    return names;
}

constexpr std::string_view hash_parameters =
    "const unsigned char* message, unsigned size, unsigned char* digest";

std::vector<ProvidedName> make_helper_names() {
    std::vector<ProvidedName> names{
        {"slice", "typedef unsigned slice;"},
        {"tally", "static inline void tally(unsigned long bin) { __sluice_tally(bin); }"},
        {"scratch", "static inline unsigned char* scratch(void) { return __sluice_scratch(); }"},
        {"table_size",
         "static inline unsigned long table_size(void) { return __sluice_table_size(); }"}};
    for (const auto& [bytes, type] :
         {std::pair(1, "char"), std::pair(4, "int"), std::pair(8, "long")}) {
        names.push_back({format("table_u{}", 8 * bytes),
                         format("static inline unsigned {} table_u{}(unsigned long i) {{ return "
                                "__sluice_read_table(i, {}); }}",
                                type, 8 * bytes, bytes)});
    }
    for (const auto& [number, name] : hash_names()) {
        names.push_back({name, format("static inline void {0}({1}) {{ __sluice_{0}(message, "
                                      "size, digest); }}",
                                      name, hash_parameters)});
    }
    return names;
}

} // namespace

const std::vector<ProvidedName>& helper_names() {
    static const std::vector<ProvidedName> names = make_helper_names();
    return names;
}

std::string hash_sources() {
    std::string text;
    std::set<std::string> pieces;
    for (const auto& [number, name] : hash_names()) {
        for (const std::string& piece : algorithms()[number].helper_source()) {
            text += pieces.insert(piece).second ? piece : "";
        }
    }
    return text;
}

std::string hash_forwarders() {
    std::string text;
    for (const auto& [number, name] : hash_names()) {
        text += format("static inline void __sluice_{}({}) {{ __sluice_call->hash({}, message, "
                       "size, digest); }}\n",
                       name, hash_parameters, number);
    }
    return text;
}

void hash_with_reference(unsigned number, const u8* message, unsigned size, u8* digest) {
    std::ranges::copy(algorithms().at(number).digest_of({message, size}), digest);
}

} // namespace sluice::function
