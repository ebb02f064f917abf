truearc_library(hosting
  SOURCES game_catalog.cpp gateway.cpp room_manager.cpp room_runner.cpp room_scheduler.cpp
          server_stats.cpp spawn_points.cpp usage.cpp
  LAYERS room text)
