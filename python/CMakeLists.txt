# The package, importable from this folder of the build. It uses the stable ABI, so any CPython
# from 3.11 on can load it. An ordinary Python cannot load a sanitizer's or another CPU's code.
if(CMAKE_CROSSCOMPILING OR VIVACE_SANITIZE OR VIVACE_GENERIC_VECTORS)
  return()
endif()
if(NOT VIVACE_PYTHON_HEADERS)
  pkg_check_modules(PYTHON QUIET python3>=3.11)
  if(NOT PYTHON_FOUND)
    return()
  endif()
  set(VIVACE_PYTHON_HEADERS ${PYTHON_INCLUDE_DIRS})
endif()

set(package ${CMAKE_CURRENT_BINARY_DIR}/vivace)
file(GLOB extension_sources CONFIGURE_DEPENDS extension/*.c)
add_library(python_core MODULE ${extension_sources})
set_target_properties(python_core PROPERTIES
  PREFIX "" OUTPUT_NAME _core SUFFIX .abi3.so LIBRARY_OUTPUT_DIRECTORY ${package})
target_include_directories(python_core SYSTEM PRIVATE ${VIVACE_PYTHON_HEADERS})
target_link_libraries(python_core PRIVATE libvivace)
target_link_options(python_core PRIVATE LINKER:--exclude-libs,ALL LINKER:--as-needed)

file(GLOB modules CONFIGURE_DEPENDS vivace/*.py vivace/*.pyi vivace/py.typed)
add_custom_target(python-package ALL
  COMMAND ${CMAKE_COMMAND} -E copy_if_different ${modules} ${package} VERBATIM)
add_dependencies(python-package python_core)
