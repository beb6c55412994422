// The names that a file gets with #include <sluice.h>.
#pragma once

#include "function/c/provided_names.hpp"
#include "platform/ints.hpp"

namespace sluice::function {

inline constexpr const char* helper_header = "sluice.h";

/// Their definitions call only functions whose names start with __sluice_.
const std::vector<ProvidedName>& helper_names();

/// Returns the C that computes each hash NAME as __sluice_NAME, for sluice's own translation.
std::string hash_sources();

/// Returns the C that defines the same functions for the system's compiler. They call
/// hash_with_reference, so the two builds of a file share no code for a hash.
std::string hash_forwarders();

/// Computes the hash that has this position in the registry.
void hash_with_reference(unsigned number, const u8* message, unsigned size, u8* digest);

} // namespace sluice::function
