truearc_library(http
  SOURCES access.cpp http_server.cpp status_board.cpp token_desk.cpp
  LAYERS room load udp
  PRIVATE PkgConfig::httplib Threads::Threads)
