truearc_library(match SOURCES ledger.cpp match.cpp scenario.cpp LAYERS flight)
