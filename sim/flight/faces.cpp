#include "sim/flight/faces.hpp"

#include <algorithm>

namespace truearc {
namespace {

// Faces this close, in metres, differ only by an exporter's rounding. Household foil is thicker.
constexpr double kRoundingGap = 1e-5;
// The two sides of one polygon may be cut along different diagonals, and part by this much if it is
// not quite flat. They share corners, which the two faces of a thin plate do not.
constexpr double kWarpGap = 1e-3;
// The cosine of 0.8 degrees.
constexpr double kParallel = 0.9999;
// A line that skims a face is searched no further than this, in metres.
constexpr double kLongestSearch = 0.1;

bool share_a_corner(const Triangle& a, const Triangle& b) {
  return std::ranges::any_of(std::array{a.a, a.b, a.c}, [&](const Vec3& corner) {
    return corner == b.a || corner == b.b || corner == b.c;
  });
}

}  // namespace

std::optional<Crossing> Faces::next_crossing(const Ray& line, const Crossing& after,
                                             double reach) const {
  if (mesh_ == nullptr)
    return projectile_.scene.sweeper.next_crossing(line, after, reach, 0, kEveryFace);
  const double start = std::min(after.fraction, reach);
  std::optional<Crossing> next;
  mesh_->visit_near({line.at(start), line.delta * (reach - start)}, 0, [&](TriangleId id) {
    const auto crossing = sweep_point(line, reach, mesh_->triangle(id), id);
    if (crossing && is_earlier(after, *crossing)) keep_earlier(next, crossing);
  });
  return next;
}

Contact Faces::contact_at(const Crossing& crossing, const Vec3& centre) const {
  if (mesh_ == nullptr) return projectile_.contact_at(crossing, centre);
  const Vec3 normal =
      contact_normal_on(triangle(crossing.triangle), crossing.is_front, pose_.local_point(centre),
                        projectile_.weapon.collision_radius());
  const auto [object, material] = surface(crossing.triangle);
  return {pose_.vector(normal) + Vec3{},
          shape_.is_mover ? Collider{object} : Collider{.target = shape_.target}, shape_.part,
          material};
}

bool are_coincident(const Triangle& a, const Triangle& b, double gap) {
  return (gap <= kRoundingGap || (gap <= kWarpGap && share_a_corner(a, b))) &&
         std::abs(dot(a.normal(), b.normal())) >= kParallel;
}

bool are_coincident(const Faces& faces, const Ray& line, const Crossing& a, const Crossing& b) {
  const Triangle first = faces.triangle(a.triangle);
  return are_coincident(first, faces.triangle(b.triangle),
                        std::abs(dot(line.delta, first.normal()) * (b.fraction - a.fraction)));
}

CoincidentFaces::CoincidentFaces(const Faces& faces, const Ray& line, const Crossing& first) {
  add(first);
  const double closing = std::abs(dot(line.delta, faces.triangle(first.triangle).normal()));
  const double reach =
      first.fraction + std::min(kWarpGap / closing, kLongestSearch / length(line.delta));
  while (count_ < kCapacity) {
    const auto next = faces.next_crossing(line, faces_[count_ - 1], reach);
    if (!next || !are_coincident(faces, line, first, *next)) break;
    add(*next);
  }
}

}  // namespace truearc
