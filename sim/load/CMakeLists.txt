find_package(tomlplusplus REQUIRED)
pkg_check_modules(tinygltf REQUIRED IMPORTED_TARGET tinygltf)

# The built-in range and the arsenal are game files, compiled in.
set(range_file ${PROJECT_SOURCE_DIR}/examples/range.toml)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${range_file} arsenal.toml)
file(READ ${range_file} range_text)
file(READ arsenal.toml arsenal_text)
configure_file(built_in_texts.cpp.in built_in_texts.cpp @ONLY)

truearc_library(load
  SOURCES game_file.cpp gltf.cpp gltf_accessor.cpp gltf_preflight.cpp json.cpp level_file.cpp
          obj.cpp palette.cpp player_table.cpp polygon.cpp presets.cpp scenario_file.cpp text.cpp
          toml_table.cpp weapon_table.cpp world_table.cpp
          ${CMAKE_CURRENT_BINARY_DIR}/built_in_texts.cpp
  LAYERS match
  PUBLIC fmt::fmt nlohmann_json::nlohmann_json
  PRIVATE tomlplusplus::tomlplusplus PkgConfig::tinygltf)
