// Reads a contract's init code from the files that compilers write. docs/create2.md lists them.
#pragma once

#include "sluice/types.hpp"

#include <optional>
#include <string_view>

namespace sluice::options {

struct InitCode {
    Bytes bytes;
    /// How many arguments the constructor takes. It is empty if the file has no ABI to say so.
    std::optional<std::size_t> constructor_inputs;
    bool is_joined = false; ///< Whether the text had several values that start with 0x.
};

/// Throws InputError, naming `option`, unless `text` holds the linked code of exactly one contract.
InitCode parse_init_code(const std::string& option, std::string_view text);

/// Does the same for a file of up to 64 MiB, or for standard input if `path` is "-".
InitCode read_init_code(const std::string& option, const std::string& path);

} // namespace sluice::options
