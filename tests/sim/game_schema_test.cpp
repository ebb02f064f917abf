// Holds the schema to the loader and to the manual.
#include "sim/load/game_schema.hpp"

#include <regex>
#include <sstream>

#include <nlohmann/json.hpp>

#include "server/settings/settings.hpp"
#include "sim/load/game_file.hpp"
#include "sim/text/text.hpp"
#include "tests/support/process.hpp"
#include "tests/support/testing.hpp"

namespace truearc::game_schema_test {
namespace {

using nlohmann::ordered_json;

std::string error_with(const std::string& text) {
  return error_of([&] { parse_game(text, "game.toml", {}, read_settings); });
}

TEST(GameSchema, TheLoaderKnowsEachKeyAndRefusesWhatIsBeyondItsRange) {
  const ordered_json schema = game_schema();
  for (const auto& [table, path] :
       {std::pair("[server]", "/properties/server"),
        {"[air]", "/properties/air"},
        {"[world]", "/properties/world"},
        {"[[world.box]]", "/properties/world/properties/box/items"},
        {"[[world.terrain]]", "/properties/world/properties/terrain/items"},
        {"[player]", "/definitions/body"},
        {"[[player.part]]", "/definitions/body/properties/part/items"},
        {"[[player.bone]]", "/definitions/body/properties/bone/items"},
        {"[material.a]", "/definitions/material"},
        {"[weapon.a]\npreset = '762'", "/definitions/weapon"}}) {
    const ordered_json& entry = schema.at(ordered_json::json_pointer(path));
    EXPECT_EQ(entry.at("additionalProperties"), false);
    EXPECT_TRUE(mentions(error_with(fmt::format("{}\nnonsense = 0", table)), "unknown key"));
    for (const auto& item : entry.at("properties").items()) {
      const ordered_json& key = item.value();
      const std::string text =
          fmt::format("{}\n{} = {:e}", table, item.key(), key.value("maximum", 1e300) * 2);
      EXPECT_FALSE(mentions(error_with(text), "unknown key"));
      EXPECT_EQ(error_with(text) == "(it was accepted)", item.key() == "user") << text;
      EXPECT_TRUE(key.contains("description")) << text;
      EXPECT_TRUE(key.contains("type") || key.contains("allOf") || key.contains("anyOf")) << text;
    }
  }
}

TEST(GameSchema, HasEachKeyOfTheManualsTables) {
  const std::string schema = game_schema().dump();
  std::istringstream manual(read_file(
      std::filesystem::path(range_file()).parent_path() / "../docs/game-file.md", 1U << 20U));
  const std::regex row(R"(^\| `([a-z_]+)`)");
  int keys = 0;
  for (std::string line; std::getline(manual, line);) {
    std::smatch key;
    if (!std::regex_search(line, key, row)) continue;
    EXPECT_NE(schema.find(fmt::format(R"("{}":{{"description")", key.str(1))), std::string::npos)
        << line;
    ++keys;
  }
  EXPECT_GT(keys, 90);
}

TEST(GameSchema, OffersAKeywordAsListedAndTakesItInAnyCase) {
  const ordered_json drag =
      game_schema().at("/definitions/weapon/properties/drag/anyOf"_json_pointer);
  EXPECT_EQ(drag.at(0).at("enum").at(4), "g7");
  const std::regex pattern(drag.at(1).at("pattern").get<std::string>());
  EXPECT_TRUE(std::regex_search("G7", pattern));
  EXPECT_FALSE(std::regex_search("g71", pattern));
}

}  // namespace
}  // namespace truearc::game_schema_test
