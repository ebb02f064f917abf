# It links only `sim`, so that it builds for any compiler and processor.
truearc_program(truearc-pinned SOURCES main.cpp LINK truearc_yard)
add_test(NAME pinned_hashes COMMAND truearc-pinned ${CMAKE_CURRENT_SOURCE_DIR}/hashes.txt)
