#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "sim/math/prefetch.hpp"
#include "sim/world/body.hpp"
#include "sim/world/crossing.hpp"
#include "sim/world/skeleton_interval.hpp"

namespace truearc {

class StateReader;
class StateWriter;

/// A stretch of time over which a target moves and turns at a steady rate, in its seat's frame or
/// else the world's. It lasts as long as the target's keyframes are left alone.
class PoseInterval {
 public:
  /// With `to` the same as `from`, the target stands still.
  PoseInterval(const Keyframe& from, const Keyframe& to, double end, bool is_animated);

  [[nodiscard]] const Keyframe& from() const { return *from_; }
  [[nodiscard]] const Keyframe& to() const { return *to_; }
  /// When the next interval begins.
  [[nodiscard]] double end() const { return end_; }
  /// Whether its bones may be away from their rest pose.
  [[nodiscard]] bool is_animated() const { return is_animated_; }
  /// How much of it passes in a second. It is 0 for a target that stands still.
  [[nodiscard]] double pace() const { return pace_; }
  [[nodiscard]] double share_at(double time) const { return elapsed_at(time) * pace_; }

  /// The point of the target's frame that moves in a straight line. The next two are of that point.
  [[nodiscard]] const Vec3& pivot() const { return pivot_; }
  [[nodiscard]] const Vec3& velocity() const { return velocity_; }
  [[nodiscard]] Vec3 position_at(double time) const {
    return position_ + velocity_ * (time - start_);
  }
  /// Its axis of turn, in its own frame, times its rate in radians a second.
  [[nodiscard]] const Vec3& spin() const { return spin_; }
  /// Whether the target's y axis stays upright, and it turns about its origin.
  [[nodiscard]] bool is_upright() const {
    return from_->rotation[0] == 0 && from_->rotation[2] == 0 && spin_.x == 0 && spin_.z == 0 &&
           pivot_ == Vec3{};
  }

  [[nodiscard]] Transform pose_at(double time) const;
  /// Of a point that is fixed in the target's frame.
  [[nodiscard]] Vec3 velocity_of(const Vec3& point, double time) const;

 private:
  [[nodiscard]] double elapsed_at(double time) const;

  const Keyframe* from_;
  const Keyframe* to_;
  double start_;
  double end_;
  double pace_ = 0;
  Vec3 pivot_;
  Vec3 position_;
  Vec3 velocity_;
  Vec3 spin_;
  bool is_animated_;
};

/// A body or a mover, with its history of poses. Poses are steady between keyframes, and held
/// outside them. Times without a type are seconds.
class Target {
 public:
  struct Key {
    Keyframe pose;
    double still_since;  ///< From when the pose has been this one.
    bool is_animated;
  };

  Target(TargetId target_id, Body target_body, const Keyframe& pose);
  /// A mover where the level has it. Its id is the mover's, and its frame the level's.
  explicit Target(const Mover& mover);

  /// A keyframe at the time of the last one replaces it. Returns false for one that is earlier, out
  /// of range, or one too many.
  [[nodiscard]] bool add_pose(Keyframe keyframe);
  /// Replaces every keyframe with this one, bit for bit.
  void stand_at(const Keyframe& keyframe);
  /// Keeps the keyframes that are needed from `time` on.
  void forget_before(Instant time);
  /// The time from which that would next drop one.
  [[nodiscard]] double next_forgetting() const {
    return places().size() > 1 ? places()[1].time : kInfinity;
  }
  /// Has `change` rewrite each keyframe, but for its time.
  void revise_poses(const std::function<void(Keyframe&)>& change);

  /// Notes the last teleport up to `time`, which has become the past.
  void note_teleports(double time);
  [[nodiscard]] double last_teleport() const { return last_teleport_; }
  /// Notes that it was added, or teleported, at `time`.
  void arrive_at(double time) { arrival_ = std::max(arrival_, time - kTimeTolerance); }
  /// When it was added or last teleported. No shot meets it at an earlier time.
  [[nodiscard]] double arrival() const { return arrival_; }
  /// Only a shot whose shooter saw a time before this can meet it. Infinite unless it has left.
  [[nodiscard]] double departure() const { return departure_; }
  void set_departure(double time) { departure_ = time; }

  /// The interval from `time` on.
  [[nodiscard]] PoseInterval interval_at(double time) const;
  /// The same, but at the time of its last pose, the interval that led there. How it goes on is not
  /// known yet, and it has not stopped.
  [[nodiscard]] PoseInterval known_interval_at(double time) const;
  [[nodiscard]] const Keyframe& last_pose() const { return keys_.back().pose; }
  [[nodiscard]] Seat seat_at(double time) const;
  /// Whether its pose is the same throughout. That of its vehicle does not count.
  [[nodiscard]] bool is_still(double from, double to) const;
  /// When it reached its last pose.
  [[nodiscard]] double still_since() const { return keys_.back().still_since; }
  /// Its bones over one of its intervals, valid until the next call. It must have a skeleton.
  [[nodiscard]] SkeletonInterval& bones_in(const PoseInterval& interval) const;

