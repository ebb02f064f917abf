truearc_library(runtime
  SOURCES datagram_batch.cpp precompute_thread.cpp server_loop.cpp server_socket.cpp
          signal_block.cpp worker_pool.cpp
  LAYERS hosting udp
  PRIVATE asio_headers Threads::Threads)
