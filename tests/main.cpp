#include "support/program.hpp"

#include <gmock/gmock.h>

#include <cstdlib>

int main(int argc, char** argv) {
    // Compiled kernels are kept beside the tests, and the user's own caches are left alone.
    setenv("XDG_CACHE_HOME", (sluice::test::build_directory() / "test-cache").c_str(), 1);
    // PoCL would compile each kernel a second time, for its block size.
    setenv("POCL_WORK_GROUP_SPECIALIZATION", "0", 0);
    testing::InitGoogleMock(&argc, argv);
    return RUN_ALL_TESTS();
}
