#include "sim/load/gltf_animation.hpp"

#include <algorithm>
#include <charconv>
#include <climits>

#include <nlohmann/json.hpp>
#include <tiny_gltf.h>

#include "sim/text/text.hpp"

namespace truearc {
namespace {

using nlohmann::json;

const json& member_of(const json& object, const char* key,
                      bool (json::*is_right)() const noexcept) {
  const auto found = object.find(key);
  if (found == object.end() || !((*found).*is_right)())
    throw InputError("'{}' is missing or malformed", key);
  return *found;
}

int index_in(const json& object, const char* key) {
  const json& value = member_of(object, key, &json::is_number_unsigned);
  if (value.get<std::uint64_t>() > INT_MAX) throw InputError("'{}' is not an index", key);
  return value.get<int>();
}

std::string_view string_in(const json& object, const char* key) {
  return member_of(object, key, &json::is_string).get_ref<const std::string&>();
}

template <typename Enum>
std::optional<Enum> word_among(std::string_view word,
                               std::initializer_list<std::string_view> words) {
  const auto found = std::ranges::find(words, word);
  return found == words.end() ? std::nullopt : std::optional(id_at<Enum>(found - words.begin()));
}

/// The node and the path that a channel's target names. The path is empty if it names no node.
std::pair<std::size_t, std::string_view> node_path_of(const json& target) {
  const std::string_view path = string_in(target, "path");
  if (target.contains("node")) return {index_in(target, "node"), path};
  if (path != "pointer") return {};
  // KHR_animation_pointer names them together, as "/nodes/3/rotation".
  constexpr std::string_view kNodes = "/nodes/";
  const json& extensions = member_of(target, "extensions", &json::is_object);
  std::string_view pointer =
      string_in(member_of(extensions, "KHR_animation_pointer", &json::is_object), "pointer");
  if (!pointer.starts_with(kNodes)) return {};
  pointer.remove_prefix(kNodes.size());
  std::size_t node = 0;
  const auto [rest, error] = std::from_chars(pointer.begin(), pointer.end(), node);
  if (error != std::errc{} || rest == pointer.end()) return {};
  return {node, {rest + 1, pointer.end()}};
}

Curve::Interpolation interpolation_of(const json& sampler) {
  if (!sampler.contains("interpolation")) return Curve::Interpolation::kLinear;
  const std::string_view word = string_in(sampler, "interpolation");
  const auto found = word_among<Curve::Interpolation>(word, {"LINEAR", "STEP", "CUBICSPLINE"});
  if (!found)
    throw InputError("the interpolation '{}' is not LINEAR, STEP or CUBICSPLINE", printable(word));
  return *found;
}

double key_time(const Accessor& times, std::size_t key) {
  const double time = times.at(key);
  const bool is_in_range = std::abs(time) <= kMaxPhase;
  if (!is_in_range)
    throw InputError("a key's time is {:g}, and not within a million seconds", time);
  return time;
}

void read_key_values(const Accessor& values, Curve& curve) {
  const bool is_rotation = curve.property == Curve::Property::kRotation;
  // A spline's tangents have any length, so its rotation is normalised once it is evaluated.
  const bool is_unit = is_rotation && curve.interpolation != Curve::Interpolation::kCubicSpline;
  curve.values.reserve(values.size());
  for (std::size_t i = 0; i < values.size(); ++i) {
    const Quaternion value{values.at(i, 0), values.at(i, 1), values.at(i, 2),
                           is_rotation ? values.at(i, 3) : 0};
    if (!std::ranges::all_of(value, [](double number) { return std::isfinite(number); }))
      throw InputError("a value is not a finite number");
    if (is_unit && value == Quaternion{}) throw InputError("a rotation is all zeros");
    curve.values.push_back(is_unit ? normalized(value) : value);
  }
}

/// Exporters write a key for every frame of every bone, whether it moves or not.
void shorten_if_constant(Curve& curve) {
  const bool is_spline = curve.interpolation == Curve::Interpolation::kCubicSpline;
  const std::array<double, 4> first = curve.values[is_spline ? 1 : 0];
  for (std::size_t i = 0; i < curve.values.size(); ++i) {
    const bool is_tangent = is_spline && i % 3 != 1;
    if (curve.values[i] != (is_tangent ? std::array<double, 4>{} : first)) return;
  }
  curve.times = std::vector(1, curve.times.front());
  curve.values = std::vector(is_spline ? 3 : 1, first);
}

}  // namespace

GltfAnimations::GltfAnimations(GltfFile& file) : file_(file), primitives_(file) {
  if (!file.animations().is_array()) throw InputError("'animations' is not a list");
  for (const json& animation : file.animations()) {
    const std::string_view name = animation.contains("name") ? string_in(animation, "name") : "";
    animations_.push_back(
        {name.empty() ? fmt::format("animation{}", animations_.size()) : std::string(name)});
  }
}

Clip GltfAnimations::read(std::size_t index, const BoneOfNode& bone_of,
                          std::size_t& body_keys) try {
  Entry& entry = animations_[index];
  if (!entry.channels) list_channels(file_.animations()[index], entry);
  Clip clip{.name = entry.name, .length = entry.length};
  for (auto& [node, sampler, curve] : entry.channels.value()) {
    const BoneId bone = bone_of(node);
    if (bone == kBodyFrame) continue;
    try {
      if (curve.times.empty()) decode(*sampler, curve);
    } catch (const InputError& error) {
      throw InputError("node {} '{}': {}", node, printable(file_.model().nodes[node].name),
                       error.what());
    }
    body_keys += curve.times.size();
    if (body_keys > kMaxClipKeys)
      throw InputError("it takes the body past 4 million keys; choose fewer with 'clips'");
    clip.curves.emplace_back(curve).bone = bone;
  }
  return clip;
} catch (const InputError& error) {
  throw InputError("the animation '{}': {}", printable(name(index)), error.what());
}

void GltfAnimations::list_channels(const json& animation, Entry& entry) {
  const json& samplers = member_of(animation, "samplers", &json::is_array);
  std::vector<Channel> channels;
  for (const json& channel : member_of(animation, "channels", &json::is_array)) {
    const auto index = static_cast<std::size_t>(index_in(channel, "sampler"));
    if (index >= samplers.size()) throw InputError("there is no sampler {}", index);
    const Accessor& times = primitives_.accessor(index_in(samplers[index], "input"), 1);
    if (times.size() == 0) throw InputError("sampler {} has no keys", index);
    // Morph weights and materials move no bone, but the clip lasts as long as they do.
    entry.length = std::max(entry.length, key_time(times, times.size() - 1));
    const auto [node, path] = node_path_of(member_of(channel, "target", &json::is_object));
    const auto property = word_among<Curve::Property>(path, {"translation", "rotation", "scale"});
    if (!property) continue;
    if (node >= file_.model().nodes.size()) throw InputError("there is no node {}", node);
    channels.push_back({node, &samplers[index], {.property = *property}});
  }
  entry.channels = std::move(channels);
}

void GltfAnimations::decode(const json& sampler, Curve& curve) {
  curve.interpolation = interpolation_of(sampler);
  const Accessor& times = primitives_.accessor(index_in(sampler, "input"), 1);
  const Accessor& values = primitives_.accessor(
      index_in(sampler, "output"), curve.property == Curve::Property::kRotation ? 4 : 3);
  const std::size_t needed =
      times.size() * (curve.interpolation == Curve::Interpolation::kCubicSpline ? 3 : 1);
  if (values.size() != needed) {
    throw InputError("its {} keys need {} values, and have {}", times.size(), needed,
                     values.size());
  }
  if (times.size() > kMaxClipKeys) throw InputError("a curve has over 4 million keys");
  keys_read_ += times.size();
  if (keys_read_ > kMaxModelKeys)
    throw InputError("it takes the model past 64 million keys; choose fewer with 'clips'");
  curve.times.reserve(times.size());
  for (std::size_t key = 0; key < times.size(); ++key) curve.times.push_back(key_time(times, key));
  if (!std::ranges::is_sorted(curve.times)) throw InputError("the times of its keys do not rise");
  read_key_values(values, curve);
  shorten_if_constant(curve);
}

}  // namespace truearc
