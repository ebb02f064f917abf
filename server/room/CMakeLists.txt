truearc_library(room
  SOURCES gateway.cpp movement.cpp outbox.cpp player.cpp room.cpp spawn_points.cpp view.cpp
  LAYERS match messages)
