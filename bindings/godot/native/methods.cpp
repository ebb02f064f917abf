#include "bindings/godot/native/methods.hpp"

#include "bindings/godot/native/bind.hpp"

namespace truearc::godot {
namespace {

// A previewed flight has a few events, unless it bounces for long.
constexpr std::uint32_t kMaxArcEvents = 256;

/// Appends each warning to the Array `lines`.
truearc_log log_warnings_to(Variant& lines) {
  const auto write = [](void* array, std::int32_t level, const char* line) {
    if (level == TRUEARC_LOG_WARNING) static_cast<Variant*>(array)->call("append", Variant(line));
  };
  return {write, &lines};
}

truearc_game* game_parse(const char* text, const char* path, Variant warnings) {
  const truearc_log log = log_warnings_to(warnings);
  truearc_game* game = nullptr;
  check(truearc_game_parse(text, path, &log, &game));
  return game;
}

truearc_game* game_unbake(const Variant& baked) {
  truearc_game* game = nullptr;
  check(truearc_game_unbake(baked.bytes().data(), baked.bytes().size(), &game));
  return game;
}

truearc_aim game_aim(const truearc_game* game, truearc_aim aim) {
  check(truearc_game_aim(game, &aim));
  return aim;
}

std::uint32_t builder_add_mesh(truearc_builder* builder, const char* name, const Variant& vertices,
                               const Variant& corners, std::uint32_t material,
                               std::uint32_t flags) {
  truearc_mesh mesh = truearc_default_mesh();
  mesh.flags = flags & (TRUEARC_MESH_CLOCKWISE | TRUEARC_MESH_CONVEX_HULL);
  mesh.vertices = vertices.vector3s().data();
  mesh.vertex_count = static_cast<std::uint32_t>(vertices.vector3s().size());
  mesh.corners = corners.int32s().data();
  mesh.triangle_count = static_cast<std::uint32_t>(corners.int32s().size() / 3);
  mesh.material = material;
  std::uint32_t object = 0;
  check(truearc_builder_add_mesh(builder, name, &mesh, &object));
  return object;
}

template <typename Owner, truearc_status (*kPreview)(Owner*, const truearc_shot*, truearc_preview*)>
Variant preview(Owner* owner, const truearc_shot* shot, double interval, std::uint32_t max_points) {
  std::vector<truearc_point> points(std::min<std::size_t>(max_points, TRUEARC_MAX_PREVIEW_POINTS));
  std::vector<truearc_event> events(kMaxArcEvents);
  truearc_preview flight = truearc_default_preview();
  flight.interval = interval;
  flight.points = points.data();
  flight.point_capacity = static_cast<std::uint32_t>(points.size());
  flight.events = events.data();
  flight.event_capacity = kMaxArcEvents;
  check(kPreview(owner, shot, &flight));

  std::vector<Vector3> positions(flight.point_count);
  for (std::size_t i = 0; i < positions.size(); ++i) positions[i] = to_godot(points[i].position);
  events.resize(flight.event_count);
  Variant arc = Variant::empty(GDEXTENSION_VARIANT_TYPE_DICTIONARY);
  arc.set("points", Variant(positions));
  arc.set("events", to_variant(events));
  return arc;
}

void client_send(truearc_client* client, std::uint32_t to, std::uint32_t flags,
                 const Variant& message) {
  check(truearc_client_send(client, to, flags, message.bytes().data(), message.bytes().size()));
}

/// Gives every message that waits.
std::vector<Variant> client_receive(truearc_client* client) {
  std::vector<Variant> messages;
  std::array<std::uint8_t, TRUEARC_MAX_MESSAGE_SIZE> bytes{};
  std::uint32_t from = 0;
  std::size_t size = 0;
  while (true) {
    const auto status = truearc_client_receive(client, &from, bytes.data(), bytes.size(), &size);
    if (status == TRUEARC_NOT_FOUND) return messages;
    check(status);
    Variant& message = messages.emplace_back(Variant::empty(GDEXTENSION_VARIANT_TYPE_DICTIONARY));
    message.set("from", to_variant(from));
    message.set("bytes", Variant(std::span(bytes).first(size)));
  }
}

void host_move_bodies(truearc_client* host, std::int64_t time,
                      const std::vector<truearc_stance>& stances,
                      const std::vector<truearc_posture>& postures) {
  if (stances.size() != postures.size()) throw BadValue("lacks a posture for each stance");
  check(truearc_host_move_bodies(host, time, stances.data(), postures.data(), stances.size()));
}

std::uint32_t host_move_objects(truearc_client* host, std::int64_t time,
                                const std::vector<truearc_object_pose>& poses) {
  std::uint32_t request = 0;
  check(truearc_host_move_objects(host, time, poses.data(), poses.size(), &request));
  return request;
}

/// With null `weapons`, the target keeps its own.
std::uint32_t host_equip(truearc_client* host, std::uint32_t target, std::uint32_t team,
                         const Variant& weapons) {
  const auto ids = weapons.is_nil() ? std::span<const std::uint32_t>() : weapons.int32s();
  const auto count =
      weapons.is_nil() ? TRUEARC_KEEP_WEAPONS : static_cast<std::uint32_t>(ids.size());
  std::uint32_t request = 0;
  check(truearc_host_equip(host, target, team, ids.data(), count, &request));
  return request;
}

std::uint32_t host_save_checkpoint(truearc_client* host, const Variant& state) {
  std::uint32_t request = 0;
  check(truearc_host_save_checkpoint(host, state.bytes().data(), state.bytes().size(), &request));
  return request;
}

/// The server keeps `warnings`, and appends to it as its log is flushed.
Variant server_create(const truearc_game* game, truearc_server_options options,
                      const Variant& warnings) {
  const auto lines = std::make_shared<Variant>(warnings);
  options.log = log_warnings_to(*lines);
  truearc_server* server = nullptr;
  check(truearc_server_create(game, &options, &server));
  return own(server, [lines](truearc_server* ended) { truearc_server_destroy(ended); });
}

Variant server_token(const truearc_server* server, const truearc_ticket* ticket) {
  std::array<char, TRUEARC_TOKEN_SIZE> token{};
  check(truearc_server_token(server, ticket, token.data(), token.size()));
  return Variant(token.data());
}

void add_game_methods() {
  bind_plain("arsenal", arsenal);
  bind_plain("game_parse", game_parse);
  bind_plain("game_unbake", game_unbake);
  bind_bytes("game_bake", truearc_game_bake);
  bind_plain("game_count", truearc_game_count);
  bind_plain("game_name", truearc_game_name);
  bind_plain("game_weapon_user", truearc_game_weapon_user);
  bind_plain("game_count_in", truearc_game_count_in);
  bind_plain("game_name_in", truearc_game_name_in);
  bind_info("game_object", truearc_game_object);
  bind_plain("game_aim", game_aim);
  bind_result("builder_create", truearc_builder_create);
  bind_plain("builder_add_mesh", builder_add_mesh);
  bind_action("builder_set_movable", truearc_builder_set_movable);
  bind_result("builder_build", truearc_builder_build);
}

void add_match_methods() {
  bind_result("match_create", truearc_match_create);
  bind_action("match_add_target", truearc_match_add_target);
  bind_action("match_move_target", truearc_match_move_target);
  bind_action("match_set_team", truearc_match_set_team);
  bind_action("match_remove_target", truearc_match_remove_target);
  bind_list("match_parts", truearc_match_parts);
  bind_action("match_set_object", truearc_match_set_object);
  bind_action("match_move_object", truearc_match_move_object);
  bind_action("match_fire", truearc_match_fire);
  bind_action("match_order", truearc_match_order);
  bind_action("match_step", truearc_match_step);
  bind_queue("match_read_events", truearc_match_read_events);
  bind_list("match_projectiles", truearc_match_projectiles);
  bind_plain("match_preview", preview<truearc_match, truearc_match_preview>);
}

void add_client_methods() {
  bind_plain("refusal_name", truearc_refusal_name);
  bind_result("client_connect", truearc_client_connect);
  bind_action("client_update", truearc_client_update);
  bind_action("client_simulate_link", truearc_client_simulate_link);
  bind_info("client_get_info", truearc_client_get_info);
  bind_info("client_weapon", truearc_client_weapon);
  bind_plain("client_count", truearc_client_count);
  bind_plain("client_name", truearc_client_name);
  bind_result("client_fire", truearc_client_fire);
  bind_result("client_order", truearc_client_order);
  bind_queue("client_read_notices", truearc_client_read_notices);
  bind_queue("client_read_events", truearc_client_read_events);
  bind_list("client_target_states", truearc_client_target_states);
  bind_list("client_movers", truearc_client_movers);
  bind_plain("client_send", client_send);
  bind_plain("client_receive", client_receive);
  bind_action("player_move", truearc_player_move);
  bind_action("player_set_posture", truearc_player_set_posture);
  bind_list("player_parts", truearc_player_parts);
  bind_result("player_pull_pin", truearc_player_pull_pin);
  bind_plain("player_preview", preview<truearc_client, truearc_player_preview>);
  bind_list("player_projectiles", truearc_player_projectiles);
}

void add_host_methods() {
  bind_plain("host_move_bodies", host_move_bodies);
  bind_result("host_place_body", truearc_host_place_body);
  bind_result("host_remove", truearc_host_remove);
  bind_plain("host_equip", host_equip);
  bind_result("host_set_body", truearc_host_set_body);
  bind_plain("host_move_objects", host_move_objects);
  bind_result("host_set_object", truearc_host_set_object);
  bind_result("host_set_state", truearc_host_set_state);
  bind_result("host_set_ammo", truearc_host_set_ammo);
  bind_result("host_set_spread", truearc_host_set_spread);
  bind_result("host_set_max_speed", truearc_host_set_max_speed);
  bind_result("host_push", truearc_host_push);
  bind_result("host_reset", truearc_host_reset);
  bind_result("host_cast_ray", truearc_host_cast_ray);
  bind_plain("host_save_checkpoint", host_save_checkpoint);
  bind_bytes("host_get_checkpoint", truearc_host_get_checkpoint);
  bind_list("host_targets", truearc_host_targets);
  bind_info("host_weapon", truearc_host_weapon);
}

void add_server_methods() {
  bind_plain("server_create", server_create);
  bind_plain("server_token", server_token);
  bind_action("server_flush_log", truearc_server_flush_log);
  bind_info("server_get_info", truearc_server_get_info);
}

}  // namespace

void add_methods() {
  add_game_methods();
  add_match_methods();
  add_client_methods();
  add_host_methods();
  add_server_methods();
}

}  // namespace truearc::godot
