#include "bindings/c/connection.hpp"

#include <utility>

#include "bindings/c/bodies.hpp"
#include "bindings/c/shots.hpp"
#include "protocol/messages/posture.hpp"
#include "protocol/messages/rounding.hpp"

namespace truearc::capi {
namespace {

// A host's 8 MB a second, for over half a second. A flood cannot hold up a frame for longer.
constexpr int kMaxDatagramsPerUpdate = 4096;

ConnectToken token_of(const char* text) {
  const auto bytes = from_base64(text_of(text, "token"));
  const auto token = bytes ? read_token(*bytes) : std::nullopt;
  if (!token) fail(TRUEARC_BAD_DATA, "the token is not a TrueArc connect token in base64");
  return *token;
}

Names names_told(const truearc_client* client, std::uint32_t id, std::int32_t list) {
  if (client == nullptr || !client->link().welcome() || id >= client->link().bodies().size())
    return {};
  const BodyInfo& body = client->link().bodies()[id];
  switch (list) {
    case TRUEARC_PARTS: return Names(body.parts);
    case TRUEARC_BONES: return Names(body.bones);
    case TRUEARC_JOINTS: return Names(body.joints);
    case TRUEARC_CLIPS: return Names(body.clips);
    default: return {};
  }
}

Names names_told(const truearc_client* client, std::int32_t list) {
  if (client == nullptr || !client->link().welcome()) return {};
  switch (list) {
    case TRUEARC_WEAPONS: return Names(client->link().weapons());
    case TRUEARC_MATERIALS: return Names(client->link().materials());
    case TRUEARC_PARTS: return Names(client->link().parts());
    case TRUEARC_BODIES: return Names(client->link().bodies());
    default: return names_told(client, TRUEARC_PLAYER_BODY, list);
  }
}

/// Fails the call until the server has sent its names.
const RoomClient& welcomed(const truearc_client* client) {
  const RoomClient& link = pointee(client, "client").link();
  if (!link.welcome()) fail(TRUEARC_BAD_STATE, "the server has yet to send its names");
  return link;
}

truearc_target_state state_of(const SeenTarget& target) {
  truearc_target_state c{.target = raw(target.id),
                         .team = raw(target.team),
                         .body = raw(target.body),
                         .vehicle = raw(target.vehicle),
                         .position = to_c(target.eye),
                         .animation = to_c(target.animation)};
  std::ranges::copy(target.rotation, c.rotation);
  return c;
}

bool is_over(const RoomClient& link) { return link.has_ended() || link.dismissal(); }

truearc_client_info info_of(const truearc_client& client) {
  const RoomClient& link = client.link();
  truearc_client_info info{.state = is_over(link) ? TRUEARC_ENDED : TRUEARC_CONNECTING,
                           .vehicle = TRUEARC_NONE};
  copy_text(link.status(), info.status);
  if (!link.is_playing()) return info;
  const Client* player = client.player();
  info.state = TRUEARC_PLAYING;
  info.player = raw(link.welcome()->player);
  info.team = raw(link.welcome()->team);
  info.can_fire = player == nullptr || player->can_fire(client.now()) ? 1 : 0;
  info.room_time = link.clock().room_time(client.now()).value().count();
  info.view_time = link.view_time().value_or(Instant{}).count();
  info.round_trip = link.clock().round_trip().value().count();
  info.eye = to_c(player == nullptr ? Vec3{} : player->eye());
  info.cook = player == nullptr ? 0 : player->cook(client.now());
  info.body = raw(link.welcome()->body);
  if (player != nullptr) info.vehicle = raw(player->vehicle());
  info.max_speed = link.welcome()->max_speed;
  info.datagrams_dropped = link.drops();
  info.player_state = raw(link.welcome()->state);
  info.round = link.welcome()->round;
  info.round_began = link.welcome()->round_began.count();
  const PredictionCounts counts =
      player == nullptr ? PredictionCounts{} : player->prediction_counts();
  info.shots_settled = counts.shots_settled;
  info.mispredictions = counts.mispredictions;
  info.checksum_mismatches = counts.checksum_mismatches;
  return info;
}

}  // namespace

truearc_client& playing(truearc_client* client) {
  const RoomClient& link = pointee(client, "client").link();
  if (!link.is_playing())
    fail(TRUEARC_BAD_STATE, "the client is not playing: " + std::string(link.status()));
  return *client;
}

Launch rounded_launch(const truearc_client& client, const truearc_shot& shot) {
  return checked_launch(client.rules(), rounded(checked_launch(client.rules(), shot)));
}

void set_posture(Pose& pose, const truearc_posture& posture) {
  pose.posture = {checked_animation(posture.animation),
                  in_range("pitch", posture.pitch, -kMaxJointAngle, kMaxJointAngle),
                  in_range("roll", posture.roll, -kMaxJointAngle, kMaxJointAngle),
                  checked_vector("camera", posture.camera, kMaxCameraOffset)};
  if (!is_zero(posture.rotation)) turn(pose, checked_rotation(posture.rotation));
}

truearc_weapon_info to_c(const WeaponInfo& weapon) {
  std::uint32_t orders = 0;
  for (const OrderKind kind : {OrderKind::kDetonate, OrderKind::kSteer, OrderKind::kCancel})
    orders |= takes_order(weapon, kind) ? 1U << raw(kind) : 0;
  return {.is_held = weapon.is_held ? 1 : 0,
          .pellets = weapon.pellets,
          .rate = weapon.rate,
          .min_power = weapon.min_power,
          .lifetime = weapon.lifetime,
          .spread = weapon.spread,
          .fuse = weapon.fuse,
          .is_cookable = weapon.is_cookable ? 1 : 0,
          .rounds = kUnlimitedRounds,
          .draw_time = weapon.draw_time,
          .cooldown_group = weapon.cooldown_group,
          .is_instant = weapon.is_instant ? 1 : 0,
          .orders = orders,
          .lock_cone = weapon.lock_cone};
}

truearc_status answer_with(std::optional<RequestId> id, std::uint32_t* request) {
  if (!id) return decline(TRUEARC_FULL, "too many requests wait to be acknowledged");
  set_if_wanted(request, raw(*id));
  return TRUEARC_OK;
}

}  // namespace truearc::capi

