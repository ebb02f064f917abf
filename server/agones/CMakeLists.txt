truearc_library(agones
  SOURCES agent.cpp liaison.cpp room_ledger.cpp sidecar.cpp
  LAYERS runtime
  PRIVATE PkgConfig::httplib)
