#include "server/settings/settings.hpp"

#include "sim/text/toml_table.hpp"

namespace truearc {

ServerSettings read_settings(const TomlTable& table) { return read_settings_over({}, table); }

ServerSettings read_settings_over(ServerSettings server, const TomlTable& table) {
  table.allow({"tick_rate", "poses", "max_speed", "max_fall_speed", "max_rewind", "send_rate",
               "arc_rate", "client_budget", "interest_radius", "view_distance", "eye_tolerance",
               "friendly_fire", "fog_of_war", "join_state"});
  server.poses =
      id_at<PoseSource>(table.keyword("poses", {"checked", "host"}).value_or(raw(server.poses)));
  table.read("max_speed", {0.01, 1e4}, server.max_speed);
  table.read("max_fall_speed", {0.01, 1e4}, server.max_fall_speed);
  table.read("max_rewind", {0, 1}, server.max_rewind);
  table.read("send_rate", {10, kMaxTickRate}, server.send_rate);
  table.read("arc_rate", {1, 20}, server.arc_rate);
  table.read("client_budget", {8000, 1e6}, server.client_budget);
  table.read("interest_radius", {1, 1e7}, server.interest_radius);
  table.read("view_distance", {1, 1e7}, server.view_distance);
  table.read("eye_tolerance", {0.01, 10}, server.eye_tolerance);
  server.has_fog_of_war = table.flag("fog_of_war").value_or(server.has_fog_of_war);
  server.join_state = id_at<TargetState>(
      table.keyword("join_state", {"alive", "frozen", "dead"}).value_or(raw(server.join_state)));
  return server;
}

}  // namespace truearc
