#pragma once

#include <string>

#include "server/inspect/shot_report.hpp"

namespace truearc {

/// A hash as JSON has it. An exported shot names its level by one.
std::string hash_text(std::uint64_t hash);

std::string report_json(const Game& game, const ShotReport& report, const std::string& level_hash);
/// It reads the whole level, for its hash.
inline std::string report_json(const Game& game, const ShotReport& report) {
  return report_json(game, report, hash_text(fingerprint_of(game).level));
}
/// For people. Users' text is escaped.
std::string report_text(const Game& game, const ShotReport& report);

/// As `truearc simulate` reads it.
std::string scenario_json(const Game& game, const Scenario& scenario);

}  // namespace truearc
