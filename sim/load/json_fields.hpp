#pragma once

#include <initializer_list>

#include <nlohmann/json.hpp>

#include "sim/load/scenario_file.hpp"
#include "sim/text/input_error.hpp"
#include "sim/text/json.hpp"
#include "sim/text/text.hpp"

namespace truearc {

/// One object of a scenario file, with errors that say which.
class JsonFields {
 public:
  using json = nlohmann::json;
  using Keys = std::initializer_list<std::string_view>;

  JsonFields(const json& object, std::string where, Keys keys)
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

  [[nodiscard]] TargetId id(const char* key) const {
    const auto is_id = [](const json& v) {
      const double id = v.is_number() ? v.get<double>() : -1;
      return id >= 0 && id < raw(kNobody) && id == std::floor(id);
    };
    return TargetId{get(key, "a whole number from 0 to 4294967294", is_id).get<std::uint32_t>()};
  }

  [[nodiscard]] std::string text(const char* key) const {
    return get(key, "a string", &json::is_string).get<std::string>();
  }

  [[nodiscard]] Vec3 vector(const char* key) const {
    const json& value = get(key, "three numbers, as [x, y, z]", is_numbers<3>);
    return {value[0].get<double>(), value[1].get<double>(), value[2].get<double>()};
  }

  [[nodiscard]] double number(const char* key, double min, double max) const {
    const double value = number(key);
    if (value < min || value > max)
      fail(fmt::format("'{}' must be from {:g} to {:g}", key, min, max));
    return value;
  }

  [[nodiscard]] Instant time(double earliest) const {
    return from_seconds(has("time") ? number("time", earliest, kMaxScenarioTime) : 0);
  }

  [[nodiscard]] bool flag(const char* key) const {
    return get(key, "true or false", &json::is_boolean).get<bool>();
  }

  [[nodiscard]] std::uint64_t seed() const {
    return get("seed", "a whole number", &json::is_number_integer).get<std::uint64_t>();
  }

  /// A name or a number, as text.
  [[nodiscard]] std::string label(const char* key) const {
    return get(key, "a string or a whole number",
               [](const json& v) { return v.is_string() || v.is_number_integer(); })
        .dump();
  }

  [[nodiscard]] Quaternion rotation() const {
    return get("rotation", "a quaternion, as [x, y, z, w]", is_numbers<4>).get<Quaternion>();
  }

  /// Gives a Keyframe or an ObjectPose its time, its rotation and whether it is a teleport.
  template <typename Pose>
  void read_timing(const std::vector<Pose>& earlier, Pose& pose) const {
    pose.time = time(-kMaxScenarioTime);
    if (has("rotation")) pose.rotation = rotation();
    pose.is_teleport = has("teleport") && flag("teleport");
    if (!is_valid(pose)) fail("'position' must be within 1,000 km, and 'rotation' not zero");
    if (!earlier.empty() && pose.time == earlier.back().time && has("time")) {
      pose.time += Duration{1};
      pose.is_teleport = true;
    }
    if (!earlier.empty() && pose.time <= earlier.back().time)
      fail("'time' must be after that of the pose before");
  }

  /// The place in `things` of the one that a key names. `kind` says what they are.
  template <typename Things>
  [[nodiscard]] std::size_t choice(const char* key, std::string_view kind,
                                   const Things& things) const {
    return place_of(text(key), kind, things);
  }
  template <typename Things>
  [[nodiscard]] std::size_t place_of(const std::string& name, std::string_view kind,
                                     const Things& things) const {
    const std::optional<std::size_t> found = find_named(things, name);
    if (!found) fail(unknown_name(kind, name, things));
    return *found;
  }
  [[nodiscard]] const json& numbers_by_name(const char* key) const {
    return get(key, R"(numbers by name, as {"chest": 30})", [](const json& v) {
      return v.is_object() &&
             std::all_of(v.begin(), v.end(), [](const json& item) { return item.is_number(); });
    });
  }

  /// Calls `read` with each object in a list, which may be absent.
  template <typename Reader>
  void for_each(const char* key, std::string_view kind, std::size_t limit, Keys keys,
                Reader read) const {
    if (!has(key)) return;
    std::size_t index = 0;
    for (const json& item : list(key, limit))
      read(JsonFields(item, fmt::format("{}: {} {}", where_, kind, index++), keys));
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

}  // namespace truearc
