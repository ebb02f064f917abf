#include "server/inspect/approach.hpp"

#include <algorithm>
#include <utility>

#include "server/inspect/resample.hpp"
#include "sim/flight/motion.hpp"

namespace truearc {
namespace {

// Each narrows the search by a third. These leave a step's 15 m known to a few microns.
constexpr int kSearchRounds = 36;
// The distance to a mesh can fall and rise many times, so it is first measured at this many places.
constexpr int kMeshSamples = 64;
// A turning part sees a segment bend. It is taken to stray by at most this share of its length.
constexpr double kMaxBendShare = 0.25;

/// Searches a path for its nearest approach to one target or mover.
class ApproachSearch {
 public:
  ApproachSearch(const WorldState& state, const Target& target, double launch_time, double radius)
      : state_(state),
        target_(target),
        launch_time_(launch_time),
        radius_(radius),
        best_{target.id()} {}

  /// A teleport, such as a death in a rebuilt scenario, splits a segment.
  void consider(PathSegment segment) {
    for (const Target::Key& key :
         target_.keys_between(launch_time_ + segment.from.age, launch_time_ + segment.to.age)) {
      const double age = to_seconds(key.pose.time) - launch_time_;
      if (!key.pose.is_teleport || age <= segment.from.age || age >= segment.to.age) continue;
      consider_unbroken({segment.from, segment.at_age(age)});
      segment.from = segment.at_age(age);
    }
    consider_unbroken(segment);
  }

  [[nodiscard]] const Approach& best() const { return best_; }

 private:
  void consider_unbroken(const PathSegment& segment) {
    if (!target_.is_mover() && !may_be_nearer(segment, kBodyFrame, {}, target_.outer_reach()))
      return;
    const std::vector<Part>& parts = target_.body().parts;
    for (std::size_t index = 0; index < parts.size(); ++index) {
      const Part& part = parts[index];
      const Vec3 centre = lerp(part.shape.bounds().min, part.shape.bounds().max, 0.5);
      if (!may_be_nearer(segment, part.bone, centre, part.shape.reach_from(centre))) continue;
      const Motion nearest = nearest_on(segment, part);
      if (const double found = gap(nearest, part); found < best_.gap)
        best_ = {target_.id(), id_at<PartId>(index), found, nearest.age, nearest.position};
    }
  }

  /// A rider whose vehicle is missing is nowhere.
  [[nodiscard]] std::optional<Vec3> local_point(const Motion& motion, BoneId bone) const {
    const double time = launch_time_ + motion.age;
    const TargetMotion moving = state_.motion_from(target_, time);
    if (!moving.is_placed()) return std::nullopt;
    return moving.pose_at(time, bone).local_point(motion.position);
  }

  /// Whether a segment may come nearer to a ball on a bone than the best approach so far.
  [[nodiscard]] bool may_be_nearer(const PathSegment& segment, BoneId bone, const Vec3& centre,
                                   double reach) const {
    const auto from = local_point(segment.from, bone);
    const auto to = local_point(segment.to, bone);
    if (!from || !to) return from || to;
    const double bend = kMaxBendShare * distance(segment.from.position, segment.to.position);
    return distance(centre, nearest_on_segment(centre, *from, *to)) - reach - radius_ - bend <=
           std::min(best_.gap, kNearMiss);
  }

  [[nodiscard]] double gap(const Motion& motion, const Part& part) const {
    const auto point = local_point(motion, part.bone);
    return point ? std::max(part.shape.gap_to(*point) - radius_, 0.0) : kInfinity;
  }

  // Over one straight segment, the distance to a convex shape falls and then rises.
  [[nodiscard]] Motion nearest_on(const PathSegment& segment, const Part& part) const {
    const auto gap_at = [&](double share) { return gap(segment.at(share), part); };
    double low = 0;
    double high = 1;
    double least = kInfinity;
    for (int sample = 0; part.shape.mesh() != nullptr && sample <= kMeshSamples; ++sample) {
      const double share = static_cast<double>(sample) / kMeshSamples;
      const double found = gap_at(share);
      if (found >= least) continue;
      least = found;
      low = std::max(share - 1.0 / kMeshSamples, 0.0);
      high = std::min(share + 1.0 / kMeshSamples, 1.0);
    }
    for (int round = 0; round < kSearchRounds; ++round) {
      const double third = (high - low) / 3;
      if (gap_at(low + third) < gap_at(high - third)) {
        high -= third;
      } else {
        low += third;
      }
    }
    return segment.at((low + high) / 2);
  }

