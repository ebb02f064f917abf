#include "tests/support/oracle.hpp"

#include <cstdlib>
#include <numeric>

#include "sim/math/random.hpp"
#include "sim/world/bvh_sweeper.hpp"
#include "tests/support/firing_range.hpp"
#include "tests/support/outdoor_level.hpp"
#include "tests/support/testing.hpp"
#include "tests/support/yard.hpp"

namespace truearc::oracle_test {
namespace {

/// `./run verify oracle` asks for the full counts.
bool is_full_size() { return std::getenv("TRUEARC_FULL_ORACLE") != nullptr; }

Vec3 offset_within(Random& random, double reach) {
  return random.between(Vec3{-reach, -reach, -reach}, Vec3{reach, reach, reach});
}

/// Triangles from a millimetre to 100 m across, with needles, boxes and a few with no area.
World clutter(const Vec3& centre, Random& random) {
  FiringRange range;
  const MaterialId net = range.add({.blocks = kPlayerLayer});
  for (int i = 0; i < 600; ++i) {
    const double size = math::exp(random.between(-7, i % 50 == 0 ? 5 : 2));
    const Vec3 a = centre + offset_within(random, 20);
    const Vec3 b = a + offset_within(random, size);
    const double width = i % 5 == 0 ? 1e-6 : i % 97 == 0 ? 0 : size;
    const Vec3 c = b + offset_within(random, width);
    range.mesh.add_triangle({a, b, c}, range.mesh.add_object("", i % 7 == 0 ? net : range.wood));
    if (i % 20 == 0) range.mesh.add_box("", {a, a + Vec3{size, 2, 3}}, range.wood);
  }
  return range.game().world;
}

/// Level, or nearly, and as long as a map of the ceiling just reaches, or just does not.
Vec3 level_move(double radius, Random& random) {
  const double longest = 2 * ((random.chance(0.5) ? 1 : 8) - radius);
  const auto along = [&] {
    const double share = std::array{1 - 1e-9, 1 + 1e-9, random.unit()}[random.below(3)];
    return (random.chance(0.5) ? longest : -longest) * share;
  };
  return Vec3{along(), random.chance(0.5) ? 0 : random.between(-1, 1), along()};
}

/// Most moves are awkward: at an edge or corner, or one radius off it; starting there, ending there
/// or grazing the face. The rest pass at some height above.
Ray awkward_move(const World& world, double radius, Random& random) {
  const auto [a, b, c] = world.triangle(id_at<TriangleId>(random.below(world.mesh().faces.size())));
  const Vec3 on_edge = lerp(a, b, random.unit());
  const Vec3 spot = std::array{a, on_edge, lerp(on_edge, c, random.unit())}[random.below(3)];
  const Vec3 aim =
      spot + std::array{Vec3{}, Vec3{}, Vec3{0, radius, 0}, random.heading(-90, 90) * radius,
                        Vec3{0, math::exp(random.between(-5, 4)), 0}}[random.below(5)];
  const Vec3 grazing =
      normalized(c - a) * 5 + offset_within(random, math::exp(random.between(-25, 0)));
  const Vec3 way = std::array{grazing, offset_within(random, 15), Vec3{0, 0, 9},
                              level_move(radius, random)}[random.below(4)];
  return {aim - way * std::array{0.0, 1.0, random.unit()}[random.below(3)], way};
}

/// Moves in columns, as a pool offers them.
class Moves {
 public:
  template <typename Source>
  Moves(std::size_t count, double radius, Source next_move) : rows_(count), radius_(radius) {
    std::iota(rows_.begin(), rows_.end(), 0);
    for (auto& column : columns_) column.resize(count + SweepBatch::kRowGroup);
    for (const std::uint32_t row : rows_) {
      const Ray ray = next_move();
      for (int axis = 0; axis < 3; ++axis) {
        columns_[axis][row] = ray.origin[axis];
        columns_[3 + axis][row] = ray.at(1)[axis];
      }
    }
  }

  [[nodiscard]] SweepBatch batch() const {
    const auto& c = columns_;
    return {.from = {c[0].data(), c[1].data(), c[2].data()},
            .to = {c[3].data(), c[4].data(), c[5].data()},
            .rows = rows_,
            .radius = radius_,
            .layer = kBulletLayer,
            .groups_end = static_cast<std::uint32_t>(rows_.size())};
  }

 private:
  std::array<std::vector<double>, 6> columns_;
  std::vector<std::uint32_t> rows_;
  double radius_;
};

/// Appends the triangles within the batch's radius of where each row starts.
void add_near_each(Sweeper& sweeper, const SweepBatch& batch, std::vector<Neighbour>& found) {
  std::vector<TriangleId> triangles;
  for (const std::uint32_t row : batch.rows) {
    sweeper.find_near(batch.ray(row).origin, batch.radius, batch.layer, triangles);
    for (const TriangleId triangle : triangles) found.push_back({row, triangle});
  }
}

/// All that a sweeper can be asked. The first of every move, and the rest of one in twenty.
struct Answers {
  std::vector<std::optional<Crossing>> firsts;
  std::vector<std::optional<Crossing>> seconds;
  std::vector<Neighbour> neighbours;