using namespace truearc::capi;

truearc_client::truearc_client(const truearc_client_options& options)
    : game_(options.game == nullptr ? nullptr : options.game->shared), log_(options.log) {
  in_range("role", options.role, TRUEARC_ROLE_PLAYER, TRUEARC_ROLE_SPECTATOR);
  require(options.role != TRUEARC_ROLE_HOST || !game_, "a host takes no 'game'");
  inbox.muted_events = options.muted_events;
  truearc::ConnectToken token = token_of(options.token);
  socket_.open(token.session.servers.front().is_v6);
  const auto sink = std::bind_front(&truearc_client::send, this);
  if (options.role == TRUEARC_ROLE_HOST) {
    auto host = std::make_unique<truearc::HostClient>(std::move(token), sink, now());
    host_ = host.get();
    inbox.is_hosts = true;
    link_ = std::move(host);
  } else {
    auto player = std::make_unique<truearc::Client>(std::move(token), sink, now(), game_.get());
    player_ = player.get();
    link_ = std::move(player);
  }
}

void truearc_client::update() {
  // The client before this one may have been destroyed only now.
  if (session() && link_->is_playing()) inbox.take_over(*session());
  for (int count = 0; count < kMaxDatagramsPerUpdate; ++count) {
    const auto datagram = socket_.receive();
    if (!datagram) break;
    if (simulated_) {
      simulated_->inward.send(datagram->from, datagram->bytes, now());
    } else {
      receive(datagram->from, datagram->bytes);
    }
  }
  if (simulated_)
    simulated_->inward.deliver(now(), std::bind_front(&truearc_client::receive, this));
  if (player_ == nullptr) {
    host_->update(now());
  } else {
    player_->update(now());
    for (const truearc::ShotNews& news : player_->news()) inbox.post(news);
  }
  if (simulated_)
    simulated_->outward.deliver(now(), std::bind_front(&truearc::PolledSocket::send, &socket_));
  if (link_->welcome() && rules_.weapons.empty()) learn_rules();
  log_status();  // Last, since the callback may destroy this.
}

void truearc_client::send(const truearc::Address& to, truearc::Bytes datagram) {
  if (simulated_) return simulated_->outward.send(to, datagram, now());
  socket_.send(to, datagram);
}

void truearc_client::receive(const truearc::Address& from, truearc::Bytes datagram) {
  const bool had_session = session().has_value();
  const auto messages = link_->handle_datagram(from, datagram, now());
  if (!had_session && session()) inbox.take_over(*session());
  for (const auto& message : messages) inbox.post(message);
}

// Once there, the simulated link stays, since it may hold datagrams.
void truearc_client::simulate_link(const truearc::LinkFaults& faults) {
  const auto seed = static_cast<std::uint64_t>(origin_.time_since_epoch().count());
  if (!simulated_) simulated_ = {{faults, seed}, {faults, ~seed}};
  simulated_->outward.set_faults(faults);
  simulated_->inward.set_faults(faults);
}

