// The map that holds a room's players and targets.
#include "sim/math/id_map.hpp"

#include <map>

#include "sim/math/random.hpp"
#include "tests/support/testing.hpp"

namespace truearc::id_map_test {
namespace {

TEST(IdMap, AgreesWithAStandardMapAndMovesNoValue) {
  Random random(1);
  IdMap<std::uint64_t, int> ours;
  std::map<std::uint64_t, const int*> expected;
  for (int step = 0; step < 5000; ++step) {
    const std::uint64_t id = random.below(100);
    if (random.chance(0.6)) {
      expected.emplace(id, &ours.add(id, static_cast<int>(id)));
    } else if (random.chance(0.95)) {
      ASSERT_EQ(ours.take(id) != nullptr, expected.erase(id) == 1);
    } else {
      ours.erase_if([](int value) { return value % 3 == 0; });
      std::erase_if(expected, [](const auto& entry) { return entry.first % 3 == 0; });
    }
    const std::uint64_t asked = random.below(101);
    ASSERT_EQ(ours.find(asked), expected.contains(asked) ? expected[asked] : nullptr);
  }
  auto next = expected.begin();
  ours.for_each_fetched([](int /*value*/) {},
                        [&](const int& value) { EXPECT_EQ(&value, next++->second); });
  EXPECT_EQ(next, expected.end());
}

}  // namespace
}  // namespace truearc::id_map_test
