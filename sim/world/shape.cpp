#include "sim/world/shape.hpp"

#include "sim/world/crossing.hpp"
#include "sim/world/mesh_shape.hpp"

namespace truearc {
namespace {

/// When offset + fraction·delta is within `radius` of zero.
std::optional<Chord> ball_chord(const Vec3& offset, const Vec3& delta, double radius) {
  const double squared_length = dot(delta, delta);
  const bool is_still = squared_length < DBL_MIN;
  const double nearest = is_still ? 0 : -dot(offset, delta) / squared_length;
  const Vec3 miss = offset + delta * nearest;
  const double squared_half = radius * radius - dot(miss, miss);
  if (squared_half < 0) return std::nullopt;
  const double half = is_still ? kInfinity : std::sqrt(squared_half / squared_length);
  return Chord{nearest - half, nearest + half};
}

std::optional<Chord> shaft_chord(const Capsule& capsule, const Ray& ray) {
  const Vec3 axis = normalized(capsule.to - capsule.from);
  const Vec3 offset = ray.origin - capsule.from;
  const double height = dot(offset, axis);
  const double climb = dot(ray.delta, axis);
  const double top = distance(capsule.to, capsule.from);
  const auto chord = ball_chord(offset - axis * height, ray.delta - axis * climb, capsule.radius);
  if (!chord) return std::nullopt;
  if (climb == 0) return height >= 0 && height <= top ? chord : std::nullopt;
  const auto [low, high] = std::minmax({-height / climb, (top - height) / climb});
  const Chord clipped{std::max(chord->enter, low), std::min(chord->leave, high)};
  return clipped.enter <= clipped.leave ? std::optional(clipped) : std::nullopt;
}

/// A convex shape that is made of overlapping pieces has one chord, which joins theirs.
void join(std::optional<Chord>& whole, const std::optional<Chord>& piece) {
  if (!piece) return;
  whole = whole ? Chord{std::min(whole->enter, piece->enter), std::max(whole->leave, piece->leave)}
                : piece;
}

constexpr std::array kAxes{&Vec3::x, &Vec3::y, &Vec3::z};

/// Bits 0, 1 and 2 of `corner` pick the high end of x, y and z.
Vec3 corner_of(const Bounds& box, unsigned corner) {
  const auto end = [&](unsigned bit) { return (corner & bit) != 0 ? box.max : box.min; };
  return {end(1).x, end(2).y, end(4).z};
}

/// The side of a box that a point inside it is nearest to.
struct Side {
  Vec3 normal;
  double depth = kInfinity;
};

Side nearest_side(const Bounds& box, const Vec3& point) {
  Side nearest;
  for (const auto axis : kAxes) {
    for (const double way : {-1.0, 1.0}) {
      const double depth = way * ((way < 0 ? box.min : box.max).*axis - point.*axis);
      if (depth >= nearest.depth) continue;
      nearest = {{}, depth};
      nearest.normal.*axis = way;
    }
  }
  return nearest;
}

}  // namespace

std::optional<Chord> chord_through(const Bounds& box, const Ray& ray) {
  Chord chord{-kInfinity, kInfinity};
  for (const auto axis : kAxes) {
    const double low = box.min.*axis - ray.origin.*axis;
    const double high = box.max.*axis - ray.origin.*axis;
    if (ray.delta.*axis == 0) {
      if (low > 0 || high < 0) return std::nullopt;
      continue;
    }
    const auto [enter, leave] = std::minmax({low / ray.delta.*axis, high / ray.delta.*axis});
    chord = {std::max(chord.enter, enter), std::min(chord.leave, leave)};
  }
  return chord.enter <= chord.leave ? std::optional(chord) : std::nullopt;
}

std::optional<Chord> Capsule::chord_of(const Ray& ray, double margin) const {
  const Capsule wide{from, to, radius + margin};
  std::optional<Chord> whole = ball_chord(ray.origin - from, ray.delta, wide.radius);
  if (from == to) return whole;
  join(whole, ball_chord(ray.origin - to, ray.delta, wide.radius));
  join(whole, shaft_chord(wide, ray));
  return whole;
}

Vec3 Box::offset_of(const Vec3& point) const {
  const Vec3 local = frame.local_point(point);
  const Vec3 offset = local - extent.nearest_to(local);
  // Just off a side, rounding could tilt the offset toward an edge that is as near.
  return frame.vector(largest_component(offset) > kOnFace ? offset
                                                          : nearest_side(extent, local).normal);
}

double Box::distance_to(const Vec3& point) const {
  const Vec3 local = frame.local_point(point);
  const double outside = distance(local, extent.nearest_to(local));
  return outside > 0 ? outside : -nearest_side(extent, local).depth;
}

// With a margin, it is the box stretched along each axis in turn, and a capsule along each edge.
std::optional<Chord> Box::chord_of(const Ray& ray, double margin) const {
  const Ray local{frame.local_point(ray.origin), frame.local_vector(ray.delta)};
  const std::optional<Chord> around = chord_through(extent.widened(margin), local);
  if (margin == 0 || !around) return around;
  std::optional<Chord> whole;
  for (unsigned axis = 0; axis < 3; ++axis) {
    Bounds stretched = extent;
    stretched.min.*kAxes[axis] -= margin;
    stretched.max.*kAxes[axis] += margin;
    join(whole, chord_through(stretched, local));
    for (unsigned corner = 0; corner < 8; ++corner) {
      const unsigned next = corner | 1U << axis;
      if (next == corner) continue;
      join(whole,
           Capsule{corner_of(extent, corner), corner_of(extent, next), margin}.chord_of(local));
    }
  }
  return whole;
}

Shape::Shape(std::shared_ptr<const MeshShape> mesh)
    : convex_(Box{mesh->bounds()}), mesh_(std::move(mesh)), bounds_(mesh_->bounds()) {}

double Shape::reach_from(const Vec3& point) const {
  if (const Capsule* round = capsule()) {
    return std::max(distance(round->from, point), distance(round->to, point)) + round->radius;
  }
  const auto& [extent, frame] = std::get<Box>(convex_);
  const Vec3 local = frame.local_point(point);
  return length(highest(local - extent.min, extent.max - local));
}

namespace {

/// Along a line, the distance to a convex shape falls and then rises. This finds where it stops
/// falling, given the way from the shape to a point, or zero for a point inside.
template <typename Offset>
NearestApproach nearest_to_convex(const Ray& ray, Offset offset_of) {
  // They leave the longest ray's nearest point known to a tenth of a micron.
  constexpr int kHalvings = 40;
  const auto is_closing = [&](double at) { return dot(offset_of(ray.at(at)), ray.delta) < 0; };
  double low = is_closing(1) ? 1 : 0;
  double high = is_closing(0) ? 1 : 0;
  for (int halving = 0; halving < kHalvings && low < high; ++halving) {
    const double middle = (low + high) / 2;
    (is_closing(middle) ? low : high) = middle;
  }
  return {high, length(offset_of(ray.at(high)))};
}

}  // namespace

std::optional<NearestApproach> Shape::nearest_approach(const Ray& ray, double reach) const {
  std::optional<NearestApproach> nearest;
  const auto consider = [&](const Bounds& box, auto offset_of) {
    const Vec3 middle = lerp(box.min, box.max, 0.5);
    const Vec3 passing = nearest_on_segment(middle, ray.origin, ray.at(1));
    if (distance(middle, passing) - distance(middle, box.max) > reach) return;
    const NearestApproach found = nearest_to_convex(ray, offset_of);
    if (found.gap > reach || (nearest && found.gap == reach && found.fraction > nearest->fraction))
      return;
    nearest = found;
    reach = found.gap;
  };
  if (!mesh_) {
    consider(bounds_,
             [this](const Vec3& point) { return normalized(offset_of(point)) * gap_to(point); });
    return nearest;
  }
  mesh_->visit_near(ray, reach, [&](TriangleId id) {
    const Triangle face = mesh_->triangle(id);
    consider(face.bounds(),
             [&](const Vec3& point) { return point - nearest_on_triangle(point, face); });
  });
  return nearest;
}

double Shape::gap_to(const Vec3& point) const {
  return mesh_ ? mesh_->distance_to(point) : std::max(distance_to(point), 0.0);
}

}  // namespace truearc
