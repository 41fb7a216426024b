# Programs that print a table each. They see only vivace.h.
foreach(name batch calls classic dense frames step window)
  add_executable(bench_${name} ${name}.c)
  set_target_properties(bench_${name} PROPERTIES OUTPUT_NAME ${name})
  target_link_libraries(bench_${name} PRIVATE libvivace)
endforeach()
