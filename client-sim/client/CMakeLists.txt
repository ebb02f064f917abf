truearc_library(client SOURCES client.cpp clock_sync.cpp LAYERS messages)
