add_executable(acorn acorn.c)
target_link_libraries(acorn PRIVATE libvivace)

pkg_check_modules(NCURSES IMPORTED_TARGET ncurses)
if(NCURSES_FOUND)
  add_executable(scroll scroll.c)
  target_link_libraries(scroll PRIVATE libvivace PkgConfig::NCURSES)
endif()
