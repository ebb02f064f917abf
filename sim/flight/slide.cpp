#include "sim/flight/slide.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "sim/flight/obstacle_supports.hpp"
#include "sim/flight/solids.hpp"
#include "sim/math/cone.hpp"
#include "sim/world/crossing.hpp"

namespace truearc {
namespace {

// A sliding sphere is kept this far off its surfaces, in metres, so it clears their inner edges.
constexpr double kRideHeight = kSkin / 4;
// One that only brushes a surface is kept this far off, or rounding would have it strike for ever.
constexpr double kBrushHeight = 1e-7;
// On a slope at the very angle of friction, a slow slide would neither stop nor get anywhere. Below
// this speed in m/s, friction grips, and is a little stronger.
constexpr double kCreepSpeed = 0.02;
constexpr double kStaticFriction = 1.002;
// A sphere that closes on a surface at less than this angle, in radians, heads along it.
constexpr double kAlong = 1e-4;
constexpr double kCoplanar = 1e-9;
constexpr double kStillSpeed = 1e-9;
// The nearest are kept. The sweep still finds any other.
constexpr std::size_t kMaxSupports = 6;

// In m/s. A surface that draws away from the others faster than this bears on the sphere no longer.
constexpr double kParting = 1e-6;

std::span<const TriangleId> find_nearby(const Projectile& projectile, const Vec3& centre) {
  CollisionScene& scene = projectile.scene;
  const Weapon& weapon = projectile.weapon;
  scene.sweeper.find_near(centre, weapon.collision_radius() + kSkin, weapon.layer, scene.nearby);
  return scene.nearby;
}

/// Those of `nearby` that are within the sphere's skin, nearest first.
std::span<const NearestPoint> find_within_skin(const Projectile& projectile, const Vec3& centre,
                                               std::span<const TriangleId> nearby) {
  const World& world = projectile.scene.world;
  const double radius = projectile.weapon.collision_radius();
  std::vector<NearestPoint>& found = projectile.scene.within_skin;
  found.clear();
  for (const TriangleId id : nearby) {
    if (!world.blocks(id, projectile.weapon.layer)) continue;
    const Vec3 point = nearest_on_triangle(centre, world.triangle(id));
    const double apart = distance(centre, point);
    if (apart <= radius + kSkin) found.push_back({apart - radius, id, point});
  }
  if (found.size() > 1) {
    std::ranges::sort(found, {},
                      [](const NearestPoint& p) { return std::pair(p.gap, p.triangle); });
  }
  return found;
}

/// The surfaces within the sphere's skin.
class Supports {
 public:
  Supports(const Projectile& projectile, const Motion& motion, std::span<const TriangleId> nearby)
      : projectile_(projectile) {
    std::optional<bool> is_in_medium;
    const auto is_passed_medium = [&](TriangleId face) {
      if (!projectile.scene.world.material_of(face).is_medium()) return false;
      if (!is_in_medium)
        is_in_medium = passes_medium(projectile, face, motion.position, motion.age);
      return *is_in_medium;
    };
    std::span<const Support> obstacles = find_obstacle_supports(projectile, motion);
    const auto add_obstacles_within = [&](double gap) {
      for (; !obstacles.empty() && obstacles.front().gap < gap; obstacles = obstacles.subspan(1)) {
        const Support& next = obstacles.front();
        if (has_space_for(next.point, next.velocity)) supports_[count_++] = next;
      }
    };
    const World& world = projectile.scene.world;
    for (const auto& [gap, triangle, point] :
         find_within_skin(projectile, motion.position, nearby)) {
      add_obstacles_within(gap);
      if (!has_space_for(point, {}) || !projectile.can_meet(triangle, motion.age) ||
          is_passed_medium(triangle))
        continue;
      supports_[count_++] = {
          gap, point, contact_normal_on(world.triangle(triangle), true, motion.position, kSkin),
          world.surface(triangle).material};
    }
    add_obstacles_within(kInfinity);
    note_spaces();
  }

  [[nodiscard]] bool empty() const { return count_ == 0; }
  [[nodiscard]] std::span<const Support> all() const { return std::span(supports_).first(count_); }
  /// Only a launch can put a sphere there.
  [[nodiscard]] bool is_sunk() const { return count_ > 0 && supports_[0].gap < -kSkin; }

  /// Leaves to the sweep the surfaces that the sphere is about to strike.
  template <typename Test>
  void drop_if(Test is_struck) {
    count_ = std::remove_if(supports_.begin(), supports_.begin() + count_, is_struck) -
             supports_.begin();
    note_spaces();
  }

