pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

set(oracle random_rules.c range_rules.c reference.c support.c tables.c)
add_library(test_support STATIC ${oracle} calls.c scenes.c team.c trials.c)
target_include_directories(test_support PUBLIC ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(test_support PUBLIC libvivace PkgConfig::CMOCKA)

# The oracle is not what the sanitizers are for, and would take most of their time.
set_source_files_properties(${oracle} PROPERTIES COMPILE_OPTIONS "-O3;-fno-sanitize=all")

# Each test_NAME.c is a program of its own, run in this folder.
file(GLOB test_sources CONFIGURE_DEPENDS test_*.c)
foreach(source ${test_sources})
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE test_support)
  add_test(NAME ${name} COMMAND ${name} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
endforeach()

# The linker sends these calls of the library's through sabotage.c, which makes them fail in turn.
set(sabotaged aligned_alloc calloc malloc realloc strdup free mmap mremap munmap open_memstream
              pthread_create open read write fsync close rename)
list(TRANSFORM sabotaged PREPEND LINKER:--wrap=)
target_sources(test_faults PRIVATE sabotage.c)
target_link_options(test_faults PRIVATE ${sabotaged})

add_test(NAME example COMMAND acorn)
set_tests_properties(example PROPERTIES PASS_REGULAR_EXPRESSION "633 cells")

# The command is tested from outside. Debian's pytest belongs to the system's Python.
if(NOT CMAKE_CROSSCOMPILING)
  set(pytest /usr/bin/python3 -B -m pytest -q -p no:cacheprovider)
  add_test(NAME cli COMMAND ${pytest} cli --ignore cli/test_view.py
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  add_test(NAME view COMMAND ${pytest} cli/test_view.py
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(cli view PROPERTIES ENVIRONMENT VIVACE=$<TARGET_FILE:vivace>)
endif()

if(TARGET python-package)
  add_test(NAME python COMMAND /usr/bin/python3 -B -m pytest -q -p no:cacheprovider python
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(python PROPERTIES ENVIRONMENT
    "PYTHONPATH=${PROJECT_BINARY_DIR}/python;VIVACE=$<TARGET_FILE:vivace>")
endif()

# Sanitizers and emulators need more address space than these tests allow.
if(NOT VIVACE_SANITIZE AND NOT VIVACE_GENERIC_VECTORS AND NOT CMAKE_CROSSCOMPILING)
  add_test(NAME limits COMMAND ${pytest} limits WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(limits PROPERTIES ENVIRONMENT
    "PYTHONPATH=${PROJECT_BINARY_DIR}/python:${PROJECT_SOURCE_DIR}/bench;VIVACE=$<TARGET_FILE:vivace>")
endif()

# test_cuda needs a GPU. Its twin runs the same kernels on the CPU, behind a stand-in for the driver.
set_tests_properties(test_cuda PROPERTIES SKIP_RETURN_CODE 77)
add_library(fake_cuda SHARED fake_cuda.c)
target_include_directories(fake_cuda PRIVATE ${PROJECT_SOURCE_DIR}/src)
set_target_properties(fake_cuda PROPERTIES
  OUTPUT_NAME cuda SOVERSION 1 C_VISIBILITY_PRESET default
  LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/fake)
add_executable(test_cuda_on_cpu test_cuda.c)
target_compile_definitions(test_cuda_on_cpu PRIVATE FAKE_GPU)
target_link_libraries(test_cuda_on_cpu PRIVATE test_support fake_cuda)
add_test(NAME test_cuda_on_cpu COMMAND test_cuda_on_cpu)

add_subdirectory(fuzz)
