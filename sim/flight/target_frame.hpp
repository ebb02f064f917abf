#pragma once

#include <array>
#include <optional>

#include "sim/flight/course.hpp"
#include "sim/world/target_motion.hpp"

/// Follows a projectile's path in the frame of a target that moves and turns.
namespace truearc {

/// A turning frame bends a straight path. It is followed as chords that stray from it by at most
/// this many metres, so that even a graze is placed to about a millimetre.
inline constexpr double kMaxBend = 1e-5;
/// Each halving quarters the bend. A target turns at most half a circle between two poses, so this
/// many meet kMaxBend for parts up to 80 m from its origin, and 1 mm up to 8 km.
inline constexpr int kMaxBendHalvings = 12;

struct PathPoint {
  double place;  ///< What the path is measured by.
  double age;
  Vec3 position;
};

/// A segment of free flight, measured by age.
struct SegmentPath {
  static constexpr bool kIsSteady = true;
  const PathSegment& segment;

  [[nodiscard]] PathPoint at(double age) const { return {age, age, segment.at_age(age).position}; }
  [[nodiscard]] PathPoint at_age(double age) const { return at(age); }
  /// All of it that is straight and known, whatever the tick.
  [[nodiscard]] std::optional<std::pair<PathPoint, PathPoint>> whole() const {
    return std::pair(at(segment.from.age), at(segment.to.age));
  }
  [[nodiscard]] static Vec3 drift() { return {}; }
  [[nodiscard]] static double unsteadiness(const PathPoint& /*from*/, const PathPoint& /*to*/) {
    return 0;
  }
};

/// A course through matter, measured by the fraction of its ray.
struct CoursePath {
  static constexpr bool kIsSteady = false;
  const Course& course;
  Waypoint end;  ///< As far as it goes if it meets nothing.

  [[nodiscard]] PathPoint point_of(const Waypoint& waypoint) const {
    return {waypoint.fraction, waypoint.age, course.position_at(waypoint)};
  }
  [[nodiscard]] PathPoint at(double fraction) const {
    return point_of(course.at_fraction(fraction));
  }
  [[nodiscard]] PathPoint at_age(double age) const { return point_of(course.at_age(age)); }
  [[nodiscard]] std::optional<std::pair<PathPoint, PathPoint>> whole() const {
    if (course.drifts()) return std::nullopt;
    return std::pair(point_of(course.here), point_of(end));
  }
  [[nodiscard]] Vec3 drift() const { return course.drift; }
  [[nodiscard]] double unsteadiness(const PathPoint& from, const PathPoint& to) const {
    return course.unsteadiness({from.place, 0, from.age}, {to.place, 0, to.age});
  }
};

/// A straight line in a target's frame, which stands for part of a path.
struct LocalChord {
  Ray ray;
  PathPoint from;
  PathPoint to;
  double error;  ///< The path strays no further from it.

  [[nodiscard]] double place_at(double fraction) const {
    return std::min(from.place + (to.place - from.place) * fraction, to.place);
  }
  [[nodiscard]] double age_at(double fraction) const {
    return from.age + (to.age - from.age) * fraction;
  }
};

/// A path as a target, or one of its bones, sees it during one stretch of its motion. At each age,
/// the target has its pose of the time `pose_origin` plus that age.
template <typename Path>
class TargetFrame {
 public:
  TargetFrame(const Path& path, const TargetMotion& motion, double pose_origin,
              BoneId bone = kBodyFrame)
      : path_(path), motion_(motion), pose_origin_(pose_origin), bone_(bone) {}

  /// From the target's outermost pivot, along the world's axes.
  [[nodiscard]] Vec3 offset_of(const PathPoint& point) const {
    return point.position - motion_.pivot_at(pose_origin_ + point.age);
  }
  /// How far those offsets may stray from a straight line between two points.
  [[nodiscard]] double slack(const PathPoint& from, const PathPoint& to) const {
    return lag_error(from, to, speed_past_pivot());
  }
  [[nodiscard]] Vec3 local_point(const PathPoint& point) const {
    return motion_.pose_at(pose_origin_ + point.age, bone_).local_point(point.position);
  }
  [[nodiscard]] LocalChord chord_between(const PathPoint& from, const PathPoint& to) const {
    return chord_between(corner_at(from, 0), corner_at(to, 0));
  }

  /// The first place between two points at which something happens.
  ///
  /// `may_happen(chord)` says whether it could on a path within the chord's error. Only such chords
  /// are halved, so the work grows with the logarithm of the turn. `find(chord)` gives the place at
  /// which it does happen.
  template <typename MayHappen, typename Find>
  [[nodiscard]] std::optional<double> first_place(const PathPoint& from, const PathPoint& to,
                                                  MayHappen may_happen, Find find) const {
    std::array<Corner, kMaxBendHalvings + 1> ends;  // Of the chords to come, with the next last.
    std::size_t count = 0;
    ends[count++] = corner_at(to, 0);
    for (Corner start = corner_at(from, 0); count > 0;) {
      Corner& end = ends[count - 1];
      const LocalChord chord = chord_between(start, end);
      if (chord.error <= kMaxBend || end.halvings == kMaxBendHalvings) {
        if (const std::optional<double> place = find(chord)) return place;
      } else if (may_happen(chord)) {
        const PathPoint middle = path_.at((start.point.place + end.point.place) / 2);
        ends[count++] = corner_at(middle, ++end.halvings);
        continue;
      }
      start = ends[--count];
    }
    return std::nullopt;
  }

 private:
  struct Corner {
    PathPoint point;
    Vec3 local;
    int halvings;  ///< That made the chord which ends here.
  };

  [[nodiscard]] Corner corner_at(const PathPoint& point, int halvings) const {
    return {point, local_point(point), halvings};
  }
  [[nodiscard]] LocalChord chord_between(const Corner& a, const Corner& b) const {
    return {{a.local, b.local - a.local}, a.point, b.point, error_of(a, b)};
  }
  [[nodiscard]] double speed_past_pivot() const {
    return length(path_.drift() - motion_.pivot_velocity());
  }

  /// A projectile that slows is not where a steady one would be when the target has moved on.
  [[nodiscard]] double lag_error(const PathPoint& from, const PathPoint& to, double speed) const {
    return Path::kIsSteady || speed == 0 ? 0 : speed * path_.unsteadiness(from, to);
  }

  // A steady move of length L, at up to R from the axis of a frame that meanwhile turns by θ, has a
  // centrifugal acceleration of θ²R and a Coriolis one of 2θL, for each duration squared. A curve
  // strays from its chord by at most an eighth of that. In a chain of frames the turns add up, and
  // so do the moves.
  [[nodiscard]] double error_of(const Corner& a, const Corner& b) const {
    const FrameRates rates = motion_.rates_of(bone_);
    if (rates.spin == 0) return lag_error(a.point, b.point, speed_past_pivot() + rates.speed);
    const auto speed_of = [&](const Vec3& local) {
      const Vec3 arm = local - rates.pivot;
      return motion_.is_plain(bone_) ? length(cross(motion_.own().spin(), arm))
                                     : rates.spin * (length(arm) + rates.length);
    };
    const double duration = b.point.age - a.point.age;
    const double swing = std::max(speed_of(a.local), speed_of(b.local));
    const double move = distance(offset_of(a.point), offset_of(b.point)) + rates.speed * duration;
    return rates.spin * duration * (swing * duration + 2 * move) / 8 +
           lag_error(a.point, b.point, speed_past_pivot() + rates.speed + swing);
  }

  const Path& path_;
  const TargetMotion& motion_;
  double pose_origin_;
  BoneId bone_;
};

}  // namespace truearc
