#include "tests/support/oracle.hpp"

#include <numeric>

#include "sim/math/random.hpp"
#include "sim/world/bvh_sweeper.hpp"
#include "tests/support/firing_range.hpp"
#include "tests/support/testing.hpp"
#include "tests/support/yard.hpp"

namespace truearc {
namespace {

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

/// Moves in columns, most of them awkward: at edges and corners, ending on a face, or grazing one.
struct Moves {
  std::array<std::vector<double>, 6> columns;
  std::vector<std::uint32_t> rows;

  Moves(const World& world, std::size_t count, Random& random) : rows(count) {
    std::iota(rows.begin(), rows.end(), 0);
    for (std::size_t i = 0; i < count; ++i) {
      const auto [a, b, c] =
          world.triangle(id_at<TriangleId>(random.below(world.mesh().faces.size())));
      const Vec3 on_edge = lerp(a, b, random.unit());
      const Vec3 aim = std::array{a, on_edge, lerp(on_edge, c, random.unit())}[random.below(3)];
      const Vec3 grazing =
          normalized(c - a) * 5 + offset_within(random, math::exp(random.between(-25, 0)));
      const Vec3 way =
          std::array{grazing, offset_within(random, 15), Vec3{0, 0, 9}}[random.below(3)];
      const Vec3 from = aim - way * std::array{0.0, 1.0, random.unit()}[random.below(3)];
      const Vec3 to = from + way;
      for (int axis = 0; axis < 3; ++axis) {
        columns[axis].push_back(from[axis]);
        columns[3 + axis].push_back(to[axis]);
      }
    }
  }

  std::vector<std::optional<Crossing>> sweep(Sweeper& sweeper, double radius) const {
    const auto& c = columns;
    std::vector<SweepHit> hits;
    sweeper.sweep({{c[0].data(), c[1].data(), c[2].data()},
                   {c[3].data(), c[4].data(), c[5].data()},
                   rows,
                   radius,
                   kBulletLayer},
                  hits);
    std::vector<std::optional<Crossing>> by_row(rows.size());
    for (const auto& [row, crossing] : hits) by_row[row] = crossing;
    return by_row;
  }
};

void expect_sweeps_to_agree(const World& world, const Moves& moves, double radius) {
  BruteForceSweeper oracle(world);
  const auto expected = moves.sweep(oracle, radius);
  ASSERT_LT(std::count(expected.begin(), expected.end(), std::nullopt),
            std::ssize(expected) * 3 / 4);
  for_each_vector_target([&] {
    BvhSweeper sweeper(world);
    const auto actual = moves.sweep(sweeper, radius);
    const auto difference = std::ranges::mismatch(actual, expected).in1;
    EXPECT_TRUE(difference == actual.end()) << "move " << difference - actual.begin();
  });
}

TEST(Oracle, SweepsAgreeNearAndFarFromTheOrigin) {
  Random random(1);
  for (const Vec3& centre : {Vec3{}, Vec3{1e5, -300, 1e5}}) {
    const World world = clutter(centre, random);
    const Moves moves(world, 6000, random);
    for (const double radius : {0.0, 1e-4, 0.3}) expect_sweeps_to_agree(world, moves, radius);
  }
}

TEST(Oracle, SweepsAgreeWhenEveryQueryTouchesEveryLeaf) {
  FiringRange range;
  Random random(2);
  for (int i = 0; i < 3000; ++i) range.add_face(random.between(0, 0.01), range.wood);
  const World world = range.game().world;
  expect_sweeps_to_agree(world, Moves(world, 600, random), 0);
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
}  // namespace truearc
