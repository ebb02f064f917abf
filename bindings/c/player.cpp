#include "bindings/c/bodies.hpp"
#include "bindings/c/connection.hpp"
#include "bindings/c/shots.hpp"

namespace truearc::capi {
namespace {

Client& player_of(truearc_client* client) {
  if (pointee(client, "client").player() == nullptr)
    fail(TRUEARC_BAD_STATE, "only a player can do that, and this is a host");
  return *client->player();
}

void write_arc(const Arc& arc, PreviewOutput output) {
  const auto point_to_c = [&](const Vec3& point) {
    return truearc_point{static_cast<double>(&point - arc.points.data()) * arc.interval,
                         to_c(point)};
  };
  const auto mark_to_c = [&](Event mark) {
    mark.tag.weapon = arc.launch.weapon;
    return outline_to_c(mark);
  };
  output.ours.interval = arc.interval;
  output.ours.is_complete = arc.is_cut_short ? 0 : 1;
  output.write(arc.points, point_to_c, arc.marks, mark_to_c,
               std::max<std::size_t>(arc.event_count, arc.marks.size()));
}

}  // namespace

truearc_status fire_as_player(truearc_client& client, const truearc_shot& shot,
                              std::uint32_t* request) {
  const Launch launch = rounded_launch(client, shot);
  const Instant now = client.now();
  const std::optional<Refusal> refusal = client.player()->check_fire(launch.weapon, now);
  if (refusal == Refusal::kTooSoon)
    return decline(TRUEARC_BAD_STATE, "the last shot's weapon has not cycled");
  if (refusal && refusal != Refusal::kWeaponNotHeld)
    return decline(TRUEARC_BAD_STATE,
                   "the shot would be refused as " + std::string(name_of(*refusal)));
  return answer_with(client.player()->fire(launch, now), request);
}

}  // namespace truearc::capi

using namespace truearc::capi;

truearc_status truearc_player_move(truearc_client* client, const truearc_vec3* eye, double yaw) {
  return guarded([&] {
    truearc::Client& player = player_of(&playing(client));
    player.move_to(checked_vector("eye", pointee(eye, "eye"), truearc::kMaxCoordinate),
                   client->posture_yaw.value_or(in_range("yaw", yaw, -DBL_MAX, DBL_MAX)));
  });
}

truearc_status truearc_player_set_posture(truearc_client* client, const truearc_posture* posture) {
  return guarded([&] {
    truearc::Client& player = player_of(&playing(client));
    const truearc_posture theirs = read_struct(posture, "posture");
    truearc::Pose pose;
    set_posture(pose, theirs);
    require_clips(
        pose.posture.animation,
        truearc_client_count_in(client, raw(player.welcome().value().body), TRUEARC_CLIPS));
    require(player.set_posture(pose.posture), "'posture' is out of range");
    client->posture_yaw = is_zero(theirs.rotation) ? std::nullopt : std::optional(pose.yaw);
    if (client->posture_yaw) player.move_to(player.eye(), pose.yaw);
  });
}

truearc_status truearc_player_parts(truearc_client* client, uint32_t target,
                                    truearc_part_pose* parts, size_t part_size, size_t capacity,
                                    size_t* count) {
  set_if_wanted<size_t>(count, 0);
  return guarded([&]() -> truearc_status {
    const truearc::Client& player = player_of(&playing(client));
    const truearc::Game* game = client->game();
    if (game == nullptr) fail(TRUEARC_BAD_STATE, "a thin player has no shapes of parts");
    const std::vector<truearc::SeenTarget> seen = player.targets();
    const auto found = std::ranges::find(seen, truearc::TargetId{target}, &truearc::SeenTarget::id);
    const std::vector<truearc::Transform> poses = player.part_poses(truearc::TargetId{target});
    if (found == seen.end() || raw(found->body) >= game->body_count() ||
        poses.size() != game->body(found->body).parts.size()) {
      return decline(TRUEARC_NOT_FOUND, "target " + std::to_string(target) + " is not on show");
    }
    write_parts(game->body(found->body), poses, {parts, part_size, capacity, "parts"}, count);
    return TRUEARC_OK;
  });
}

truearc_status truearc_player_pull_pin(truearc_client* client, uint32_t weapon, uint32_t* request) {
  return guarded([&] {
    truearc::Client& player = player_of(&playing(client));
    const truearc::WeaponId id = checked_weapon(client->rules(), weapon);
    require(player.weapons()[weapon].is_cookable,
            "the game file does not make that weapon 'cookable'");
    return answer_with(player.pull_pin(id, client->now()), request);
  });
}

truearc_status truearc_player_aim(truearc_client* client, const truearc_shot* shot) {
  return guarded([&] {
    truearc::Client& player = player_of(client);
    if (shot == nullptr) return player.set_aim(std::nullopt);
    player.set_aim(rounded_launch(playing(client), read_struct(shot, "shot")));
  });
}

truearc_status truearc_player_arc(truearc_client* client, truearc_shot* shot,
                                  truearc_preview* preview) {
  return guarded([&]() -> truearc_status {
    const std::optional<truearc::Arc>& arc = player_of(client).arc();
    truearc_shot ours = read_struct(shot, "shot");
    const PreviewOutput output(preview);
    if (!arc) return decline(TRUEARC_NOT_FOUND, "no arc has come that could be fired now");
    set_launch(ours, arc->launch);
    write_back(ours, shot);
    write_arc(*arc, output);
    return TRUEARC_OK;
  });
}

truearc_status truearc_player_preview(truearc_client* client, const truearc_shot* shot,
                                      truearc_preview* preview) {
  return guarded([&] {
    truearc::Client& player = player_of(&playing(client));
    const truearc::Launch launch = rounded_launch(*client, read_struct(shot, "shot"));
    PreviewOutput output(preview);
    const truearc::Preview* flown = player.preview(launch, output.options());
    if (flown == nullptr) fail(TRUEARC_BAD_STATE, "a thin player has arcs, and no previews");
    output.write(*flown);
  });
}

truearc_status truearc_player_projectiles(truearc_client* client, truearc_projectile* projectiles,
                                          size_t projectile_size, size_t capacity, size_t* count) {
  return guarded([&] {
    write_projectiles(player_of(client).projectiles(),
                      {projectiles, projectile_size, capacity, "projectiles"}, count);
  });
}
