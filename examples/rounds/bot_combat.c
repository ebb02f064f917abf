// How the bot finds enemies, shoots, throws and reloads.

#include "bot.h"

static const int64_t kReactionTime = 250 * MILLISECOND;
static const int64_t kMemoryTime = 1500 * MILLISECOND;
/// Metres.
static const double kAimError = 0.3, kChestBelowEye = 0.35;
static const double kStandingRange = 18, kShortestThrow = 4;

/// The server sends an enemy a little before it comes into sight, so the bot tests that itself.
static bool has_clear_shot(Bot* bot, truearc_vec3 place) {
  truearc_shot shot = truearc_default_shot();
  shot.weapon = bot->arena.rifle;
  shot.from = bot->eye;
  shot.direction = subtract(place, bot->eye);
  const double range = length(shot.direction);
  if (range == 0) return false;

  truearc_event events[2];  // The launch, and the first contact or the end.
  truearc_preview preview = truearc_default_preview();
  preview.events = events;
  preview.event_capacity = 2;
  check(truearc_player_preview(bot->client, &shot, &preview));
  return preview.event_count < 2 || distance(bot->eye, events[1].position) > range;
}

void look_for_enemies(Bot* bot) {
  truearc_stance targets[kMaxPlayers];
  size_t count;
  check(truearc_client_targets(bot->client, targets, kMaxPlayers, &count));
  double nearest = HUGE_VAL;
  for (size_t i = 0; i < count && i < kMaxPlayers; ++i) {
    const double range = distance(bot->eye, targets[i].eye);
    if (targets[i].team == bot->info.team || range >= nearest) continue;
    if (!has_clear_shot(bot, targets[i].eye)) continue;
    nearest = range;
    bot->enemy = targets[i].eye;
  }
  if (!bot->sees_enemy) bot->first_seen_at = bot->info.room_time;
  bot->sees_enemy = nearest < HUGE_VAL;
  if (bot->sees_enemy) bot->last_seen_at = bot->info.room_time;
  // A runner's shots scatter more.
  bot->wants_to_stand = nearest < kStandingRange && !bot->has_asked_to_reload;
}

static truearc_weapon_info weapon_info(Bot* bot, uint32_t weapon) {
  truearc_weapon_info info;
  check(truearc_client_weapon(bot->client, weapon, &info, sizeof info));
  return info;
}

static void fire(Bot* bot, uint32_t weapon, truearc_vec3 direction, double power) {
  truearc_shot shot = truearc_default_shot();
  shot.weapon = weapon;
  shot.from = bot->eye;
  shot.direction = direction;
  shot.power = power;
  shot.shooter_velocity = bot->velocity;
  check(truearc_client_fire(bot->client, &shot, NULL));
}

static void shoot(Bot* bot) {
  const truearc_vec3 error = {random_between(-1, 1), random_between(-1, 1), random_between(-1, 1)};
  truearc_vec3 aim = add_scaled(bot->enemy, error, kAimError);
  aim.y -= kChestBelowEye;
  fire(bot, bot->arena.rifle, subtract(aim, bot->eye), 1);
  ++bot->tally.shots;
}

/// Lobs a grenade to reach the enemy's last known place as its fuse ends, if that is within reach.
static void throw_grenade(Bot* bot) {
  const truearc_weapon_info grenade = weapon_info(bot, bot->arena.grenade);
  if (grenade.refusal != 0 || distance(bot->eye, bot->enemy) < kShortestThrow) return;
  truearc_vec3 velocity = scaled(subtract(bot->enemy, bot->eye), 1 / grenade.fuse);
  velocity.y += kGravity * grenade.fuse / 2;
  velocity = subtract(velocity, bot->velocity);
  const double power = length(velocity) / bot->arena.throw_speed;
  if (power < grenade.min_power || power > 1) return;
  fire(bot, bot->arena.grenade, velocity, power);
  ++bot->tally.throws;
}

/// It asks once, since a reliable message reaches even a host that is restarting.
static void reload_if_empty(Bot* bot, const truearc_weapon_info* rifle) {
  if (rifle->rounds == 0 && !bot->has_asked_to_reload) {
    const char message = kReloadMessage;
    check(truearc_client_send(bot->client, TRUEARC_TO_HOSTS, TRUEARC_RELIABLE, &message, 1));
    ++bot->tally.reloads;
  }
  bot->has_asked_to_reload = rifle->rounds == 0;
}

void fight(Bot* bot) {
  const int64_t now = bot->info.room_time;
  const truearc_weapon_info rifle = weapon_info(bot, bot->arena.rifle);
  reload_if_empty(bot, &rifle);
  const bool is_loaded = rifle.rounds > 0 && now >= rifle.ready_at;
  if (bot->sees_enemy && is_loaded) {
    if (rifle.refusal == 0 && now >= bot->first_seen_at + kReactionTime) shoot(bot);
  } else if (now < bot->last_seen_at + kMemoryTime) {
    throw_grenade(bot);
  }
}
