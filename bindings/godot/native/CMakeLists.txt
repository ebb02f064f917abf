# Godot writes the header of its extension interface, so nothing of Godot's is kept here.
set(interface_folder ${CMAKE_CURRENT_BINARY_DIR}/interface)
file(MAKE_DIRECTORY ${interface_folder})
add_custom_command(OUTPUT ${interface_folder}/gdextension_interface.h
  COMMAND ${TRUEARC_GODOT} --headless --quiet --dump-gdextension-interface
  WORKING_DIRECTORY ${interface_folder}
  COMMENT "Asking Godot for its extension interface")

set(arsenal_file ${PROJECT_SOURCE_DIR}/sim/load/arsenal.toml)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${arsenal_file})
file(READ ${arsenal_file} arsenal_text)
string(REGEX REPLACE "#[^\n]*" "" arsenal_text "${arsenal_text}")
configure_file(arsenal.cpp.in arsenal.cpp @ONLY)

add_library(truearc_godot MODULE engine.cpp entry.cpp methods.cpp native_class.cpp variant.cpp
  ${CMAKE_CURRENT_BINARY_DIR}/arsenal.cpp ${interface_folder}/gdextension_interface.h)
truearc_compile_alone(${CMAKE_CURRENT_BINARY_DIR}/arsenal.cpp)
target_compile_features(truearc_godot PRIVATE cxx_std_20)
target_include_directories(truearc_godot PRIVATE ${PROJECT_SOURCE_DIR})
target_include_directories(truearc_godot SYSTEM PRIVATE ${interface_folder})
target_link_libraries(truearc_godot PRIVATE truearc_c)
set_target_properties(truearc_godot PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/$<IF:$<BOOL:${WIN32}>,bin,lib>)
if(TRUEARC_PORTABLE)
  set_target_properties(truearc_godot PROPERTIES BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH $ORIGIN)
endif()
truearc_embeddable(godot)
truearc_shared(truearc_godot)
truearc_warnings(truearc_godot)
