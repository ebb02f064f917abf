#include <algorithm>

#include "sim/flight/solids.hpp"
#include "sim/world/mesh_shape.hpp"

namespace truearc {
namespace {

// Nearly straight up, and askew to the walls of boxes, so that it never runs within a face.
constexpr Vec3 kUpward{0.0013, 1, 0.0007};
// Faces above a point that are looked at. A tree's crown or a tower's floors have fewer.
constexpr int kMaxFacesAbove = 64;
// A shell that is at most this high for its width is the surface of some water.
constexpr double kFlat = 0.1;

/// How a line from the point crosses one shell.
struct Tally {
  Crossing first;
  bool is_covered = false;  ///< Something that is no medium comes before it.
  bool is_two_sided = false;
  int fronts = 0;
  int backs = 0;

  [[nodiscard]] bool is_inside() const {
    return backs > fronts || (is_two_sided && fronts == backs && fronts % 2 == 1);
  }
};

class Tallies {
 public:
  Tallies(const Faces& faces, const Ray& line) : faces_(faces), line_(line) {}

  void add(const Crossing& face) {
    if (!faces_.material_of(face.triangle).is_medium()) {
      is_covered_ = true;
      return;
    }
    const auto shell_of = [this](const Tally& t) { return faces_.shell_of(t.first.triangle); };
    const auto known = std::span(tallies_).first(count_);
    auto* tally =
        std::to_address(std::ranges::find(known, faces_.shell_of(face.triangle), shell_of));
    if (tally == known.data() + count_) {
      if (count_ == tallies_.size()) return;
      tallies_[count_++] = {face, is_covered_};
    } else if (face.is_front != tally->first.is_front) {
      tally->is_two_sided |= are_coincident(faces_, line_, tally->first, face);
    }
    ++(face.is_front ? tally->fronts : tally->backs);
  }

  [[nodiscard]] std::span<const Tally> all() const { return std::span(tallies_).first(count_); }

 private:
  Faces faces_;
  const Ray& line_;
  std::array<Tally, kMaxOverlappingSolids> tallies_{};
  std::size_t count_ = 0;
  bool is_covered_ = false;
};

/// An open shell overhead, such as a tree's crown or a pool on the next floor, holds nothing here.
bool can_hold(const Bounds& shell, const Vec3& point, bool is_covered) {
  if (shell.contains(point, kBoundsMargin)) return true;
  const Vec3 size = shell.max - shell.min;
  return !is_covered && size.y <= kFlat * std::min(size.x, size.z);
}

/// A mover holds a point only within its own box.
void add_media_of(const Projectile& projectile, const Target& mover, const Vec3& point, double age,
                  Solids& media) {
  const double time = projectile.pose_time(age);
  const Shape& shape = mover.body().parts[0].shape;
  const Transform pose = projectile.scene.state.motion_at(mover, time).pose_at(time);
  const Ray line{pose.local_point(point), kUpward};
  if (!shape.bounds().contains(line.origin, 0)) return;
  const Faces faces(projectile, {mover.id(), {}, true}, *shape.mesh(), pose);
  const double reach = shape.bounds().max.y + 2 * kBoundsMargin - line.origin.y;
  Tallies tallies(faces, line);
  std::optional<Crossing> face = faces.next_crossing(line, kBeforeEveryCrossing, reach);
  for (int count = 0; face && count < kMaxFacesAbove; ++count) {
    if (faces.blocks(face->triangle, age)) tallies.add(*face);
    face = faces.next_crossing(line, *face, reach);
  }
  for (const Tally& tally : tallies.all()) {
    if (!tally.is_inside()) continue;
    media.enter({faces.contact_at(tally.first, point), faces.shell_of(tally.first.triangle),
                 tally.fronts == tally.backs, faces.shape()});
  }
}

}  // namespace

Solids media_around(const Projectile& projectile, const Vec3& point, double age) {
  const World& world = projectile.scene.world;
  const Bounds& all = world.media_bounds();
  Solids media;
  if (const Targets& movers = projectile.scene.state.movers; !movers.empty()) {
    movers.visit_near({point, point}, projectile.pose_time(age), [&](const Target& mover) {
      add_media_of(projectile, mover, point, age, media);
    });
  }
  if (!all.contains({point.x, std::max(point.y, all.min.y), point.z}, kBoundsMargin)) return media;

  const Ray line{point, kUpward};
  const double reach = all.max.y + 2 * kBoundsMargin - point.y;
  Tallies tallies(Faces{projectile}, line);
  Crossing face = kBeforeEveryCrossing;
  for (int count = 0; count < kMaxFacesAbove; ++count) {
    const auto next =
        projectile.scene.sweeper.next_crossing(line, face, reach, 0, projectile.weapon.layer);
    if (!next) break;
    face = *next;
    if (projectile.can_meet(face.triangle, age)) tallies.add(face);
  }
  for (const Tally& tally : tallies.all()) {
    const ShellId shell = world.shell_of(tally.first.triangle);
    if (!tally.is_inside() || !can_hold(world.medium_bounds(shell), point, tally.is_covered))
      continue;
    media.enter({projectile.contact_at(tally.first, point), shell, tally.fronts == tally.backs});
  }
  return media;
}

bool passes_medium(const Projectile& projectile, TriangleId face, const Vec3& centre, double age) {
  const World& world = projectile.scene.world;
  return projectile.weapon.on_hit != OnHit::kPenetrate && !world.media_bounds().empty() &&
         world.material_of(face).is_medium() && !media_around(projectile, centre, age).empty();
}

}  // namespace truearc
