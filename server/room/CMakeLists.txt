truearc_library(room
  SOURCES armament.cpp body_bounds.cpp body_placer.cpp fire_validator.cpp fog_of_war.cpp host.cpp
          host_commands.cpp host_journal.cpp input_queue.cpp lag_compensation.cpp level_query.cpp
          move_validator.cpp mover_registry.cpp origin_check.cpp peer.cpp player.cpp
          player_shots.cpp pose_playback.cpp posture_limits.cpp ray_caster.cpp ride_history.cpp
          room.cpp services.cpp speed_limits.cpp target_registry.cpp tracked_target.cpp
          tracked_target_orders.cpp
  LAYERS replay replication)
