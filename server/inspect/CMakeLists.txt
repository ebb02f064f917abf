truearc_library(inspect
  SOURCES approach.cpp event_output.cpp lead.cpp live_output.cpp pose_output.cpp report_output.cpp
          resample.cpp room_inspector.cpp roster.cpp scenario_output.cpp shot_history.cpp
          shot_report.cpp shot_scenario.cpp shot_timeline.cpp
  LAYERS hosting load)
