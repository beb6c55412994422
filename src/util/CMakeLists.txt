sluice_add_sources(sluice disk_cache.cpp input_file.cpp output_file.cpp parse.cpp text.cpp typed.cpp)
# text.cpp compiles fmt, which must come before any use of it.
set_source_files_properties(text.cpp TARGET_DIRECTORY sluice PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
