#include <thread>

#include "server/visibility/precompute.hpp"
#include "server/visibility/sight_table.hpp"
#include "sim/math/random.hpp"
#include "sim/world/bvh_sweeper.hpp"
#include "tests/support/testing.hpp"

namespace truearc::visibility::visibility_test {
namespace {

constexpr MaterialId kConcrete{0};
constexpr MaterialId kGlass{1};
constexpr MaterialId kCurtain{2};
constexpr Bounds kBody{{-0.28, 0, -0.28}, {0.28, 1.75, 0.28}};
constexpr WorkBudget kNoLimit{0, INT64_MAX / 4, 0};

World world_of(Mesh mesh) {
  return {std::move(mesh),
          {{.name = "concrete", .is_opaque = true},
           {.name = "glass"},
           {.name = "curtain", .blocks = kBulletLayer, .is_opaque = true}}};
}

/// Adds a rectangle of no thickness, from `corner` along two edges.
void add_sheet(Mesh& mesh, const Vec3& corner, const Vec3& u, const Vec3& v,
               MaterialId material = kConcrete) {
  const std::uint32_t surface = mesh.add_object("sheet", material);
  mesh.add_triangle({corner, corner + u, corner + u + v}, surface);
  mesh.add_triangle({corner, corner + u + v, corner + v}, surface);
}

Bounds body_at(const Vec3& feet) { return {feet + kBody.min, feet + kBody.max}; }

/// One viewer and one subject, in a room of their own.
class Pair {
 public:
  Pair(const World& world, VisibilityCache& cache, const WorkBudget& budget = kNoLimit)
      : sweeper_(world), table_(world, sweeper_, cache, budget) {
    subject_.viewers.add(0);
  }

  bool is_hidden(const Vec3& eye, const Vec3& feet, double run = 0) {
    table_.set_viewer(0, {eye, {run, run}, subject_.has_jumped});
    subject_.bounds = body_at(feet);
    table_.update(std::array{&subject_}, now_ += 33ms);
    subject_.has_jumped = false;
    return subject_.hidden_from().has(0);
  }
  [[nodiscard]] SightTable& table() { return table_; }
  [[nodiscard]] Instant now() const { return now_; }

