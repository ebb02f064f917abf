truearc_library(room
  SOURCES body_placer.cpp fire_validator.cpp host.cpp host_journal.cpp input_queue.cpp
          lag_compensation.cpp level_query.cpp move_validator.cpp mover_registry.cpp
          origin_check.cpp peer.cpp player.cpp player_shots.cpp pose_playback.cpp posture_limits.cpp
          room.cpp services.cpp target_registry.cpp tracked_target.cpp
  LAYERS replay replication)
