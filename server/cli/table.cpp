#include <array>
#include <numbers>

#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include "server/cli/arguments.hpp"
#include "server/cli/commands.hpp"
#include "sim/flight/range_card.hpp"
#include "sim/text/input_error.hpp"
#include "sim/text/json.hpp"

namespace truearc {
namespace {

constexpr double kMilsInRadian = 1000;
constexpr double kMinutesInRadian = 60 * 180 / std::numbers::pi;

struct Column {
  std::string_view key;
  std::string_view heading;
  int decimals;
};

constexpr std::array<Column, 10> kColumns{{{"range", "range m", 1},
                                           {"drop", "drop m", 3},
                                           {"drop_mil", "mil", 2},
                                           {"drop_moa", "MOA", 2},
                                           {"drift", "drift m", 3},
                                           {"drift_mil", "mil", 2},
                                           {"drift_moa", "MOA", 2},
                                           {"speed", "speed m/s", 1},
                                           {"energy", "energy J", 0},
                                           {"time", "time s", 3}}};

/// At the muzzle, no angle corrects an offset, and 0 stands for it.
std::array<double, kColumns.size()> cells_of(const RangeCardRow& row) {
  const double down = row.range == 0 ? 0 : std::atan2(row.drop, row.range);
  const double right = row.range == 0 ? 0 : std::atan2(row.drift, row.range);
  return {row.range,
          row.drop,
          down * kMilsInRadian,
          down * kMinutesInRadian,
          row.drift,
          right * kMilsInRadian,
          right * kMinutesInRadian,
          row.speed,
          row.energy,
          row.time};
}

void print_card_json(const RangeCard& card) {
  auto rows = nlohmann::ordered_json::array();
  for (const RangeCardRow& row : card.rows) {
    const auto cells = cells_of(row);
    auto& json = rows.emplace_back();
    for (std::size_t i = 0; i < cells.size(); ++i)
      json[std::string(kColumns.at(i).key)] = cells.at(i);
  }
  fmt::print("{}\n",
             json_text({{"reachable", true}, {"elevation", card.elevation}, {"rows", rows}}));
}

void print_card_csv(const RangeCard& card) {
  std::array<std::string_view, kColumns.size()> keys;
  std::ranges::transform(kColumns, keys.begin(), &Column::key);
  fmt::print("{}\n", fmt::join(keys, ","));
  for (const RangeCardRow& row : card.rows) fmt::print("{}\n", fmt::join(cells_of(row), ","));
}

void print_card(const RangeCard& card, const TableFlags& flags) {
  constexpr int kWidth = 10;
  fmt::print("Zeroed at {:g} m, the bore is {:.2f} MOA above the line of sight.\n\n", flags.zero,
             card.elevation * 60);
  for (const Column& column : kColumns) fmt::print("{:>{}}", column.heading, kWidth);
  fmt::print("\n");
  for (const RangeCardRow& row : card.rows) {
    const auto cells = cells_of(row);
    for (std::size_t i = 0; i < cells.size(); ++i) {
      // Rounding first, and adding 0, prints no "-0.00".
      const int decimals = kColumns.at(i).decimals;
      const double scale = std::pow(10, decimals);
      fmt::print(" {:{}.{}f}", std::round(cells.at(i) * scale) / scale + 0, kWidth - 1, decimals);
    }
    fmt::print("\n");
  }
  if (card.rows.empty() || card.rows.back().range + flags.step <= flags.range)
    fmt::print("\nThe shot ends before the next step.\n");
}

}  // namespace

bool table(const TableFlags& flags, Output output) {
  if (flags.range / flags.step > kMaxTableRows)
    throw InputError("--step: gives more than 100,000 rows for this --range");
  const Vec3 direction = vector_flag("--dir", flags.direction);
  if (!is_within(direction, kMaxCoordinate) || std::hypot(direction.x, direction.z) < 1e-9)
    throw InputError("--dir: must have an x or a z, and each part within ±{:g}", kMaxCoordinate);
  const Rules rules = load_game_argument(flags.game).game.rules;
  const auto card =
      make_range_card(rules, {weapon_flag(flags.weapon, rules), flags.zero, flags.sight_height,
                              flags.range, flags.step, direction, flags.height});
  if (!card && output == Output::kJson) {
    fmt::print("{}\n", json_text({{"reachable", false}}));
  } else if (!card) {
    fmt::print(stderr, "truearc: the weapon cannot reach a --zero of {:g} m\n", flags.zero);
  } else if (output == Output::kJson) {
    print_card_json(*card);
  } else if (flags.is_csv) {
    print_card_csv(*card);
  } else {
    print_card(*card, flags);
  }
  return card.has_value();
}

}  // namespace truearc
