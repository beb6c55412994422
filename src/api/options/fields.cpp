#include "api/options/fields.hpp"

#include "api/options/exact_file.hpp"
#include "util/bytes.hpp"

namespace sluice::options {

std::string read_text(const Input& input) { return input.text; }

std::string read_path(const Input& input) {
    if (input.text.find('\0') != std::string::npos) {
        throw InputError(input.option, format("{} has a zero byte", quote(input.text)));
    }
    return input.text;
}

std::string read_lower_case(const Input& input) { return lower_case(trim(input.text)); }

std::string read_nonce_form(const Input& input) {
    const std::size_t colon = std::min(input.text.find(':'), input.text.size());
    return lower_case(trim(input.text.substr(0, colon))) + input.text.substr(colon);
}

Bytes read_bytes(const Input& input) { return to_bytes(input.text); }

Bytes read_hex(const Input& input) { return parse_hex(input.option, input.text); }

Digest read_digest(const Input& input) { return parse_digest(input.option, input.text); }

double read_seconds(const Input& input) { return parse_seconds(input.option, input.text); }

Field toggle(bool& member, bool value) {
    return {Kind::toggle, [&member, value](const Input& /*input*/) { member = value; }};
}

Field often_in_hex(Field count, bool (*looks_like_hex)(std::string_view digits)) {
    count.store = [store = count.store, looks_like_hex](const Input& input) {
        const std::string_view digits = trim(input.text);
        if (digits.size() > 1 && read_digits(digits, 10)) {
            const std::string advice = format("if you meant hex, write 0x{}", digits);
            if (digits.starts_with('0')) {
                throw InputError(input.option, "starts with a zero; " + advice);
            }
            if (looks_like_hex(digits)) {
                input.warn(input.option, format("{} is read as decimal; {}", digits, advice));
            }
        }
        store(input);
    };
    return count;
}

Field text_or_bytes(Bytes& member) { return field(Kind::text_or_bytes, member, read_bytes); }

Field file_contents(Bytes& member, std::size_t max_bytes) {
    return field(Kind::path, member,
                 [max_bytes](const Input& input) { return read_exact_file(input, max_bytes); });
}

} // namespace sluice::options
