pkg_check_modules(prometheus REQUIRED IMPORTED_TARGET prometheus-cpp-core)

truearc_library(http
  SOURCES access.cpp gallery.cpp http_server.cpp limited_server.cpp metrics.cpp rationed_stream.cpp
          room_desk.cpp status_board.cpp throttle.cpp token_desk.cpp usage.cpp viewer_desk.cpp
  LAYERS room story udp viewer
  PRIVATE asio_headers PkgConfig::httplib PkgConfig::prometheus Threads::Threads)