  /// The frame in which the surfaces stand still, over the next `duration` seconds. It is that of
  /// the one which bears most of the sphere's weight, as far as the others let it be. Those that
  /// draw away from it are dropped.
  [[nodiscard]] CarriedMove settle_frame(const Motion& motion, double duration) {
    if (std::ranges::all_of(all(), [](const Support& s) { return s.velocity == Vec3{}; }))
      return {};
    const Vec3 gravity = projectile_.gravity();
    const Support& main = *std::ranges::min_element(
        all(), {}, [&](const Support& s) { return dot(s.normal, gravity); });
    auto limits = spaces_;
    for (std::size_t i = 0; i < count_; ++i)
      limits[i].least = dot(supports_[i].velocity, supports_[i].normal);
    const auto allowed = project_into(std::span(limits).first(count_), main.velocity);
    const Vec3 push = allowed ? allowed->vector - main.velocity : Vec3{};
    CarriedMove frame = carried_by(projectile_, main, motion, duration);
    frame = {frame.velocity + push, frame.end_velocity + push, frame.move + push * duration};
    drop_if(
        [&](const Support& s) { return dot(frame.velocity - s.velocity, s.normal) > kParting; });
    return frame;
  }

  /// The nearest vector to `v` that presses into no surface. Standing still always qualifies.
  [[nodiscard]] Projection restrain(const Vec3& v) const {
    return project_into(std::span(spaces_).first(count_), v).value_or(Projection{});
  }
  [[nodiscard]] Projection along(const Projection& pressing, const Vec3& v) const {
    return project_onto_active(spaces_, pressing, v);
  }

  /// The friction that goes with a projection's pushes.
  [[nodiscard]] double friction_of(const Projection& projection) const {
    double friction = 0;
    for (std::size_t i = 0; i < projection.count; ++i) {
      friction += material_of(supports_[projection.active[i]]).friction *
                  std::max(projection.pushes[i], 0.0);
    }
    return projectile_.weapon.friction * friction;
  }

  /// The nearest move that ends at least `height` off or, in too tight a spot, no lower than it
  /// began.
  [[nodiscard]] Vec3 lifted(const Vec3& move, double height) const {
    auto limits = spaces_;
    for (std::size_t i = 0; i < count_; ++i) limits[i].least = height - supports_[i].gap;
    const auto lift = project_into(std::span(limits).first(count_), move);
    // In a narrow wedge a small lift means a long way back up it.
    const double furthest = 20 * kSkin - 2 * std::min(supports_[0].gap, 0.0);
    return lift && distance(lift->vector, move) <= furthest ? lift->vector : restrain(move).vector;
  }

  [[nodiscard]] const Material& material_of(const Support& support) const {
    return projectile_.scene.world.material(support.material);
  }

 private:
  void note_spaces() {
    for (std::size_t i = 0; i < count_; ++i) spaces_[i].normal = supports_[i].normal;
  }

  // A point on or under a nearer support's plane is an inner edge, or that support itself, unless
  // it is rising through that plane as a lift does through a floor.
  [[nodiscard]] bool has_space_for(const Vec3& point, const Vec3& velocity) const {
    return count_ < kMaxSupports &&
           std::none_of(supports_.begin(), supports_.begin() + count_, [&](const Support& nearer) {
             return dot(point - nearer.point, nearer.normal) <= kCoplanar &&
                    dot(velocity - nearer.velocity, nearer.normal) <= kParting;
           });
  }

