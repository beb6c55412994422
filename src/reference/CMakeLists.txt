set(references autolykos2.cpp blake2b.cpp blake3.cpp blake512.cpp ciphers.cpp contract_address.cpp
               ethash.cpp fishhash.cpp groestl512.cpp heavycoin.cpp hefty1.cpp keccak.cpp
               openssl_hash.cpp progpow.cpp)
sluice_add_sources(sluice ${references})

# The references build light caches and verify hits, which takes minutes unoptimised.
set_source_files_properties(${references} TARGET_DIRECTORY sluice PROPERTIES COMPILE_OPTIONS -O2)
