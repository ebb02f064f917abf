#pragma once

#include <map>

#include <nlohmann/json_fwd.hpp>

#include "server/cli/commands.hpp"
#include "server/replay/command_log.hpp"

namespace truearc {

/// Prints a line for each reset, change of state, hit and blast of a replay, in the order in which
/// a host heard of them.
class CombatLog final : public TickObserver {
 public:
  CombatLog(const Game& game, Output output) : game_(game), output_(output) {}

  void observe(const TickRecord& record, const Match& match,
               std::span<const Event> events) override;

 private:
  struct Firing {
    Instant time{};
    Team team = kNoTeam;
  };

  void print_state(const StateChange& change, const Match& match) const;
  void print_damage(const Event& event, const Match& match) const;
  void print(std::string_view kind, const Match& match, Instant time,
             const nlohmann::ordered_json& fields, const std::string& text) const;
  /// Adds a target's id as `key`, and its name and team if it has them.
  void add_target(nlohmann::ordered_json& json, const std::string& key, TargetId id,
                  Team team) const;
  [[nodiscard]] std::string name_of_target(TargetId id) const;

  const Game& game_;
  Output output_;
  std::map<TargetId, std::string> names_;
  std::map<TargetId, Team> teams_;
  /// None is dropped, since a hit that was ruled under other laws may follow its shot's end.
  std::map<ShotId, Firing> shots_;
};

}  // namespace truearc
