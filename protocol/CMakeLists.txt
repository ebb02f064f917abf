add_subdirectory(transport)
add_subdirectory(schemas)
add_subdirectory(messages)
add_subdirectory(udp)
