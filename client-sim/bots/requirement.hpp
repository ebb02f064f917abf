#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace truearc {

/// A threshold on one of a report's figures, such as `tick_p99_ms<8`.
struct Requirement {
  std::string figure;
  std::string relation;
  double bound = 0;

  /// Why it is missed, if it is. A figure that could not be had misses any.
  [[nodiscard]] std::optional<std::string> check(std::optional<double> value) const;
};

/// Throws InputError unless it is one of `figures`, then <, <=, =, >= or >, then a number.
Requirement parse_requirement(std::string_view text, std::span<const std::string> figures);

}  // namespace truearc