  Answers(Sweeper& sweeper, SweepBatch batch) : firsts(batch.rows.size()) {
    std::vector<RowCrossing> hits;
    sweeper.sweep(batch, hits);
    for (const auto& [row, crossing, normal] : hits) firsts[row] = crossing;

    batch.rows = batch.rows.first(batch.rows.size() / 20);
    for (const std::uint32_t row : batch.rows) {
      if (!firsts[row]) continue;
      seconds.push_back(
          sweeper.next_crossing(batch.ray(row), *firsts[row], 1, batch.radius, batch.layer));
    }
    add_near_each(sweeper, batch, neighbours);
    std::ranges::sort(neighbours);
  }
};

/// What is beside a move must include what it strikes, and what is near either of its ends.
void expect_beside_to_cover(Sweeper& sweeper, SweepBatch batch, const Answers& expected) {
  std::vector<Neighbour> needed = expected.neighbours;
  for (const std::uint32_t row : batch.rows) {
    if (expected.firsts[row]) needed.push_back({row, expected.firsts[row]->triangle});
  }
  for (const char* way : {"forward", "backward"}) {
    std::vector<Neighbour> beside;
    sweeper.find_beside_each(batch, beside);
    std::ranges::sort(beside);
    const auto is_found = [&](const Neighbour& n) { return std::ranges::binary_search(beside, n); };
    EXPECT_TRUE(std::ranges::all_of(needed, is_found)) << way << ", radius " << batch.radius;
    std::swap(batch.from, batch.to);
  }
}

/// `count` moves, shared among a point and two sizes of sphere.
void expect_sweeps_to_agree(const World& world, std::size_t count, Random& random,
                            const std::vector<double>& radii = {0, 0, 1e-4, 0.3}) {
  const World other(world.mesh(), world.materials(),
                    world.bvh().is_packed() ? BvhLayout::kUnpacked : BvhLayout::kPacked);
  for (const double radius : radii) {
    const Moves moves(count / radii.size(), radius,
                      [&] { return awkward_move(world, radius, random); });
    BruteForceSweeper oracle(world);
    const Answers expected(oracle, moves.batch());
    const auto misses = std::count(expected.firsts.begin(), expected.firsts.end(), std::nullopt);
    ASSERT_LT(misses, std::ssize(expected.firsts) * 4 / 5);
    const auto expect_agreement = [&](const World& laid_out) {
      BvhSweeper sweeper(laid_out);
      const Answers actual(sweeper, moves.batch());
      const auto difference = std::ranges::mismatch(actual.firsts, expected.firsts).in1;
      EXPECT_TRUE(difference == actual.firsts.end())
          << "move " << difference - actual.firsts.begin() << " of radius " << radius;
      EXPECT_TRUE(actual.seconds == expected.seconds) << "radius " << radius;
      EXPECT_TRUE(actual.neighbours == expected.neighbours) << "radius " << radius;
      expect_beside_to_cover(sweeper, moves.batch(), expected);
    };
    for_each_vector_target([&] {
      expect_agreement(world);
      expect_agreement(other);
    });
  }
}

TEST(Oracle, SweepsAgreeNearAndFarFromTheOrigin) {
  Random random(1);
  for (const Vec3& centre : {Vec3{}, Vec3{1e5, -300, 1e5}}) {
    expect_sweeps_to_agree(clutter(centre, random), is_full_size() ? 300'000 : 12'000, random);
  }
}

TEST(Oracle, SweepsOfLargeSpheresAgree) {
  Random random(9);
  for (const Vec3& centre : {Vec3{}, Vec3{1e5, -300, 1e5}}) {
    expect_sweeps_to_agree(clutter(centre, random), is_full_size() ? 30'000 : 900, random,
                           {2.01, 5, 100});
  }
}

// Nothing stands near these, so a cell of the ceiling that is too low is not hidden by another.
TEST(Oracle, SweepsAgreeAtLoneTriangles) {
  Random random(3);
  for (const Vec3& centre : {Vec3{}, Vec3{-1e5, 1e5, 1e5}}) {
    FiringRange range;
    for (int i = 0; i < 100; ++i) {
      const Vec3 a = centre + offset_within(random, 600);
      range.mesh.add_triangle({a, a + offset_within(random, 3), a + offset_within(random, 3)},
                              range.mesh.add_object("", range.wood));
    }
    expect_sweeps_to_agree(range.game().world, is_full_size() ? 150'000 : 40'000, random);
  }
}

TEST(Oracle, SweepsAgreeAmongSlabs) {
  Random random(4);
  const Yard yard = make_yard({.slabs = 160, .shots = 0, .centre = {1e5, 300, -1e5}});
  ASSERT_LE(yard.game.world.mesh().faces.size(), 2000);
  expect_sweeps_to_agree(yard.game.world, is_full_size() ? 100'000 : 2000, random);
}

TEST(Oracle, SweepsAgreeOutdoors) {
  Random random(5);
  const OutdoorLevel level(1, is_full_size() ? OutdoorDetail{} : OutdoorDetail{40, 1});
  expect_sweeps_to_agree(World(level.mesh(), {Material{}}), is_full_size() ? 1000 : 600, random);
}

// They cover more cells than the ceiling paints one by one, and the last is the highest.
TEST(Oracle, SweepsAgreeAmongHugeTriangles) {
  FiringRange range;
  Random random(6);
  for (int i = 0; i < 300; ++i) {
    const Vec3 a{-1000, i * 10.0, -1000};
    range.mesh.add_triangle({a, a + Vec3{0, 1, 2000}, a + Vec3{2000, 2, 0}},
                            range.mesh.add_object("", range.wood));
  }
  expect_sweeps_to_agree(range.game().world, 2000, random);
}

TEST(Oracle, SweepsAgreeWhenEveryQueryTouchesEveryLeaf) {
  FiringRange range;
  Random random(2);
  for (int i = 0; i < 3000; ++i) range.add_face(random.between(0, 0.01), range.wood);
  expect_sweeps_to_agree(range.game().world, 600, random, {0});
}

/// Rays from the start of an awkward move, whose ends stray from its own by anything from an ulp to
/// metres. Some fans are too wide, or have too many rays, to be taken as one.
Moves awkward_fan(const World& world, Random& random) {
  const Ray middle = awkward_move(world, 0, random);
  const double stray =
      random.chance(0.5) ? math::exp(random.between(-35, 0)) : random.between(0, 1.5);
  return {1 + random.below(140), 0, [&] {
            return Ray{middle.origin, middle.delta + offset_within(random, stray)};
          }};
}

void expect_fans_to_agree(const World& world, std::size_t count, Random& random) {
  const auto blocks = [](TriangleId id) { return raw(id) % 11 != 0; };
  BruteForceSweeper oracle(world);
  std::vector<Moves> fans;
  std::vector<std::vector<std::uint32_t>> expected(count);
  std::size_t partly_hidden = 0;
  for (auto& clear : expected) {
    const SweepBatch fan = fans.emplace_back(awkward_fan(world, random)).batch();
    oracle.find_clear(fan, blocks, clear);
    if (!clear.empty() && clear.size() < fan.rows.size()) ++partly_hidden;
  }
  ASSERT_GT(partly_hidden, count / 10);
  for_each_vector_target([&] {
    BvhSweeper sweeper(world);
    std::vector<std::uint32_t> clear;
    for (std::size_t fan = 0; fan < count; ++fan) {
      sweeper.find_clear(fans[fan].batch(), blocks, clear);
      ASSERT_TRUE(clear == expected[fan]) << "fan " << fan;
    }
  });
}

TEST(Oracle, FansAgreeNearAndFarFromTheOrigin) {
  Random random(7);
  for (const Vec3& centre : {Vec3{}, Vec3{1e5, -300, 1e5}}) {
    expect_fans_to_agree(clutter(centre, random), is_full_size() ? 30'000 : 1500, random);
  }
}

TEST(Oracle, WholeFlightsAgreeBitForBitOnEveryTarget) {
  Yard yard = make_yard({.seed = 3, .slabs = 40, .shots = 9000});
  const Game& game = yard.game;
  const Scenario& scenario = yard.scenario;
  for (Weapon& weapon : yard.game.rules.weapons) {
    weapon.lifetime = 0.41;
    weapon.impact_fuse = false;
    if (weapon.on_hit == OnHit::kBounce) weapon.on_hit = OnHit::kStop;
  }
  yard.game.rules.weapons[0].impulse = 20;  // Past the end of the drag table.
  for (Shot& shot : yard.scenario.shots) shot.time /= 20;

  std::vector<EventLog> expected;
  std::string everything;
  for (const Shot& shot : scenario.shots) {
    expected.push_back(oracle_flight(game.rules, game.world, shot.launch, shot.id));
    everything += story_of(expected.back());
  }
  for (const char* part : {"exit", "deflect", "expire", "blocked", "embedded", "backface"}) {
    ASSERT_TRUE(everything.find(part) != std::string::npos) << part;
  }
  for_each_vector_target([&] {
    const std::vector<EventLog> actual = events_by_shot(game, scenario, 50);
    for (std::size_t shot = 0; shot < actual.size(); ++shot) {
      ASSERT_EQ(digest_of(actual[shot]), digest_of(expected[shot])) << "shot " << shot;
    }
  });
}

}  // namespace
}  // namespace truearc::oracle_test
