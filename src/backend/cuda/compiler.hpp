// Compiles the kernel dialect for one NVIDIA architecture. It needs NVRTC, but no driver or GPU.
#pragma once

#include "backend/cuda/nvrtc.hpp"

#include <string>
#include <vector>

namespace sluice::cuda {

/// What an installed NVRTC can do.
struct NvrtcVersion {
    int major = 0;
    int minor = 0;
    std::vector<int> architectures; ///< Rising; 90 stands for sm_90.

    /// "sm_NN" for machine code; "compute_NN" for PTX, which the driver finishes, when the card is
    /// newer than this NVRTC; empty when the card is too old, or the driver is.
    [[nodiscard]] std::string target_for(int architecture, int driver_major) const;
};

class Compiler {
public:
    /// Finds an NVRTC that suits the card and the driver's CUDA version. Throws DeviceError, naming
    /// the version to install, if there is none.
    Compiler(int architecture, int driver_major);

    struct Output {
        std::string binary;
        std::string log; ///< Has the counts of registers and spills.
    };
    /// A `register_cap` of 0 means none. Throws DeviceError with the compiler's messages.
    [[nodiscard]] Output compile(const std::string& source, unsigned register_cap) const;

    /// compile()'s binary, through the cache on disk.
    [[nodiscard]] std::string binary(const std::string& source, unsigned register_cap) const;

    [[nodiscard]] const NvrtcVersion& version() const { return version_; }

private:
    [[nodiscard]] std::vector<std::string> options(unsigned register_cap) const;

    Nvrtc nvrtc_;
    NvrtcVersion version_;
    std::string target_;
};

} // namespace sluice::cuda
