truearc_library(match SOURCES match.cpp scenario.cpp LAYERS flight)
