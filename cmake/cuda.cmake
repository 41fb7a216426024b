# The GPU kernels, compiled into one image that the library embeds. Nothing of CUDA is linked.
option(VIVACE_CUDA "Compile the GPU kernels if nvcc is found" ON)
set(VIVACE_CUDA_ARCHITECTURES "80;90" CACHE STRING
    "GPUs to compile for; the driver translates the kernels for any other on first use")

target_link_libraries(libvivace PUBLIC ${CMAKE_DL_LIBS})
if(NOT VIVACE_CUDA)
  return()
endif()
find_program(VIVACE_NVCC nvcc PATHS /usr/local/cuda/bin)
# An nvcc before version 12, or one that refuses the host's compiler, must not break the build.
execute_process(COMMAND ${VIVACE_NVCC} -std=c++20 -x cu -E /dev/null
                RESULT_VARIABLE nvcc_failed OUTPUT_QUIET ERROR_VARIABLE nvcc_complaint)
if(nvcc_failed)
  if(VIVACE_NVCC)
    message(WARNING "Building without the GPU kernels, as ${VIVACE_NVCC} fails: ${nvcc_complaint}")
  endif()
  return()
endif()

set(nvcc_command ${VIVACE_NVCC} -std=c++20)
if(VIVACE_WERROR)
  list(APPEND nvcc_command -Werror=all-warnings)
endif()
set(targets -gencode=arch=compute_75,code=compute_75)
foreach(number ${VIVACE_CUDA_ARCHITECTURES})
  list(APPEND targets -gencode=arch=compute_${number},code=sm_${number})
endforeach()

set(folder ${PROJECT_SOURCE_DIR}/src/engine/cuda)
file(GLOB device_sources CONFIGURE_DEPENDS ${folder}/device/*)
function(compile_kernels output)
  add_custom_command(
    OUTPUT ${output}
    COMMAND ${nvcc_command} ${ARGN} -I${PROJECT_SOURCE_DIR}/src -o ${output} ${folder}/device/kernels.cu
    DEPENDS ${device_sources} ${folder}/api.h ${folder}/jobs.h src/kernel/circuit.h src/kernel/logic.h
    VERBATIM)
endfunction()
set(image ${PROJECT_BINARY_DIR}/kernels.fatbin)
set(ptx ${PROJECT_BINARY_DIR}/tailored.ptx)
compile_kernels(${image} ${targets} -fatbin)
compile_kernels(${ptx} -arch=compute_75 -DVV_TAILORED -ptx)
set_source_files_properties(${folder}/image.c PROPERTIES
  OBJECT_DEPENDS "${image};${ptx}"
  COMPILE_DEFINITIONS "VV_GPU_IMAGE_FILE=\"${image}\";VV_GPU_PTX_FILE=\"${ptx}\"")

# The benchmark has a kernel of its own and links CUDA's runtime, so it is built only on request.
set(benchmark ${PROJECT_BINARY_DIR}/bench/cuda)
add_custom_command(
  OUTPUT ${benchmark}
  COMMAND ${nvcc_command} ${targets} -I${PROJECT_SOURCE_DIR}/include -o ${benchmark}
          ${PROJECT_SOURCE_DIR}/bench/cuda.cu $<TARGET_FILE:libvivace> ${LIBRARY_NEEDS_LDFLAGS}
  DEPENDS bench/cuda.cu bench/stopwatch.h libvivace
  VERBATIM)
add_custom_target(bench_cuda DEPENDS ${benchmark})
