#include "sim/flight/body_sweep.hpp"

#include <algorithm>

namespace truearc {
namespace {

/// Outside every part and heading away from each, so that no straight line will meet one. Being
/// outside is not enough: a shot from an eye that the body has since overtaken starts behind it.
bool is_clear_of(const Target& target, const Projectile& projectile, const Motion& motion) {
  const double time = projectile.pose_origin() + motion.age;
  const Stride stride = target.stride_at(time);
  const Transform pose = stride.pose_at(time);
  const Vec3 point = pose.local_point(motion.position);
  const Vec3 velocity = pose.local_vector(motion.velocity - stride.velocity());
  return std::ranges::all_of(target.body().parts, [&](const Part& part) {
    return part.shape.distance_to(point) > projectile.weapon.collision_radius() &&
           dot(part.shape.offset_of(point), velocity) >= 0;
  });
}

void note_leaving_shooter(const Projectile& projectile, const Motion& motion) {
  Career& career = projectile.career;
  if (career.has_left_shooter) return;
  const Target* shooter = projectile.stage.targets.find(career.tag.shooter);
  career.has_left_shooter = shooter == nullptr || is_clear_of(*shooter, projectile, motion);
}

bool is_spared(const Projectile& projectile, const Target& target) {
  const Career& career = projectile.career;
  if (target.id() == career.tag.shooter ? !career.has_left_shooter
                                        : career.team != kNoTeam && career.team == target.team) {
    return true;
  }
  const Victim* victim = projectile.find_victim(target.id());
  return victim != nullptr && victim->is_ignored;
}

Bounds bounds_of(const Vec3& a, const Vec3& b) { return {lowest(a, b), highest(a, b)}; }

/// The box around the part of a ray, up to the fraction `reach`, that is within another box.
std::optional<Bounds> stretch_within(const Bounds& box, const Ray& ray, double reach) {
  double enter = 0;
  double leave = reach;
  for (const auto axis : {&Vec3::x, &Vec3::y, &Vec3::z}) {
    if (ray.delta.*axis == 0) continue;
    const double low = (box.min.*axis - ray.origin.*axis) / ray.delta.*axis;
    const double high = (box.max.*axis - ray.origin.*axis) / ray.delta.*axis;
    enter = std::max(enter, std::min(low, high));
    leave = std::min(leave, std::max(low, high));
  }
  return enter <= leave ? std::optional(bounds_of(ray.at(enter), ray.at(leave))) : std::nullopt;
}

/// Calls `visit(id, shape)` for each part that the projectile may still meet, on a ray in the
/// target's frame and up to the fraction `reach`. The boxes only cull: their margin is far more
/// than a chord's rounding.
template <typename Visitor>
void visit_open_parts(const Projectile& projectile, const Target& target, const Ray& ray,
                      double reach, Visitor visit) {
  const double margin = projectile.weapon.collision_radius() + kBoundsMargin;
  const auto stretch = stretch_within(target.extent().widened(margin), ray, reach);
  if (!stretch) return;
  const Bounds swept = stretch->widened(margin);
  const Victim* victim = projectile.find_victim(target.id());
  const Weapon& weapon = projectile.weapon;
  const bool meets_again = victim == nullptr || weapon.on_hit == OnHit::kBounce;
  const std::vector<Part>& parts = target.body().parts;
  for (std::size_t index = 0; index < parts.size(); ++index) {
    if (!swept.overlaps(parts[index].shape.bounds())) continue;
    if (!meets_again && (victim->parts_met >> index & 1U) != 0) continue;
    if ((projectile.stage.world.material(parts[index].material).blocks & weapon.layer) == 0)
      continue;
    visit(id_at<PartId>(index), parts[index].shape.widened(weapon.collision_radius()));
  }
}

/// Whether a sphere surely passes an upright target, however that faces, which spares working out
/// its poses. `a` and `b` are from the target's origin. Meanwhile it turns by `turn`, which swings
/// the far end of the move in its frame by at most that times the end's distance.
bool passes_upright(const Target& target, const Vec3& a, const Vec3& b, double radius,
                    double turn) {
  const double margin = radius + kBoundsMargin;
  if (std::min(a.y, b.y) > target.extent().max.y + margin) return true;
  if (std::max(a.y, b.y) < target.extent().min.y - margin) return true;
  const Vec3 nearest = nearest_on_segment({}, {a.x, 0, a.z}, {b.x, 0, b.z});
  const double clear = target.girth() + margin + std::abs(turn) * (std::abs(b.x) + std::abs(b.z));
  return dot(nearest, nearest) > clear * clear;
}

/// Sweeps the part of a leg that lies within one stride.
void sweep_stride(const Projectile& projectile, const Target& target, const Stride& stride,
                  const Leg& piece, std::optional<BodyTouch>& first) {
  const auto time_of = [&](const Motion& motion) { return projectile.pose_origin() + motion.age; };
  // A turning frame bends the path, the more so far from the target. Only the stretch within its
  // reach is taken as straight.
  const auto offset_of = [&](const Motion& motion) {
    return motion.position - stride.position_at(time_of(motion));
  };
  const double radius = projectile.weapon.collision_radius();
  const Vec3 start = offset_of(piece.from);
  const Vec3 end = offset_of(piece.to);
  const Capsule reach{.radius = target.reach() + radius + kBoundsMargin};
  if (!bounds_of(start, end).overlaps(reach.bounds().widened(kBoundsMargin))) return;
  const auto within = reach.chord_of({start, end - start});
  if (!within || within->enter > 1 || within->leave < 0) return;
  const Leg near{piece.at(std::max(within->enter, 0.0)), piece.at(std::min(within->leave, 1.0))};
  const double turn = stride.yaw_rate() * (time_of(near.to) - time_of(near.from));
  if (stride.is_upright() &&
      passes_upright(target, offset_of(near.from), offset_of(near.to), radius, turn)) {
    return;
  }

  const Vec3 origin = stride.pose_at(time_of(near.from)).local_point(near.from.position);
  const Ray ray{origin, stride.pose_at(time_of(near.to)).local_point(near.to.position) - origin};
  visit_open_parts(projectile, target, ray, 1, [&](PartId part, const Capsule& shape) {
    const auto chord = shape.chord_of(ray);
    if (!chord || chord->enter > 1 || chord->leave <= 0) return;
    const bool is_leaving = chord->enter <= 0 && dot(shape.offset_of(origin), ray.delta) >= 0;
    if (is_leaving && projectile.weapon.on_hit == OnHit::kBounce) return;
    const BodyTouch touch{near.age_at(std::max(chord->enter, 0.0)), target.id(), part};
    if (!first || touch < *first) first = touch;
  });
}

Ray local_ray(const Projectile& projectile, const Target& target, const Run& run) {
  const double time = projectile.pose_origin() + run.age;
  const Stride stride = target.stride_at(time);
  const Transform pose = stride.pose_at(time);
  return {pose.local_point(run.ray.origin),
          pose.local_vector(run.ray.delta - stride.velocity() * run.duration)};
}

}  // namespace

std::optional<BodyTouch> sweep_bodies(const Projectile& projectile, const Leg& leg, double from_age,
                                      double to_age) {
  const Leg whole{leg.at_age(from_age), leg.at_age(to_age)};
  note_leaving_shooter(projectile, whole.from);
  const double start = projectile.pose_origin() + from_age;
  const double end = projectile.pose_origin() + to_age;
  const Bounds bounds = bounds_of(whole.from.position, whole.to.position)
                            .widened(projectile.weapon.collision_radius());
  std::optional<BodyTouch> first;
  projectile.stage.targets.visit_near(bounds, start, [&](const Target& target) {
    if (is_spared(projectile, target)) return;
    const double begin = std::max(start, target.arrival());
    Motion from = begin == start ? whole.from : whole.at_age(begin - projectile.pose_origin());
    for (double time = begin; time <= end;) {
      const Stride stride = target.stride_at(time);
      time = stride.end();
      const Motion to = time < end ? whole.at_age(time - projectile.pose_origin()) : whole.to;
      sweep_stride(projectile, target, stride, {from, to}, first);
      from = to;
    }
  });
  return first;
}

BodyContact body_contact(const Projectile& projectile, const BodyTouch& touch, const Vec3& centre) {
  const Target& target = *projectile.stage.targets.find(touch.target);
  const Part& part = target.body().parts[raw(touch.part)];
  const double time = projectile.pose_origin() + touch.age;
  const Stride stride = target.stride_at(time);
  const Transform pose = stride.pose_at(time);
  const Vec3 point = pose.local_point(centre);
  const Vec3 offset = part.shape.offset_of(point);
  // On the part's very axis, no way is nearest.
  const Vec3 normal = offset == Vec3{} ? Vec3{0, 1, 0} : normalized(pose.vector(offset));
  return {{normal + Vec3{}, {}, part.material, touch.part, touch.target},
          stride.velocity_of(point, time),
          target.body().mass};
}

std::optional<BodyEntry> next_body_entry(const Projectile& projectile, const Run& run,
                                         double reach) {
  std::optional<BodyEntry> first;
  const double time = projectile.pose_origin() + run.age;
  const auto search = [&](const Target& target) {
    if (time < target.arrival() || is_spared(projectile, target)) return;
    const Ray ray = local_ray(projectile, target, run);
    visit_open_parts(projectile, target, ray, reach, [&](PartId part, const Capsule& shape) {
      const auto chord = shape.chord_of(ray);
      if (!chord || chord->enter > reach || chord->leave <= 0) return;
      const BodyEntry found{std::max(chord->enter, 0.0), target.id(), part};
      if (!first || found < *first) first = found;
    });
  };
  projectile.stage.targets.visit_near(bounds_of(run.ray.origin, run.ray.at(reach)), time, search);
  return first;
}

double body_exit(const Projectile& projectile, const Run& run, const Contact& contact) {
  const Target& target = *projectile.stage.targets.find(contact.target);
  const Capsule& shape = target.body().parts[raw(contact.part)].shape;
  const auto chord = shape.chord_of(local_ray(projectile, target, run));
  return chord ? std::max(chord->leave, 0.0) : 0;
}

}  // namespace truearc
