#include "sim/load/name_filter.hpp"

#include <algorithm>
#include <initializer_list>
#include <string>
#include <utility>

#include <fmt/core.h>

#include "sim/text/text.hpp"

namespace truearc {
namespace {

using Words = std::initializer_list<std::string_view>;

/// Godot takes a hint after `$` anywhere in a name, or after `-` or `_` at its end. The end is
/// found without the number that Blender or Godot gives a duplicate, as in `Wall-col.001`.
bool has_godot_hint(std::string_view name, Words hints) {
  std::string stem = lower_case(name);
  const auto is_numbering = [](unsigned char c) {
    return (c >= '0' && c <= '9') || c <= ' ' || c == '.' || c == '_';
  };
  while (!stem.empty() && is_numbering(stem.back())) stem.pop_back();
  return std::ranges::any_of(hints, [&](std::string_view hint) {
    const std::string word(hint);
    return stem.find('$' + word) != std::string::npos || stem.ends_with('-' + word) ||
           stem.ends_with('_' + word);
  });
}

bool has_unreal_prefix(std::string_view name) {
  const std::string prefix = lower_case(name.substr(0, 4));
  return prefix == "ubx_" || prefix == "ucp_" || prefix == "usp_" || prefix == "ucx_";
}

}  // namespace

bool is_collision_node(Engine engine, std::string_view name) {
  return engine == Engine::kGodot
             ? has_godot_hint(name, {"col", "colonly", "convcol", "convcolonly"})
             : has_unreal_prefix(name);
}

bool is_collision_mesh(Engine engine, std::string_view name) {
  return engine == Engine::kGodot && has_godot_hint(name, {"col", "convcol"});
}

bool is_not_imported(Engine engine, std::string_view name) {
  return engine == Engine::kGodot && has_godot_hint(name, {"noimp"});
}

std::string_view collision_rule(Engine engine) {
  return engine == Engine::kGodot
             ? "as Godot's collision, ending in -col, -colonly, -convcol or -convcolonly"
             : "as Unreal's collision, beginning with UBX_, UCP_, USP_ or UCX_";
}

std::vector<std::string_view> NodeName::names() const {
  std::vector<std::string_view> all{text};
  std::string_view rest = is_list ? all.front() : "";
  for (auto word = take_word(rest); !word.empty(); word = take_word(rest)) {
    if (word.size() < text.size()) all.push_back(word);
  }
  return all;
}

std::uint32_t NameTree::add_node(NodeName name, std::optional<std::uint32_t> parent) {
  nodes_.push_back({std::move(name), parent});
  return static_cast<std::uint32_t>(nodes_.size() - 1);
}

Patterns::Patterns(std::vector<std::string> patterns)
    : patterns_(std::move(patterns)), is_used_(patterns_.size()) {}

std::bitset<kMaxPatterns> Patterns::matching(const NodeName& name) {
  std::bitset<kMaxPatterns> found;
  if (empty()) return found;
  const std::vector<std::string_view> names = name.names();
  for (std::size_t index = 0; index < patterns_.size(); ++index) {
    const auto fits = [&](std::string_view one) { return matches_pattern(patterns_[index], one); };
    if (std::ranges::none_of(names, fits)) continue;
    is_used_[index] = true;
    found.set(index);
  }
  return found;
}

void Patterns::warn_of_unused(std::string_view key, std::vector<std::string>& warnings,
                              std::string_view searched) const {
  for (std::size_t index = 0; index < patterns_.size(); ++index) {
    if (is_used_[index]) continue;
    warnings.push_back(fmt::format("'{}' in '{}' matches no name in {}: correct or remove it",
                                   printable(patterns_[index]), key, searched));
  }
}

NameFilter::Choice NameFilter::choose(const NodeName& name, Choice parent) {
  const bool is_included = include.match(name);
  if (exclude.match(name) || parent == Choice::kExcluded) return Choice::kExcluded;
  if (is_included) return Choice::kIncluded;
  return collision && is_not_imported(*collision, name.text) ? Choice::kExcluded : parent;
}

bool NameFilter::is_collision(const NodeName& name) const {
  return collision && std::ranges::any_of(name.names(), [&](std::string_view one) {
           return is_collision_node(*collision, one);
         });
}

std::string NameFilter::why_empty() const {
  if (!collision) return "that 'include' and 'exclude' keep";
  return fmt::format("in a node that {}is named {}; rename its nodes, or remove 'collision'",
                     exclude.empty() ? "" : "'exclude' keeps and that ",
                     collision_rule(*collision));
}

void NameFilter::warn_of_unused(std::vector<std::string>& warnings) const {
  include.warn_of_unused("include", warnings);
  exclude.warn_of_unused("exclude", warnings);
}

}  // namespace truearc
