# A game's own project. It takes TrueArc from a git URL if it is given one, and otherwise from where
# it is installed.
cmake_minimum_required(VERSION 3.25)
project(TrueArcExamples LANGUAGES C CXX)

if(TRUEARC_GIT_URL)
  set(TRUEARC_PROGRAMS OFF)  # Only the simulation, which needs only Highway and xxHash.
  include(FetchContent)
  FetchContent_Declare(TrueArc GIT_REPOSITORY ${TRUEARC_GIT_URL} GIT_TAG main)
  FetchContent_MakeAvailable(TrueArc)
elseif(PROJECT_IS_TOP_LEVEL)
  find_package(TrueArc 0.1 REQUIRED COMPONENTS c sim)
endif()

add_executable(through-wall cpp/through_wall.cpp)
target_link_libraries(through-wall PRIVATE TrueArc::sim)

set(examples embed)
if(TRUEARC_LOAD)
  list(APPEND examples first-shot bake)
endif()
if(TRUEARC_NETWORK)
  list(APPEND examples backend host player)
endif()
if(TRUEARC_LOAD AND TRUEARC_NETWORK)
  list(APPEND examples head-shot)
endif()
if(TRUEARC_LOAD AND TRUEARC_SERVER)
  list(APPEND examples listen-server)
endif()
foreach(example IN LISTS examples)
  string(REPLACE - _ source ${example})
  add_executable(${example} c/${source}.c)
  target_link_libraries(${example} PRIVATE TrueArc::c)
endforeach()

if(TRUEARC_LOAD AND TRUEARC_NETWORK)
  add_executable(rounds-host rounds/arena.c rounds/checkpoint.c rounds/commands.c rounds/damage.c
    rounds/host.c rounds/movement.c rounds/respawns.c rounds/roster.c rounds/rounds.c
    rounds/scoreboard.c)
  add_executable(rounds-bot rounds/arena.c rounds/bot.c rounds/bot_combat.c rounds/bot_movement.c)
  foreach(program rounds-host rounds-bot)
    target_link_libraries(${program} PRIVATE TrueArc::c $<$<BOOL:${UNIX}>:m>)
    set_target_properties(${program} PROPERTIES C_STANDARD 99 UNITY_BUILD OFF)
  endforeach()
endif()
