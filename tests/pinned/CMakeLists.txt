# It links only `sim`, so that it builds for any compiler and processor.
truearc_program(truearc-pinned SOURCES main.cpp LINK truearc_yard)
add_test(NAME pinned_hashes COMMAND truearc-pinned ${CMAKE_CURRENT_SOURCE_DIR}/hashes.txt)

# Every version must open these. Never remake one: add another beside it.
truearc_program(truearc-pinned-recording SOURCES recording.cpp LINK truearc_replay)
foreach(name format-1 simulation-3)
  add_test(NAME pinned_recording_${name}
    COMMAND truearc-pinned-recording ${CMAKE_CURRENT_SOURCE_DIR}/${name}.tarc)
endforeach()
