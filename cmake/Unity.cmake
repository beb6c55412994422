# Compiles the files of each folder as one. Most of a file's time goes on the same standard headers
# and templates, so this more than halves a build. It asks that private names differ within a folder.
# -DSLUICE_UNITY=OFF compiles them apart, which shows a missing #include.

function(sluice_unite_folders target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${SLUICE_UNITY} UNITY_BUILD_MODE GROUP)
  set_target_properties(${target} PROPERTIES UNITY_BUILD_CODE_BEFORE_INCLUDE
                                             "// NOLINTNEXTLINE(bugprone-suspicious-include)")
  foreach(source IN LISTS ARGN)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()
