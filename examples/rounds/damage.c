// Hits and blasts: which count, what they cost, and who scores. Nothing here that decides the score
// depends on when the host reads an event, so one that is replayed after a restart counts the same.

#include "host.h"

static const double kBlastDamage = 150;

typedef struct {
  const char* part;
  const char* words;
  int damage;
} Wound;

static const Wound kWounds[] = {
    {"head", "the head", 70}, {"chest", "the chest", 35}, {"pelvis", "the hip", 25}};
static const Wound kLimbWound = {NULL, "a limb", 15};

/// A round that goes through an arm into the chest is a hit in the chest.
static Wound worst_wound(const Host* host, const truearc_event* hit) {
  Wound worst = kLimbWound;
  for (uint32_t i = 0; i < hit->part_count; ++i) {
    const char* part = truearc_client_name(host->client, TRUEARC_PARTS, hit->parts[i]);
    for (size_t k = 0; k < sizeof kWounds / sizeof *kWounds; ++k) {
      if (strcmp(part, kWounds[k].part) == 0 && kWounds[k].damage > worst.damage)
        worst = kWounds[k];
    }
  }
  return worst;
}

static int damage_of(const Host* host, const truearc_event* event) {
  if (event->kind == TRUEARC_EVENT_BLAST)
    return (int)(kBlastDamage * (1 - event->distance / host->arena.blast_radius) * event->exposure);
  const bool is_bullet = event->kind == TRUEARC_EVENT_HIT && event->weapon == host->arena.rifle;
  return is_bullet ? worst_wound(host, event).damage : 0;
}

static bool is_in_round(const Host* host, int64_t time) {
  const Match* match = &host->match;
  return (match->phase == kFighting || match->phase == kRoundOver) &&
         time > host->info.round_began && time <= match->round_ended;
}

/// The room lets a player fire until it is told of the death, which is long after if the host is
/// down. Such a shot does nothing, while one that was already in the air still counts.
static bool was_fired_alive(const Player* shooter, const truearc_event* event) {
  const int64_t fired_at = event->time - (int64_t)(event->age * (double)SECOND);
  return fired_at >= shooter->life_began && fired_at <= shooter->life_ended;
}

static void score_kill(Host* host, Player* killer, Player* victim, const truearc_event* event) {
  Match* match = &host->match;
  victim->life_ended = event->time;
  victim->removed_at = 0;
  ++victim->deaths;
  ++killer->kills;
  ++match->kills[killer->team];
  printf("%5.1f s  %d : %d  ", to_seconds(event->time - host->info.round_began), match->kills[kRed],
         match->kills[kBlue]);
  if (event->kind == TRUEARC_EVENT_BLAST) {
    printf("%s kills %s with a grenade\n", killer->name, victim->name);
  } else {
    printf("%s kills %s with a shot in %s\n", killer->name, victim->name,
           worst_wound(host, event).words);
  }

  if (match->kills[killer->team] < match->kills_to_win) return;
  // A late shot may yet show that the other team's last kill came first, and come here again.
  match->winner = killer->team;
  match->round_ended = event->time;
  match->phase = kRoundOver;
  match->phase_began = host->info.room_time;
}

void take_event(Host* host, const truearc_event* event) {
  Player* shooter = find_player(&host->match, event->shooter);
  Player* victim = find_player(&host->match, event->target);
  // A blast reaches teammates too.
  if (shooter == NULL || victim == NULL || shooter->team == victim->team) return;
  if (!is_in_round(host, event->time) || !was_fired_alive(shooter, event)) return;
  if (victim->health == 0 || event->time < victim->life_began) return;

  int damage = damage_of(host, event);
  if (damage > victim->health) damage = victim->health;
  victim->health -= damage;
  shooter->damage += damage;
  if (victim->health == 0) score_kill(host, shooter, victim, event);
}
