#include "sim/flight/body_sweep.hpp"

#include <algorithm>

#include "sim/flight/body_contact.hpp"
#include "sim/flight/open_parts.hpp"

namespace truearc {
namespace {

// A sphere that slides on a turning surface runs along chords, which dip into it. It is swept as
// this many metres smaller.
constexpr double kSlideAllowance = 1e-3;
// Each of these steps cuts the error of a crossing by the ratio of the chord's bend to its length.
constexpr int kRefinements = 3;
// In metres. A mesh's solid that has no far side ends this far outside the mesh's box.
constexpr double kBeyondMesh = kClearOfPart / 2;

Bounds box_around(const Vec3& a, const Vec3& b) { return {lowest(a, b), highest(a, b)}; }

/// Whether a sphere surely passes an upright target, however that faces, which spares working out
/// its poses. `a` and `b` are from the target's origin.
bool passes_upright(const Target& target, const Vec3& a, const Vec3& b, double radius) {
  if (std::min(a.y, b.y) > target.extent().max.y + radius) return true;
  if (std::max(a.y, b.y) < target.extent().min.y - radius) return true;
  const Vec3 nearest = nearest_on_segment({}, {a.x, 0, a.z}, {b.x, 0, b.z});
  const double clear = target.girth() + radius;
  return dot(nearest, nearest) > clear * clear;
}

/// Whether the line of a move comes within `margin` of a box, as seen from above. Most boxes that
/// overlap the box around a long move are off to its side.
bool is_in_line(const Bounds& box, const Ray& move, double margin) {
  const Vec3 half = (box.max - box.min) / 2;
  const Vec3 offset = box.min + half - move.origin;
  return std::abs(offset.x * move.delta.z - offset.z * move.delta.x) <=
         (half.x + margin) * std::abs(move.delta.z) + (half.z + margin) * std::abs(move.delta.x);
}

/// Searches the path of a point or a sphere against one target.
template <typename Path>
class TargetSearch {
 public:
  TargetSearch(const Projectile& projectile, const Target& target, const Path& path,
               const MatterState* matter, double radius)
      : projectile_(projectile),
        target_(target),
        path_(path),
        matter_(matter),
        radius_(radius),
        origin_(projectile.pose_origin()) {}

  [[nodiscard]] std::optional<BodyTouch> first_touch(const PathPoint& from,
                                                     const PathPoint& to) const {
    return search(from, to,
                  [this](const TargetMotion& motion, const PathPoint& a, const PathPoint& b) {
                    return touch_in(motion, a, b);
                  });
  }

  [[nodiscard]] std::optional<BodyTouch> exit_from(const ShapeId& id, const PathPoint& from,
                                                   const PathPoint& to) const {
    const Part& part = target_.body().parts[raw(id.part)];
    const Shape& shape = part.shape;
    const double margin = shape.mesh() == nullptr ? 0 : kBeyondMesh;
    // In a convex shape, a chord stays as deep as the shallower of its ends.
    const auto may_leave = [&](const LocalChord& chord) {
      return std::max(shape.distance_to(chord.ray.origin), shape.distance_to(chord.ray.at(1))) >
             margin - chord.error;
    };
    const auto find_exit = [&](const LocalChord& chord) -> std::optional<double> {
      const auto inside = shape.chord_of(chord.ray, margin);
      if (!inside || shape.distance_to(chord.ray.origin) > kClearOfPart) return chord.from.place;
      return inside->leave <= 1 ? std::optional(chord.place_at(std::max(inside->leave, 0.0)))
                                : std::nullopt;
    };
    return search(
        from, to, [&](const TargetMotion& motion, const PathPoint& a, const PathPoint& b) {
          const auto place = motion.is_placed() ? TargetFrame(path_, motion, origin_, part.bone)
                                                      .first_place(a, b, may_leave, find_exit)
                                                : a.place;
          return place ? std::optional(BodyTouch{*place, id}) : std::nullopt;
        });
  }

