#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <span>
#include <utility>
#include <vector>

#include "sim/math/id_map.hpp"
#include "sim/world/target.hpp"
#include "sim/world/target_map.hpp"

namespace truearc {

struct AnyBox {
  bool operator()(const Bounds& /*box*/) const { return true; }
};

/// A match's targets, or its movers, with a broad phase: their boxes over one tick, sorted along x.
class Targets {
 public:
  /// Returns false if the id is taken or there are too many.
  [[nodiscard]] bool add(Target target);
  /// Gives a target a keyframe. Returns false if there is no such target, or it refuses that.
  [[nodiscard]] bool move(TargetId id, const Keyframe& pose);
  /// Its riders stay where it had taken them.
  void remove(TargetId id);
  void remove_if(const std::function<bool(TargetId)>& is_gone);
  /// Replaces all with the obstacles of `source`, which stand for ever where they are at its
  /// present. Their riders and vehicles come too. It costs little while none of them has moved.
  void freeze(const Targets& source);

  [[nodiscard]] Target* find(TargetId id) { return targets_.find(id); }
  [[nodiscard]] const Target* find(TargetId id) const { return targets_.find(id); }
  [[nodiscard]] bool empty() const { return targets_.empty(); }
  [[nodiscard]] const IdMap<TargetId, Target>& all() const { return targets_; }
  [[nodiscard]] bool has_obstacles() const { return obstacle_count_ > 0; }
  /// Whether any has been seated.
  [[nodiscard]] bool has_had_riders() const { return has_had_riders_; }
  /// Whether no cycle, and no stack of more than kMaxVehicleDepth, would come of this seating.
  [[nodiscard]] bool can_seat(TargetId rider, TargetId vehicle) const;

  /// Whether a target and its vehicles keep their poses throughout.
  [[nodiscard]] bool is_still(const Target& target, double from, double to) const;
  /// Whether an obstacle has come, gone or moved after `time`, or is about to. It says yes in
  /// doubt.
  [[nodiscard]] bool has_obstacle_moved_since(double time) const {
    return obstacles_still_since_ > time;
  }
  /// Where obstacles were that have been removed since `clear_vacated`.
  [[nodiscard]] std::span<const Bounds> vacated() const { return vacated_; }
  void clear_vacated() { vacated_.clear(); }

  /// Drops poses from before `horizon`, and readies the broad phase for the time given in seconds.
  void prepare(double from, double to, Instant horizon);
  /// The end of the prepared time.
  [[nodiscard]] double present() const { return present_; }

  [[nodiscard]] bool is_prepared() const { return tick_.from < kInfinity; }
  /// Boxes that hold each target in every pose that it remembers, while it is prepared.
  [[nodiscard]] std::span<const Bounds> trails() const { return trails_; }
  /// Whether those have changed since the last call.
  [[nodiscard]] bool take_new_trails() { return std::exchange(has_new_trails_, false); }

  /// Visits each target that may be within `bounds` between `since` and the present, in no
  /// particular order. It may leave out one whose box fails `may_touch`.
  template <typename Visitor, typename Test = AnyBox>
  void visit_near(const Bounds& bounds, double since, Visitor visit, Test may_touch = {}) const {
    if (has_fine_map() && fine_map_.is_far(bounds.min, bounds.max, 0)) return;
    const Index& index = index_for(since);
    if (since < index.from) {
      for (const auto& [id, target] : targets_) visit(target);
      return;
    }
    const auto left_end = [](const Box& box) { return box.bounds.min.x; };
    auto box = std::ranges::lower_bound(index.boxes, bounds.min.x - index.widest, {}, left_end);
    for (; box != index.boxes.end() && left_end(*box) <= bounds.max.x; ++box) {
      if (box->bounds.overlaps(bounds) && may_touch(box->bounds)) visit(*box->target);
    }
  }

  /// The same, where it matters which are visited: those whose box over this tick touches `bounds`,
  /// or whose trail does, if `since` is before this tick.
  template <typename Visitor>
  void visit_overlapping(const Bounds& bounds, double since, Visitor visit) const {
    const bool is_in_tick = since >= tick_start_;
    const auto span = is_in_tick ? std::optional(Span{tick_start_, present_}) : std::nullopt;
    visit_near(bounds, is_in_tick ? since : std::min(since, past_.from), [&](const Target& target) {
      if (bounds_of(target, span).overlaps(bounds)) visit(target);
    });
  }

  /// A body that is one of `known` is saved as its place in that list.
  void save(StateWriter& out, std::span<const Body> known) const;
  /// Adds the saved targets, and gives the movers that it has their saved poses.
  void restore(StateReader& in, std::span<const Body> known, std::size_t materials,
               std::uint32_t format);

 private:
  struct Box {
    Bounds bounds;
    const Target* target;
  };
  struct Span {
    double from;
    double to;
  };
  struct Index {
    double from = kInfinity;  ///< Infinite while it is out of date.
    bool is_built = false;    ///< That waits until a shot asks.
    std::vector<Box> boxes;
    double widest = 0;
  };

  [[nodiscard]] bool has_fine_map() const { return is_prepared() && has_obstacles(); }
  [[nodiscard]] const Index& index_for(double since) const {
    Index& index = since >= tick_.from ? tick_ : since >= recent_.from ? recent_ : past_;
    if (index.from < kInfinity && !std::exchange(index.is_built, true)) build(index);
    return index;
  }
  void build(Index& index) const;
  /// Holds a target's parts throughout `span`, or without that, at all times it remembers.
  [[nodiscard]] Bounds bounds_of(const Target& target, std::optional<Span> span,
                                 std::size_t depth = 0) const;
  void note_seat(const Target& rider, Seat seat);
  void note_obstacle_change(double time);
  void forget_past(double present, Instant horizon);
  void renew_boxes(double from, double to, Instant horizon);
  void invalidate() {
    boxes_until_ = next_past_change_ = -kInfinity;
    tick_.from = recent_.from = past_.from = kInfinity;
  }
  /// A target's pose at `time`, as a keyframe in its seat's frame.
  [[nodiscard]] static Keyframe pose_of(const Target& target, double time);

  IdMap<TargetId, Target> targets_;
  std::vector<Bounds> trails_;
  bool has_new_trails_ = false;
  /// For grenades, which ask at each step what they might lie on.
  TargetMap fine_map_{kShortReach};
  mutable Index tick_;
  mutable Index recent_;  ///< For shots that are as late as usual.
  mutable Index past_;    ///< For any others.
  double tick_start_ = 0;
  double present_ = 0;
  /// The trails and the indices hold up to this time, unless a pose comes first. Poses often come
  /// only every few ticks.
  double boxes_until_ = -kInfinity;
  double next_past_change_ = -kInfinity;  ///< The first horizon at which a target forgets a pose.
  bool has_teleport_ahead_ = false;
  Instant latest_pose_ = kDistantPast;
  bool has_had_riders_ = false;
  std::size_t obstacle_count_ = 0;
  double obstacles_still_since_ = -kInfinity;
  std::vector<Bounds> vacated_;
  /// It changes with each change to an obstacle or a seat, and no two Targets ever have the same.
  std::uint64_t revision_ = 0;
  std::optional<std::pair<std::uint64_t, double>> frozen_;  ///< The source's revision and present.
};

}  // namespace truearc