void truearc_client::disconnect() {
  simulated_.reset();
  link_->disconnect(now());
}

void truearc_client::learn_rules() {
  for (const truearc::WeaponInfo& weapon : link_->weapons())
    rules_.weapons.push_back({.min_power = weapon.min_power});
}

void truearc_client::log_status() {
  if (std::exchange(logged_status_, link_->status()) == link_->status()) return;
  write_log(log_, is_over(*link_) ? TRUEARC_LOG_WARNING : TRUEARC_LOG_INFO,
            std::string(logged_status_));
}

truearc_status truearc_client_connect(const truearc_client_options* options,
                                      truearc_client** client) {
  return create(client,
                [&] { return std::make_unique<truearc_client>(read_struct(options, "options")); });
}

void truearc_client_destroy(truearc_client* client) {
  if (client == nullptr) return;
  guarded([&] {
    client->disconnect();
    if (const auto session = client->session()) client->inbox.leave_for(*session);
  });
  delete client;
}

truearc_status truearc_client_update(truearc_client* client) {
  return guarded([&] {
    if (pointee(client, "client").inbox.is_full())
      fail(TRUEARC_FULL,
           "a million events or notices, or 64 MiB of game messages, wait to be read");
    client->update();
  });
}

truearc_status truearc_client_simulate_link(truearc_client* client, double latency, double jitter,
                                            double loss) {
  return guarded([&] {
    pointee(client, "client")
        .simulate_link({.loss = in_range("loss", loss, 0, 1),
                        .latency = truearc::from_seconds(in_range("latency", latency, 0, 10)),
                        .jitter = truearc::from_seconds(in_range("jitter", jitter, 0, 10))});
  });
}

truearc_status truearc_client_get_info(const truearc_client* client, truearc_client_info* info,
                                       size_t info_size) {
  return guarded(
      [&] { write_struct(info_of(pointee(client, "client")), info, info_size, "info"); });
}

uint32_t truearc_client_count(const truearc_client* client, int32_t list) {
  return names_told(client, list).count();
}

const char* truearc_client_name(const truearc_client* client, int32_t list, uint32_t id) {
  return names_told(client, list).at(id);
}

truearc_status truearc_client_find(const truearc_client* client, int32_t list, const char* name,
                                   uint32_t* id) {
  return guarded([&] {
    welcomed(client);
    return names_told(client, list).find(list, name, id);
  });
}

uint32_t truearc_client_count_in(const truearc_client* client, uint32_t body, int32_t list) {
  return names_told(client, body, list).count();
}

const char* truearc_client_name_in(const truearc_client* client, uint32_t body, int32_t list,
                                   uint32_t id) {
  return names_told(client, body, list).at(id);
}

truearc_status truearc_client_find_in(const truearc_client* client, uint32_t body, int32_t list,
                                      const char* name, uint32_t* id) {
  return guarded([&] {
    const Names bodies(welcomed(client).bodies());
    return names_told(client, body, list).find_in(bodies, body, list, name, id);
  });
}

truearc_status truearc_client_clip_length(const truearc_client* client, uint32_t body,
                                          uint32_t clip, double* seconds) {
  return guarded([&] {
    const std::vector<truearc::BodyInfo>& bodies = welcomed(client).bodies();
    require_clip(Names(bodies), body, names_told(client, body, TRUEARC_CLIPS), clip);
    pointee(seconds, "seconds") = bodies[body].clip_lengths.at(clip);
  });
}

truearc_status truearc_client_weapon(const truearc_client* client, uint32_t id,
                                     truearc_weapon_info* info, size_t info_size) {
  return guarded([&] {
    const truearc::WeaponId weapon = checked_weapon(pointee(client, "client").rules(), id);
    truearc_weapon_info ours = to_c(client->link().weapons()[id]);
    if (const truearc::Client* player = client->player()) {
      const auto refusal =
          player->is_playing() ? player->check_fire(weapon, client->now()) : std::nullopt;
      ours.spread = player->spread(weapon);
      ours.rounds = player->ammo(weapon).rounds;
      ours.ready_at = player->ammo(weapon).ready_at.count();
      ours.refusal = refusal ? raw(*refusal) : 0;
    }
    write_struct(ours, info, info_size, "info");
  });
}

const char* truearc_client_weapon_user(const truearc_client* client, uint32_t id) {
  if (id >= truearc_client_count(client, TRUEARC_WEAPONS)) return nullptr;
  return client->link().weapons()[id].user.c_str();
}

truearc_status truearc_client_fire(truearc_client* client, const truearc_shot* shot,
                                   uint32_t* request) {
  return guarded([&] {
    const auto fire = playing(client).player() != nullptr ? fire_as_player : fire_as_host;
    return fire(*client, read_struct(shot, "shot"), request);
  });
}

