// The bot's stand-in for a character controller: fixed routes, and the flight from a jump pad.

#include "bot.h"

static const double kRunSpeed = 6;
/// A longer frame is cut to this many seconds, so that no step skips a corner.
static const double kLongestStep = 0.05;
/// The bot waits this far from a door that is not open.
static const double kDoorClearance = 0.8;
static const double kDegreesPerRadian = 57.29577951308232;

typedef struct {
  double x, z;
  bool is_jump_pad;
} Waypoint;

enum { kRoutes = 3, kWaypoints = 5 };

/// Each leads from behind one team's shields to behind the other's.
static const Waypoint kWays[kRoutes][kWaypoints] = {
    {{-16.5, 0}, {-8, 0}, {0, 0}, {8, 0}, {16.5, 0}},                 // Through the door.
    {{-16.5, 7.5}, {-5, 7.5}, {0, 9.2}, {5, 7.5}, {16.5, 7.5}},       // Along the lane.
    {{-16.5, -7.5}, {-12, -7.5, true}, {9, -4}, {13, 0}, {16.5, 0}},  // Over the wall.
};

void begin_route(Bot* bot) {
  bot->route = (bot->route + (bot->tally.spawns > 1 ? rand() % kRoutes : 0)) % kRoutes;
  bot->waypoint = 0;
  bot->side = bot->eye.x < 0 ? 1 : -1;
}

static void face(Bot* bot, truearc_vec3 place) {
  bot->yaw = atan2(bot->eye.x - place.x, bot->eye.z - place.z) * kDegreesPerRadian;
}

static bool is_door_open(Bot* bot) {
  truearc_object_pose door;
  size_t count;
  check(truearc_client_movers(bot->client, &door, sizeof door, 1, &count));
  return count > 0 && door.offset.y > 0.9 * kDoorTravel;
}

static bool is_in_doorway(const Bot* bot, truearc_vec3 eye) {
  return distance(eye, bot->arena.doorway) < kDoorClearance;
}

static void run(Bot* bot, double seconds) {
  const Waypoint waypoint = kWays[bot->route][bot->waypoint];
  const truearc_vec3 goal = {waypoint.x * bot->side, kEyeHeight, waypoint.z};
  const double left = distance(bot->eye, goal), step = kRunSpeed * seconds;
  const truearc_vec3 next =
      left <= step ? goal : add_scaled(bot->eye, subtract(goal, bot->eye), step / left);
  if (is_in_doorway(bot, next) && !is_in_doorway(bot, bot->eye)) {
    if (!is_door_open(bot)) return;
    ++bot->tally.doors;
  }
  if (left > step) face(bot, goal);
  bot->eye = next;
  // On a pad, it waits for the host's push.
  if (left <= step && !waypoint.is_jump_pad && ++bot->waypoint == kWaypoints) begin_route(bot);
}

static void fly(Bot* bot, double seconds) {
  bot->flight_velocity.y -= kGravity * seconds;
  bot->eye = add_scaled(bot->eye, bot->flight_velocity, seconds);
  if (bot->eye.y > kEyeHeight) return;
  bot->eye.y = kEyeHeight;
  bot->is_airborne = false;
  if (kWays[bot->route][bot->waypoint].is_jump_pad) ++bot->waypoint;
}

void move(Bot* bot, double seconds) {
  if (seconds <= 0) return;
  const truearc_vec3 start = bot->eye;
  if (bot->is_airborne) {
    fly(bot, fmin(seconds, kLongestStep));
  } else if (!bot->wants_to_stand) {
    run(bot, fmin(seconds, kLongestStep));
  }
  bot->velocity = scaled(subtract(bot->eye, start), 1 / seconds);
  if (bot->sees_enemy) face(bot, bot->enemy);
}
