// Binds a member of a request to a kind of value, for a row of a table of options.
//
// The member may be a plain value, whose present value is then the option's default; an optional,
// which stays empty unless the option is given; or a vector, which makes the option repeat.
#pragma once

#include "api/options/table.hpp"
#include "util/text.hpp"
#include "util/typed.hpp"

#include <limits>

namespace sluice::options {

/// Returns a field that stores `parse(input)` in `member`.
template <class Member, class Parse> Field field(Kind kind, Member& member, const Parse& parse) {
    using Value = std::invoke_result_t<const Parse&, const Input&>;
    constexpr bool repeats = std::is_same_v<Member, std::vector<Value>>;
    Field made{kind, [&member, read = parse](const Input& input) {
                   if constexpr (repeats) {
                       member.push_back(read(input));
                   } else {
                       member = read(input);
                   }
               }};
    made.repeats = repeats;
    if constexpr (std::is_same_v<Member, std::string> || std::is_arithmetic_v<Member>) {
        made.default_text = format("{}", member);
    }
    return made;
}

/// The type of one value in a member: T for an optional or a vector of T.
template <class Member> struct ValueIn {
    using Type = Member;
};
template <class T> struct ValueIn<std::optional<T>> : ValueIn<T> {};
template <class T> struct ValueIn<std::vector<T>> : ValueIn<T> {};

/// A whole number that the member's type can hold, and that is at most `max`.
template <class Member> Field whole_number(Kind kind, Member& member, Count max) {
    using Integer = ValueIn<Member>::Type;
    const Count limit = std::min<Count>(max, static_cast<Integer>(~Integer{0}));
    const auto parse = kind == Kind::size ? parse_size : parse_count;
    return field(kind, member, [=](const Input& input) {
        return static_cast<Integer>(parse(input.option, input.text, limit));
    });
}

template <class Member> Field count(Member& member, Count max = too_large_a_number) {
    return whole_number(Kind::count, member, max);
}

/// A count that people often copy in hex without its "0x". One with a leading zero is refused, and
/// one that `looks_like_hex` is read as decimal, with a warning.
Field often_in_hex(Field count, bool (*looks_like_hex)(std::string_view digits));

/// A number of bytes.
template <class Member> Field size(Member& member) {
    return whole_number(Kind::size, member, too_large_a_number);
}

// How the fields below read their values.
std::string read_text(const Input& input);
std::string read_path(const Input& input);
std::string read_lower_case(const Input& input);
/// The form of a nonce may be in any case, but the characters of an alphabet are kept as they are.
std::string read_nonce_form(const Input& input);
Bytes read_bytes(const Input& input);
Bytes read_hex(const Input& input);
Digest read_digest(const Input& input);
double read_seconds(const Input& input);

/// Text that is kept exactly as it was given.
template <class Member> Field text(Member& member) { return field(Kind::text, member, read_text); }

template <class Member> Field path(Member& member) { return field(Kind::path, member, read_path); }

/// One of `names`. It is stored as `names` spells it, however the user did.
template <class Member> Field choice(Member& member, const Names& names) {
    return field(Kind::name, member, [names](const Input& input) {
        return parse_name(input.option, input.text, names);
    });
}

/// A name that is checked only once the device is known. It is stored in lower case.
template <class Member> Field lower_case_name(Member& member) {
    return field(Kind::name, member, read_lower_case);
}

template <class Member> Field hex(Member& member) { return field(Kind::hex, member, read_hex); }

template <class Member> Field seconds(Member& member) {
    return field(Kind::time, member, read_seconds);
}

/// Sets `member` to `value` if the option is given.
Field toggle(bool& member, bool value = true);

/// Text, or in Python also bytes.
Field text_or_bytes(Bytes& member);

/// The name of a file of up to `max_bytes`, whose exact contents are stored. "-" is standard input.
Field file_contents(Bytes& member, std::size_t max_bytes);

} // namespace sluice::options
