// The calls by which a host runs a round.
#include "bindings/c/connection.hpp"
#include "bindings/c/shots.hpp"

namespace truearc::capi {
namespace {

static_assert(TRUEARC_FROZEN == raw(TargetState::kFrozen) &&
              TRUEARC_DEAD == raw(TargetState::kDead) &&
              TRUEARC_SPECTATING == raw(TargetState::kSpectator));
static_assert(TRUEARC_UNLIMITED == kUnlimitedRounds);
static_assert(TRUEARC_MAX_CHECKPOINT_SIZE == kMaxCheckpointBytes);

TargetState checked_state(std::int32_t state) {
  require(state >= TRUEARC_ALIVE && state <= TRUEARC_DEAD,
          "'state' must be TRUEARC_ALIVE, TRUEARC_FROZEN or TRUEARC_DEAD");
  return static_cast<TargetState>(state);
}

CastRay checked_ray(const truearc_ray* theirs, bool is_sight) {
  const truearc_ray ray = read_struct(theirs, "ray");
  require(is_sight || ray.target == TRUEARC_NONE, "only truearc_host_test_sight takes a 'target'");
  return {.from = checked_vector("from", ray.from, kMaxCoordinate),
          .to = checked_vector("to", ray.to, kMaxCoordinate),
          .time = ray.time == TRUEARC_THIS_TICK ? std::nullopt
                                                : std::optional(checked_room_time(ray.time)),
          .layers = ray.layers,
          .ignored = TargetId{ray.ignored},
          .is_sight = is_sight,
          .target = TargetId{ray.target}};
}

/// Gives a host the command that `make` returns.
truearc_status give_command(truearc_client* client, std::uint32_t* request, const auto& make) {
  return guarded([&] {
    HostClient& host = host_of(client);
    return answer_with(host.command(make()), request);
  });
}

}  // namespace
}  // namespace truearc::capi

using namespace truearc::capi;

truearc_status truearc_host_set_state(truearc_client* client, uint32_t target, int32_t state,
                                      uint32_t* request) {
  return give_command(client, request, [&] {
    return truearc::SetState{{}, truearc::TargetId{target}, checked_state(state)};
  });
}

truearc_status truearc_host_set_join_state(truearc_client* client, int32_t state,
                                           uint32_t* request) {
  return give_command(client, request, [&] {
    return truearc::SetJoinState{{}, checked_state(state)};
  });
}

truearc_status truearc_host_set_ammo(truearc_client* client, uint32_t target, uint32_t weapon,
                                     uint32_t rounds, int64_t ready_at, uint32_t* request) {
  return give_command(client, request, [&] {
    return truearc::SetAmmo{
        {},
        truearc::TargetId{target},
        checked_weapon(client->rules(), weapon),
        rounds,
        ready_at == TRUEARC_THIS_TICK ? truearc::Instant{} : checked_room_time(ready_at)};
  });
}

truearc_status truearc_host_set_spread(truearc_client* client, uint32_t target, uint32_t weapon,
                                       double spread, uint32_t* request) {
  return give_command(client, request, [&] {
    truearc::SetSpread command{
        {}, truearc::TargetId{target}, checked_weapon(client->rules(), weapon)};
    if (spread != TRUEARC_OWN_SPREAD)
      command.spread = static_cast<float>(in_range("spread", spread, 0, truearc::kMaxSpread));
    return command;
  });
}

truearc_status truearc_host_set_max_speed(truearc_client* client, uint32_t target, double max_speed,
                                          uint32_t* request) {
  return give_command(client, request, [&] {
    if (max_speed != 0)
      in_range("max_speed", max_speed, truearc::kLeastSpeedLimit, truearc::kMaxPlayerSpeed);
    return truearc::EquipTarget{.target = truearc::TargetId{target}, .max_speed = max_speed};
  });
}

