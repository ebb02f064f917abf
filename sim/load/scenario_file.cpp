#include "sim/load/scenario_file.hpp"

#include <algorithm>
#include <array>

#include <nlohmann/json.hpp>

#include "sim/load/input_error.hpp"
#include "sim/load/json.hpp"
#include "sim/load/text.hpp"

namespace truearc {
namespace {

using nlohmann::json;

constexpr std::uintmax_t kMaxScenarioBytes = 512U << 20U;

/// One object of the file, with errors that say which.
class Fields {
 public:
  Fields(const json& object, std::string where, std::initializer_list<std::string_view> keys)
      : object_(object), where_(std::move(where)) {
    check_keys(object, keys, where_);
  }

  [[noreturn]] void fail(std::string_view problem) const {
    throw InputError("{}: {}", where_, problem);
  }

  [[nodiscard]] bool has(const char* key) const { return object_.contains(key); }

  [[nodiscard]] double number(const char* key) const {
    return get(key, "a number", &json::is_number).get<double>();
  }

  [[nodiscard]] std::uint32_t id(const char* key) const {
    const auto is_id = [](const json& v) { return v.is_number_unsigned() && v <= UINT32_MAX; };
    return get(key, "a whole number from 0 to 4294967295", is_id).get<std::uint32_t>();
  }

  [[nodiscard]] std::string text(const char* key) const {
    return get(key, "a string", &json::is_string).get<std::string>();
  }

  [[nodiscard]] Vec3 vector(const char* key) const {
    const json& value = get(key, "three numbers, as [x, y, z]", [](const json& v) {
      return v.is_array() && v.size() == 3 &&
             std::all_of(v.begin(), v.end(), std::mem_fn(&json::is_number));
    });
    return {value[0].get<double>(), value[1].get<double>(), value[2].get<double>()};
  }

  [[nodiscard]] const json& list(const char* key, std::size_t limit) const {
    const json& value = get(key, "a list", &json::is_array);
    if (value.size() > limit) fail(fmt::format("'{}' has more than {} entries", key, limit));
    return value;
  }

 private:
  template <typename Test>
  const json& get(const char* key, std::string_view kind, Test is_right) const {
    if (!has(key)) fail(fmt::format("'{}' is missing", key));
    if (!std::invoke(is_right, object_[key])) fail(fmt::format("'{}' must be {}", key, kind));
    return object_[key];
  }

  const json& object_;
  std::string where_;
};

Launch read_launch(const Fields& fields, const Rules& rules) {
  const std::string name = fields.text("weapon");
  const auto weapon = rules.find_weapon(name);
  if (!weapon) fields.fail(unknown_name("weapon", name, rules.weapons));
  Launch launch{*weapon, fields.vector("from"), fields.vector("dir")};
  if (fields.has("shooter_velocity")) launch.shooter_velocity = fields.vector("shooter_velocity");
  if (fields.has("power")) launch.power = fields.number("power");
  if (const auto fault = check_launch(rules, launch)) fields.fail(describe(*fault));
  return launch;
}

Shot read_shot(const json& object, std::size_t index, std::string_view source, const Rules& rules) {
  const Fields fields(object, fmt::format("{}: shot {}", source, index),
                      {"weapon", "from", "dir", "time", "power", "shooter", "shooter_velocity"});
  Shot shot{.id = id_at<ShotId>(index), .launch = read_launch(fields, rules)};
  if (fields.has("shooter")) shot.shooter = ShooterId{fields.id("shooter")};
  const double time = fields.has("time") ? fields.number("time") : 0;
  if (time < 0 || time > kMaxScenarioTime) fields.fail("'time' must be from 0 to 86400 seconds");
  shot.time = from_seconds(time);
  return shot;
}

}  // namespace

Scenario load_scenario(const std::filesystem::path& path, const Rules& rules) {
  return parse_scenario(read_file(path, kMaxScenarioBytes), printable(path.string()), rules);
}

Scenario parse_scenario(std::string_view text, std::string_view source, const Rules& rules) {
  const json document = parse_json(text, source);
  const Fields fields(document, std::string(source), {"shots", "targets"});
  if (fields.has("targets") && !document["targets"].empty()) {
    fields.fail("'targets' is not supported by this version");
  }
  Scenario scenario;
  for (const json& shot : fields.list("shots", kMaxScenarioShots)) {
    scenario.shots.push_back(read_shot(shot, scenario.shots.size(), source, rules));
  }
  return scenario;
}

}  // namespace truearc
