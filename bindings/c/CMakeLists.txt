set(sources bodies.cpp boundary.cpp builder.cpp float_mode.cpp game.cpp match.cpp match_events.cpp rules.cpp
            shots.cpp version.cpp)
set(layers match)
if(TRUEARC_LOAD)
  list(APPEND sources load.cpp)
  list(APPEND layers load settings)
endif()
if(TRUEARC_NETWORK)
  list(APPEND sources connection.cpp host.cpp inbox.cpp player.cpp rounds.cpp token.cpp)
  list(APPEND layers client udp)
endif()
if(TRUEARC_SERVER)
  list(APPEND sources queued_log.cpp server.cpp server_options.cpp)
  list(APPEND layers runtime)
endif()

# The C API as a static library, for a game that cannot load a shared one.
truearc_library(capi SOURCES ${sources} LAYERS ${layers})
truearc_embeddable(capi)
set(header_folder $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_include_directories(truearc_capi PUBLIC ${header_folder})
target_compile_definitions(truearc_capi PRIVATE TRUEARC_EXPORTS)
set_property(SOURCE version.cpp PROPERTY COMPILE_DEFINITIONS TRUEARC_VERSION="${PROJECT_VERSION}"
  TRUEARC_HAS_LOAD=$<BOOL:${TRUEARC_LOAD}> TRUEARC_HAS_NETWORK=$<BOOL:${TRUEARC_NETWORK}>
  TRUEARC_HAS_SERVER=$<BOOL:${TRUEARC_SERVER}>)

# The same as libtruearc.so or truearc.dll. Its ABI only grows, so its SOVERSION stays.
add_library(truearc_c SHARED $<TARGET_OBJECTS:truearc_capi>)
add_library(TrueArc::c ALIAS truearc_c)
target_include_directories(truearc_c PUBLIC ${header_folder})
target_link_libraries(truearc_c PRIVATE truearc_capi)
set_target_properties(truearc_c PROPERTIES
  OUTPUT_NAME truearc LINKER_LANGUAGE CXX
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
if(NOT TRUEARC_PORTABLE)
  set_target_properties(truearc_c PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0)
endif()
truearc_shared(truearc_c)
