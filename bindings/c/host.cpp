#include "bindings/c/bodies.hpp"
#include "bindings/c/connection.hpp"
#include "bindings/c/shots.hpp"
#include "sim/match/match.hpp"

namespace truearc::capi {
namespace {

static_assert(TRUEARC_FIRST_HOST_TARGET == raw(kFirstHostTarget));
static_assert(TRUEARC_MAX_OBJECT_MOVES == kMaxObjectMovesPerMessage);

/// `postures` may be null.
TargetMove move_of(const truearc_stance& stance, const truearc_posture* postures,
                   std::size_t index) {
  Pose pose{checked_vector("eye", stance.eye, kMaxCoordinate),
            std::remainder(in_range("yaw", stance.yaw, -DBL_MAX, DBL_MAX), 360)};
  if (postures != nullptr) set_posture(pose, read_entry(postures, index, "posture"));
  return {TargetId{stance.target}, pose.eye, pose.yaw, pose.posture};
}

BodyId checked_body_id(std::uint32_t body) {
  in_range("body", body, 0, kMaxBodies - 1);
  return id_at<BodyId>(body);
}

}  // namespace

HostClient& host_of(truearc_client* client) {
  if (playing(client).host() == nullptr)
    fail(TRUEARC_BAD_STATE, "only a host can do that, and this is a player");
  return *client->host();
}

// The server drops a message with a number out of range, and no verdict would ever answer it.

Instant checked_room_time(std::int64_t time) {
  require(time >= 0 && Instant{time} <= kMaxWireTime, "'time' must be on the room's clock");
  return Instant{time};
}

truearc_status fire_as_host(truearc_client& client, const truearc_shot& shot,
                            std::uint32_t* request) {
  const Instant time = shot.time == TRUEARC_THIS_TICK
                           ? client.link().clock().room_time(client.now()).value()
                           : checked_room_time(shot.time);
  const Duration lag{shot.lag};
  require(lag >= Duration{} && lag <= kHistory, "'lag' must be from 0 to 1 s");
  Fire fire{{}, rounded_launch(client, shot), time, std::nullopt, TargetId{shot.shooter}};
  fire.follows_commands = shot.time == TRUEARC_THIS_TICK;
  if (lag > Duration{}) fire.view_time = std::max(time - lag, Instant{});
  return answer_with(client.host()->command(fire), request);
}

}  // namespace truearc::capi

using namespace truearc::capi;

truearc_status truearc_host_move(truearc_client* client, int64_t time,
                                 const truearc_stance* stances, size_t count) {
  return truearc_host_move_bodies(client, time, stances, nullptr, count);
}

truearc_status truearc_host_move_bodies(truearc_client* client, int64_t time,
                                        const truearc_stance* stances,
                                        const truearc_posture* postures, size_t count) {
  return guarded([&] {
    truearc::HostClient& host = host_of(client);
    in_range("count", static_cast<double>(count), 0, truearc::kMaxTargets);
    std::vector<truearc::TargetMove> moves;
    moves.reserve(count);
    for (const truearc_stance& stance : span_of(stances, count, "stances"))
      moves.push_back(move_of(stance, postures, moves.size()));
    require(host.move(checked_room_time(time), moves, client->now()), "a posture is out of range");
  });
}

truearc_status truearc_host_place(truearc_client* client, const truearc_stance* stance,
                                  uint32_t* request) {
  return truearc_host_place_body(client, stance, TRUEARC_NONE, nullptr, nullptr, request);
}

truearc_status truearc_host_place_body(truearc_client* client, const truearc_stance* stance,
                                       uint32_t body, const truearc_posture* posture,
                                       const truearc_seat* seat, uint32_t* request) {
  return guarded([&] {
    const truearc::TargetMove place = move_of(pointee(stance, "stance"), posture, 0);
    in_range("team", stance->team, 0, UINT16_MAX);
    truearc::PlaceTarget command{
        .place = place, .team = truearc::Team{stance->team}, .seat = checked_seat(seat)};
    if (body != TRUEARC_NONE) command.body = checked_body_id(body);
    return answer_with(host_of(client).command(command), request);
  });
}

truearc_status truearc_host_remove(truearc_client* client, uint32_t target, uint32_t* request) {
  return guarded([&] {
    const truearc::RemoveTarget command{.target = truearc::TargetId{target}};
    return answer_with(host_of(client).command(command), request);
  });
}

truearc_status truearc_host_equip(truearc_client* client, uint32_t target, uint32_t team,
                                  const uint32_t* weapons, uint32_t weapon_count,
                                  uint32_t* request) {
  return guarded([&] {
    truearc::HostClient& host = host_of(client);
    truearc::EquipTarget command{.target = truearc::TargetId{target}};
    if (team != TRUEARC_NONE) {
      in_range("team", team, 0, UINT16_MAX);
      command.team = truearc::Team{team};
    }
    if (weapon_count != TRUEARC_KEEP_WEAPONS) {
      in_range("weapon_count", weapon_count, 0, truearc::kMaxWeapons);
      command.weapons.emplace();
      for (const uint32_t weapon : span_of(weapons, weapon_count, "weapons"))
        command.weapons->push_back(checked_weapon(client->rules(), weapon));
    }
    return answer_with(host.command(command), request);
  });
}

truearc_status truearc_host_set_body(truearc_client* client, uint32_t target, uint32_t body,
                                     uint32_t* request) {
  return guarded([&] {
    const truearc::EquipTarget command{.target = truearc::TargetId{target},
                                       .body = checked_body_id(body)};
    return answer_with(host_of(client).command(command), request);
  });
}

truearc_status truearc_host_animate(truearc_client* client, uint32_t target,
                                    const truearc_animation* animation, uint32_t* request) {
  return guarded([&] {
    truearc::AnimateTarget command{.target = truearc::TargetId{target}};
    if (animation != nullptr) command.animation = checked_animation(*animation);
    return answer_with(host_of(client).command(command), request);
  });
}

truearc_status truearc_host_move_objects(truearc_client* client, int64_t time,
                                         const truearc_object_pose* poses, size_t count,
                                         uint32_t* request) {
  return guarded([&] {
    in_range("count", static_cast<double>(count), 0, TRUEARC_MAX_OBJECT_MOVES);
    truearc::MoveObjects command{.time = checked_room_time(time)};
    for (size_t index = 0; index < count; ++index) {
      truearc::ObjectMove move = checked_move(read_entry(poses, index, "poses"), command.time);
      // Rounding to float could take a quaternion of another length out of range.
      move.pose.rotation = truearc::normalized(move.pose.rotation);
      command.moves.push_back(move);
    }
    return answer_with(host_of(client).command(command), request);
  });
}

truearc_status truearc_host_set_object(truearc_client* client, uint32_t object, int32_t is_present,
                                       uint32_t* request) {
  return guarded([&] {
    const truearc::SwitchObject command{{}, truearc::ObjectId{object}, is_present != 0};
    return answer_with(host_of(client).command(command), request);
  });
}