truearc_status truearc_host_push(truearc_client* client, uint32_t target,
                                 const truearc_vec3* velocity, int64_t duration,
                                 uint32_t* request) {
  return give_command(client, request, [&] {
    require(duration >= 0 && truearc::Duration{duration} <= truearc::kMaxPushDuration,
            "'duration' must be from 0 to 60 s, in nanoseconds");
    return truearc::PushTarget{
        {},
        truearc::TargetId{target},
        checked_vector("velocity", pointee(velocity, "velocity"), truearc::kMaxPlayerSpeed),
        truearc::Duration{duration}};
  });
}

truearc_status truearc_host_reset(truearc_client* client, uint32_t* request) {
  return give_command(client, request, [] { return truearc::ResetRoom{}; });
}

truearc_status truearc_host_cast_ray(truearc_client* client, const truearc_ray* ray,
                                     uint32_t* request) {
  return give_command(client, request, [&] { return checked_ray(ray, false); });
}

truearc_status truearc_host_test_sight(truearc_client* client, const truearc_ray* ray,
                                       uint32_t* request) {
  return give_command(client, request, [&] { return checked_ray(ray, true); });
}

truearc_status truearc_host_save_checkpoint(truearc_client* client, const void* bytes, size_t size,
                                            uint32_t* request) {
  return guarded([&] {
    truearc::HostClient& host = host_of(client);
    in_range("size", static_cast<double>(size), 0, TRUEARC_MAX_CHECKPOINT_SIZE);
    const truearc::Serials unread{static_cast<uint32_t>(client->inbox.events.size()),
                                  client->inbox.messages.reliable_count()};
    return answer_with(
        host.save_checkpoint(span_of(static_cast<const std::byte*>(bytes), size, "bytes"), unread),
        request);
  });
}

truearc_status truearc_host_get_checkpoint(truearc_client* client, void* bytes, size_t capacity,
                                           size_t* size) {
  return guarded([&] {
    pointee(size, "size") = 0;
    const std::optional<truearc::Checkpoint>& checkpoint = host_of(client).checkpoint();
    return checkpoint ? write_bytes(checkpoint->bytes, bytes, capacity, size)
                      : decline(TRUEARC_NOT_FOUND, "the room has no checkpoint of this host");
  });
}

truearc_status truearc_host_targets(truearc_client* client, truearc_target_info* infos,
                                    size_t info_size, size_t capacity, size_t* count) {
  return guarded([&] {
    const truearc::HostClient& host = host_of(client);
    std::vector<truearc_target_info> ours;
    for (const auto& [id, known] : host.known_targets()) {
      const truearc::TargetStatus& status = known.status;
      ours.push_back(
          {raw(id), raw(status.state), raw(status.team), raw(status.body), status.max_speed});
      if (const auto player = host.players().find(id); player != host.players().end())
        copy_text(player->second.name, ours.back().name);
    }
    pointee(count, "count") = ours.size();
    OutputArray(infos, info_size, capacity, "infos").fill(ours, std::identity{});
  });
}

truearc_status truearc_host_weapon(truearc_client* client, uint32_t target, uint32_t weapon,
                                   truearc_weapon_info* info, size_t info_size) {
  return guarded([&]() -> truearc_status {
    const truearc::HostClient& host = host_of(client);
    const truearc::WeaponId id = checked_weapon(client->rules(), weapon);
    const auto known = host.known_targets().find(truearc::TargetId{target});
    if (known == host.known_targets().end())
      return decline(TRUEARC_NOT_FOUND, "target " + std::to_string(target) + " is not in the room");

    truearc_weapon_info ours = to_c(host.weapons()[weapon]);
    ours.is_held = std::ranges::count(known->second.status.weapons, id) > 0 ? 1 : 0;
    if (const auto set = known->second.weapons.find(id); set != known->second.weapons.end()) {
      ours.rounds = set->second.rounds;
      ours.ready_at = set->second.ready_at.count();
      if (const std::optional<float> spread = set->second.spread) ours.spread = *spread;
    }
    write_struct(ours, info, info_size, "info");
    return TRUEARC_OK;
  });
}
