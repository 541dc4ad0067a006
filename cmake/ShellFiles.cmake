# The man page and the shells' completions, which the program writes from its own flags.
set(shell_files man=man/man1/clgauge.1 bash=bash-completion/completions/clgauge zsh=zsh/vendor-completions/_clgauge
  fish=fish/vendor_completions.d/clgauge.fish)
set(outputs "")
foreach(entry IN LISTS shell_files)
  string(REGEX MATCH "(.*)=(.*)/(.*)" unused ${entry})
  set(output ${PROJECT_BINARY_DIR}/generated/${CMAKE_MATCH_3})
  add_custom_command(OUTPUT ${output} COMMAND clgauge_program generate ${CMAKE_MATCH_1} > ${output}
    DEPENDS clgauge_program VERBATIM)
  install(FILES ${output} DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/${CMAKE_MATCH_2})
  list(APPEND outputs ${output})
endforeach()
add_custom_target(clgauge_shell_files ALL DEPENDS ${outputs})