  const Projectile& projectile_;
  std::array<Support, kMaxSupports> supports_{};
  std::array<HalfSpace, kMaxSupports> spaces_;
  std::size_t count_ = 0;
};

/// Takes `amount` off a vector's length, down to zero.
Vec3 shortened(const Vec3& v, double amount) {
  const double size = length(v);
  return size <= amount + kStillSpeed ? Vec3{} : v * (1 - amount / size);
}

Vec3 absorbed(const Supports& supports, const Vec3& velocity) {
  const Projection restrained = supports.restrain(velocity);
  return shortened(restrained.vector, supports.friction_of(restrained));
}

/// Moves under a steady `pull` along the surfaces, against a friction of steady size. Friction
/// acts against the velocity half-way, which makes the rule second order.
PathSegment glide(const Motion& from, double until, const Vec3& pull, double friction) {
  double h = until - from.age;
  const double speed = length(from.velocity);
  const double braking = friction - dot(pull, normalized(from.velocity));
  Motion to{until, {}, {}};
  if (speed > 0 && speed < braking * h) {
    h = speed / braking;
    to.age = std::min(from.age + h, until);
  } else {
    const Vec3 heading = normalized(from.velocity + pull * (h / 2));
    to.velocity = from.velocity + (pull - heading * friction) * h;
  }
  to.position = from.position + (from.velocity + to.velocity) * (h / 2);
  return {from, to};
}

/// `slide`, on surfaces that stand still. It goes by the velocities of `free`, and by where it
/// starts.
std::optional<PathSegment> slide_on(const Supports& supports, const PathSegment& free) {
  const double h = free.to.age - free.from.age;
  const Vec3& start = free.from.position;

  const Vec3 acceleration = (free.to.velocity - free.from.velocity) / h;
  const Vec3 velocity = absorbed(supports, free.from.velocity);
  const Projection pressing = supports.restrain(velocity + acceleration * h);
  const Projection pull = supports.along(pressing, acceleration);
  const double friction = supports.friction_of(pull);
  const Motion from{free.from.age, start, shortened(supports.along(pressing, velocity).vector, 0)};
  const bool is_gripped = length(from.velocity) <= (friction > 0 ? kCreepSpeed : 0);
  if (is_gripped && length(pull.vector) <= friction * kStaticFriction + kStillSpeed) {
    const Vec3 lift = supports.is_sunk() ? supports.lifted({}, kRideHeight) : Vec3{};
    if (lift == Vec3{}) return std::nullopt;
    return PathSegment{from, {free.to.age, start + lift, {}}};
  }

  PathSegment segment = glide(from, free.to.age, pull.vector, friction);
  const Vec3 move = segment.to.position - start;
  segment.to.position =
      start + supports.lifted(move, pressing.count > 0 ? kRideHeight : kBrushHeight);
  return segment;
}

}  // namespace

Vec3 settled_velocity(const Projectile& projectile, const Motion& arrival) {
  Supports supports(projectile, arrival, find_nearby(projectile, arrival.position));
  supports.drop_if([&](const Support& support) {
    const double restitution = restitution_on(projectile.weapon, supports.material_of(support));
    return dot(support.velocity - arrival.velocity, support.normal) * restitution >
           2 * kMinBounceSpeed;
  });
  const Vec3 carried = supports.settle_frame(arrival, 0).velocity;
  return carried + absorbed(supports, arrival.velocity - carried);
}

std::optional<PathSegment> slide(const Projectile& projectile, const PathSegment& free,
                                 std::span<const TriangleId> nearby) {
  const double h = free.to.age - free.from.age;
  Supports supports(projectile, free.from, nearby);
  projectile.record.is_near_surface = !supports.empty();
  supports.drop_if([&](const Support& s) {
    return dot(s.velocity - free.from.velocity, s.normal) > kMinBounceSpeed;
  });
  if (supports.empty() || h <= 0) return free;
  const CarriedMove frame = supports.settle_frame(free.from, h);
  if (frame == CarriedMove{}) return supports.empty() ? free : slide_on(supports, free);
  if (supports.empty()) return free;
  PathSegment relative = free;
  relative.from.velocity = free.from.velocity - frame.velocity;
  relative.to.velocity = free.to.velocity - frame.end_velocity;
  const Vec3& start = free.from.position;
  // One that is held still must not touch, or the frame's rounding would have it strike for ever.
  const PathSegment held{{free.from.age, start},
                         {free.to.age, start + supports.lifted({}, kRideHeight)}};
  PathSegment carried = slide_on(supports, relative).value_or(held);
  // The frame's velocity changes steadily, so it falls short of an even pace by this much.
  const double share = (carried.to.age - free.from.age) / h;
  const Vec3 shortfall = (frame.end_velocity - frame.velocity) * (share * (1 - share) * h / 2);
  carried.from.velocity = carried.from.velocity + frame.velocity;
  carried.to.velocity = carried.to.velocity + lerp(frame.velocity, frame.end_velocity, share);
  carried.to.position = carried.to.position + frame.move * share - shortfall;
  return carried;
}

bool brushes_past(const Projectile& projectile, const PathSegment& segment, const Crossing& face) {
  const Motion arrival = segment.at(face.fraction);
  const Supports supports(projectile, arrival, find_nearby(projectile, arrival.position));
  const Triangle triangle = projectile.scene.world.triangle(face.triangle);
  const Vec3 move = segment.ray().delta;
  const bool is_passed = std::ranges::any_of(supports.all(), [&](const Support& support) {
    const auto height = [&](const Vec3& point) {
      return dot(point - support.point, support.normal);
    };
    return dot(move, support.normal) >= -kAlong * length(move) &&
           height(segment.to.position) > kSkin &&
           std::max({height(triangle.a), height(triangle.b), height(triangle.c)}) <= kSkin;
  });
  projectile.record.may_overlap = is_passed || supports.is_sunk();
  return is_passed;
}

const ObjectChange* first_in_touch(const Projectile& projectile, const Vec3& centre,
                                   std::span<const ObjectChange> changes) {
  std::vector<ObjectId>& touched = projectile.scene.touched;
  touched.clear();
  for (const TriangleId id : find_nearby(projectile, centre)) {
    touched.push_back(projectile.scene.world.surface(id).object);
  }
  std::ranges::sort(touched);
  const auto found = std::ranges::find_if(changes, [&](const ObjectChange& change) {
    return std::ranges::binary_search(touched, change.object) ||
           projectile.scene.world.mover_of(change.object);
  });
  return found == changes.end() ? nullptr : &*found;
}

}  // namespace truearc
