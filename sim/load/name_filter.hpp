#pragma once

#include <bitset>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace truearc {

/// An engine whose importer knows collision meshes by their names.
enum class Engine : std::uint8_t { kGodot, kUnreal };

/// Whether the engine makes collision of a node with this name.
bool is_collision_node(Engine engine, std::string_view name);
/// Whether the engine makes collision of every node that uses a mesh with this name.
bool is_collision_mesh(Engine engine, std::string_view name);
/// Whether the engine leaves out a node with this name, and its descendants.
bool is_not_imported(Engine engine, std::string_view name);

/// The engine's rule, to complete "a node that is named ...".
std::string_view collision_rule(Engine engine);

/// The name of a glTF node, an OBJ object or group, a box or a terrain.
struct NodeName {
  std::string text;
  bool is_list = false;  ///< Each word is a name too, as on an OBJ `g` line.

  /// The whole text, and then a list's words.
  [[nodiscard]] std::vector<std::string_view> names() const;
};

/// The names of a level's nodes, so that a pattern can reach an object through its ancestors.
class NameTree {
 public:
  /// Returns the new node's index. Its parent must have been added already.
  std::uint32_t add_node(NodeName name, std::optional<std::uint32_t> parent = std::nullopt);
  /// Says which node the level's next object comes from.
  void add_object(std::uint32_t node) { object_nodes_.push_back(node); }

  /// For each object, what `find` gives for its own name, or else for its nearest ancestor's.
  /// `find` takes a NodeName, and returns a bool or an optional.
  template <typename Find>
  [[nodiscard]] auto find_for_objects(Find find) const {
    using Found = std::invoke_result_t<Find, const NodeName&>;
    std::vector<Found> of_nodes;
    of_nodes.reserve(nodes_.size());
    for (const Node& node : nodes_) {
      Found found = find(node.name);
      if (!found && node.parent) found = of_nodes[*node.parent];
      of_nodes.push_back(found);
    }
    std::vector<Found> of_objects;
    of_objects.reserve(object_nodes_.size());
    for (const std::uint32_t node : object_nodes_) of_objects.push_back(of_nodes[node]);
    return of_objects;
  }

  [[nodiscard]] std::size_t size() const { return nodes_.size(); }
  /// A parent comes before its children.
  [[nodiscard]] std::optional<std::uint32_t> parent_of(std::uint32_t node) const {
    return nodes_[node].parent;
  }
  [[nodiscard]] const NodeName& name_of(std::uint32_t node) const { return nodes_[node].name; }
  [[nodiscard]] std::uint32_t node_of(std::size_t object) const { return object_nodes_[object]; }

 private:
  struct Node {
    NodeName name;
    std::optional<std::uint32_t> parent;
  };

  std::vector<Node> nodes_;
  std::vector<std::uint32_t> object_nodes_;
};

/// Every name in a level is tried against every pattern.
inline constexpr std::size_t kMaxPatterns = 256;

/// Name patterns, which remember whether they ever matched, so that a misspelt one can be reported.
class Patterns {
 public:
  Patterns() = default;
  explicit Patterns(std::vector<std::string> patterns);

  [[nodiscard]] bool empty() const { return patterns_.empty(); }
  /// Whether any of them matches any of a node's names.
  bool match(const NodeName& name) { return matching(name).any(); }
  /// Those that do, by their places in the list.
  std::bitset<kMaxPatterns> matching(const NodeName& name);
  /// Adds a warning for each that has matched nothing. `key` is where they were written.
  void warn_of_unused(std::string_view key, std::vector<std::string>& warnings,
                      std::string_view searched = "the level") const;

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
