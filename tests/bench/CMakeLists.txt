find_package(embree 3 REQUIRED)

truearc_program(truearc-bench
  SOURCES embree_sweeper.cpp main.cpp outdoor_level.cpp run.cpp workload.cpp
  LINK truearc_load embree CLI11::CLI11)
