find_package(tomlplusplus REQUIRED)
pkg_check_modules(tinygltf REQUIRED IMPORTED_TARGET tinygltf)
pkg_check_modules(draco REQUIRED IMPORTED_TARGET GLOBAL draco)
find_package(meshoptimizer REQUIRED)
find_package(PNG REQUIRED)

# The built-in range and the arsenal are game files, compiled in.
set(range_file ${PROJECT_SOURCE_DIR}/examples/range.toml)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${range_file} arsenal.toml)
file(READ ${range_file} range_text)
file(READ arsenal.toml arsenal_text)
configure_file(built_in_texts.cpp.in built_in_texts.cpp @ONLY)

truearc_library(load
  SOURCES draco_mesh.cpp file_path.cpp game_file.cpp gltf.cpp gltf_accessor.cpp gltf_file.cpp
          gltf_preflight.cpp gltf_primitive.cpp heightmap.cpp heightmap_png.cpp json.cpp
          level_file.cpp meshopt_stream.cpp name_filter.cpp obj.cpp palette.cpp player_table.cpp
          polygon.cpp presets.cpp progress.cpp scenario_file.cpp terrain_table.cpp text.cpp
          toml_table.cpp weapon_table.cpp world_table.cpp
          ${CMAKE_CURRENT_BINARY_DIR}/built_in_texts.cpp
  LAYERS match
  PUBLIC fmt::fmt nlohmann_json::nlohmann_json
  PRIVATE tomlplusplus::tomlplusplus PkgConfig::tinygltf PkgConfig::draco
          meshoptimizer::meshoptimizer PNG::PNG)
truearc_embeddable(load)
