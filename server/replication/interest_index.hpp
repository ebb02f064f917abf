#pragma once

#include <span>
#include <vector>

#include "protocol/messages/messages.hpp"
#include "server/replication/proximity.hpp"
#include "server/replication/shot_registry.hpp"
#include "server/visibility/viewer_mask.hpp"
#include "sim/math/random.hpp"

namespace truearc {

using visibility::ViewerMask;

/// Takes out of an event all that it says of the target that it is at.
inline void hide_target(Event& event) {
  event.contact.reset();
  event.impulse = {};
  event.damage = {};
}

/// What a room has to show since its last snapshots, arranged once for all of its players.
class InterestIndex {
 public:
  /// An event or a state, and the stretch of path that led to it.
  struct Item {
    Tag tag;
    bool is_state;
    bool is_withheld;     ///< From somebody.
    std::uint32_t index;  ///< Among the states, or the events.
    TargetId victim;
    ShotRecord* shot;
    Vec3 from;
    Vec3 to;
  };
  struct Owned {
    TargetId shooter;
    std::uint32_t item;

    friend auto operator<=>(const Owned&, const Owned&) = default;
  };
  /// The items, by how much they matter at a given distance.
  struct Trees {
    ProximityTree launches;  ///< One for each shot.
    ProximityTree events;
    ProximityTree
        favoured_states;  ///< A few by chance, so that a distant one is still sent at times.
    ProximityTree states;
    ProximityTree guided_states;  ///< These are in one of the other two as well.
  };

  /// The event is at a target that is withheld from those players, if there are any.
  void add(const Event& event, ShotRecord& shot, const ViewerMask& withheld_from);
  /// Adds the match's projectiles as they are now, and builds the trees.
  void arrange(const Match& match, ShotRegistry& shots);
  void clear();

  [[nodiscard]] Instant time() const { return time_; }
  [[nodiscard]] const std::vector<Item>& items() const { return items_; }
  [[nodiscard]] const Event& event(const Item& item) const { return events_[item.index]; }
  [[nodiscard]] bool is_withheld(const Item& item, std::size_t viewer) const {
    return item.is_withheld && withheld_from_[item.index].has(viewer);
  }
  [[nodiscard]] const ProjectileState& state(const Item& item) const { return states_[item.index]; }
  [[nodiscard]] const Trees& trees() const { return trees_; }
  [[nodiscard]] std::span<const Owned> states_of(TargetId shooter) const;

 private:
  void add(Item item, const Vec3& position);
  ProximityTree& tree_for(const Item& item);

  Instant time_{};
  EventLog events_;
  std::vector<ViewerMask> withheld_from_;  ///< By event.
  std::vector<ProjectileState> states_;
  std::vector<Item> items_;
  std::vector<Owned> owned_;
  Trees trees_;
  Random random_{1};
};

}  // namespace truearc