 private:
  /// Calls `find(motion, from, to)` for each stretch of the target's motion, until one finds
  /// something.
  ///
  /// An obstacle that stands still is swept along the whole straight path, as the level is. Where a
  /// tick cuts that path then changes no bit, and a preview finds what the flight does.
  template <typename Find>
  [[nodiscard]] std::optional<BodyTouch> search(PathPoint from, const PathPoint& last,
                                                Find find) const {
    if (projectile_.weapon.is_instant)
      return find(projectile_.motion_of(target_, from.age), from, last);
    const WorldState& state = projectile_.scene.state;
    const double end = origin_ + last.age;
    if (const auto whole = target_.body().is_obstacle ? path_.whole() : std::nullopt) {
      const double start = origin_ + whole->first.age;
      if (target_.arrival() <= start && state.is_still(target_, start, end)) {
        const std::optional<BodyTouch> found =
            find(state.motion_from(target_, start), whole->first, whole->second);
        if (!found || found->place > last.place) return std::nullopt;
        if (found->place >= from.place) return found;
      }
    }
    for (double time = origin_ + from.age; time <= end;) {
      const TargetMotion motion = state.motion_from(target_, time);
      time = motion.end();
      const PathPoint to = time < end ? path_.at_age(time - origin_) : last;
      if (const std::optional<BodyTouch> found = find(motion, from, to)) return found;
      from = to;
    }
    return std::nullopt;
  }

  [[nodiscard]] std::optional<BodyTouch> touch_in(const TargetMotion& motion, PathPoint from,
                                                  PathPoint to) const {
    if (!motion.is_placed()) return std::nullopt;
    const TargetFrame frame(path_, motion, origin_);
    const double radius = radius_ + frame.slack(from, to) + kBoundsMargin;
    const Vec3 start = frame.offset_of(from);
    const Vec3 end = frame.offset_of(to);
    const Capsule reach{.radius = motion.reach() + radius};
    if (!box_around(start, end).overlaps(reach.bounds().widened(kBoundsMargin)))
      return std::nullopt;
    const bool is_animated = motion.own().is_animated();
    if (!is_animated && !motion.is_seated() && motion.own().is_upright() &&
        passes_upright(target_, start, end, radius))
      return std::nullopt;
    const auto within = reach.chord_of({start, end - start});
    if (!within || within->enter > 1 || within->leave < 0) return std::nullopt;
    if constexpr (Path::kIsSteady) {
      const auto at = [&, first = from.place, span = to.place - from.place](double fraction) {
        return path_.at(first + span * fraction);
      };
      if (within->enter > 0) from = at(within->enter);
      if (within->leave < 1) to = at(within->leave);
    }
    const OpenParts parts(projectile_, target_, matter_, radius_ - allowance_in(motion, from, to));
    return is_animated ? touch_bones(motion, parts, from, to)
                       : touch_frame(frame, parts, parts.all(), from, to);
  }

  [[nodiscard]] double allowance_in(const TargetMotion& motion, const PathPoint& from,
                                    const PathPoint& to) const {
    const bool slides_on_turn = projectile_.record.is_near_surface && target_.body().is_obstacle &&
                                (motion.rates_of().spin > 0 ||
                                 motion.own().from().animation != motion.own().to().animation) &&
                                to.age > from.age;
    return slides_on_turn ? std::min(kSlideAllowance, radius_ / 2) : 0;
  }

