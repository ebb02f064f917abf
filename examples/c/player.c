// Usage: player TOKEN. A thin client: it aims at whoever else is in the room, is shown the arc,
// fires exactly that, and reads its hit.

#include "example.h"

enum { kMaxTargets = 512 };

/// Points the shot at another's chest, if there is another.
static int take_aim(truearc_client* client, const truearc_client_info* info, truearc_shot* shot) {
  truearc_stance targets[kMaxTargets];
  size_t count;
  check(truearc_client_targets(client, targets, kMaxTargets, &count));
  for (size_t i = 0; i < count && i < kMaxTargets; ++i) {
    if (targets[i].target == info->player) continue;
    const truearc_vec3 from = info->eye, at = targets[i].eye;
    shot->from = from;
    shot->direction = (truearc_vec3){at.x - from.x, at.y - 0.4 - from.y, at.z - from.z};
    return 1;
  }
  return 0;
}

/// Fires the launch of the latest arc, if one has come.
static int fire_the_arc(truearc_client* client) {
  truearc_point points[32];
  truearc_preview arc = truearc_default_preview();
  arc.points = points;
  arc.point_capacity = 32;
  truearc_shot shown = truearc_default_shot();
  const truearc_status status = truearc_player_arc(client, &shown, &arc);
  if (status == TRUEARC_NOT_FOUND) return 0;
  check(status);
  printf("Firing along an arc of %u points\n", arc.point_count);
  check(truearc_client_fire(client, &shown, NULL));
  return 1;
}

static int has_hit(truearc_client* client, uint32_t player) {
  truearc_notice notice;
  while (next_notice(client, &notice)) {
    if (notice.refusal != 0) quit(truearc_refusal_name(notice.refusal));
  }
  truearc_event event;
  while (next_event(client, &event)) {
    if (event.source != TRUEARC_RULED || event.kind != TRUEARC_EVENT_HIT) continue;
    if (event.shooter != player) continue;
    printf("Hit target %u in the %s\n", event.target,
           truearc_client_name(client, TRUEARC_PARTS, event.parts[0]));
    return 1;
  }
  return 0;
}

int main(int argc, char** argv) {
  if (argc != 2) quit("Usage: player TOKEN");
  truearc_client_options options = truearc_default_client_options();
  options.token = argv[1];
  truearc_client* client;
  check(truearc_client_connect(&options, &client));

  truearc_client_info info = next_frame(client);
  while (info.state != TRUEARC_PLAYING) info = next_frame(client);
  truearc_shot shot = truearc_default_shot();
  check(truearc_client_find(client, TRUEARC_WEAPONS, "762", &shot.weapon));

  for (int has_fired = 0; !has_hit(client, info.player); info = next_frame(client)) {
    check(truearc_player_move(client, &info.eye, 0));
    if (has_fired || !take_aim(client, &info, &shot)) continue;
    check(truearc_player_aim(client, &shot));
    has_fired = info.can_fire && fire_the_arc(client);
  }
  truearc_client_destroy(client);
}
