#pragma once

#include <memory>
#include <stop_token>

#include "server/replication/counters.hpp"
#include "server/room/body_bounds.hpp"
#include "server/room/tracked_target.hpp"
#include "server/visibility/sight_table.hpp"
#include "sim/math/id_map.hpp"

namespace truearc {

using visibility::VisibilityCache;

/// However late a player says that its view is, it is allowed no more travel than in this time.
inline constexpr Duration kMaxViewLag = std::chrono::seconds{1};

/// Null for a game in which nothing is ever withheld. `spawns` may be empty.
std::shared_ptr<VisibilityCache> make_visibility_cache(const ServerGame& game,
                                                       std::span<const Vec3> spawns);
/// Works out what can see the game's usual body, wherever that stands. It takes up to seconds.
void precompute_visibility(VisibilityCache& cache, const ServerGame& game,
                           std::span<const Vec3> spawns, const std::stop_token& stop = {});

/// Decides which targets each of a room's players is not sent. docs/fog-of-war.md has the rules.
class FogOfWar {
 public:
  /// A player's connection.
  struct Viewer {
    std::size_t slot;
    const TrackedTarget* tracked;
    /// From the view that it had at its last known place, to the keyframe that is to be sent.
    Duration view_lag;
    bool is_new;
  };

  /// All but the cache must outlive it. With no cache, it makes its own if the game needs one.
  FogOfWar(const ServerGame& game, Sweeper& sweeper, ServerCounters& counters,
           std::shared_ptr<VisibilityCache> cache);

  [[nodiscard]] bool is_on() const { return table_ != nullptr; }
  void note_changes(std::span<const ObjectChange> changes);
  /// Rules on the keyframe at `time`, which has those moves. It must be on. `targets` are those in
  /// the match, in order of id.
  void update(Instant time, std::span<const ObjectMove> moves, std::span<const Viewer> viewers,
              std::span<TrackedTarget* const> targets);

  /// As of its last keyframe on show, if that was lately.
  [[nodiscard]] ViewerMask withheld_from(TargetId target) const;
  /// Whether a target has been withheld for too long to have been on a viewer's screen when a shot
  /// that arrives now was fired.
  [[nodiscard]] bool has_long_withheld(TargetId target, std::size_t slot) const;

 private:
  /// The longest that a target is sent for after it has gone out of sight, in keyframes.
  static constexpr std::size_t kMaxHold = 8;

  struct FoggedTarget {
    explicit FoggedTarget(const Body& body) : body_bounds(body) {}

    visibility::SightTable::Subject subject;
    TrackedTarget* tracked = nullptr;  ///< Null unless it is on show.
    FoggedTarget* vehicle = nullptr;
    ViewerMask withheld_from;
    ViewerMask seen_by;
    /// Who may have seen it in each place that it has lately left, by the keyframe modulo the hold.
    std::array<ViewerMask, kMaxHold> held_for;
    /// Who was sent it in this period of kHistory, and in the two before.
    std::array<ViewerMask, 3> sent_to;
    Instant shown_at = Instant::min();
    Bounds bounds;  ///< At that keyframe.
    bool has_left_place = false;
    BodyBounds body_bounds;
  };
  struct ViewerMotion {
    Vec3 eye;
    double peak_speed = 0;
  };
  struct TeamViewers {
    Team team;
    ViewerMask living;
    ViewerMask watching;  ///< The dead and the spectators.
  };

  void add_viewer(const Viewer& viewer);
  [[nodiscard]] visibility::Travel travel_of(const Viewer& viewer, double peak_speed) const;
  void list_targets(Instant time, std::span<TrackedTarget* const> targets);
  [[nodiscard]] static Bounds bounds_of(FoggedTarget& target);
  void place(FoggedTarget& target, Instant time);
  [[nodiscard]] const TeamViewers* viewers_of(Team team) const;
  void hold(FoggedTarget& target);
  void publish(FoggedTarget& target, bool is_new_period);

  const ServerGame& game_;
  ServerCounters& counters_;
  std::shared_ptr<VisibilityCache> cache_;
  std::unique_ptr<visibility::SightTable> table_;
  Duration interval_;
  std::size_t hold_;
  std::size_t keyframes_ = 0;
  Instant time_{};
  IdMap<TargetId, FoggedTarget> targets_;
  std::vector<ViewerMotion> motions_;  ///< By slot.

  // For the present keyframe.
  std::vector<FoggedTarget*> shown_;
  std::vector<visibility::SightTable::Subject*> subjects_;
  std::vector<std::pair<TargetId, std::size_t>> slots_;  ///< Of each viewer.
  std::vector<TeamViewers> teams_;
  ViewerMask fogged_;     ///< All but the spectators who have no team.
  ViewerMask with_eyes_;  ///< All but the spectators.
  ViewerMask new_;
  ViewerMask left_place_;  ///< Those that are new, or far from where they were.
};

}  // namespace truearc
