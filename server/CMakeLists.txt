add_subdirectory(room)
add_subdirectory(http)
add_subdirectory(cli)
