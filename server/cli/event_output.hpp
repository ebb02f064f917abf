#pragma once

#include <string>

#include <nlohmann/json_fwd.hpp>

#include "sim/flight/event.hpp"
#include "sim/world/world.hpp"

namespace truearc {

/// Adds `age`, `position` and `velocity`.
void add_motion(nlohmann::ordered_json& json, const Motion& motion);
/// Adds every field of the event but `shot` and `tick`.
void add_event(nlohmann::ordered_json& json, const Event& event, const World& world);

/// Columns for people, and their heading.
std::string motion_heading();
std::string motion_row(const Motion& motion);
std::string event_row(const Event& event, const World& world);

}  // namespace truearc
