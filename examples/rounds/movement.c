// What follows from where the players are. None of it is saved, since a new process sees it anew.

#include "host.h"

static const double kJumpPadRadius = 0.75;
/// Toward the middle, and upward, in m/s. That clears the wall, and lands 1.8 s later.
static const double kJumpSpeed = 10, kJumpRise = 9;
static const int64_t kJumpTime = 2 * SECOND;

static const double kDoorSensorRange = 4;
static const int64_t kDoorTime = 400 * MILLISECOND;

static const double kRunningSpeed = 3;
static const double kRunningSpread = 2.5;
static const int64_t kSpeedSampleTime = 100 * MILLISECOND;

static void work_jump_pads(Host* host, const Player* player, Observation* observed) {
  // The host still sees a player on the pad for a moment after it has left.
  if (host->info.room_time < observed->pushed_at + SECOND) return;
  for (int i = 0; i < kJumpPads; ++i) {
    const truearc_vec3 pad = host->arena.jump_pads[i];
    if (distance(observed->eye, pad) > kJumpPadRadius) continue;
    const truearc_vec3 velocity = {pad.x < 0 ? kJumpSpeed : -kJumpSpeed, kJumpRise, 0};
    check(truearc_host_push(host->client, player->id, &velocity, kJumpTime, &host->last_request));
    observed->pushed_at = host->info.room_time;
  }
}

static void move_door(Host* host, DoorState state) {
  if (host->door == state) return;
  truearc_object_pose pose = truearc_default_object_pose();
  pose.object = host->arena.door;
  pose.offset.y = state == kDoorOpen ? kDoorTravel : 0;
  check(truearc_host_move_objects(host->client, host->info.room_time + kDoorTime, &pose, 1,
                                  &host->last_request));
  host->door = state;
}

static void sample_speeds(Host* host) {
  const int64_t elapsed = host->info.view_time - host->sampled_at;
  if (elapsed < kSpeedSampleTime) return;
  for (int i = 0; i < host->match.player_count; ++i) {
    Observation* observed = &host->observed[i];
    observed->is_running =
        distance(observed->eye, observed->sampled_eye) > kRunningSpeed * to_seconds(elapsed);
    observed->sampled_eye = observed->eye;
  }
  host->sampled_at = host->info.view_time;
}

static void set_spread(Host* host, const Player* player, bool is_running) {
  truearc_weapon_info rifle;
  check(truearc_host_weapon(host->client, player->id, host->arena.rifle, &rifle, sizeof rifle));
  if ((rifle.spread == kRunningSpread) == is_running) return;
  check(truearc_host_set_spread(host->client, player->id, host->arena.rifle,
                                is_running ? kRunningSpread : TRUEARC_OWN_SPREAD,
                                &host->last_request));
}

void react_to_movement(Host* host) {
  sample_speeds(host);
  DoorState door = kDoorClosed;
  for (int i = 0; i < host->match.player_count && host->match.phase == kFighting; ++i) {
    const Player* player = &host->match.players[i];
    Observation* observed = &host->observed[i];
    if (!observed->is_on_show || player->health == 0) continue;
    work_jump_pads(host, player, observed);
    set_spread(host, player, observed->is_running);
    if (distance(observed->eye, host->arena.doorway) < kDoorSensorRange) door = kDoorOpen;
  }
  move_door(host, door);
}
