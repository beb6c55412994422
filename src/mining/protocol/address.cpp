#include "mining/protocol/address.hpp"

#include "reference/sha256.hpp"
#include "util/bytes.hpp"
#include "util/parse.hpp"
#include "util/text.hpp"

#include <algorithm>

namespace sluice::mining {
namespace {

constexpr std::size_t max_address_length = 120;
constexpr std::string_view bech32_alphabet = "qpzry9x8gf2tvdw0s3jn54khce6mua7l";
constexpr u32 bech32m_checksum = 0x2bc830a3;

[[noreturn]] void refuse(const std::string& why) { throw InputError("payout", why); }

unsigned digit_of(char c, std::string_view alphabet) {
    const std::size_t digit = alphabet.find(c);
    if (digit == std::string_view::npos) {
        refuse(format("{} cannot be part of this address", quote({&c, 1})));
    }
    return static_cast<unsigned>(digit);
}

/// Returns the version and the hash that the address holds, without its checksum.
Bytes base58_payload(std::string_view address) {
    Bytes number;
    for (const char c : address) {
        unsigned carry = digit_of(c, "123456789ABCDEFGHJKLMNPQRSTUVWXYZabcdefghijkmnopqrstuvwxyz");
        for (auto byte = number.rbegin(); byte != number.rend(); ++byte, carry >>= 8U) {
            carry += 58U * *byte;
            *byte = static_cast<u8>(carry);
        }
        if (carry != 0) {
            number.insert(number.begin(), static_cast<u8>(carry));
        }
    }
    // Each leading 1 stands for a zero byte.
    Bytes payload(std::min(address.find_first_not_of('1'), address.size()));
    append(payload, number);
    const std::size_t size = payload.size() - 4;
    if (payload.size() < 25 || load_be32(reference::sha256d(std::span(payload).first(size)), 0) !=
                                   load_be32(payload, size)) {
        refuse("fails its checksum");
    }
    // Anything longer could be a private key, which must not be sent anywhere.
    if (size > 24) {
        refuse("is too long for an address; is it a key?");
    }
    payload.resize(size);
    return payload;
}

Payout base58_payout(std::string_view address) {
    const Bytes payload = base58_payload(address);
    const auto is_one_of = [&](std::initializer_list<u8> versions) {
        return payload.size() == 21 && std::ranges::find(versions, payload[0]) != versions.end();
    };
    const bool pays_key = is_one_of({0x00, 0x6f, 0x30});
    if (!pays_key && !is_one_of({0x05, 0xc4, 0x32, 0x3a})) {
        return {{}, true};
    }
    Bytes script = pays_key ? Bytes{0x76, 0xa9, 20} : Bytes{0xa9, 20};
    append(script, std::span(payload).subspan(1));
    append(script, pays_key ? Bytes{0x88, 0xac} : Bytes{0x87});
    return {script, is_one_of({0x30, 0x32, 0x3a})};
}

/// Computes the checksum that BIP 173 defines.
u32 bech32_checksum(std::string_view prefix, const std::vector<unsigned>& digits) {
    constexpr std::array<u32, 5> generator{0x3b6a57b2, 0x26508e6d, 0x1ea119fa, 0x3d4233dd,
                                           0x2a1462b3};
    u32 sum = 1;
    const auto add = [&](unsigned digit) {
        const u32 top = sum >> 25U;
        sum = ((sum & 0x1ffffffU) << 5U) ^ digit;
        for (unsigned i = 0; i < generator.size(); ++i) {
            sum ^= ((top >> i) & 1U) * generator[i];
        }
    };
    std::ranges::for_each(prefix, [&](char c) { add(static_cast<u8>(c) / 32U); });
    add(0);
    std::ranges::for_each(prefix, [&](char c) { add(static_cast<u8>(c) % 32U); });
    std::ranges::for_each(digits, add);
    return sum;
}

std::vector<unsigned> bech32_digits(std::string_view data) {
    std::vector<unsigned> digits(data.size());
    std::ranges::transform(data, digits.begin(),
                           [](char c) { return digit_of(c, bech32_alphabet); });
    return digits;
}

/// Whether this is a bech32, bech32m or CashAddr address, whatever its prefix.
bool is_base32_address(std::string_view lower) {
    const std::string_view data = lower.substr(lower.find_last_of("1:") + 1);
    if (data.find_first_not_of(bech32_alphabet) != std::string_view::npos || data.size() < 7) {
        return false;
    }
    const std::string_view prefix = lower.substr(0, lower.size() - data.size());
    if (!prefix.ends_with('1')) {
        return data.size() >= 42;
    }
    const u32 sum = bech32_checksum(prefix.substr(0, prefix.size() - 1), bech32_digits(data));
    return sum == 1 || sum == bech32m_checksum;
}

Bytes segwit_script(std::string_view prefix, std::string_view data) {
    const std::vector<unsigned> digits = bech32_digits(data);
    // Witness version 0 has a bech32 checksum, and later versions have a bech32m one (BIP 350).
    if (digits.size() < 7 ||
        bech32_checksum(prefix, digits) != (digits[0] == 0 ? 1 : bech32m_checksum)) {
        refuse("fails its checksum");
    }
    Bytes program;
    unsigned pending = 0;
    unsigned bits = 0;
    for (const unsigned digit : std::span(digits).subspan(1, digits.size() - 7)) {
        pending = (pending << 5U) | digit;
        if (bits += 5; bits >= 8) {
            bits -= 8;
            program.push_back(static_cast<u8>(pending >> bits));
            pending &= (1U << bits) - 1;
        }
    }
    // An output with any other version or length could be spent by anyone.
    const bool is_defined =
        digits[0] <= 1 && (program.size() == 32 || (digits[0] == 0 && program.size() == 20));
    if (!is_defined || bits > 4 || pending != 0) {
        refuse("is not a segwit version 0 or a taproot address");
    }
    Bytes script{static_cast<u8>(digits[0] == 0 ? 0 : 0x51), static_cast<u8>(program.size())};
    append(script, program);
    return script;
}

} // namespace

Payout payout_for(std::string_view address) {
    if (address.size() > max_address_length) {
        refuse("is too long for an address");
    }
    const std::string lower = lower_case(address);
    for (const std::string prefix : {"bc", "tb", "bcrt", "ltc", "tltc", "rltc"}) {
        if (!lower.starts_with(prefix + "1")) {
            continue;
        }
        if (lower != address &&
            std::ranges::any_of(address, [](unsigned char c) { return std::islower(c) != 0; })) {
            refuse("mixes upper and lower case");
        }
        return {segwit_script(prefix, std::string_view(lower).substr(prefix.size() + 1))};
    }
    return is_base32_address(lower) ? Payout{{}, true} : base58_payout(address);
}

} // namespace sluice::mining
