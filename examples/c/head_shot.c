// Usage: head-shot GAME TOKEN TOKEN. Two players of examples/bodies.toml, in one program: Ann
// crouches, and Bob shoots at her head where he sees it.

#include "example.h"

enum { kMaxTargets = 512 };

static truearc_client* join(const char* token, const truearc_game* game) {
  truearc_client_options options = truearc_default_client_options();
  options.token = token;
  options.game = game;
  truearc_client* client;
  check(truearc_client_connect(&options, &client));
  while (next_frame(client).state != TRUEARC_PLAYING) continue;
  return client;
}

static uint32_t id_of(const truearc_client* client, int32_t list, const char* name) {
  uint32_t id;
  check(truearc_client_find(client, list, name, &id));
  return id;
}

/// A game would report the clip and phase that its own animation system is playing.
static void crouch(truearc_client* ann, truearc_vec3 eye, double seconds) {
  truearc_posture posture = truearc_default_posture();
  posture.animation.clip = id_of(ann, TRUEARC_CLIPS, "Crouch");
  posture.animation.phase = seconds;
  posture.animation.joints[id_of(ann, TRUEARC_JOINTS, "look")] = 10;
  check(truearc_player_set_posture(ann, &posture));
  eye.y = 1.03;
  check(truearc_player_move(ann, &eye, 0));
}

/// Whether the target is on show, and half a second into its crouch.
static int sees_crouching(truearc_client* bob, uint32_t target) {
  static truearc_target_state seen[kMaxTargets];
  size_t count;
  check(truearc_client_target_states(bob, seen, sizeof *seen, kMaxTargets, &count));
  for (size_t i = 0; i < count && i < kMaxTargets; ++i) {
    if (seen[i].target != target) continue;
    const truearc_animation* shown = &seen[i].animation;
    return shown->clip == id_of(bob, TRUEARC_CLIPS, "Crouch") && shown->phase > 0.5;
  }
  return 0;
}

static void shoot_at_head(truearc_client* bob, truearc_vec3 eye, uint32_t target) {
  truearc_part_pose parts[TRUEARC_MAX_PARTS];
  size_t count;
  check(truearc_player_parts(bob, target, parts, sizeof *parts, TRUEARC_MAX_PARTS, &count));
  const truearc_vec3 head = parts[id_of(bob, TRUEARC_PARTS, "head")].centre;
  truearc_shot shot = truearc_default_shot();
  shot.weapon = id_of(bob, TRUEARC_WEAPONS, "762");
  shot.from = eye;
  shot.direction = (truearc_vec3){head.x - eye.x, head.y - eye.y, head.z - eye.z};
  check(truearc_client_fire(bob, &shot, NULL));
}

static int has_hit(truearc_client* bob) {
  truearc_notice notice;
  while (next_notice(bob, &notice)) {
    if (notice.refusal != 0) quit(truearc_refusal_name(notice.refusal));
  }
  truearc_event event;
  while (next_event(bob, &event)) {
    if (event.source != TRUEARC_RULED || event.kind != TRUEARC_EVENT_HIT) continue;
    printf("Hit in the %s, %.1f m above the ground\n",
           truearc_client_name(bob, TRUEARC_PARTS, event.parts[0]), event.position.y);
    return 1;
  }
  return 0;
}

int main(int argc, char** argv) {
  if (argc != 4) quit("Usage: head-shot GAME TOKEN TOKEN");
  truearc_game* game;
  check(truearc_game_load(argv[1], NULL, &game));
  truearc_client* ann = join(argv[2], NULL);  // Thin: the server tells her the names.
  truearc_client* bob = join(argv[3], game);  // Simulating: he has the hitboxes too.

  const int64_t start = next_frame(ann).room_time;
  for (int has_fired = 0; !has_hit(bob);) {
    const truearc_client_info hers = next_frame(ann), his = next_frame(bob);
    crouch(ann, hers.eye, 1e-9 * (double)(hers.room_time - start));
    check(truearc_player_move(bob, &his.eye, 180));
    if (has_fired || !his.can_fire || !sees_crouching(bob, hers.player)) continue;
    shoot_at_head(bob, his.eye, hers.player);
    has_fired = 1;
  }
  truearc_client_destroy(bob);
  truearc_client_destroy(ann);
  truearc_game_destroy(game);
}
