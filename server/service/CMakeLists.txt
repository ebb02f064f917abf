truearc_library(service
  SOURCES console_log.cpp service.cpp signals.cpp
  LAYERS http runtime
  PRIVATE spdlog::spdlog Threads::Threads)
