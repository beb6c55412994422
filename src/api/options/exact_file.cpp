#include "api/options/exact_file.hpp"

#include "platform/host.hpp"
#include "util/bytes.hpp"
#include "util/input_file.hpp"
#include "util/text.hpp"

#include <algorithm>
#include <filesystem>

namespace sluice::options {
namespace {

bool is_binary(u8 byte) { return byte < ' ' && byte != '\t' && byte != '\n' && byte != '\r'; }

std::vector<std::string> invisible_parts_of(std::string_view content) {
    if (content.starts_with("\xff\xfe") || content.starts_with("\xfe\xff")) {
        return {"what looks like UTF-16"};
    }
    std::vector<std::string> parts;
    if (std::ranges::any_of(content, is_binary)) {
        return parts;
    }
    if (content.starts_with("\xef\xbb\xbf")) {
        parts.emplace_back("a byte order mark");
    }
    if (content.find('\r') != std::string_view::npos) {
        parts.emplace_back("carriage returns");
    }
    if (content.ends_with('\n')) {
        parts.emplace_back("a final newline");
    }
    return parts;
}

} // namespace

Bytes read_exact_file(const Input& input, std::size_t max_bytes) {
    const std::string content = read_file_or_standard_input(input.option, input.text, max_bytes);
    const std::string name = input.text == "-" ? "standard input" : quote(input.text);
    if (content.empty()) {
        input.warn(input.option, format("{} is empty", name));
    } else if (const auto parts = invisible_parts_of(content); !parts.empty()) {
        input.warn(input.option, format("all {} bytes of {} are used, including {}", content.size(),
                                        name, join(parts, " and ")));
    }
    return to_bytes(content);
}

std::shared_ptr<const Bytes> read_table_file(const Input& input) {
    // The table is held twice while it is read, and again if the CPU searches.
    const u64 limit = available_memory() / 2;
    std::error_code no_size;
    if (const u64 size = std::filesystem::file_size(input.text, no_size);
        !no_size && size > limit) {
        throw InputError(input.option,
                         format("{} has {} bytes ({}), and the free memory has room for {} ({})",
                                quote(input.text), size, byte_size(size), limit, byte_size(limit)));
    }
    const std::string content = read_input(input.option, input.text, limit);
    if (content.starts_with("\x93NUMPY")) {
        throw InputError(input.option, format("{} starts with NumPy's header; save the array with "
                                              "its method tofile instead",
                                              quote(input.text)));
    }
    if (content.starts_with("PK") && input.text.ends_with(".npz")) {
        throw InputError(input.option,
                         format("{} is an archive of NumPy's; save the array with its "
                                "method tofile instead",
                                quote(input.text)));
    }
    const auto is_ascii_text = [](u8 byte) { return !is_binary(byte) && byte < 0x7f; };
    if (!invisible_parts_of(content).empty() ||
        (!content.empty() && std::ranges::all_of(content, is_ascii_text))) {
        input.warn(input.option, format("{} looks like text, but a table is read byte for byte",
                                        quote(input.text)));
    }
    return std::make_shared<const Bytes>(to_bytes(content));
}

} // namespace sluice::options
