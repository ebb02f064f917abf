#include "sim/flight/open_parts.hpp"

#include <bit>

namespace truearc {
namespace {

// In matter, a mesh is swept from this many metres back. A face of it that is flush with one which
// has just been crossed is then found, whichever of the two the rounding has put first.
constexpr double kLookBack = 10 * kOnFace;

template <typename Visitor>
void for_each_bit(PartMask parts, Visitor visit) {
  for (; parts != 0; parts &= parts - 1) visit(static_cast<std::size_t>(std::countr_zero(parts)));
}

}  // namespace

OpenParts::OpenParts(const Projectile& projectile, const Target& target, const MatterState* matter,
                     double radius)
    : projectile_(projectile), target_(target), matter_(matter), radius_(radius) {
  const PendingHit* pending_hit =
      target.is_mover() ? nullptr : projectile.find_pending_hit(target.id());
  const bool bounces = projectile.weapon.on_hit == OnHit::kBounce;
  const PartMask touched = pending_hit != nullptr && !bounces ? pending_hit->parts_touched : 0;
  const std::vector<Part>& parts = target.body().parts;
  for (std::size_t index = 0; index < parts.size(); ++index) {
    // A mesh can be crossed many times, and each of its faces has a material of its own.
    const bool is_open =
        parts[index].shape.mesh() != nullptr ||
        ((touched & bit_of(index)) == 0 && projectile.is_stopped_by(parts[index].material));
    open_ |= is_open ? bit_of(index) : 0;
  }
}

// The boxes only cull: their margin is far more than a chord's rounding.
PartMask OpenParts::near_parts(PartMask parts, const Ray& ray, double margin) const {
  const double reach = radius_ + margin + kBoundsMargin;
  const auto within = chord_through(target_.extent().widened(reach), ray);
  if (!within || within->enter > 1 || within->leave < 0) return 0;
  const Vec3 start = ray.at(std::max(within->enter, 0.0));
  const Vec3 end = ray.at(std::min(within->leave, 1.0));
  const Bounds swept = Bounds{lowest(start, end), highest(start, end)}.widened(reach);
  PartMask near = 0;
  for_each_bit(parts, [&](std::size_t part) {
    near |= swept.overlaps(shape_of(part).bounds()) ? bit_of(part) : 0;
  });
  return near;
}

bool OpenParts::may_touch(std::size_t part, const Ray& ray, double margin) const {
  const double reach = radius_ + margin;
  const MeshShape* mesh = shape_of(part).mesh();
  if (mesh == nullptr) {
    const auto& [low, high] = shape_of(part).bounds();
    const Vec3 middle = lerp(low, high, 0.5);
    const Vec3 miss = nearest_on_segment(middle, ray.origin, ray.at(1)) - middle;
    if (length(miss) > distance(middle, high) + reach + kBoundsMargin) return false;
    const auto inside = shape_of(part).chord_of(ray, reach);
    return inside && inside->enter <= 1 && inside->leave > 0;
  }
  bool is_near = false;
  mesh->visit_near(ray, reach, [&](TriangleId id) {
    const Triangle face = mesh->triangle(id);
    is_near = is_near ||
              distance(ray.origin, nearest_on_triangle(ray.origin, face)) <= reach + kLookBack ||
              sweep_sphere(ray, reach + kLookBack, face, id);
  });
  return is_near;
}

bool OpenParts::may_touch(PartMask parts, const LocalChord& chord) const {
  bool is_near = false;
  for_each_bit(near_parts(parts, chord.ray, chord.error), [&](std::size_t part) {
    is_near = is_near || may_touch(part, chord.ray, chord.error);
  });
  return is_near;
}

std::optional<BodyTouch> OpenParts::first_touch(PartMask parts, const LocalChord& chord) const {
  std::optional<BodyTouch> first;
  for_each_bit(near_parts(parts, chord.ray, 0), [&](std::size_t part) {
    const ShapeId id{target_.id(), id_at<PartId>(part), target_.is_mover()};
    keep_earlier(first, shape_of(part).mesh() == nullptr ? touch_convex(id, chord.ray)
                                                         : touch_mesh(id, chord));
  });
  return first;
}

std::optional<BodyTouch> OpenParts::touch_convex(const ShapeId& id, const Ray& ray) const {
  const Shape& shape = shape_of(raw(id.part));
  const auto inside = shape.chord_of(ray, radius_);
  if (!inside || inside->enter > 1 || inside->leave <= 0) return std::nullopt;
  const bool is_leaving = inside->enter <= 0 && dot(shape.offset_of(ray.origin), ray.delta) >= 0;
  if (is_leaving && projectile_.weapon.on_hit == OnHit::kBounce) return std::nullopt;
  return BodyTouch{std::max(inside->enter, 0.0), id};
}

std::optional<BodyTouch> OpenParts::touch_mesh(const ShapeId& id, const LocalChord& chord) const {
  const MeshShape& mesh = *shape_of(raw(id.part)).mesh();
  const Faces faces(projectile_, id, mesh, {});
  const double back =
      matter_ != nullptr && chord.ray.delta != Vec3{} ? kLookBack / length(chord.ray.delta) : 0;
  const Ray ray{chord.ray.at(-back), chord.ray.delta * (1 + back)};
  const auto on_chord = [back](const Crossing& face) {
    return std::max(face.fraction * (1 + back) - back, 0.0);
  };
  std::optional<Crossing> first;
  mesh.visit_near(ray, radius_, [&](TriangleId triangle) {
    const auto face = sweep_triangle(ray, radius_, mesh.triangle(triangle), triangle);
    if (face && is_met(faces, *face, ray.at(face->fraction), chord.age_at(on_chord(*face))))
      keep_earlier(first, face);
  });
  if (!first) return std::nullopt;
  return BodyTouch{on_chord(*first), id, first->triangle, first->is_front};
}

bool OpenParts::is_met(const Faces& faces, const Crossing& face, const Vec3& point,
                       double age) const {
  if (matter_ != nullptr) {
    if (matter_->crossed.has(faces, face.triangle, point)) return false;
    // A solid's own far side ends it, even if that has gone or lets this layer by.
    if (!face.is_front && matter_->solids.owner_of(faces, face.triangle) != nullptr) return true;
  }
  const bool leaves_medium = !face.is_front && faces.material_of(face.triangle).is_medium();
  return !leaves_medium && faces.blocks(face.triangle, age);
}

}  // namespace truearc