 private:
  BvhSweeper sweeper_;
  SightTable table_;
  SightTable::Subject subject_;
  Instant now_{};
};

bool is_hidden_in(Mesh mesh, const Vec3& eye, const Vec3& feet, double run = 0) {
  const World world = world_of(std::move(mesh));
  VisibilityCache cache(world, {});
  return Pair(world, cache).is_hidden(eye, feet, run);
}

TEST(Visibility, ASheetAtAnyAngleHidesUnlessItHasASlitOfFiveCentimetres) {
  Random random(1);
  for (int round = 0; round < 12; ++round) {
    const Vec3 middle = random.between({-50, -50, -50}, {50, 50, 50});
    const Vec3 normal = round == 0 ? Vec3{1, 0, 0} : random.heading(-90, 90);
    const Vec3 u = round == 0 ? Vec3{0, 0, 1} : normalized(cross(normal, random.heading(-90, 90)));
    const Vec3 v = cross(normal, u);
    for (const double slit : {0.0, 0.05}) {
      Mesh mesh;
      add_sheet(mesh, middle + u * (slit / 2) - v * 15, u * 15, v * 30);
      add_sheet(mesh, middle - u * (slit / 2) - v * 15, u * -15, v * 30);
      EXPECT_EQ(is_hidden_in(mesh, middle + normal * 4, middle - normal * 4 - Vec3{0, 1, 0}),
                slit == 0)
          << "round " << round;
    }
  }
}

TEST(Visibility, OnlyAWallThatStopsPlayersCutsDownTheirReach) {
  const auto is_hidden_by = [](MaterialId material, double run) {
    Mesh mesh;
    add_sheet(mesh, {0, -30, -30}, {0, 60, 0}, {0, 0, 60}, material);
    return is_hidden_in(mesh, {-3, 1.6, 0}, {0.3, 0, 0}, run);
  };
  EXPECT_TRUE(is_hidden_by(kConcrete, 5));
  EXPECT_FALSE(is_hidden_by(kGlass, 0));
  EXPECT_TRUE(is_hidden_by(kCurtain, 0));
  EXPECT_FALSE(is_hidden_by(kCurtain, 5));
}

TEST(Visibility, ABodyThatIsHalfWayThroughAWallIsSeenFromBothSides) {
  Mesh mesh;
  add_sheet(mesh, {0, -30, -30}, {0, 60, 0}, {0, 0, 60});
  const World world = world_of(mesh);
  VisibilityCache cache(world, {});
  Pair pair(world, cache);
  EXPECT_TRUE(pair.is_hidden({-5, 1.6, 0}, {0.4, 0, 0}));
  EXPECT_FALSE(pair.is_hidden({-5, 1.6, 0}, {0.1, 0, 0}));
}

TEST(Visibility, AHillOfSmallFacesHidesAndSoDoesAWallFarAway) {
  Mesh hill;
  const auto ground = [](double x, double z) {
    return Vec3{x, 12 * std::exp(-x * x / 100) + 0.2 * std::sin(3 * z + x), z};
  };
  const std::uint32_t surface = hill.add_object("hill", kConcrete);
  for (int x = -30; x < 30; ++x) {
    for (int z = -15; z < 15; ++z) {
      hill.add_triangle({ground(x, z), ground(x, z + 1), ground(x + 1, z)}, surface);
      hill.add_triangle({ground(x + 1, z), ground(x, z + 1), ground(x + 1, z + 1)}, surface);
    }
  }
  EXPECT_TRUE(is_hidden_in(hill, {-25, 2, 0}, {25, 0.3, 0}, 2));
  EXPECT_FALSE(is_hidden_in(hill, {-25, 30, 0}, {25, 0.3, 0}, 2));

  Mesh wall;
  wall.add_box("wall", {{150, -20, -20}, {151, 20, 20}}, kConcrete);
  EXPECT_TRUE(is_hidden_in(wall, {0, 0, 0}, {300, 0, 0}, 2));
  EXPECT_FALSE(is_hidden_in(wall, {-1000, 0, 0}, {300, 0, 0}, 2)) << "that is too far to test";
  EXPECT_FALSE(is_hidden_in(wall, {0, 0, 0}, {300, 0, 0}, 1e4)) << "that is too fast to test";
}

TEST(Visibility, WithNoBudgetLeftDoubtSendsUntilThereIsSome) {
  Mesh mesh;
  mesh.add_box("wall", {{0, -20, -20}, {1, 20, 20}}, kConcrete);
  const World world = world_of(mesh);
  VisibilityCache cache(world, {});
  constexpr WorkBudget kLittle{3'000'000, 300'000, 300'000};
  Pair pair(world, cache, kLittle);
  EXPECT_FALSE(pair.is_hidden({-3, 0, 0}, {4, 0, 0}, 4));
  while (!pair.is_hidden({-3, 0, 0}, {4, 0, 0}, 4)) ASSERT_LT(pair.now(), 10s);
  const double allowed = 3e6 * to_seconds(pair.now()) + 1e6;
  EXPECT_LT(static_cast<double>(pair.table().work()), allowed);
}

/// Tilted sheets and boxes on a floor. Its objects can be switched, and the first two are movers.
Mesh clutter(Random& random) {
  Mesh mesh;
  for (int index = 0; index < 14; ++index) {
    const Vec3 corner = random.between({-10, -1, -10}, {8, -0.5, 8});
    const Vec3 along = random.heading(-5, 5) * random.between(4, 12);
    if (index % 3 == 0) {
      mesh.add_box("box", {corner, corner + random.between({0.1, 2, 0.1}, {5, 7, 5})}, kConcrete);
    } else {
      add_sheet(mesh, corner, along, random.heading(70, 90) * random.between(3, 9));
    }
  }
  mesh.add_box("floor", {{-12, -1, -12}, {12, 0, 12}}, kConcrete);
  mesh.movable = {{ObjectId{0}, ObjectId{0}}, {ObjectId{1}, ObjectId{1}}};
  return mesh;
}

/// Whether a line that clears every face by 2.5 cm joins the middle of a body to somewhere that an
/// eye can get to. Only some are tried.
bool finds_sight(Sweeper& level, const Vec3& eye, double run, const Vec3& feet, Random& random) {
  for (int attempt = 0; attempt < 40; ++attempt) {
    const Vec3 turn = eye + random.heading(-90, 90) * (run * random.unit());
    const Vec3 end = turn + random.heading(-90, 90) * (run - distance(eye, turn));
    const Vec3 point = feet + random.between({-0.12, 0.26, -0.12}, {0.12, 1.74, 0.12});
    if (!level.first_crossing(eye, turn, 0.15, kEveryFace) &&
        !level.first_crossing(turn, end, 0.15, kEveryFace) &&
        !level.first_crossing(end, point, 0.025, kEveryFace))
      return true;
  }
  return false;
}

/// The faces as they are once the first mover has gone by `offset`, and an object is switched off.
World changed(const Mesh& mesh, const Vec3& offset, ObjectId absent) {
  Mesh still;
  const std::uint32_t surface = still.add_object("all", kConcrete);
  for (const Face& face : mesh.faces) {
    const ObjectId object = mesh.surfaces[face.surface].object;
    const auto [a, b, c] = mesh.triangle(face);
    const Vec3 shift = object == ObjectId{0} ? offset : Vec3{};
    if (object != absent) still.add_triangle({a + shift, b + shift, c + shift}, surface);
  }
  return world_of(still);
}

TEST(Visibility, NothingThatCanBeSeenIsEverHiddenWhileTheLevelChanges) {
  Random random(2);
  int hidden = 0;
  for (int level = 0; level < 3; ++level) {
    const Mesh mesh = clutter(random);
    const World world = world_of(mesh);
    const std::array spawns{Vec3{0, -1, 0}};
    VisibilityCache cache(world, spawns);
    // A room plays while another thread fills the cache.
    const std::jthread precomputing([&](const std::stop_token& stop) {
      if (level > 0) precompute(cache, world, kBody, spawns, stop);
    });
    Pair pair(world, cache);
    for (int change = 0; change < 4; ++change) {
      const Vec3 offset = change % 2 == 0 ? Vec3{} : random.heading(0, 0) * 6;
      const auto absent = id_at<ObjectId>(random.below(14));
      pair.table().occluders().move({ObjectId{0}, {pair.now(), offset}});
      pair.table().occluders().switch_object(absent, false);
      const World truth = changed(mesh, offset, absent);
      BvhSweeper rays(truth);
      Vec3 eye;
      Vec3 feet;
      for (int step = 0; step < 120; ++step) {
        if (step % 4 == 0) eye = random.between({-11, 0.3, -11}, {11, 2, 11});
        feet = step % 8 == 0 ? random.between({-11, 0, -11}, {11, 0, 11})
                             : feet + random.heading(0, 0) * 0.4;
        const double run = 0.5 * (step / 4 % 4);
        if (!pair.is_hidden(eye, feet, run)) continue;
        ++hidden;
        ASSERT_FALSE(finds_sight(rays, eye, run, feet, random)) << eye << " sees " << feet;
      }
      pair.table().occluders().switch_object(absent, true);
    }
  }
  EXPECT_GT(hidden, 200);
}

TEST(Visibility, APrecomputedLevelNeedsNoSweepExceptThroughWhatARoomHasChanged) {
  Mesh mesh;
  mesh.add_box("floor", {{-6, -1, -6}, {6, 0, 6}}, kConcrete);
  mesh.add_box("door", {{0, 0, -6}, {0.2, 3, -4}}, kConcrete);
  mesh.add_box("wall", {{0, 0, -4}, {0.2, 3, 6}}, kConcrete);
  mesh.add_box("roof", {{-6, 3, -6}, {6, 4, 6}}, kConcrete);
  const World world = world_of(mesh);
  const std::array spawns{Vec3{0, -0.5, 0}};
  VisibilityCache cache(world, spawns);
  ASSERT_GT(precompute(cache, world, kBody, spawns), 0);
  const std::size_t bytes = cache.set_bytes();

  Pair open(world, cache);
  open.table().occluders().switch_object(ObjectId{1}, false);
  EXPECT_FALSE(open.is_hidden({-3, 1.6, -4.5}, {4, 0, -4.5}));
  Pair shut(world, cache);
  EXPECT_TRUE(shut.is_hidden({-3, 1.6, 1}, {4, 0, 1}));
  EXPECT_TRUE(open.is_hidden({-3, 1.6, 1}, {4, 0, 1}));
  EXPECT_EQ(cache.set_bytes(), bytes);
}

}  // namespace
}  // namespace truearc::visibility::visibility_test
