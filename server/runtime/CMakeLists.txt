if(WIN32)
  set(system_sources server_socket_windows.cpp threads_windows.cpp)
else()
  set(system_sources datagram_batch.cpp server_socket_linux.cpp threads_linux.cpp)
endif()

truearc_library(runtime
  SOURCES precompute_thread.cpp server_loop.cpp worker_pool.cpp ${system_sources}
  LAYERS hosting udp
  PRIVATE asio_headers Threads::Threads $<$<PLATFORM_ID:Windows>:winmm>)
