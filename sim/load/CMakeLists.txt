find_package(tomlplusplus REQUIRED)
pkg_check_modules(tinygltf REQUIRED IMPORTED_TARGET tinygltf)

# The built-in range is the example game file, compiled in.
set(range_file ${PROJECT_SOURCE_DIR}/examples/range.toml)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${range_file})
file(READ ${range_file} range_text)
configure_file(range_text.cpp.in range_text.cpp @ONLY)

truearc_library(load
  SOURCES game_file.cpp gltf.cpp gltf_accessor.cpp gltf_preflight.cpp json.cpp level_file.cpp
          obj.cpp polygon.cpp scenario_file.cpp text.cpp toml_table.cpp weapon_table.cpp
          world_table.cpp ${CMAKE_CURRENT_BINARY_DIR}/range_text.cpp
  LAYERS match
  PUBLIC fmt::fmt nlohmann_json::nlohmann_json
  PRIVATE tomlplusplus::tomlplusplus PkgConfig::tinygltf)
