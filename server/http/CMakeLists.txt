find_package(Boost 1.74 REQUIRED CONFIG)
pkg_check_modules(prometheus REQUIRED IMPORTED_TARGET prometheus-cpp-core)

truearc_library(http
  SOURCES access.cpp background_work.cpp http_server.cpp listener.cpp metrics.cpp room_api.cpp
          throttle.cpp token_api.cpp viewer_aim.cpp viewer_api.cpp viewer_plots.cpp
          viewer_request.cpp viewer_room.cpp
  LAYERS check inspect runtime viewer
  PRIVATE Boost::headers PkgConfig::prometheus Threads::Threads)
# Beast 1.74 has an assertion that a valid body trips, if its last chunk arrives in pieces.
set_property(SOURCE listener.cpp PROPERTY COMPILE_DEFINITIONS BOOST_DISABLE_ASSERTS)
