// Compiled kernels on disk.
#pragma once

#include <functional>
#include <string>

namespace sluice {

/// The binary stored under `key`, or else compile()'s, which is then stored. The key must hold all
/// that the binary depends on: source, options, compiler version and device.
///
/// A damaged file or an unwritable folder costs a compilation, never an error. Several processes
/// may share the folder, which keeps the 256 binaries that were used last.
std::string cached_binary(const std::string& key, const std::function<std::string()>& compile);

} // namespace sluice
