# OpenSSL is linked in if its archives need nothing else, as on Debian 12, whose plain install has
# no libssl. Some systems have no archives, and Debian 13's need zlib and zstd.
include(CheckCXXSourceCompiles)
include(CMakePushCheckState)

cmake_push_check_state(RESET)
set(CMAKE_REQUIRED_LIBRARIES -l:libssl.a -l:libcrypto.a Threads::Threads ${CMAKE_DL_LIBS})
check_cxx_source_compiles("
  #include <openssl/ssl.h>
  int main() { return SSL_CTX_new(TLS_client_method()) == nullptr; }" SLUICE_OPENSSL_STANDS_ALONE)
cmake_pop_check_state()

option(OPENSSL_USE_STATIC_LIBS "Link OpenSSL statically" ${SLUICE_OPENSSL_STANDS_ALONE})
find_package(OpenSSL 3 REQUIRED)
