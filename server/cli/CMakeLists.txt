truearc_library(cli
  SOURCES aim.cpp arguments.cpp combat_log.cpp health.cpp inspect.cpp inspect_bodies.cpp replay.cpp
          schema.cpp serve.cpp serve_config.cpp served_games.cpp simulate.cpp table.cpp token.cpp
          trace.cpp
  LAYERS agones check service
  PRIVATE PkgConfig::httplib)

truearc_program(truearc SOURCES main.cpp LINK truearc_cli CLI11::CLI11)
target_compile_definitions(truearc PRIVATE TRUEARC_VERSION="${PROJECT_VERSION}")
