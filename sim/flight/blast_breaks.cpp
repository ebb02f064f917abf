#include "sim/flight/blast_breaks.hpp"

#include <algorithm>
#include <functional>

#include "sim/world/mesh_shape.hpp"

namespace truearc {
namespace {

// In metres. A face's nearest point is looked at from this far within its edge, which a frame may
// touch, and a line of sight ends this far short of its face.
constexpr double kEdgeInset = 1e-3;
constexpr double kSightStandoff = 1e-4;

class BlastBreaker {
 public:
  BlastBreaker(const Projectile& projectile, const Motion& detonation, const Vec3& eye)
      : projectile_(projectile),
        scene_(projectile.scene),
        weapon_(projectile.weapon),
        age_(detonation.age),
        centre_(detonation.position),
        eye_(eye) {}

  /// What breaks may lay bare what was behind it, so it goes over the rest again.
  void run() {
    list_objects();
    if (scene_.breakables.empty()) return;
    pose_obstacles();
    while (std::erase_if(scene_.breakables, [this](const Breakable& near) {
             return break_if_seen(near.object);
           }) > 0) {
    }
    if (lines_ > kMaxBreakLinesPerBlast) ++projectile_.reports.limits_reached;
  }

 private:
  [[nodiscard]] const Target* mover_of(ObjectId object) const {
    const std::optional<ObjectId> mover = scene_.world.mover_of(object);
    return mover ? scene_.state.find_mover(*mover) : nullptr;
  }
  [[nodiscard]] Transform pose_of(const Target* mover) const {
    return mover == nullptr
               ? Transform{}
               : projectile_.motion_of(*mover, age_).pose_at(projectile_.pose_time(age_));
  }
  [[nodiscard]] bool has_energy_for(MaterialId material, double distance) const {
    const double share = 1 - distance / weapon_.blast_radius;
    const std::optional<double>& needed = scene_.world.material(material).breaks_at;
    return needed && share >= 0 && weapon_.blast_energy * share * share >= *needed;
  }

  void list_objects() {
    scene_.breakables.clear();
    for (const ObjectId object : scene_.world.objects().breakables()) {
      const Vec3 centre = pose_of(mover_of(object)).local_point(centre_);
      const double gap = distance(centre, scene_.world.bounds(object).nearest_to(centre));
      if (gap <= weapon_.blast_radius) scene_.breakables.push_back({gap, object});
    }
    std::ranges::sort(scene_.breakables);
  }

  void pose_obstacles() {
    scene_.posed_obstacles.clear();
    const double time = projectile_.pose_time(age_);
    scene_.state.visit_obstacles_near(Bounds{eye_, eye_}.widened(weapon_.blast_radius), time,
                                      [&](const Target& obstacle) {
                                        if (!projectile_.is_too_late_for(obstacle))
                                          scene_.posed_obstacles.add(scene_.state, obstacle, time);
                                      });
  }

  /// A face is looked at where it is nearest, and then at five points that are spread over it.
  void add_points(const Triangle& face, MaterialId material) {
    if (face.is_degenerate()) return;
    const Vec3 middle = (face.a + face.b + face.c) / 3;
    const Vec3 normal = dot(face.normal(), eye_ - middle) < 0 ? -face.normal() : face.normal();
    const auto add = [&](const Vec3& point, const Vec3& looked_at) {
      const double gap = distance(centre_, point);
      if (has_energy_for(material, gap))
        scene_.break_points.push_back({gap, looked_at, normal + Vec3{}, material});
    };
    const Vec3 nearest = nearest_on_triangle(centre_, face);
    add(nearest,
        lerp(nearest, middle, kEdgeInset / std::max(distance(nearest, middle), kEdgeInset)));
    for (const Vec3& outer : {middle, nearest, face.a, face.b, face.c}) {
      const Vec3 point = lerp(outer, middle, 0.25);
      add(point, point);
    }
  }

  void list_points(ObjectId object) {
    scene_.break_points.clear();
    const Target* mover = mover_of(object);
    const Transform pose = pose_of(mover);
    const Bounds& box = scene_.world.bounds(object);
    Capsule ball{.from = lerp(box.min, box.max, 0.5), .radius = distance(box.min, box.max) / 2};
    if (ball.radius > weapon_.blast_radius)
      ball = {.from = pose.local_point(centre_), .radius = weapon_.blast_radius};
    const auto add_face = [&](const Triangle& face, const Surface& surface) {
      if (surface.object == object)
        add_points({pose.point(face.a), pose.point(face.b), pose.point(face.c)}, surface.material);
    };
    if (mover == nullptr) {
      scene_.sweeper.find_near(ball.from, ball.radius + kBoundsMargin, kEveryFace, scene_.nearby);
      for (const TriangleId id : scene_.nearby)
        add_face(scene_.world.triangle(id), scene_.world.surface(id));
    } else {
      const MeshShape& mesh = *mover->body().parts[0].shape.mesh();
      mesh.visit_near({ball.from, {}}, ball.radius + kBoundsMargin,
                      [&](TriangleId id) { add_face(mesh.triangle(id), mesh.surface(id)); });
    }
    std::ranges::sort(scene_.break_points, {}, [](const BreakPoint& p) {
      return std::tuple(p.distance, p.point.x, p.point.y, p.point.z, p.material);
    });
  }

  bool is_in_sight(const BreakPoint& seen) {
    if (++lines_ > kMaxBreakLinesPerBlast) return false;
    const Vec3 end = seen.point + seen.normal * kSightStandoff;
    const auto is_present = [this](auto id) { return projectile_.can_meet(id, age_); };
    return !scene_.sweeper.first_blocking(eye_, end, 0, weapon_.layer, is_present) &&
           !scene_.posed_obstacles.cast({eye_, end - eye_}, weapon_.layer, std::cref(is_present));
  }

  /// Returns whether the object is out of the way.
  bool break_if_seen(ObjectId object) {
    if (lines_ > kMaxBreakLinesPerBlast) return false;
    if (!projectile_.can_meet(object, age_)) return true;
    list_points(object);
    const auto seen = std::ranges::find_if(
        scene_.break_points, [this](const BreakPoint& point) { return is_in_sight(point); });
    if (seen == scene_.break_points.end()) return scene_.break_points.empty();
    // Nothing breaks twice, though a late blast may find it whole.
    if (scene_.state.is_present(object, kInfinity, raw(projectile_.record.tag.shot))) {
      projectile_.report(EventKind::kBreak, {age_, seen->point, {}}, {},
                         Contact{seen->normal, {object}, {}, seen->material});
    }
    projectile_.break_off({object, seen->material}, age_);
    return true;
  }

  const Projectile& projectile_;
  CollisionScene& scene_;
  const Weapon& weapon_;
  double age_;
  Vec3 centre_;
  Vec3 eye_;
  std::size_t lines_ = 0;
};

}  // namespace

void break_around(const Projectile& projectile, const Motion& detonation, const Vec3& eye) {
  BlastBreaker(projectile, detonation, eye).run();
}

}  // namespace truearc
