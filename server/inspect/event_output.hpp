#pragma once

#include <map>
#include <string>

#include <nlohmann/json_fwd.hpp>

#include "sim/match/scenario.hpp"

namespace truearc {

/// Adds `age`, `position` and `velocity`.
void add_motion(nlohmann::ordered_json& json, const Motion& motion);
/// Columns for people, and their heading.
std::string motion_heading();
std::string motion_row(const Motion& motion);

/// A part's name, or its number if `body` is null or has no such part.
std::string part_name_in(const Body* body, PartId part);

/// Puts names to an event's ids.
class EventWriter {
 public:
  explicit EventWriter(const Game& game, std::span<const ScriptedTarget> targets = {});

  /// Names a target's parts after this body from now on. The body must outlive that.
  void set_body(TargetId target, const Body& body) { bodies_[target] = &body; }

  /// Adds every field of the event but `shot` and `tick`. With its shot's weapon as `fired`, a
  /// burst's child is named as one.
  void add(nlohmann::ordered_json& json, const Event& event,
           std::optional<WeaponId> fired = {}) const;
  [[nodiscard]] std::string row(const Event& event, std::optional<WeaponId> fired = {}) const;

 private:
  [[nodiscard]] std::string part_name(TargetId target, PartId part) const;
  [[nodiscard]] std::vector<std::string> part_names(const Damage& damage) const;
  [[nodiscard]] std::string detail_of(const Event& event) const;

  const Game& game_;
  std::map<TargetId, const Body*> bodies_;
};

}  // namespace truearc
