#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace truearc {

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

 private:
  struct Node {
    NodeName name;
    std::optional<std::uint32_t> parent;
  };

  std::vector<Node> nodes_;
  std::vector<std::uint32_t> object_nodes_;
};

}  // namespace truearc
