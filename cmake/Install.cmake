include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

# Each component becomes a Debian package.
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME main)

# The public interface. What is installed here stays compatible.
set(public_headers
  clgauge.hpp
  core/device_info.hpp core/element_type.hpp core/error.hpp core/extent.hpp core/kernel_hints.hpp
  core/kernel_resources.hpp core/local_size.hpp core/step_result.hpp
  core/measurement.hpp core/random.hpp core/settings.hpp core/source.hpp core/version.hpp core/work.hpp
  opencl/argument.hpp opencl/buffer.hpp opencl/cl.hpp opencl/device.hpp opencl/errors.hpp opencl/event.hpp
  opencl/grid.hpp opencl/kernel.hpp opencl/session.hpp
  measure/measure.hpp measure/trial.hpp measure/verify.hpp
  results/tuning.hpp
  fixture/fixture.hpp
  tune/database.hpp tune/tune.hpp)
foreach(header IN LISTS public_headers)
  cmake_path(GET header PARENT_PATH folder)
  install(FILES src/clgauge/${header} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/clgauge/${folder})
endforeach()

set_target_properties(clgauge_main PROPERTIES EXPORT_NAME main)
set_target_properties(clgauge_interface PROPERTIES EXPORT_NAME interface)
install(TARGETS clgauge clgauge_main clgauge_interface EXPORT clgaugeTargets
  INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/clgauge)
install(EXPORT clgaugeTargets NAMESPACE clgauge:: DESTINATION ${package_folder})
write_basic_package_version_file(clgaugeConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/clgaugeConfig.cmake ${PROJECT_BINARY_DIR}/clgaugeConfigVersion.cmake DESTINATION ${package_folder})

if(CLGAUGE_BUILD_PROGRAM)
  install(TARGETS clgauge_program)
  install(TARGETS clgauge_layer clgauge_preload DESTINATION ${CMAKE_INSTALL_LIBDIR}/clgauge)
  install(FILES README.md TYPE DOC)
  install(DIRECTORY docs examples results TYPE DOC PATTERN build EXCLUDE)
  if(NOT CMAKE_CROSSCOMPILING)
    include(cmake/ShellFiles.cmake)
  endif()
  if(TARGET clgauge_mpi)
    install(TARGETS clgauge_mpi COMPONENT mpi)
  endif()
  if(TARGET clgauge_simulator)
    install(TARGETS clgauge_simulator DESTINATION ${CMAKE_INSTALL_LIBDIR}/clgauge COMPONENT simulator)
  endif()
  # A build has one CPack configuration, which belongs to the outermost project.
  if(PROJECT_IS_TOP_LEVEL)
    include(cmake/Package.cmake)
  endif()
endif()
