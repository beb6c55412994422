#include "mining/protocol/fields.hpp"

#include "util/json.hpp"
#include "util/parse.hpp"
#include "util/text.hpp"

#include <openssl/bn.h>
#include <openssl/crypto.h>

#include <cmath>

namespace sluice::mining {
namespace {

constexpr std::size_t max_text_bytes = 1024;

using BigNumber = std::unique_ptr<BIGNUM, void (*)(BIGNUM*)>;

BigNumber big_number_of(const Digest& digest) {
    return {BN_bin2bn(digest.data(), static_cast<int>(digest.size()), nullptr), BN_free};
}

/// Returns the number, or 2^256 - 1 if that is less.
Digest saturated(const BigNumber& number) {
    Digest digest{};
    if (BN_bn2binpad(number.get(), digest.data(), static_cast<int>(digest.size())) < 0) {
        digest.fill(0xff);
    }
    return digest;
}

} // namespace

JsonField JsonField::at(std::size_t index, const std::string& name) const {
    return {is_list() && index < value_->size() ? &(*value_)[index] : nullptr, name};
}

JsonField JsonField::at(const std::string& member) const {
    return {exists() && value_->contains(member) ? &(*value_)[member] : nullptr, member};
}

const Json& JsonField::json() const {
    if (!exists()) {
        refuse("is missing");
    }
    return *value_;
}

std::vector<JsonField> JsonField::list(std::size_t max) const {
    if (!json().is_array() || json().size() > max) {
        refuse(format("is not a list of at most {} elements", max));
    }
    std::vector<JsonField> fields;
    for (const Json& element : json()) {
        fields.emplace_back(&element, name_);
    }
    return fields;
}

std::string JsonField::text() const {
    if (!json().is_string() || json().get_ref<const std::string&>().size() > max_text_bytes) {
        refuse(format("is not a string of at most {} bytes", max_text_bytes));
    }
    return json().get<std::string>();
}

u64 JsonField::integer(u64 max) const {
    try {
        return static_cast<u64>(
            parse_integer(name_, json().is_string() ? text() : dump(json()), 0, max));
    } catch (const InputError&) {
        refuse(format("is not a whole number from 0 to {}", max));
    }
}

std::string JsonField::digits(std::size_t min, std::size_t max) const {
    std::string hex = json().is_string() ? json().get<std::string>() : "?";
    hex.erase(0, hex.starts_with("0x") || hex.starts_with("0X") ? 2 : 0);
    for (char& c : hex) {
        const auto digit = hex_digit(c);
        if (!digit) {
            refuse("is not hex");
        }
        c = "0123456789abcdef"[*digit];
    }
    if (hex.size() < min || hex.size() > max) {
        refuse(format("has {} hex digits, not {}", hex.size(),
                      min == max ? format("{}", max) : format("{} to {}", min, max)));
    }
    return hex;
}

Bytes JsonField::bytes(std::size_t min, std::size_t max) const {
    const std::string hex = digits(2 * min, 2 * max);
    if (hex.size() % 2 != 0) {
        refuse("has an odd number of hex digits");
    }
    return parse_hex(name_, hex);
}

Digest JsonField::target() const {
    const Digest value = parse_digest(name_, format("{:0>64}", digits(1, 64)));
    if (value == Digest{}) {
        refuse("is zero");
    }
    return value;
}

Digest JsonField::decimal_target() const {
    const std::string decimal = text();
    if (decimal.size() > 78 || decimal.find_first_not_of("0123456789") != std::string::npos ||
        decimal.find_first_not_of('0') == std::string::npos) {
        refuse("is not a number above 0 of at most 78 decimal digits");
    }
    const BigNumber number(BN_new(), BN_free);
    BIGNUM* in_place = number.get();
    BN_dec2bn(&in_place, decimal.c_str());
    return saturated(number);
}

Digest JsonField::difficulty() const {
    const double value = json().is_number() ? json().get<double>() : 0;
    if (!(value > 0) || value > 1e60) {
        refuse("is not a number above 0 and at most 1e60");
    }
    return target_of_difficulty(value);
}

void JsonField::refuse(const std::string& why) const {
    throw BadMessage(format("its {} {}", name_, why));
}

Json parse_message(std::string_view text) {
    if (is_nested_too_deeply(text)) {
        throw BadMessage("it is nested too deeply");
    }
    Json message = Json::parse(text, nullptr, false);
    if (!message.is_object()) {
        throw BadMessage("it is not a JSON object");
    }
    return message;
}

std::string dump(const Json& json) {
    return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::string error_in(const JsonField& reply) {
    const JsonField error = reply.at("error");
    for (const JsonField& candidate :
         {error.at(1, ""), error.at("message"), reply.at("reject-reason"), error}) {
        if (candidate.exists() && candidate.json() != false) {
            const Json& reason = candidate.json();
            return reason.is_string() ? reason.get<std::string>() : dump(reason);
        }
    }
    return {};
}

Digest target_of_difficulty(double difficulty) {
    // The target is 0xffff * 2^208 / (mantissa * 2^exponent), computed with integers.
    int exponent = 0;
    const auto mantissa = static_cast<BN_ULONG>(std::ldexp(std::frexp(difficulty, &exponent), 53));
    const BigNumber number(BN_new(), BN_free);
    BN_set_word(number.get(), 0xffff);
    BN_lshift(number.get(), number.get(), std::max(208 + 53 - exponent, 0));
    BN_div_word(number.get(), mantissa);
    return saturated(number);
}

Digest scaled_target(const Digest& target, u64 factor) {
    const BigNumber number = big_number_of(target);
    BN_mul_word(number.get(), factor);
    return saturated(number);
}

std::string decimal_of(const Digest& target) {
    const auto release = [](char* text) { OPENSSL_free(text); };
    return std::unique_ptr<char, decltype(release)>(BN_bn2dec(big_number_of(target).get()), release)
        .get();
}

} // namespace sluice::mining
