#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sim/load/collision_names.hpp"
#include "sim/load/name_tree.hpp"

namespace truearc {

/// Every name in a level is tried against every pattern.
inline constexpr std::size_t kMaxPatterns = 256;

/// Name patterns, which remember whether they ever matched, so that a misspelt one can be reported.
class Patterns {
 public:
  Patterns() = default;
  explicit Patterns(std::vector<std::string> patterns);

  [[nodiscard]] bool empty() const { return patterns_.empty(); }
  /// Whether any of them matches any of a node's names.
  bool match(const NodeName& name);
  /// Adds a warning for each that has matched nothing. `key` is where they were written.
  void warn_of_unused(std::string_view key, std::vector<std::string>& warnings) const;

 private:
  std::vector<std::string> patterns_;
  std::vector<bool> is_used_;
};

/// Picks a level's nodes by name. A node's choice passes to its descendants, and `exclude` wins.
/// With `collision`, the engine's collision nodes are kept, and `include` adds to them.
struct NameFilter {
  enum class Choice : std::uint8_t { kUndecided, kIncluded, kExcluded };

  Patterns include;
  Patterns exclude;
  std::optional<Engine> collision;

  Choice choose(const NodeName& name, Choice parent = Choice::kUndecided);
  /// Whether any of the node's names marks it as collision.
  [[nodiscard]] bool is_collision(const NodeName& name) const;
  [[nodiscard]] bool keeps(Choice choice, bool is_collision_node) const {
    if (choice != Choice::kUndecided) return choice == Choice::kIncluded;
    return collision ? is_collision_node : include.empty();
  }
  [[nodiscard]] bool keeps_all() const { return include.empty() && exclude.empty() && !collision; }
  /// Completes "has no triangles ...", for a filter that does not keep all.
  [[nodiscard]] std::string why_empty() const;
  void warn_of_unused(std::vector<std::string>& warnings) const;
};

}  // namespace truearc
