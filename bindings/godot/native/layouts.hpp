// The C API's structs as dictionaries: the keys of each, and what an absent key stands for.
#pragma once

#include <tuple>

#include <truearc_server.h>

namespace truearc::godot {

template <typename Struct, typename Value>
struct Field {
  const char* key;
  Value Struct::*member;
};
template <typename Struct, typename Value>
Field(const char*, Value Struct::*) -> Field<Struct, Value>;

template <typename Struct, typename... Values>
struct Layout {
  explicit Layout(Struct start, Field<Struct, Values>... listed)
      : defaults(start), fields(listed...) {}

  Struct defaults;
  std::tuple<Field<Struct, Values>...> fields;
};

template <typename Struct>
struct Tag {};

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names.
#define KEY(name) \
  Field { #name, &Struct::name }
#define TRUEARC_LAYOUT(defaults, ...)              \
  inline auto layout_of(Tag<decltype(defaults)>) { \
    using Struct = decltype(defaults);             \
    return Layout(defaults, __VA_ARGS__);          \
  }
// NOLINTEND(bugprone-macro-parentheses)

TRUEARC_LAYOUT(truearc_default_shot(), KEY(weapon), KEY(from), KEY(direction),
               KEY(shooter_velocity), KEY(power), KEY(cook), KEY(lock), KEY(id), KEY(shooter),
               KEY(team), KEY(time), KEY(lag), KEY(seed))
TRUEARC_LAYOUT(truearc_default_order(), KEY(kind), KEY(shot), KEY(at))
TRUEARC_LAYOUT(truearc_event{}, KEY(kind), KEY(reason), KEY(source), KEY(request), KEY(shot),
               KEY(shooter), KEY(weapon), KEY(pellet), KEY(age), KEY(position), KEY(velocity),
               KEY(impulse), KEY(normal), KEY(material), KEY(object), KEY(target), KEY(part),
               KEY(energy), KEY(distance), KEY(exposure), KEY(time), KEY(path))
TRUEARC_LAYOUT(truearc_projectile{}, KEY(shot), KEY(shooter), KEY(weapon), KEY(pellet), KEY(age),
               KEY(position), KEY(velocity))
TRUEARC_LAYOUT(truearc_default_aim(), KEY(weapon), KEY(from), KEY(at), KEY(shooter_velocity),
               KEY(target_velocity), KEY(is_high), KEY(obstacle), KEY(direction), KEY(age),
               KEY(power))
TRUEARC_LAYOUT(truearc_object_info{}, KEY(whole), KEY(min), KEY(max), KEY(mover))
TRUEARC_LAYOUT(truearc_default_animation(), KEY(clip), KEY(to_clip), KEY(phase), KEY(to_phase),
               KEY(blend), KEY(joints))
TRUEARC_LAYOUT(truearc_seat{}, KEY(vehicle), KEY(bone))
TRUEARC_LAYOUT(truearc_default_object_pose(), KEY(object), KEY(offset), KEY(rotation), KEY(pivot),
               KEY(is_teleport))
TRUEARC_LAYOUT(truearc_part_pose{}, KEY(shape), KEY(centre), KEY(half_size), KEY(rotation),
               KEY(from), KEY(to), KEY(radius))
TRUEARC_LAYOUT(truearc_default_match_options(), KEY(tick_rate))
TRUEARC_LAYOUT(truearc_default_target(), KEY(id), KEY(team), KEY(body))
TRUEARC_LAYOUT(truearc_default_pose(), KEY(is_teleport), KEY(position), KEY(rotation),
               KEY(animation), KEY(seat))
TRUEARC_LAYOUT(truearc_default_ticket(), KEY(role), KEY(team), KEY(server), KEY(player), KEY(room))
TRUEARC_LAYOUT(truearc_default_client_options(), KEY(role), KEY(token), KEY(game))
TRUEARC_LAYOUT(truearc_client_info{}, KEY(state), KEY(player), KEY(team), KEY(room_time),
               KEY(view_time), KEY(round_trip), KEY(eye), KEY(max_speed), KEY(status), KEY(cook),
               KEY(body), KEY(vehicle), KEY(player_state), KEY(round))
TRUEARC_LAYOUT(truearc_notice{}, KEY(kind), KEY(is_set), KEY(request), KEY(refusal), KEY(shot),
               KEY(target), KEY(team), KEY(object), KEY(time), KEY(eye), KEY(name),
               KEY(player_state), KEY(weapon), KEY(round), KEY(material), KEY(part), KEY(duration),
               KEY(velocity), KEY(position), KEY(normal))
TRUEARC_LAYOUT(truearc_weapon_info{}, KEY(is_held), KEY(spread), KEY(rounds), KEY(ready_at),
               KEY(refusal))
TRUEARC_LAYOUT(truearc_target_info{}, KEY(target), KEY(state), KEY(team), KEY(body), KEY(max_speed),
               KEY(name))
TRUEARC_LAYOUT(truearc_default_ray(), KEY(layers), KEY(from), KEY(to), KEY(time), KEY(ignored),
               KEY(target))
TRUEARC_LAYOUT(truearc_stance{}, KEY(target), KEY(team), KEY(eye), KEY(yaw))
TRUEARC_LAYOUT(truearc_default_posture(), KEY(rotation), KEY(camera), KEY(animation))
TRUEARC_LAYOUT(truearc_target_state{}, KEY(target), KEY(team), KEY(body), KEY(vehicle),
               KEY(position), KEY(rotation), KEY(animation))
TRUEARC_LAYOUT(truearc_default_server_options(), KEY(bind), KEY(public_address), KEY(key),
               KEY(record_folder), KEY(room_idle))
TRUEARC_LAYOUT(truearc_server_info{}, KEY(bound_address), KEY(public_address), KEY(local_address),
               KEY(rooms), KEY(players), KEY(hosts), KEY(load), KEY(shots_accepted),
               KEY(shots_refused))

#undef TRUEARC_LAYOUT
#undef KEY

}  // namespace truearc::godot
