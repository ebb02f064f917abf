truearc_program(truearc-volley SOURCES volley.c LINK truearc_c)
target_include_directories(truearc-volley PRIVATE ${PROJECT_SOURCE_DIR})
if(NOT TRUEARC_PROGRAMS)
  return()
endif()

find_package(GTest REQUIRED)
include(GoogleTest)
truearc_program(truearc-capi-tests
  SOURCES bodies_test.cpp boundary_test.cpp game_test.cpp match_test.cpp network_test.cpp ordnance_test.cpp
          released_test.cpp rounds_test.cpp server_test.cpp ../support/process.cpp
          ../support/scratch_folder.cpp
  LINK truearc_c truearc_load GTest::gtest_main)
target_compile_options(truearc-capi-tests PRIVATE -O0)
set_property(SOURCE ../support/process.cpp PROPERTY COMPILE_DEFINITIONS
  TRUEARC_SOURCE_DIR="${PROJECT_SOURCE_DIR}" TRUEARC_BIN_DIR="${PROJECT_BINARY_DIR}/bin")
gtest_discover_tests(truearc-capi-tests DISCOVERY_MODE PRE_TEST)

truearc_program(truearc-volley-hash SOURCES volley_hash.cpp
  LINK truearc_c nlohmann_json::nlohmann_json)
truearc_program(truearc-schema-facts SOURCES schema_facts.cpp LINK flatbuffers_headers)
target_compile_features(truearc-volley-hash PRIVATE cxx_std_20)
target_compile_features(truearc-schema-facts PRIVATE cxx_std_20)

# Only compiled here, for the linter.
add_library(truearc_consumer OBJECT consumer/consumer.cpp)
target_link_libraries(truearc_consumer PRIVATE truearc_load truearc_client truearc_udp)
truearc_warnings(truearc_consumer)
add_library(truearc_package_users OBJECT ../packages/recording_server.c ../packages/simulating_player.c)
set_property(TARGET truearc_package_users PROPERTY UNITY_BUILD OFF)
target_include_directories(truearc_package_users PRIVATE ${PROJECT_SOURCE_DIR}/examples/c)
target_link_libraries(truearc_package_users PRIVATE truearc_c)
truearc_warnings(truearc_package_users)

set(here ${CMAKE_CURRENT_SOURCE_DIR})
set(build ${PROJECT_BINARY_DIR})
add_test(NAME c_volley COMMAND ${here}/volley.sh ${build} $<TARGET_FILE:truearc-volley>)
add_test(NAME examples COMMAND ${here}/examples.sh ${build}/examples ${build}/bin)
add_test(NAME rounds_sample COMMAND ${PROJECT_SOURCE_DIR}/scripts/rounds-check.sh short)
set_property(TEST rounds_sample PROPERTY ENVIRONMENT BIN=${build}/bin EXAMPLES=${build}/examples)
add_test(NAME compatibility COMMAND ${here}/compatibility.sh ${build})
set_property(TEST compatibility PROPERTY ENVIRONMENT FLATC=${FLATC})

# So that building this one target readies every test here.
add_dependencies(truearc-capi-tests truearc truearc-volley truearc-volley-hash truearc-schema-facts
  ${TRUEARC_EXAMPLES})
