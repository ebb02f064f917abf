#include "tests/support/yard.hpp"

#include "sim/math/random.hpp"
#include "sim/math/transform.hpp"
#include "tests/support/rigs.hpp"

namespace truearc {
namespace {

constexpr LayerMask kThrown = 4;
constexpr MaterialId kFlesh{7};
constexpr MaterialId kCrate{8};
constexpr std::uint32_t kTargets = 24;

std::vector<Material> materials() {
  return {
      {.name = "soil", .density = 1600, .strength = 2e7, .ricochet_angle = 8},
      {.name = "pine", .density = 500, .strength = 5e7},
      {.name = "brick", .density = 1900, .strength = 3e8, .ricochet_angle = 12},
      {.name = "tin", .density = 7850, .strength = 1e9, .thickness = 7e-4, .ricochet_angle = 10},
      {.name = "armour", .ricochet_angle = 30, .restitution = 0.8, .friction = 0.5},
      {.name = "foam", .density = 20, .strength = 1e4},
      {.name = "net", .blocks = kThrown},
      {.name = "flesh", .density = 1050, .strength = 2e6},
      {.name = "crate",
       .density = 400,
       .strength = 3e7,
       .blocks = kBulletLayer,
       .breaks_at = 1500}};
}

std::vector<Weapon> weapons(bool is_lively) {
  const Weapon round{.mass = 0.0095, .impulse = 7.9, .diameter = 0.00782, .lifetime = 1.505};
  const Weapon ball{.mass = 0.4,
                    .impulse = 6,
                    .min_power = 0.1,
                    .diameter = 0.1,
                    .radius = 0.05,
                    .layer = kThrown,
                    .drag = Drag::kQuadratic,
                    .cd = 0.47,
                    .on_hit = OnHit::kBounce,
                    .friction = 0.6,
                    .lifetime = 3,
                    .blast_radius = 6};
  std::vector<Weapon> all;
  const auto add = [&](Weapon weapon, auto change) {
    change(weapon);
    all.push_back(weapon);
  };
  add(round, [](Weapon& w) { w.drag = Drag::kG7, w.bc = 0.2; });
  add(round, [](Weapon& w) { w.drag = Drag::kG1, w.bc = 0.165, w.impulse = 3.4; });
  add(round, [](Weapon& w) { w.min_power = 0.05, w.inherit = 0.5; });
  add(round, [](Weapon& w) { w.drag = Drag::kLinear, w.damping = 0.02, w.on_hit = OnHit::kStop; });
  add(round, [](Weapon& w) {
    w.impulse = 0.5, w.gravity_scale = 2, w.tether_length = 5;
    w.tether_stiffness = 0.2;
  });
  add(ball, [](Weapon& w) { w.fuse = 2.9; });
  add(ball, [](Weapon& w) { w.impulse = 20, w.impact_fuse = true, w.arming_distance = 14; });
  add(ball, [](Weapon& w) {
    w.on_hit = OnHit::kStop, w.thrust = 40, w.burn_time = 0.31, w.homing = 30, w.lifetime = 1;
  });
  if (is_lively)
    add(round, [](Weapon& w) { w.impulse = 3, w.pellets = 4, w.spread = 3, w.lifetime = 0.3; });
  return all;
}

void make_ordnance(std::vector<Weapon>& all) {
  all[0].is_instant = all[1].is_instant = true;
  all[0].range = all[1].range = 200;
  all[0].near_miss = all[2].near_miss = all[3].near_miss = 1.5;
  all[1].impact_fuse = true, all[1].blast_radius = 3, all[1].blast_energy = 2e4;
  all[4] = all[5];
  all[4].on_hit = OnHit::kStick, all[4].blast_energy = 5e3;
  all[4].burst_weapon = WeaponId{0}, all[4].burst_count = 2;
  all[5].burst_weapon = WeaponId{7}, all[5].burst_count = 3, all[5].burst_spread = 60;
  all[5].has_remote_detonation = true;
  all[6].proximity = 1.5, all[6].arming_distance = 3;
  all[7].impact_fuse = true, all[7].burst_weapon = WeaponId{2}, all[7].burst_count = 2;
}

void give_orders(Scenario& scenario, const Vec3& centre, Random& random) {
  for (std::size_t index = 0; index < scenario.shots.size(); index += 5) {
    const Shot& shot = scenario.shots[index];
    const Instant time = shot.time + Duration{random.below(1'000'000'000)};
    scenario.orders.push_back({shot.id, id_at<OrderKind>(index % 3), time, centre});
  }
}

Quaternion any_tilt(Random& random) {
  const Vec3 axis = random.between(Vec3{-0.3, -2, -0.3}, Vec3{0.3, 2, 0.3});
  return normalized(Quaternion{axis.x, axis.y, axis.z, 1});
}

Vec3 any_place(Random& random) { return random.between(Vec3{-40, 0.5, -40}, Vec3{40, 3, 40}); }

Mesh level(const YardOptions& options, Random& random) {
  Mesh mesh;
  mesh.add_box("ground", {{-300, -2, -300}, {300, 0, 300}}, MaterialId{0});
  for (std::size_t slab = 0; slab < options.slabs; ++slab) {
    const std::size_t first = mesh.vertices.size();
    const Vec3 size = random.between(Vec3{0.01, 1, 1}, Vec3{0.2, 3, 4});
    const bool is_crate = options.is_lively && slab % 4 == 0;
    mesh.add_box("slab", {-size, size}, is_crate ? kCrate : id_at<MaterialId>(1 + random.below(6)));
    const Vec3 place = any_place(random);
    const auto pose = Transform::from_parts(place, any_tilt(random), {1, 1, 1});
    for (Vec3& vertex : std::span(mesh.vertices).subspan(first)) vertex = pose.point(vertex);
  }
  for (std::size_t shard = 0; shard < options.slabs / 4; ++shard) {
    const Vec3 place = any_place(random);
    const auto corner = [&] { return place + random.between(Vec3{-3, -3, -3}, Vec3{3, 3, 3}); };
    const std::uint32_t surface = mesh.add_object("shard", id_at<MaterialId>(random.below(5)));
    mesh.add_triangle({corner(), corner(), corner()}, surface);
  }
  for (Vec3& vertex : mesh.vertices) vertex = vertex + options.centre;
  return mesh;
}

/// Doubles every third slab's faces, and adds bushes and a row of panes.
void model(const YardOptions& options, Mesh& mesh, std::vector<Material>& materials) {
  Random random(options.seed + 1);
  for (std::size_t face = 0, count = mesh.faces.size(); face < count; ++face) {
    Face reverse = mesh.faces[face];
    std::swap(reverse.corners[0], reverse.corners[2]);
    if (reverse.surface % 3 == 1) mesh.faces.push_back(reverse);
  }
  const auto bush = id_at<MaterialId>(materials.size());
  materials.push_back({.name = "bush", .density = 4, .strength = 800, .blocks = ~kPlayerLayer});
  for (std::size_t count = 0; count < options.slabs / 10; ++count) {
    const Vec3 place = options.centre + any_place(random);
    mesh.add_box("bush", Bounds{place, place}.widened(random.between(1, 5)), bush);
  }
  if (!options.is_lively) return;
  const std::uint32_t panes = mesh.add_object("panes", kCrate);
  for (std::size_t count = 0; count < options.slabs / 10; ++count) {
    const Vec3 place = options.centre + any_place(random);
    mesh.add_triangle({place, place + Vec3{0, 4, 0}, place + Vec3{3, 0, 3}}, panes);
  }
}

void enliven(Scenario& scenario, const YardOptions& options, Random& random) {
  for (std::uint32_t id = 0; id < kTargets; ++id) {
    ScriptedTarget target{TargetId{id}, Team{id % 3}, humanoid(id % 4 == 0 ? kNoMaterial : kFlesh)};
    Vec3 place = options.centre + any_place(random);
    for (std::int64_t key = 0; key < 8; ++key) {
      place = place + random.between(Vec3{-2, 0, -2}, Vec3{2, 0, 2});
      target.poses.push_back({Duration{key * 333'000'000}, place, any_tilt(random), key == 5});
    }
    scenario.targets.push_back(target);
    const auto door = id_at<ObjectId>(1 + random.below(options.slabs));
    scenario.switches.push_back(
        {door, id % 3 == 0, static_cast<std::int64_t>(1 + random.below(100))});
  }
  for (Shot& shot : scenario.shots) {
    if (random.chance(0.7)) continue;
    const ScriptedTarget& shooter = scenario.targets[random.below(kTargets)];
    const ScriptedTarget& rival = scenario.targets[random.below(kTargets)];
    const auto key = static_cast<std::size_t>(shot.time / Duration{333'000'000});
    shot.shooter = shooter.id;
    shot.team = shooter.team;
    shot.launch.lock = rival.id;
    shot.launch.from = rival.poses[key].position - shot.launch.direction * random.between(0, 5);
  }
}

/// Seats a target on the tank before it, until its last pose.
void seat(ScriptedTarget& rider, bool is_on_turret, Random& random) {
  for (Keyframe& pose : std::span(rider.poses).first(rider.poses.size() - 1)) {
    pose.seat = {TargetId{raw(rider.id) - 1}, is_on_turret ? kTurret : kBodyFrame};
    pose.position = Vec3{0, is_on_turret ? 0.6 : 1.5, 0} +
                    random.between(Vec3{-0.2, 0, -0.2}, Vec3{0.2, 0, 0.2});
  }
}

void animate_targets(std::vector<ScriptedTarget>& targets, Random& random) {
  const auto angle = [&](double most) { return static_cast<float>(random.between(-most, most)); };
  for (std::uint32_t id = 0; id < kTargets; ++id) {
    ScriptedTarget& target = targets[id];
    const bool is_tank = id % 6 == 0;
    if (id % 2 == 1) target.body = runner(kFlesh);
    if (is_tank) target.body = tank(MaterialId{2});
    for (Keyframe& pose : target.poses) {
      const std::array<float, kMaxJoints> joints{angle(is_tank ? 180 : 60), angle(30)};
      if (is_tank) {
        pose.animation.joints = joints;
        pose.position.y = target.poses[0].position.y;
      } else {
        pose.animation = {ClipId{0}, random.unit(), ClipId{1}, 0, random.unit(), joints};
      }
    }
    if (id % 6 == 1) seat(target, id % 12 == 1, random);
  }
}

void animate(Yard& yard, Random& random) {
  animate_targets(yard.scenario.targets, random);
  for (const Mover& mover : yard.game.world.movers()) {
    if (random.chance(0.3)) continue;
    const Vec3 hinge = yard.game.world.bounds(mover.id).min;
    yard.scenario.moves.push_back({mover.id, {.time = kDistantPast}});
    for (Instant time{random.below(1'000'000'000)}; time < std::chrono::seconds{4};
         time += Duration{700'000'000}) {
      const Vec3 offset = random.between(Vec3{-2, -1, -2}, Vec3{2, 1, 2});
      yard.scenario.moves.push_back(
          {mover.id, {time, offset, any_tilt(random), hinge, random.chance(0.05)}});
    }
  }
  for (Shot& shot : yard.scenario.shots) {
    if (shot.shooter == kNobody) continue;
    const std::uint32_t rival = raw(shot.launch.lock);
    const auto key = static_cast<std::size_t>(shot.time / Duration{333'000'000});
    const bool is_rider = rival % 6 == 1;
    const Vec3 feet = yard.scenario.targets[is_rider ? rival - 1 : rival].poses[key].position;
    const double height = random.between(0, 1.7) + (is_rider ? 1.6 : 0);
    shot.launch.from = feet + Vec3{0, height, 0} - shot.launch.direction * random.between(3, 8);
    if (random.chance(0.3)) shot.launch.shooter_velocity = {};
  }
}

}  // namespace

Yard make_yard(const YardOptions& options) {
  Random random(options.seed);
  Yard yard;
  Rules& rules = yard.game.rules;
  rules = {{.wind = {3, 0, -4}, .temperature = 300, .pressure = 95000}, weapons(options.is_lively)};
  if (options.has_ordnance) make_ordnance(rules.weapons);
  Mesh mesh = level(options, random);
  std::vector<Material> palette = materials();
  if (options.is_modelled) model(options, mesh, palette);
  for (std::size_t slab = 1; options.is_movable && slab <= options.slabs; slab += 2) {
    mesh.movable.push_back({id_at<ObjectId>(slab), id_at<ObjectId>(slab)});
  }
  yard.game.world = World(std::move(mesh), std::move(palette));
  for (std::size_t index = 0; index < options.shots; ++index) {
    Shot shot{.id = id_at<ShotId>(index),
              .time = Duration{random.below(2'000'000'000)},
              .seed = random.next()};
    shot.launch.weapon = id_at<WeaponId>(random.below(rules.weapons.size()));
    shot.launch.from = options.centre + any_place(random);
    shot.launch.direction = random.heading(-12, 12);
    shot.launch.shooter_velocity = random.between(Vec3{-6, -2, -6}, Vec3{6, 2, 6});
    shot.launch.power = random.between(rules.weapon(shot.launch.weapon).min_power, 1);
    shot.launch.cook = random.unit();
    yard.scenario.shots.push_back(shot);
  }
  if (options.is_lively) enliven(yard.scenario, options, random);
  if (options.is_animated) animate(yard, random);
  if (options.has_ordnance) give_orders(yard.scenario, options.centre, random);
  return yard;
}

}  // namespace truearc
