add_library(truearc_yard STATIC support/rigs.cpp support/yard.cpp)
target_link_libraries(truearc_yard PUBLIC TrueArc::sim)
truearc_warnings(truearc_yard)

add_subdirectory(pinned)
if(NOT TRUEARC_PROGRAMS)
  return()
endif()
find_package(meshoptimizer REQUIRED)
find_package(PNG REQUIRED)
add_library(truearc_level_samples STATIC support/level_samples.cpp)
target_link_libraries(truearc_level_samples
  PUBLIC truearc_load PRIVATE PkgConfig::draco meshoptimizer::meshoptimizer PNG::PNG)
truearc_warnings(truearc_level_samples)

if(TRUEARC_GODOT)
  add_test(NAME godot COMMAND ${PROJECT_SOURCE_DIR}/scripts/godot-test.sh)
endif()

add_subdirectory(fuzz)
if(TRUEARC_FUZZ)
  return()
endif()
add_library(truearc_bench_support STATIC support/outdoor_level.cpp support/scalar_step.cpp)
target_link_libraries(truearc_bench_support PUBLIC truearc_yard)
truearc_warnings(truearc_bench_support)
if(TRUEARC_C_API)
  add_subdirectory(bench)
endif()
truearc_program(truearc-grenades SOURCES system/grenade_soak.cpp LINK truearc_load)
truearc_program(truearc-replication SOURCES system/replication_study.cpp LINK truearc_hosting fmt::fmt)
truearc_program(truearc-fog
  SOURCES system/fog_study.cpp support/allocation_count.cpp support/sight_audit.cpp support/virtual_game.cpp
  LINK truearc_hosting truearc_bots truearc_load fmt::fmt)
truearc_program(truearc-viewer-host SOURCES system/viewer_host.cpp LINK truearc_client truearc_udp truearc_text)

find_package(GTest REQUIRED)
find_package(hwy REQUIRED)
find_package(rapidcheck REQUIRED)
include(GoogleTest)

truearc_program(truearc-tests
  SOURCES
    support/allocation_count.cpp
    support/firing_range.cpp
    support/oracle.cpp
    support/process.cpp
    support/scratch_folder.cpp
    support/sight_audit.cpp
    support/stand_in_sidecar.cpp
    support/virtual_game.cpp
    sim/allocation_test.cpp
    sim/artist_mesh_test.cpp
    sim/body_test.cpp
    sim/body_table_test.cpp
    sim/bounce_test.cpp
    sim/bounded_work_test.cpp
    sim/detonation_test.cpp
    sim/fields_test.cpp
    sim/flight_test.cpp
    sim/forces_test.cpp
    sim/game_file_test.cpp
    sim/game_include_test.cpp
    sim/game_schema_test.cpp
    sim/gltf_collider_test.cpp
    sim/gltf_deformer_test.cpp
    sim/id_map_test.cpp
    sim/instant_shot_test.cpp
    sim/level_check_test.cpp
    sim/level_file_test.cpp
    sim/long_range_test.cpp
    sim/match_test.cpp
    sim/math_test.cpp
    sim/medium_test.cpp
    sim/mover_test.cpp
    sim/moving_target_test.cpp
    sim/oracle_test.cpp
    sim/order_test.cpp
    sim/penetration_test.cpp
    sim/property_test.cpp
    sim/proximity_test.cpp
    sim/range_table_test.cpp
    sim/rewind_test.cpp
    sim/rocket_and_shell_test.cpp
    sim/round_test.cpp
    sim/saved_state_test.cpp
    sim/sticking_test.cpp
    sim/targets_test.cpp
    sim/terrain_test.cpp
    sim/world_change_test.cpp
    sim/world_table_test.cpp
    sim/world_test.cpp
    protocol/channel_test.cpp
    protocol/checkpoint_test.cpp
    protocol/delta_frame_test.cpp
    protocol/game_messages_test.cpp
    protocol/messages_test.cpp
    protocol/netcode_test.cpp
    protocol/packed_bulletin_test.cpp
    protocol/posture_test.cpp
    server/agones_test.cpp
    server/ammo_test.cpp
    server/body_check_test.cpp
    server/burst_test.cpp
    server/cheat_test.cpp
    server/fair_play_test.cpp
    server/fog_test.cpp
    server/game_message_test.cpp
    server/hiccup_test.cpp
    server/host_absence_test.cpp
    server/host_query_test.cpp
    server/host_test.cpp
    server/hosting_test.cpp
    server/http_listener_test.cpp
    server/http_test.cpp
    server/interest_test.cpp
    server/push_test.cpp
    server/replay_test.cpp
    server/reset_test.cpp
    server/room_test.cpp
    server/round_cheat_test.cpp
    server/round_report_test.cpp
    server/service_test.cpp
    server/shot_report_test.cpp
    server/socket_test.cpp
    server/target_state_test.cpp
    server/viewer_test.cpp
    server/visibility_test.cpp
    client-sim/bot_test.cpp
    client-sim/client_test.cpp
    client-sim/simulating_test.cpp
    system/animated_play_test.cpp
    system/cli_test.cpp
    system/fairness_test.cpp
    system/inspect_test.cpp
    system/lossy_link_test.cpp
    system/operation_test.cpp
    system/ordnance_test.cpp
    system/udp_test.cpp
  LINK truearc_yard truearc_cli truearc_bots truearc_highway asio_headers PkgConfig::httplib
       truearc_bench_support truearc_level_samples rapidcheck GTest::gtest_main)
# What takes time to run is in the libraries. Optimising the assertions only takes time to build.
target_compile_options(truearc-tests PRIVATE -O0)
set_property(TARGET truearc-tests PROPERTY UNITY_BUILD_BATCH_SIZE 10)
set_property(SOURCE support/oracle.cpp support/virtual_game.cpp sim/oracle_test.cpp
  PROPERTY COMPILE_OPTIONS -O2)
# On one file only, so that a compiler cache serves the rest in any checkout.
set_property(SOURCE support/process.cpp PROPERTY COMPILE_DEFINITIONS
  TRUEARC_SOURCE_DIR="${PROJECT_SOURCE_DIR}" TRUEARC_BIN_DIR="${PROJECT_BINARY_DIR}/bin")
add_dependencies(truearc-tests truearc truearc-bots)
gtest_discover_tests(truearc-tests DISCOVERY_MODE PRE_TEST)

get_property(layer_rules GLOBAL PROPERTY TRUEARC_LAYER_RULES)
list(JOIN layer_rules "|" layer_rules)
add_test(NAME layering
  COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -DRULES=${layer_rules}
          -P ${CMAKE_CURRENT_SOURCE_DIR}/layering.cmake)
