# Built against the installed package by scripts/package.sh, for what the examples leave out.
cmake_minimum_required(VERSION 3.25)
project(Consumer LANGUAGES CXX)

find_package(TrueArc QUIET COMPONENTS no-such)
if(TrueArc_FOUND)
  message(FATAL_ERROR "A component that does not exist was found.")
endif()
find_package(TrueArc REQUIRED)
add_executable(consumer consumer.cpp)
target_link_libraries(consumer PRIVATE TrueArc::load TrueArc::client TrueArc::udp)
