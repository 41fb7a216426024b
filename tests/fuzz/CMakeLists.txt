# Each NAME.seeds has a target NAME.c. With VIVACE_FUZZ it is linked with libFuzzer, and otherwise
# with a main() that replays a folder, so that any compiler's sanitizer build can run it.
add_library(fuzz_checks STATIC checks.c)
target_link_libraries(fuzz_checks PUBLIC libvivace)
if(VIVACE_FUZZ)
  target_link_options(fuzz_checks INTERFACE -fsanitize=fuzzer)
  # Only code that looks at text steers the fuzzer: coverage of the engines would just slow it.
  file(GLOB steering RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ../../src/io/*.c ../../src/rule/*.c
       ../../src/base/text.c ../../src/base/integer.c ../../src/analysis/census_file.c)
  target_compile_options(viewer PRIVATE -fsanitize=fuzzer-no-link)
  set_property(SOURCE ${steering} TARGET_DIRECTORY libvivace
               APPEND PROPERTY COMPILE_OPTIONS -fsanitize=fuzzer-no-link)
  # The wide kernels take Clang minutes to sanitize. The narrow ones have the same source.
  list(REMOVE_ITEM widths 16)
  foreach(width ${widths})
    target_compile_options(kernels_${width} PRIVATE -fno-sanitize=all -Wno-pass-failed)
  endforeach()
else()
  target_sources(fuzz_checks PRIVATE replay.c)
endif()

add_custom_target(fuzzers)
file(GLOB seed_files CONFIGURE_DEPENDS *.seeds)
foreach(seeds ${seed_files})
  get_filename_component(name ${seeds} NAME_WE)
  add_executable(fuzz_${name} EXCLUDE_FROM_ALL ${name}.c)
  target_link_libraries(fuzz_${name} PRIVATE fuzz_checks)
  add_dependencies(fuzzers fuzz_${name})
  if(VIVACE_SANITIZE MATCHES address AND NOT VIVACE_FUZZ)
    set_target_properties(fuzz_${name} PROPERTIES EXCLUDE_FROM_ALL OFF)
    add_test(NAME fuzz_${name} COMMAND /usr/bin/python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/run.py
             --replay ${CMAKE_CURRENT_BINARY_DIR} ${name})
  endif()
endforeach()
if(TARGET viewer)
  target_link_libraries(fuzz_viewer PRIVATE viewer)
endif()