  /// Poses the bones once, half-way, to find the parts that can get to the path in the time. Only
  /// their bones are then followed exactly.
  [[nodiscard]] std::optional<BodyTouch> touch_bones(const TargetMotion& motion,
                                                     const OpenParts& open, const PathPoint& from,
                                                     const PathPoint& to) const {
    const LocalChord chord = TargetFrame(path_, motion, origin_).chord_between(from, to);
    const double middle = origin_ + (from.age + to.age) / 2;
    const std::vector<Part>& parts = target_.body().parts;
    PartMask near = 0;
    for (std::size_t index = 0; index < parts.size(); ++index) {
      if ((open.all() & bit_of(index)) == 0) continue;
      const Part& part = parts[index];
      const auto [spin, speed, chain, pivot] = motion.bone_rates(part.bone);
      const double travel =
          (spin * (chain + part.shape.reach_from(pivot)) + speed) * (to.age - from.age) / 2;
      const Transform bone = motion.bone_at(middle, part.bone);
      const Ray ray{bone.local_point(chord.ray.origin), bone.local_vector(chord.ray.delta)};
      if (open.may_touch(index, ray, chord.error + travel + kBoundsMargin)) near |= bit_of(index);
    }
    std::optional<BodyTouch> first;
    for (std::size_t index = 0; index < parts.size(); ++index) {
      if ((near & bit_of(index)) == 0) continue;
      const TargetFrame frame(path_, motion, origin_, parts[index].bone);
      keep_earlier(first, touch_frame(frame, open, bit_of(index), from, to));
    }
    return first;
  }

  /// The first touch of some parts that share a frame.
  [[nodiscard]] std::optional<BodyTouch> touch_frame(const TargetFrame<Path>& frame,
                                                     const OpenParts& open, PartMask parts,
                                                     const PathPoint& from,
                                                     const PathPoint& to) const {
    std::optional<BodyTouch> touch;
    const auto place = frame.first_place(
        from, to, [&](const LocalChord& chord) { return open.may_touch(parts, chord); },
        [&](const LocalChord& chord) {
          touch = open.first_touch(parts, chord);
          return touch ? std::optional(place_of(*touch, frame, chord)) : std::nullopt;
        });
    if (place) touch->place = *place;
    return touch;
  }

  /// A point must cross a mesh on the very face, and not a chord's error from it. Otherwise it
  /// could set off again from the wrong side.
  [[nodiscard]] double place_of(const BodyTouch& touch, const TargetFrame<Path>& frame,
                                const LocalChord& chord) const {
    const MeshShape* mesh = target_.body().parts[raw(touch.shape.part)].shape.mesh();
    double fraction = touch.place;
    if (mesh == nullptr || chord.error == 0 || radius_ > 0) return chord.place_at(fraction);
    const Triangle face = mesh->triangle(touch.face);
    const Vec3 normal = face.normal();
    const double rise = dot(chord.ray.delta, normal);
    for (int step = 0; step < kRefinements; ++step) {
      const double height =
          dot(frame.local_point(path_.at(chord.place_at(fraction))) - face.a, normal);
      fraction = std::clamp(fraction - height / rise, 0.0, 1.0);
    }
    return chord.place_at(fraction);
  }

