# OpenSSL is linked in if its archives need nothing else, as on Debian 12, whose plain install has
# no libssl. Some systems have no archives, and Debian 13's need zlib and zstd. A project that
# includes this one makes its own choice.
include(CheckCXXSourceCompiles)
include(CMakePushCheckState)

if(PROJECT_IS_TOP_LEVEL)
  set(openssl_hints HINTS ${OPENSSL_ROOT_DIR} ENV OPENSSL_ROOT_DIR PATH_SUFFIXES lib lib64 NO_CACHE)
  find_library(ssl_archive libssl.a ${openssl_hints})
  find_library(crypto_archive libcrypto.a ${openssl_hints})
  if(ssl_archive AND crypto_archive)
    cmake_push_check_state(RESET)
    set(CMAKE_REQUIRED_LIBRARIES ${ssl_archive} ${crypto_archive} Threads::Threads ${CMAKE_DL_LIBS})
    check_cxx_source_compiles("
      extern \"C\" void* SSL_CTX_new(const void*);
      int main() { return SSL_CTX_new(nullptr) == nullptr; }" SLUICE_OPENSSL_STANDS_ALONE)
    cmake_pop_check_state()
  endif()
  option(OPENSSL_USE_STATIC_LIBS "Link OpenSSL statically" ${SLUICE_OPENSSL_STANDS_ALONE})
endif()
find_package(OpenSSL 3 REQUIRED)
