truearc_library(match
  SOURCES fingerprint.cpp ledger.cpp match.cpp saved_match.cpp scenario.cpp
  LAYERS flight)
