find_package(benchmark REQUIRED)
find_package(embree 3 REQUIRED)
pkg_check_modules(bullet REQUIRED IMPORTED_TARGET bullet)

truearc_program(truearc-bench
  SOURCES battle.cpp bullet_sweeper.cpp embree_sweeper.cpp kernels.cpp main.cpp previews.cpp run.cpp
          studies.cpp workload.cpp
  LINK truearc_load truearc_bench_support truearc_yard truearc_highway benchmark::benchmark embree
       PkgConfig::bullet CLI11::CLI11)
