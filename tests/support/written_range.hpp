#pragma once

#include "sim/load/game_file.hpp"
#include "sim/load/scenario_file.hpp"
#include "tests/support/firing_range.hpp"
#include "tests/support/testing.hpp"

namespace truearc {

/// A game and a scenario as a designer writes them. The air has no gravity, and the materials are
/// "hard", "wood" and "glass", which breaks at 600 J.
class WrittenRange : public testing::Test {
 protected:
  /// A box across the x axis, from y and z of -`half` to `half`.
  void add_wall(std::string_view name, double near, double far, std::string_view material = "hard",
                double half = 50) {
    level += fmt::format(
        "[[world.box]]\nname = '{0}'\nmin = [{1}, -{3}, -{3}]\n"
        "max = [{2}, {3}, {3}]\nmaterial = '{4}'\n",
        name, near, far, half, material);
  }

  /// A target that is a hard ball of 25 cm. `more` is any other keys, each after a comma.
  void add_ball(std::string_view poses, std::string_view more = "",
                std::string_view material = "hard") {
    targets_.push_back(fmt::format(
        R"({{"id": {}, "poses": [{}], "parts": [{{"name": "ball", "from": [0, 0, 0], "to": [0, 0, 0],
            "radius": 0.25, "material": "{}"}}]{}}})",
        targets_.size() + 1, poses, material, more));
  }
  void add_ball(const Vec3& at, std::string_view more = "", std::string_view material = "hard") {
    add_ball(fmt::format(R"({{"time": 0, "position": [{}, {}, {}]}})", at.x, at.y, at.z), more,
             material);
  }

  /// `weapons` is the keys of the weapon "test", and then any other tables.
  [[nodiscard]] Game game(std::string_view weapons) const {
    return parse_game(fmt::format("[air]\ngravity = [0, {}, 0]\n{}[material]\nhard.density = 7800\n"
                                  "wood = {{ density = 800, strength = 2e8 }}\n"
                                  "glass = {{ density = 800, strength = 2e8, breaks_at = 600 }}\n"
                                  "[weapon.test]\n{}",
                                  -gravity, level, weapons),
                      "game.toml")
        .game;
  }

  /// Fires "test" from the origin along x at 12.3 ms. `shot` and `more` are other keys of the shot
  /// and of the scenario, each after a comma. Fails unless every tick rate gives the same events.
  [[nodiscard]] EventLog shoot(std::string_view weapons, std::string_view more = "",
                               std::string_view shot = "") const {
    std::string listed;
    for (const std::string& target : targets_) listed += (listed.empty() ? "" : ",") + target;
    const Game played = game(weapons);
    const Scenario scenario = parse_scenario(
        fmt::format(R"({{"shots": [{{"weapon": "test", "from": [0, 0, 0], "dir": [1, 0, 0],
                         "time": 0.0123{}}}], "targets": [{}]{}}})",
                    shot, listed, more),
        "scenario.json", played);
    EventLog events = events_by_shot(played, scenario, 60).at(0);
    // A switch or a removal is given by its tick.
    if (!scenario.switches.empty() || !scenario.removals.empty()) return events;
    for (const int rate : {10, 47, 240})
      expect_alike(events_by_shot(played, scenario, rate).at(0), events);
    return events;
  }

  double gravity = 0;
  std::string level;

 private:
  static void expect_alike(EventLog some, EventLog others) {
    for (EventLog* events : {&some, &others}) {
      std::ranges::stable_sort(*events, {}, [](const Event& event) {
        return std::tuple(event.tag.pellet, event.kind, event.damage.target);
      });
    }
    ASSERT_EQ(story_of(some), story_of(others));
    for (std::size_t i = 0; i < some.size(); ++i)
      EXPECT_TRUE(is_near(some[i].motion.position, others[i].motion.position, 1e-6)) << some[i];
  }

  std::vector<std::string> targets_;
};

}  // namespace truearc
