# What the Python package carries: the program, its modules, and the libraries that a machine with only an OpenCL
# driver lacks.
set(modules clgauge_layer clgauge_preload)
if(TARGET clgauge_simulator)
  list(APPEND modules clgauge_simulator)
endif()
set_target_properties(clgauge_program PROPERTIES INSTALL_RPATH $ORIGIN/../lib/clgauge)
set_target_properties(${modules} PROPERTIES INSTALL_RPATH $ORIGIN)

install(TARGETS clgauge_program RUNTIME_DEPENDENCY_SET libraries COMPONENT python)
install(TARGETS ${modules} DESTINATION lib/clgauge COMPONENT python)
install(RUNTIME_DEPENDENCY_SET libraries DESTINATION lib/clgauge COMPONENT python
  PRE_INCLUDE_REGEXES "^lib(benchmark|fmt)\\." PRE_EXCLUDE_REGEXES ".")
foreach(package libbenchmark-dev libfmt-dev)
  install(FILES /usr/share/doc/${package}/copyright DESTINATION licenses RENAME ${package} COMPONENT python OPTIONAL)
endforeach()
