#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "protocol/messages/server_messages.hpp"
#include "sim/math/random.hpp"

namespace truearc {

/// What a room has to show since its last snapshots.
struct Scene {
  Instant time{};
  std::vector<ProjectileState> states;
  EventLog events;
};

/// A scene in the order in which one player should hear of it: its own projectiles, then whatever
/// is near. Events are told only once, so they rank above states at the same distance. The rank of
/// a state varies by chance, so that a distant one still gets a turn.
class View {
 public:
  /// Keeps the first `limit` items. The scene must outlive the view's use.
  void rank(const Scene& scene, TargetId viewer, const Vec3& eye, std::size_t limit);

  /// Moves the next items into `snapshot`, up to `bytes` of them.
  void fill(Snapshot& snapshot, std::size_t bytes);

  [[nodiscard]] bool empty() const { return next_ == items_.size(); }
  /// Other players' events that `fill` has not taken.
  [[nodiscard]] std::size_t unseen_events() const { return unseen_events_; }

 private:
  struct Item {
    double cost;
    std::uint32_t index;  ///< Into the scene's events, and then on into its states.

    friend auto operator<=>(const Item&, const Item&) = default;
  };

  const Scene* scene_ = nullptr;
  std::vector<Item> items_;
  std::size_t next_ = 0;
  std::size_t unseen_events_ = 0;
  Random random_{1};
};

}  // namespace truearc
