truearc_library(bots
  SOURCES backend.cpp bot.cpp report.cpp shot_audit.cpp swarm.cpp walker.cpp
  LAYERS client load udp
  PRIVATE PkgConfig::httplib spdlog::spdlog)

truearc_program(truearc-bots SOURCES main.cpp LINK truearc_bots CLI11::CLI11 spdlog::spdlog)
