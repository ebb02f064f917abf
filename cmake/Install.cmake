# What `cmake --install` and CPack lay out: the programs, the libraries, and how to find those.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/TrueArc)
set(shared_files ${CMAKE_INSTALL_DATADIR}/truearc)
# C++ headers are included by their paths, as "sim/match/match.hpp".
set(cxx_headers ${CMAKE_INSTALL_INCLUDEDIR}/truearc)

# Installs C++ libraries as one component of the package, with the headers that are public.
function(truearc_install_component component)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "LIBRARIES;HEADERS")
  foreach(header IN LISTS arg_HEADERS)
    cmake_path(GET header PARENT_PATH folder)
    install(FILES ${header} DESTINATION ${cxx_headers}/${folder})
  endforeach()
  foreach(name IN LISTS arg_LIBRARIES)
    set_property(TARGET truearc_${name} PROPERTY EXPORT_NAME ${name})
    install(TARGETS truearc_${name} EXPORT ${component} INCLUDES DESTINATION ${cxx_headers})
  endforeach()
  install(EXPORT ${component} NAMESPACE TrueArc:: DESTINATION ${package_folder})
endfunction()

truearc_install_component(sim LIBRARIES math world flight match
  HEADERS sim/math/types.hpp sim/math/transform.hpp sim/world/world.hpp sim/world/shape.hpp
          sim/world/skeleton.hpp sim/world/body.hpp sim/flight/rules.hpp
          sim/flight/event.hpp sim/flight/aim.hpp sim/flight/preview.hpp sim/match/game.hpp
          sim/match/match.hpp sim/match/target_state.hpp)
set_property(TARGET truearc_highway PROPERTY EXPORT_NAME highway)
install(TARGETS truearc_highway EXPORT sim)
if(TRUEARC_LOAD)
  truearc_install_component(load LIBRARIES text load HEADERS sim/load/game_file.hpp)
endif()
if(TRUEARC_NETWORK)
  truearc_install_component(client LIBRARIES transport messages udp client
    HEADERS protocol/transport/netcode.hpp protocol/messages/messages.hpp
            protocol/messages/client_messages.hpp protocol/messages/server_messages.hpp
            protocol/udp/polled_socket.hpp client-sim/client/client.hpp
            client-sim/client/host_client.hpp)
  install(DIRECTORY protocol/schemas DESTINATION ${shared_files} FILES_MATCHING PATTERN *.fbs)
endif()

if(TRUEARC_C_API)
  set_property(TARGET truearc_c PROPERTY EXPORT_NAME c)
  install(TARGETS truearc_c EXPORT c INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  install(EXPORT c NAMESPACE TrueArc:: DESTINATION ${package_folder})
  install(FILES bindings/c/include/truearc.h bindings/c/include/truearc_server.h TYPE INCLUDE)

  # Its paths are relative to itself, so that an archive works wherever it is unpacked.
  set(pkgconfig_folder ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig)
  file(RELATIVE_PATH pkgconfig_to_headers ${pkgconfig_folder} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
  configure_file(cmake/truearc.pc.in truearc.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/truearc.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endif()

configure_file(cmake/TrueArcConfig.cmake.in TrueArcConfig.cmake @ONLY)
write_basic_package_version_file(TrueArcConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/TrueArcConfig.cmake
  ${PROJECT_BINARY_DIR}/TrueArcConfigVersion.cmake DESTINATION ${package_folder})

if(TRUEARC_PROGRAMS)
  install(TARGETS truearc truearc-bots)
endif()
install(DIRECTORY examples docs DESTINATION ${shared_files})
install(DIRECTORY bindings/csharp/TrueArc/ DESTINATION ${shared_files}/csharp)
install(FILES LICENSE README.md DESTINATION ${shared_files})

set(CPACK_GENERATOR TGZ DEB)
set(CPACK_PACKAGE_NAME truearc)
set(CPACK_PACKAGE_CONTACT "The TrueArc authors")
set(CPACK_PACKAGE_DESCRIPTION "The server, the load test, and the C and C++ libraries.")
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/package)
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS libhwy-dev)
include(CPack)
