truearc_library(math
  SOURCES cone.cpp elementary.cpp ensure.cpp hash.cpp huge_pages.cpp transform.cpp
  PRIVATE xxhash_headers)

# A fused multiply-add rounds once where a multiply and an add round twice. The flag is public
# because whoever includes our headers compiles our arithmetic.
target_compile_options(truearc_math PUBLIC -ffp-contract=off)
