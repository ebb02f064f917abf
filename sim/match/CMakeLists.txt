truearc_library(match
  SOURCES baked_game.cpp fingerprint.cpp humanoid.cpp ledger.cpp match.cpp quantised_pose.cpp
          saved_match.cpp scenario.cpp tick_commands.cpp
  LAYERS flight)
