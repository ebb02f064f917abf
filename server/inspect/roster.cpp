#include "server/inspect/roster.hpp"

#include <algorithm>
#include <cmath>

#include <nlohmann/json.hpp>

namespace truearc {
namespace {

Roster::Row roster_row(const TrackedTarget& target) {
  const SpeedLimits& limits = target.path().limits();
  Roster::Row row{target.id(), target.name(), target.team(), target.state()};
  row.extra_speed = limits.top_speed() - (limits.max_speed() + limits.carrier_speed());
  for (const WeaponId weapon : target.armament().weapons()) {
    const WeaponState state = target.armament().state_of(target.id(), weapon);
    // A host fires any weapon for its own targets.
    const bool is_held = target.id() >= kFirstHostTarget || target.weapons()[raw(weapon)];
    if (is_held && state.rounds != kUnlimitedRounds && row.ammo.size() < kMaxRosterWeapons)
      row.ammo.push_back(state);
  }
  return row;
}

nlohmann::ordered_json roster_row_json(const Roster::Row& row, Instant now) {
  auto ammo = nlohmann::ordered_json::array();
  for (const WeaponState& state : row.ammo) {
    ammo.push_back({{"weapon", raw(state.weapon)},
                    {"rounds", state.rounds},
                    {"reloading", state.ready_at > now}});
  }
  return {{"id", raw(row.id)},     {"name", row.name},
          {"team", raw(row.team)}, {"state", name_of(row.state)},
          {"ammo", ammo},          {"extra_speed", std::round(row.extra_speed * 10) / 10}};
}

}  // namespace

Roster take_roster(const Room& room, std::size_t rows, const std::deque<RefusedShot>& refusals,
                   const std::map<TargetId, std::string>& names) {
  const RoomServices& services = room.services();
  Roster roster{services.match.now(), services.round};
  for (const TrackedTarget* target : services.targets.present()) {
    ++roster.counts.at(raw(target->state()));
    if (target->state() == TargetState::kFrozen) roster.frozen.push_back(target->id());
    if (roster.rows.size() < std::min(rows, kMaxRosterRows))
      roster.rows.push_back(roster_row(*target));
  }
  for (const RefusedShot& shot : refusals) {
    const auto name = names.find(shot.shooter);
    roster.refusals.push_back({shot, name == names.end() ? "" : name->second});
  }
  return roster;
}

nlohmann::ordered_json roster_json(const Roster& roster) {
  nlohmann::ordered_json json{
      {"round", roster.round.round},
      {"round_seconds", std::floor(to_seconds(roster.now - roster.round.time))},
      {"frozen", roster.frozen}};
  for (std::size_t state = 0; state < roster.counts.size(); ++state)
    json["counts"][name_of(id_at<TargetState>(state))] = roster.counts[state];
  json["rows"] = json["refusals"] = nlohmann::ordered_json::array();
  for (const Roster::Row& row : roster.rows)
    json["rows"].push_back(roster_row_json(row, roster.now));
  for (const auto& [shot, name] : roster.refusals) {
    json["refusals"].push_back(
        {{"id", raw(shot.shooter)}, {"name", name}, {"reason", name_of(Refusal{shot.reason})}});
  }
  return json;
}

}  // namespace truearc
