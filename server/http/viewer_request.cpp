#include "server/http/viewer_request.hpp"

#include "protocol/messages/rounding.hpp"
#include "sim/text/input_error.hpp"
#include "sim/text/json.hpp"
#include "sim/text/text.hpp"

namespace truearc {

using nlohmann::json;

// The parser's own message lists its tokens, which tell a user little.
std::string_view require_json(std::string_view text, std::string_view what) {
  if (text.empty()) throw InputError("{} is empty, and must be a JSON object", what);
  if (!json::accept(text)) throw InputError("{} is not valid JSON", what);
  return text;
}

ViewerRequest::ViewerRequest(std::string_view body, std::initializer_list<std::string_view> keys)
    : json_(parse_json(require_json(body, "the request"), "the request")) {
  check_keys(json_, keys, "the request");
}

template <typename Test>
const json& ViewerRequest::get(const char* key, std::string_view kind, Test is_right) const {
  if (!json_.contains(key) || !std::invoke(is_right, json_[key]))
    throw InputError("'{}' must be {}", key, kind);
  return json_[key];
}

std::string ViewerRequest::text(const char* key) const {
  return get(key, "a string", &json::is_string).get<std::string>();
}

std::uint64_t ViewerRequest::count(const char* key) const {
  return get(key, "a whole number", &json::is_number_unsigned).get<std::uint64_t>();
}

bool ViewerRequest::flag(const char* key) const {
  return has(key) && get(key, "true or false", &json::is_boolean).get<bool>();
}

double ViewerRequest::metres(const char* key, double least, double most) const {
  const auto is_in_range = [&](const json& value) {
    return value.is_number() && value.get<double>() >= least && value.get<double>() <= most;
  };
  return get(key, fmt::format("from {:g} to {:g} metres", least, most), is_in_range).get<double>();
}

Vec3 ViewerRequest::vector(const char* key) const {
  const auto is_vector = [](const json& v) {
    return v.is_array() && v.size() == 3 && std::all_of(v.begin(), v.end(), [](const json& n) {
             return n.is_number() && std::abs(n.get<double>()) <= kMaxCoordinate;
           });
  };
  const json& value = get(key, "three numbers within a million", is_vector);
  return rounded(Vec3{value[0].get<double>(), value[1].get<double>(), value[2].get<double>()});
}

WatchedRoom ViewerRequest::room(const GameCatalog& games) const {
  return {text("room"), games.of_room(text("room"))};
}

WeaponId ViewerRequest::weapon(const Rules& rules) const {
  const auto found = rules.find_weapon(text("weapon"));
  if (!found) throw InputError("{}", unknown_name("weapon", text("weapon"), rules.weapons));
  return *found;
}

Launch ViewerRequest::launch(const Rules& rules, const Vec3& direction) const {
  const Launch launch = rounded(Launch{weapon(rules), vector("from"), direction});
  if (const auto fault = check_launch(rules, launch)) throw InputError("{}", describe(*fault));
  return launch;
}

}  // namespace truearc