  // These two are empty while it is seated throughout.
  /// Holds every part throughout.
  [[nodiscard]] Bounds bounds(double from, double to) const;
  /// Holds every part at every time that it remembers.
  [[nodiscard]] Bounds trail() const {
    return trail_.widened((is_mover_ ? 0 : outer_reach()) + kBoundsMargin);
  }
  /// Whether any of its keyframes may be seated.
  [[nodiscard]] bool has_ridden() const { return has_ridden_; }
  /// The keyframes that bear on the time between `from` and `to`.
  [[nodiscard]] std::span<const Key> keys_between(double from, double to) const {
    const std::size_t first = std::max<std::size_t>(key_after(from), 1) - 1;
    return keys().subspan(first, std::min(key_after(to) + 1, keys().size()) - first);
  }

  [[nodiscard]] TargetId id() const { return id_; }
  [[nodiscard]] const Body& body() const { return *body_; }
  [[nodiscard]] bool is_mover() const { return is_mover_; }
  /// No part is further from an interval's pivot.
  [[nodiscard]] double reach_in(const PoseInterval& interval) const;
  /// No part is further from its origin in any pose that it has had.
  [[nodiscard]] double outer_reach() const { return has_been_animated_ ? animated_reach_ : reach_; }
  /// The bone that carries the middle of its parts.
  [[nodiscard]] BoneId centre_bone() const { return centre_bone_; }
  // In its rest pose, and its own frame.
  /// No part is further from its y axis.
  [[nodiscard]] double girth() const { return girth_; }
  /// Holds every part.
  [[nodiscard]] const Bounds& extent() const { return extent_; }
  /// The middle of its parts.
  [[nodiscard]] const Vec3& centre() const { return centre_; }

  /// If the other has an equal body, they keep one between them.
  void share_body_with(const Target& other) {
    if (body() == other.body()) body_ = other.body_;
  }
  // These start to fetch what a search by time, and the next pose, will use.
  void prefetch_places() const {
    prefetch_items(places().first(std::min<std::size_t>(places().size(), 3)));
    prefetch_tail(places(), 8);
  }
  void prefetch_last_pose() const {
    prefetch_tail(keys_, 1);
    prefetch_tail(places_, 0);
  }

  // All but its id and body.
  void save(StateWriter& out) const;
  /// `format` is the saved match's.
  void restore(StateReader& in, std::uint32_t format);

  Team team = kNoTeam;
  bool is_vehicle = false;        ///< It has had a rider.
  bool carries_obstacle = false;  ///< It has had one that is an obstacle, or carries one.

 private:
  /// What searches and boxes need of a key, which is itself several cache lines long.
  struct Place {
    double time;
    Vec3 position;
    bool is_seated;
    bool is_jump;   ///< From the key before.
    bool is_plain;  ///< It is upright, and in its rest pose.
  };

  [[nodiscard]] std::span<const Key> keys() const { return std::span(keys_).subspan(first_key_); }
  [[nodiscard]] std::span<const Place> places() const {
    return std::span(places_).subspan(first_key_);
  }
  /// The index in `keys` of the first that is later than `time`.
  [[nodiscard]] std::size_t key_after(double time) const;
  [[nodiscard]] static PoseInterval between(const Key& from, const Key& to, double end);
  [[nodiscard]] Bounds swept_by_mover(const PoseInterval& interval, double from, double to) const;
  void push(const Keyframe& keyframe);
  void extend_trail(std::size_t key);
  void set_keyframes(std::span<const Keyframe> keyframes);

  TargetId id_;
  std::shared_ptr<const Body> body_;
  bool is_mover_ = false;
  bool has_been_animated_ = false;
  bool has_ridden_ = false;
  BoneId centre_bone_ = kBodyFrame;
  double reach_ = 0;
  double animated_reach_ = 0;
  double girth_ = 0;
  Bounds extent_;
  Vec3 centre_;
  double arrival_ = -kInfinity;
  double departure_ = kInfinity;
  double last_teleport_ = -kInfinity;
  Bounds trail_;  ///< Around the positions in `keys_`, or for a mover, around its faces.
  /// Those before `first_key_` are forgotten, and their memory is used again once they are half.
  std::vector<Key> keys_;
  std::vector<Place> places_;  ///< Of `keys_`.
  std::size_t first_key_ = 0;
  mutable std::optional<SkeletonInterval> bones_;
};

}  // namespace truearc
