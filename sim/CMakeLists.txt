truearc_find_headers(xxhash_headers xxhash.h)

add_library(truearc_highway INTERFACE)
if(TRUEARC_STATIC_DISPATCH)
  truearc_find_headers(highway_headers hwy/highway.h)
  target_link_libraries(truearc_highway INTERFACE $<BUILD_INTERFACE:highway_headers>)
  target_compile_definitions(truearc_highway INTERFACE HWY_COMPILE_ONLY_STATIC)
else()
  find_package(hwy REQUIRED)
  target_link_libraries(truearc_highway INTERFACE hwy::hwy)
endif()
# The kernels keep vectors in structs, which the sizeless vectors of SVE and RVV do not allow.
target_compile_definitions(truearc_highway INTERFACE
  "HWY_DISABLED_TARGETS=(HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_RVV)")

add_subdirectory(math)
add_subdirectory(world)
add_subdirectory(flight)
add_subdirectory(match)

truearc_embeddable(math world flight match)
# Packing two of a Vec3's numbers into one register stalls on the stores that have just made them.
foreach(layer math world flight match)
  target_compile_options(truearc_${layer} PRIVATE -fno-tree-slp-vectorize -fno-math-errno)
endforeach()
add_library(TrueArc::sim ALIAS truearc_match)
