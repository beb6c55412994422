// How an index is written into a message.
#pragma once

#include "core/range.hpp"

#include <optional>
#include <string_view>

namespace sluice {

/// Every format writes the index as digits in some base. The binary formats use base 256.
class NonceFormat {
public:
    static constexpr unsigned max_digits = 64;

    /// Takes the names that Puzzle::nonce lists. Throws InputError.
    explicit NonceFormat(std::string_view name);

    /// Returns the indices that this format can write.
    [[nodiscard]] Range domain() const;

    /// A run of indices whose nonces have the same length.
    struct Width {
        Range range;
        unsigned digits = 0;
    };
    [[nodiscard]] Width width_at(u64 index) const;

    [[nodiscard]] Bytes write(u64 index) const;
    /// Returns the nonce for display: a text nonce as it is, and a binary one in hex.
    [[nodiscard]] std::string show(u64 index) const;

    [[nodiscard]] const Bytes& alphabet() const { return alphabet_; }
    [[nodiscard]] bool lowest_digit_first() const { return lowest_digit_first_; }

    /// Returns a warning if the alphabet is unlikely to be the one that the user meant.
    [[nodiscard]] const std::optional<std::string>& caveat() const { return caveat_; }

private:
    void read_alphabet(std::string_view description, bool has_ranges);
    /// Returns the base to the power `digits`, or 2^64 if that is less.
    [[nodiscard]] Count capacity(unsigned digits) const;

    Bytes alphabet_;
    unsigned fixed_digits_ = 0; // 0 means as few digits as the index needs.
    bool lowest_digit_first_ = false;
    std::optional<std::string> caveat_;
};

} // namespace sluice
