truearc_library(check
  SOURCES depth_table.cpp level_check.cpp range_profile.cpp topology.cpp
  LAYERS load)