  const Projectile& projectile_;
  const Target& target_;
  const Path& path_;
  const MatterState* matter_;
  double radius_;
  double origin_;
};

/// The first touch by a sphere of `radius`, of the targets and movers for which `counts` holds.
template <typename Path, typename Test>
std::optional<BodyTouch> sweep_sphere_along(const Projectile& projectile, const Path& path,
                                            const PathPoint& from, const PathPoint& to,
                                            const MatterState* matter, double radius, Test counts) {
  const double start = projectile.pose_time(from.age);
  const double end = projectile.pose_time(to.age);
  const double stray =
      path.drift() == Vec3{} ? 0 : length(path.drift()) * path.unsteadiness(from, to);
  const Bounds bounds = box_around(from.position, to.position).widened(radius + stray);
  std::optional<BodyTouch> first;
  const auto search = [&](const Target& target) {
    if (target.arrival() > end || !counts(target)) return;
    const PathPoint since =
        target.arrival() > start ? path.at_age(target.arrival() - projectile.pose_origin()) : from;
    keep_earlier(first,
                 TargetSearch(projectile, target, path, matter, radius).first_touch(since, to));
  };
  const Ray move{from.position, to.position - from.position};
  projectile.scene.state.visit_near(bounds, start, search, [&](const Bounds& box) {
    return !Path::kIsSteady || is_in_line(box, move, radius + kBoundsMargin);
  });
  return first;
}

template <typename Path>
std::optional<BodyTouch> sweep_path(const Projectile& projectile, const Path& path,
                                    const PathPoint& from, const PathPoint& to,
                                    const MatterState* matter) {
  return sweep_sphere_along(projectile, path, from, to, matter,
                            projectile.weapon.collision_radius(),
                            [&](const Target& target) { return !is_spared(projectile, target); });
}

}  // namespace

bool CrossedFaces::has(const Faces& faces, TriangleId face, const Vec3& point) const {
  return std::ranges::any_of(latest, [&](const auto& crossed) {
    if (crossed.first != faces.shape() || !faces.has(crossed.second)) return false;
    const Triangle earlier = faces.triangle(crossed.second);
    return are_coincident(earlier, faces.triangle(face),
                          std::abs(dot(point - earlier.a, earlier.normal())));
  });
}

std::optional<BodyTouch> sweep_bodies(const Projectile& projectile, const PathSegment& segment,
                                      double from_age, double to_age) {
  note_leaving(projectile, segment.at_age(from_age));
  const SegmentPath path{segment};
  return sweep_path(projectile, path, path.at(from_age), path.at(to_age), nullptr);
}

std::optional<double> find_approach(const Projectile& projectile, const PathSegment& segment,
                                    double from_age, double to_age, double reach,
                                    bool (*counts)(const Projectile&, const Target&)) {
  const SegmentPath path{segment};
  const auto touch =
      sweep_sphere_along(projectile, path, path.at(from_age), path.at(to_age), nullptr, reach,
                         [&](const Target& target) { return counts(projectile, target); });
  return touch ? std::optional(touch->place) : std::nullopt;
}

std::optional<BodyTouch> find_body_entry(const Projectile& projectile, const CourseStretch& stretch,
                                         const MatterState& matter) {
  note_leaving(projectile, stretch.course.motion_at(stretch.from));
  const CoursePath path{stretch.course, stretch.end};
  return sweep_path(projectile, path, path.point_of(stretch.from), path.point_of(stretch.to),
                    &matter);
}

std::optional<BodyTouch> find_body_exit(const Projectile& projectile, const CourseStretch& stretch,
                                        const ShapeId& shape) {
  const Target* target = projectile.scene.state.find(shape);
  if (target == nullptr) return BodyTouch{stretch.from.fraction, shape};
  const CoursePath path{stretch.course, stretch.end};
  return TargetSearch(projectile, *target, path, nullptr, projectile.weapon.collision_radius())
      .exit_from(shape, path.point_of(stretch.from), path.point_of(stretch.to));
}

std::optional<BodyTouch> find_mesh_face(const Projectile& projectile, const Motion& motion,
                                        double reach, const MatterState& matter) {
  const WorldState& state = projectile.scene.state;
  const double time = projectile.pose_time(motion.age);
  const PathPoint here{0, motion.age, motion.position};
  std::optional<BodyTouch> first;
  state.visit_near(
      Bounds{motion.position, motion.position}.widened(reach), time, [&](const Target& target) {
        const auto is_mesh = [](const Part& part) { return part.shape.mesh() != nullptr; };
        if (std::ranges::none_of(target.body().parts, is_mesh) || time < target.arrival() ||
            is_spared(projectile, target))
          return;
        const TargetMotion moving = projectile.motion_of(target, motion.age);
        if (!moving.is_placed()) return;
        const OpenParts open(projectile, target, &matter, projectile.weapon.collision_radius());
        moving.for_each_part(time, [&](std::size_t index, const Part& part, const Transform& pose) {
          if (!is_mesh(part)) return;
          const Vec3 point = pose.local_point(motion.position);
          const Vec3 heading = normalized(
              pose.local_vector(motion.velocity - moving.velocity_of(point, time, part.bone)));
          keep_earlier(first,
                       open.first_touch(bit_of(index), {{point, heading * reach}, here, here, 0}));
        });
      });
  return first;
}

}  // namespace truearc
