find_package(benchmark REQUIRED)
set(TRUEARC_EMBREE_4 "" CACHE PATH "Where Embree 4 is installed. Without it, the benchmark uses Embree 3")
if(TRUEARC_EMBREE_4)
  # Its folder is named so that none of the other libraries there stands in for one of ours.
  add_library(embree INTERFACE)
  target_compile_definitions(embree INTERFACE TRUEARC_HAS_EMBREE_4)
  target_compile_options(embree INTERFACE -idirafter${TRUEARC_EMBREE_4}/include)
  target_link_libraries(embree INTERFACE
    -Wl,${TRUEARC_EMBREE_4}/lib/libembree4.so,-rpath,${TRUEARC_EMBREE_4}/lib,--allow-shlib-undefined)
else()
  find_package(embree 3 REQUIRED)
endif()

truearc_program(truearc-bench
  SOURCES api_loop.cpp battle.cpp embree_loop.cpp embree_scene.cpp kernels.cpp main.cpp previews.cpp
          run.cpp studies.cpp workload.cpp
  LINK truearc_c truearc_load truearc_bench_support truearc_yard truearc_highway benchmark::benchmark
       embree CLI11::CLI11)
# The peer gets every advantage that a studio's own build would.
truearc_compile_alone(embree_loop.cpp)
set_property(SOURCE embree_loop.cpp PROPERTY COMPILE_OPTIONS
  -O3 -march=native -ffp-contract=fast -fno-math-errno -fno-trapping-math)