  const WorldState& state_;
  const Target& target_;
  double launch_time_;
  double radius_;
  Approach best_;
};

}  // namespace

ApproachFinder::ApproachFinder(const Game& game, const Scenario& scenario, const EventLog& events,
                               std::span<const std::vector<Motion>> paths)
    : game_(game),
      scenario_(scenario),
      events_(events),
      paths_(paths),
      launch_time_(to_seconds(scenario.shots.front().time)),
      state_(game.world) {
  for (const auto& [id, team, body, poses] : scenario.targets) {
    Target target(id, body, poses.front());
    for (const Keyframe& pose : poses) ensure(target.add_pose(pose), "its poses are valid");
    ensure(state_.targets.add(std::move(target)), "a scenario's targets have ids of their own");
  }
  for (const auto& [mover, pose] : scenario.moves)
    ensure(state_.move_object(mover, pose, kDistantPast), "a scenario's moves are valid");
}

std::vector<Approach> ApproachFinder::targets() const {
  std::vector<Approach> approaches;
  for (const auto& entry : state_.targets.all()) {
    const Target& target = entry.second;
    auto touch = std::ranges::find_if(events_, [&](const Event& event) {
      return event.kind == EventKind::kHit && event.damage.target == target.id();
    });
    const bool is_hit = touch != events_.end();
    if (!is_hit && is_launcher(target.id())) continue;
    if (!is_hit) {
      touch = std::ranges::find_if(events_, [&](const Event& event) {
        return event.contact && event.contact->collider.target == target.id();
      });
    }
    Approach approach =
        touch == events_.end() ? nearest_to(target) : Approach{target.id(),
                                                               touch->contact.value().sub_shape,
                                                               0,
                                                               touch->motion.age,
                                                               touch->motion.position,
                                                               is_hit,
                                                               true};
    if (approach.gap > kNearMiss) continue;
    add_pose(target, approach);
    approaches.push_back(std::move(approach));
  }
  std::ranges::stable_sort(approaches, {},
                           [](const Approach& a) { return std::pair(!a.is_hit, a.gap); });
  return approaches;
}

std::vector<MoverApproach> ApproachFinder::movers() const {
  std::map<ObjectId, double> touched_at;
  for (const Event& event : events_) {
    if (!event.contact || event.contact->collider.is_target()) continue;
    if (const auto mover = game_.world.mover_of(event.contact->collider.object))
      touched_at.try_emplace(*mover, event.motion.age);
  }
  std::vector<MoverApproach> approaches;
  for (const Mover& mover : game_.world.movers()) {
    const Target& target = *state_.find_mover(mover.id);
    const auto touch = touched_at.find(mover.id);
    if (touch == touched_at.end() && !is_present_at_launch(mover.id)) continue;
    const Approach near =
        touch == touched_at.end() ? nearest_to(target) : Approach{.gap = 0, .age = touch->second};
    if (near.gap > kNearMiss) continue;
    const double time = launch_time_ + near.age;
    const PoseInterval interval = target.interval_at(time);
    approaches.push_back({mover.id, near.gap, near.age,
                          object_pose_of(keyframe_between(target.body(), interval.from(),
                                                          interval.to(), from_seconds(time)))});
  }
  std::ranges::stable_sort(approaches, {}, &MoverApproach::gap);
  return approaches;
}

bool ApproachFinder::is_launcher(TargetId id) const {
  const Target* launcher = state_.targets.find(scenario_.shots.front().shooter);
  for (std::size_t depth = 0; depth <= kMaxVehicleDepth && launcher != nullptr; ++depth) {
    if (launcher->id() == id) return true;
    launcher = state_.targets.find(launcher->seat_at(launch_time_).vehicle);
  }
  return false;
}

bool ApproachFinder::is_present_at_launch(ObjectId object) const {
  bool is_present = !std::ranges::binary_search(game_.world.mesh().absent, object);
  for (const ObjectSwitch& change : scenario_.switches) {
    if (change.object == object &&
        tick_end(change.tick - 1, game_.tick_rate) <= scenario_.shots.front().time)
      is_present = change.is_present;
  }
  return is_present;
}

Approach ApproachFinder::nearest_to(const Target& target) const {
  const Weapon& weapon = game_.rules.weapon(scenario_.shots.front().launch.weapon);
  ApproachSearch search(state_, target, launch_time_, weapon.collision_radius());
  for (const std::vector<Motion>& path : paths_) {
    for (std::size_t i = 1; i < path.size(); ++i) {
      if (path[i].position != path[i - 1].position) search.consider({path[i - 1], path[i]});
    }
  }
  return search.best();
}

void ApproachFinder::add_pose(const Target& target, Approach& approach) const {
  const double time = launch_time_ + approach.age;
  const TargetMotion moving = state_.motion_from(target, time);
  if (!moving.is_placed()) return;
  approach.pose = moving.pose_at(time);
  moving.for_each_part(time, [&](std::size_t, const Part&, const Transform& pose) {
    approach.part_poses.push_back(pose);
  });
  const PoseInterval& own = moving.own();
  approach.animation = animation_between(target.body(), own.from().animation, own.to().animation,
                                         std::clamp(own.share_at(time), 0.0, 1.0));
  approach.seat = own.from().seat;
}

}  // namespace truearc
