# Each line adds an algorithm's folder to the build and to the registry, in the order in which the
# help lists them.
set(folders
  sha256
  sha1
  sha512
  md5
  keccak
  blake2b
  blake3
  create2
  heavy
  ethash
  progpow
  autolykos2
  fishhash
  rc4
  aes
)

foreach(folder IN LISTS folders)
  add_subdirectory(${folder})
  string(APPEND includes "#include \"algorithm/${folder}/algorithm.hpp\"\n")
  string(APPEND calls "${folder}::algorithms(), ")
endforeach()
configure_file(registry.cpp.in registry.cpp @ONLY)
target_sources(sluice PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/registry.cpp)
