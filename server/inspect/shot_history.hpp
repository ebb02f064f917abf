#pragma once

#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <set>

#include "server/replay/command_log.hpp"
#include "sim/world/object_states.hpp"

namespace truearc {

/// A shot's report follows this many seconds of its flight at most.
inline constexpr Duration kReportHorizon = std::chrono::seconds{60};

/// Where a rebuilt target waits while the shot cannot meet it.
inline constexpr Vec3 kOutOfReach{0, -9e5, 0};

struct KeyframeSet {
  Instant time;
  Instant committed_at;  ///< From when the match knew of it.
  /// In order of id. They are shared, so that a room's thread hands them over without copying.
  std::shared_ptr<const std::vector<TargetKeyframe>> targets;
};

/// A target left the match at the start of a tick, after any keyframe that came with that tick.
struct Death {
  TargetId target{};
  Instant time;
  Vec3 position;  ///< Of its body's origin, at its last keyframe.
};

/// All that bore on one shot.
struct ShotFacts {
  FiredShot fired;
  EventLog events;
  std::vector<KeyframeSet> keyframes;
  std::set<ObjectId> absent;  ///< Before the first change.
  std::vector<ObjectChange> changes;
  std::map<TargetId, std::string> names;
  /// The poses of each mover that has ever been moved, in order of time.
  std::map<ObjectId, std::vector<ObjectPose>> moves;
  std::vector<Death> deaths;  ///< In order of time.
  /// The tick of the new round that it did not outlive, if there was one.
  std::optional<std::int64_t> reset_tick;
  std::vector<OrderRecord> orders;
};

/// Whether every projectile that a shot's events launch also ends in them.
bool is_over(std::span<const Event> events);

/// Whether a mover has ever been given a pose.
bool has_been_moved(const Target& mover);

/// Remembers a room's latest ticks, live or replayed, so that their shots can be explained.
class ShotHistory final : public TickObserver {
 public:
  /// With `only`, it keeps just that shot, however long ago it was fired.
  explicit ShotHistory(std::optional<ShotId> only = std::nullopt) : only_(only) {}

  void observe(const TickRecord& record, const Match& match,
               std::span<const Event> events) override;
  /// Takes the names in a tick that it is otherwise not shown.
  void note_names(const TickRecord& record);
  /// Forgets all but the names.
  void reset();

  [[nodiscard]] std::optional<ShotFacts> facts(ShotId shot) const;
  [[nodiscard]] bool has_ended(ShotId shot) const;
  [[nodiscard]] const std::deque<KeyframeSet>& keyframes() const { return keyframes_; }
  [[nodiscard]] const std::map<TargetId, std::string>& names() const { return names_; }

 private:
  struct Followed {
    FiredShot fired;
    EventLog events;
    std::size_t flying = 0;
    Instant ended_at = Instant::max();
    std::optional<std::int64_t> reset_tick;
    std::vector<OrderRecord> orders;
  };

  void note_death(TargetId target, Instant time);
  void note_shots(const TickRecord& record, std::int64_t tick);
  void note_poses_of(const Target& mover);
  void follow(std::span<const Event> events, Instant now);
  void forget(Instant now);

  std::optional<ShotId> only_;
  std::optional<Instant> now_;
  std::map<ShotId, Followed> shots_;
  std::size_t events_kept_ = 0;
  std::deque<KeyframeSet> keyframes_;
  std::deque<Death> deaths_;
  std::map<ObjectId, std::deque<ObjectPose>> moves_;
  std::set<ObjectId> absent_;
  std::deque<ObjectChange> changes_;
  std::map<TargetId, std::string> names_;
};

}  // namespace truearc
