truearc_library(service
  SOURCES keyring.cpp service.cpp switchboard.cpp
  LAYERS http runtime)
