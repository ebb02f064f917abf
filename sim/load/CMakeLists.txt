pkg_check_modules(tinygltf REQUIRED IMPORTED_TARGET tinygltf)
pkg_check_modules(draco REQUIRED IMPORTED_TARGET GLOBAL draco)
find_package(meshoptimizer REQUIRED)
find_package(PNG REQUIRED)

# The built-in range, the arsenal and the schema's outline are compiled in.
set(range_file ${PROJECT_SOURCE_DIR}/examples/range.toml)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS
  ${range_file} arsenal.toml game_schema.json)
file(READ ${range_file} range_text)
file(READ arsenal.toml arsenal_text)
file(READ game_schema.json schema_text)
configure_file(built_in_texts.cpp.in built_in_texts.cpp @ONLY)

truearc_library(load
  SOURCES body_table.cpp bone_table.cpp clip_table.cpp draco_mesh.cpp
          drawn_meshes.cpp format_1_level.cpp game_file.cpp game_schema.cpp gltf.cpp gltf_accessor.cpp
          gltf_animation.cpp gltf_collider.cpp gltf_collider_mesh.cpp gltf_deformer.cpp
          gltf_file.cpp gltf_node.cpp gltf_preflight.cpp gltf_primitive.cpp heightmap.cpp
          heightmap_png.cpp heightmap_raw.cpp level_file.cpp material_table.cpp mesh_part.cpp
          meshopt_stream.cpp model_file.cpp model_shapes.cpp name_filter.cpp obj.cpp part_table.cpp
          polygon.cpp presets.cpp progress.cpp scenario_file.cpp scenario_targets.cpp shape_mesh.cpp
          weapon_table.cpp world_table.cpp ${CMAKE_CURRENT_BINARY_DIR}/built_in_texts.cpp
  LAYERS match text
  PRIVATE PkgConfig::tinygltf PkgConfig::draco
          meshoptimizer::meshoptimizer PNG::PNG)
truearc_compile_alone(${CMAKE_CURRENT_BINARY_DIR}/built_in_texts.cpp)
truearc_embeddable(load)
