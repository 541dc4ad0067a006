# A library that is loaded into other people's programs: it exports and links only what it must.
function(clgauge_add_injected_library target folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  set(exports ${PROJECT_SOURCE_DIR}/${folder}/exports.map)
  add_library(${target} MODULE ${sources} ${ARGN})
  clgauge_apply_settings(${target})
  target_link_libraries(${target} PRIVATE ${CMAKE_DL_LIBS})
  # nodelete: a loader may close the layer while its exit and fork handlers are still registered.
  target_link_options(${target} PRIVATE
    LINKER:--version-script=${exports} LINKER:--as-needed LINKER:-z,nodelete)
  set_target_properties(${target} PROPERTIES LINK_DEPENDS ${exports})
endfunction()

clgauge_add_injected_library(clgauge_layer src/clgauge/trace/layer $<TARGET_OBJECTS:clgauge_base>)
clgauge_add_injected_library(clgauge_preload src/clgauge/trace/preload)
add_dependencies(clgauge_program clgauge_layer clgauge_preload)

clgauge_embed(clgauge_commands embedded_recipes.inc src/clgauge/trace/host/recipes/*.json)

target_link_libraries(clgauge_program PRIVATE ${CMAKE_DL_LIBS})
