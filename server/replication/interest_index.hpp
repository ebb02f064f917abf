#pragma once

#include <functional>
#include <span>
#include <vector>

#include "protocol/messages/messages.hpp"
#include "server/replication/proximity.hpp"
#include "server/replication/shot_registry.hpp"
#include "server/visibility/viewer_mask.hpp"
#include "sim/math/random.hpp"

namespace truearc {

using visibility::ViewerMask;

/// The players that fog of war keeps a target from.
using WithheldFrom = std::function<ViewerMask(TargetId)>;

/// Takes out of an event all that it says of the target that it is at.
inline void hide_target(Event& event) {
  event.contact.reset();
  event.impulse = {};
  event.damage = {};
}

/// What a room has to show: a log of its recent events, and its projectiles as they are now. It is
/// arranged once for all the players that are sent snapshots in one tick.
class InterestIndex {
 public:
  /// An event, and the stretch of path that led to it.
  struct Sighting {
    Event event;
    ShotRecord* shot;
    ViewerMask withheld_from;  ///< The players that may not see the target that it is at.
    Vec3 from;
    Vec3 to;
    bool is_open;  ///< It is a launch that nothing has followed, so it takes the flight so far.
    bool is_last;  ///< Of its shot.
  };
  /// One of the two. Items are numbered with the sightings first.
  struct Item {
    const Sighting* sighting;
    const ProjectileState* state;

    [[nodiscard]] const Tag& tag() const {
      return state != nullptr ? state->tag : sighting->event.tag;
    }
  };
  /// The items, by how much they matter to a thin player at a given distance.
  struct Trees {
    ProximityTree launches;  ///< One for each shot.
    ProximityTree events;
    /// A few by chance, so that a distant one is still sent at times.
    ProximityTree favoured_states;
    ProximityTree states;
    ProximityTree guided_states;  ///< For simulating players. They are in another tree as well.
  };

  /// The rules and the registry must outlive it. `interval` is a player's between snapshots.
  InterestIndex(const Rules& rules, ShotRegistry& shots, Duration interval)
      : rules_(rules), shots_(shots), interval_(to_seconds(interval)) {}

  /// The number that the next sighting will have.
  [[nodiscard]] std::uint32_t next_sighting() const {
    return first_sighting_ + static_cast<std::uint32_t>(log_.size());
  }
  /// The event must be the last that the shot has noted.
  void add(const Event& event, ShotRecord& shot, const ViewerMask& withheld_from);
  /// Makes the items of the sightings from number `since` on, and of the match's projectiles.
  void arrange(const Match& match, std::uint32_t since, const WithheldFrom& withheld_from);
  /// Drops the oldest sightings, up to that number. The registry may then forget their shots.
  void forget_before(std::uint32_t sighting);

  [[nodiscard]] std::uint32_t item_count() const {
    return static_cast<std::uint32_t>(sightings_.size() + states_.size());
  }
  [[nodiscard]] Item item(std::uint32_t number) const {
    if (number < sightings_.size()) return {&sightings_[number], nullptr};
    return {nullptr, &states_[number - sightings_.size()]};
  }
  [[nodiscard]] ShotRecord& shot_of(const Item& item) const {
    return item.state != nullptr ? shots_.at(item.state->tag.shot) : *item.sighting->shot;
  }
  /// Whether one of the items' states is stuck to a target that a player may not see.
  [[nodiscard]] bool is_withheld(const ProjectileState& state, std::size_t slot) const;
  /// Adds an item's stretch of path to a tree.
  void add_to(ProximityTree& tree, std::uint32_t number) const;
  [[nodiscard]] const Trees& trees() const { return trees_; }
  /// The items of a player's projectiles. A few other players' may be among them.
  [[nodiscard]] std::span<const std::uint32_t> states_by(TargetId shooter) const;

 private:
  static constexpr std::size_t kShooterBuckets = 2 * kMaxRoomPlayers;

  /// Null once it has left the log.
  [[nodiscard]] Sighting* find(std::uint32_t sighting);
  void sort_by_shooter();
  [[nodiscard]] TargetId carrier_of(const Tag& tag) const;

  const Rules& rules_;
  ShotRegistry& shots_;
  double interval_;
  Fifo<Sighting> log_;
  std::uint32_t first_sighting_ = 0;

  Instant time_{};
  std::span<const Sighting> sightings_;
  std::vector<ProjectileState> states_;
  std::vector<std::pair<const ProjectileState*, ViewerMask>> carried_;  ///< In their order.
  std::vector<std::uint32_t> by_shooter_;
  std::array<std::uint32_t, kShooterBuckets + 2> bucket_starts_{};
  Trees trees_;
  Random random_{1};
};

}  // namespace truearc
