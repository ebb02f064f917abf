truearc_library(bots
  SOURCES animator.cpp backend.cpp bot.cpp bot_slot.cpp motion_watch.cpp report.cpp seen_level.cpp
          server_load.cpp shot_audit.cpp swarm.cpp weapon_mix.cpp
  LAYERS client load udp
  PRIVATE asio_headers PkgConfig::httplib spdlog::spdlog)

truearc_program(truearc-bots SOURCES main.cpp LINK truearc_bots CLI11::CLI11 spdlog::spdlog)
