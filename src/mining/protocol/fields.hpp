// Reads the fields of a pool's messages. Each reader throws BadMessage, naming the field, if the
// value is missing or malformed.
#pragma once

#include "platform/ints.hpp"
#include "sluice/types.hpp"

#include <nlohmann/json.hpp>

namespace sluice::mining {

using Json = nlohmann::json;

/// A message cannot be used. It is skipped, and the connection stays open.
class BadMessage : public Error {
public:
    using Error::Error;
};

/// A JSON value that may be absent, with the name that an error message should use for it. The
/// value must outlive the JsonField.
class JsonField {
public:
    JsonField(const Json* value, std::string name) : value_(value), name_(std::move(name)) {}

    /// Both forms return an absent field if there is no such element or member.
    [[nodiscard]] JsonField at(std::size_t index, const std::string& name) const;
    [[nodiscard]] JsonField at(const std::string& member) const;

    /// Whether the value is present and not null.
    [[nodiscard]] bool exists() const { return value_ != nullptr && !value_->is_null(); }
    [[nodiscard]] bool is_true() const { return exists() && *value_ == true; }
    [[nodiscard]] bool is_list() const { return exists() && value_->is_array(); }
    [[nodiscard]] const Json& json() const;

    /// Reads an array of at most `max` elements.
    [[nodiscard]] std::vector<JsonField> list(std::size_t max) const;
    /// Reads a string of at most 1,024 bytes.
    [[nodiscard]] std::string text() const;
    /// Reads a JSON number, or a string that is in decimal or starts with "0x".
    [[nodiscard]] u64 integer(u64 max) const;
    /// Reads `min` to `max` hex digits, and returns them in lower case without any "0x".
    [[nodiscard]] std::string digits(std::size_t min, std::size_t max) const;
    /// Reads `min` to `max` bytes in hex.
    [[nodiscard]] Bytes bytes(std::size_t min, std::size_t max) const;
    [[nodiscard]] Bytes bytes(std::size_t size) const { return bytes(size, size); }
    /// Reads a target of up to 64 hex digits, which must not be zero.
    [[nodiscard]] Digest target() const;
    /// Reads a target from a string of up to 78 decimal digits, which must not be zero.
    [[nodiscard]] Digest decimal_target() const;
    /// Reads a difficulty, and returns its target.
    [[nodiscard]] Digest difficulty() const;

    /// Throws BadMessage. `why` continues a sentence whose subject is the field: "is not hex".
    [[noreturn]] void refuse(const std::string& why) const;

private:
    const Json* value_;
    std::string name_;
};

/// Throws BadMessage unless `text` is one JSON object, nested at most `max_json_depth` deep.
Json parse_message(std::string_view text);

/// Returns `json` on one line. Bytes that are not valid UTF-8 are replaced.
std::string dump(const Json& json);

/// Returns the text of a reply's error, in any of the forms that pools use, or "" if it has none.
std::string error_in(const JsonField& reply);

/// Returns the target of a positive difficulty on Bitcoin's scale. It is exact but for rounding
/// down, and at most 2^256 - 1.
Digest target_of_difficulty(double difficulty);

/// Returns `target` times `factor`, or 2^256 - 1 if that is less.
Digest scaled_target(const Digest& target, u64 factor);

/// Returns a target in decimal.
std::string decimal_of(const Digest& target);

} // namespace sluice::mining
