// The viewer's route for a weapon's figures against range.

#include "server/http/viewer_api.hpp"
#include "server/http/viewer_request.hpp"
#include "sim/check/range_profile.hpp"
#include "sim/text/json.hpp"

namespace truearc {
namespace {

using nlohmann::ordered_json;

ordered_json column_json(std::span<const RangeCardRow> rows, double RangeCardRow::*figure) {
  ordered_json column = ordered_json::array();
  for (const RangeCardRow& row : rows) column.push_back(row.*figure);
  return column;
}

/// For each row, a depth in metres, or else the name of what happens in place of a penetration.
ordered_json depths_json(std::span<const Penetration> penetrations) {
  ordered_json depths = ordered_json::array();
  for (const auto& [outcome, depth] : penetrations) {
    depths.push_back(outcome == Penetration::Outcome::kPenetrates ? ordered_json(depth)
                                                                  : ordered_json(name_of(outcome)));
  }
  return depths;
}

ordered_json profile_json(const RangeProfile& profile, std::span<const Material> materials) {
  ordered_json answer{{"zero", profile.zero ? ordered_json(*profile.zero) : nullptr},
                      {"range", column_json(profile.rows, &RangeCardRow::range)},
                      {"drop", column_json(profile.rows, &RangeCardRow::drop)},
                      {"speed", column_json(profile.rows, &RangeCardRow::speed)},
                      {"energy", column_json(profile.rows, &RangeCardRow::energy)},
                      {"materials", ordered_json::array()}};
  for (std::size_t index = 0; index < materials.size(); ++index) {
    answer["materials"].push_back(
        {{"name", materials[index].name}, {"depth", depths_json(profile.penetrations[index])}});
  }
  return answer;
}

}  // namespace

std::string ViewerApi::profile(std::string_view request) const {
  const ViewerRequest fields(request, {"room", "weapon", "range", "zero"});
  const SharedGame version = latest_version(fields.room(games));
  const Game& game = version->game;
  const double range = fields.metres("range", kMinPlotRange, kMaxPlotRange);
  const RangeCardSetup setup{.weapon = fields.weapon(game.rules),
                             .zero = fields.metres("zero", kMinPlotRange, kMaxPlotRange),
                             .range = range,
                             .step = range / kPlotSteps};
  return background->run([&] {
    const std::span<const Material> materials = game.world.materials();
    ordered_json answer = profile_json(make_range_profile(game.rules, materials, setup), materials);
    answer["serial"] = version->serial;
    answer["steps"] = kPlotSteps;
    return json_text(answer);
  });
}

}  // namespace truearc