truearc_status truearc_client_order(truearc_client* client, const truearc_order* order,
                                    uint32_t* request) {
  return guarded([&] {
    const auto [shot, kind, time, at] = checked_order(read_struct(order, "order"));
    if (truearc::Client* player = playing(client).player())
      return answer_with(player->order(shot, kind, at, client->now()), request);
    const bool is_now = order->time == TRUEARC_THIS_TICK;
    require(is_now || (time >= truearc::Instant{} && time <= truearc::kMaxWireTime),
            "an order's 'time' must be on the room's clock");
    const truearc::OrderShot command{
        {}, shot, kind, is_now ? std::nullopt : std::optional(time), at};
    return answer_with(client->host()->command(command), request);
  });
}

truearc_status truearc_client_send(truearc_client* client, uint32_t to, uint32_t flags,
                                   const void* bytes, size_t size) {
  static_assert(TRUEARC_TO_HOSTS == truearc::kToHosts && TRUEARC_TO_ALL == truearc::kToAll &&
                TRUEARC_TO_TEAM(0) == truearc::kToFirstTeam &&
                TRUEARC_MAX_MESSAGE_SIZE == truearc::kMaxGameMessageBytes);
  return guarded([&]() -> truearc_status {
    require(flags <= TRUEARC_RELIABLE, "'flags' must be 0 or TRUEARC_RELIABLE");
    in_range("size", static_cast<double>(size), 0, TRUEARC_MAX_MESSAGE_SIZE);
    const truearc::Bytes message = span_of(static_cast<const std::byte*>(bytes), size, "bytes");
    const auto result = playing(client).link().send_message(to, message, flags == TRUEARC_RELIABLE);
    require(result != truearc::SendResult::kBadAddress,
            client->host() == nullptr
                ? "a player may send only to TRUEARC_TO_HOSTS"
                : "'to' is no player, team, TRUEARC_TO_ALL or TRUEARC_TO_HOSTS");
    if (result == truearc::SendResult::kQueued) return TRUEARC_OK;
    return decline(TRUEARC_FULL, "too many game messages wait to be sent");
  });
}

truearc_status truearc_client_receive(truearc_client* client, uint32_t* from, void* bytes,
                                      size_t capacity, size_t* size) {
  return guarded(
      [&] { return pointee(client, "client").inbox.messages.read(from, bytes, capacity, size); });
}

truearc_status truearc_client_read_notices(truearc_client* client, truearc_notice* notices,
                                           size_t notice_size, size_t capacity, size_t* count) {
  set_if_wanted<size_t>(count, 0);
  return guarded([&] {
    Inbox& inbox = pointee(client, "client").inbox;
    inbox.notices.read({notices, notice_size, capacity, "notices"}, count);
  });
}

truearc_status truearc_client_read_events(truearc_client* client, truearc_event* events,
                                          size_t event_size, size_t capacity, size_t* count) {
  set_if_wanted<size_t>(count, 0);
  return guarded([&] {
    pointee(client, "client").inbox.events.read({events, event_size, capacity, "events"}, count);
  });
}

truearc_status truearc_client_targets(truearc_client* client, truearc_stance* targets,
                                      size_t capacity, size_t* count) {
  return guarded([&] {
    const std::vector<truearc::SeenTarget> seen = pointee(client, "client").link().targets();
    pointee(count, "count") = seen.size();
    OutputArray(targets, sizeof *targets, capacity, "targets").fill(seen, [](const auto& target) {
      return truearc_stance{raw(target.id), raw(target.team), to_c(target.eye), target.yaw};
    });
  });
}

truearc_status truearc_client_target_states(truearc_client* client, truearc_target_state* states,
                                            size_t state_size, size_t capacity, size_t* count) {
  return guarded([&] {
    const std::vector<truearc::SeenTarget> seen = pointee(client, "client").link().targets();
    pointee(count, "count") = seen.size();
    OutputArray(states, state_size, capacity, "states").fill(seen, state_of);
  });
}

truearc_status truearc_client_movers(truearc_client* client, truearc_object_pose* poses,
                                     size_t pose_size, size_t capacity, size_t* count) {
  return guarded([&] {
    const std::vector<truearc::ObjectMove> seen = pointee(client, "client").link().movers();
    pointee(count, "count") = seen.size();
    OutputArray(poses, pose_size, capacity, "poses").fill(seen, [&](const auto& move) {
      truearc_object_pose c = to_c(move);
      c.size = static_cast<uint32_t>(pose_size);
      return c;
    });
  });
}
