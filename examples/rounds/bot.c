// Usage: rounds-bot GAME TOKEN. Plays until the match is over, and prints the final score and what
// it did. Exits with 1 if the server refused a shot or a move that it should have accepted.

#include "bot.h"

/// A shot can cross the news of a death, a freeze, a reset or a teleport on the way.
static bool was_overtaken(const char* refusal) {
  return strcmp(refusal, "dead") == 0 || strcmp(refusal, "frozen") == 0 ||
         strcmp(refusal, "round_over") == 0 || strcmp(refusal, "teleported") == 0;
}

static void take_refusal(Bot* bot, const char* refusal) {
  if (was_overtaken(refusal)) {
    ++bot->tally.overtaken;
  } else {
    ++bot->tally.refusals;
    fprintf(stderr, "A shot was refused: %s\n", refusal);
  }
}

static void take_correction(Bot* bot, const truearc_notice* correction) {
  bot->eye = correction->eye;
  if (correction->is_set) {
    ++bot->tally.spawns;
    bot->is_airborne = false;
    begin_route(bot);
  } else if (bot->info.player_state == TRUEARC_FROZEN) {
    ++bot->tally.overtaken;
  } else {
    ++bot->tally.corrections;
    fprintf(stderr, "A move was corrected to %.2f, %.2f, %.2f\n", bot->eye.x, bot->eye.y,
            bot->eye.z);
  }
}

static void take_push(Bot* bot, const truearc_notice* push) {
  ++bot->tally.jumps;
  bot->is_airborne = true;
  bot->flight_velocity = push->velocity;
}

/// Returns false once the final score has come.
static bool take_news(Bot* bot) {
  for (truearc_notice notice; next_notice(bot->client, &notice);) {
    if (notice.refusal != 0) take_refusal(bot, truearc_refusal_name(notice.refusal));
    if (notice.kind == TRUEARC_NOTICE_CORRECTION) take_correction(bot, &notice);
    if (notice.kind == TRUEARC_NOTICE_PUSH) take_push(bot, &notice);
  }
  // A game would draw these.
  for (truearc_event event; next_event(bot->client, &event);) continue;
  for (Message message; next_message(bot->client, &message);) {
    if (message.text[0] != kFinalScoreMessage) continue;
    fputs(message.text + 1, stdout);
    return false;
  }
  return true;
}

static void play(Bot* bot) {
  bot->info = await_frame(bot->client);
  bot->eye = bot->info.eye;
  bot->route = (int)bot->info.player;
  srand(bot->info.player);
  begin_route(bot);
  for (int64_t before = bot->info.room_time; take_news(bot); bot->info = await_frame(bot->client)) {
    const bool is_alive = bot->info.player_state == TRUEARC_ALIVE;
    if (is_alive) {
      look_for_enemies(bot);
      move(bot, to_seconds(bot->info.room_time - before));
    }
    check(truearc_player_move(bot->client, &bot->eye, bot->yaw));
    if (is_alive) fight(bot);
    before = bot->info.room_time;
  }
}

int main(int argc, char** argv) {
  if (argc != 3) quit("Usage: rounds-bot GAME TOKEN");
  Bot bot = {.arena = load_arena(argv[1])};
  truearc_client_options options = truearc_default_client_options();
  options.game = bot.arena.game;
  options.token = argv[2];
  bot.client = join_room(&options);
  play(&bot);

  const Tally tally = bot.tally;
  printf("shots %d, throws %d, reloads %d, jumps %d, doors %d, spawns %d, ", tally.shots,
         tally.throws, tally.reloads, tally.jumps, tally.doors, tally.spawns);
  printf("overtaken %d, refusals %d, corrections %d\n", tally.overtaken, tally.refusals,
         tally.corrections);
  truearc_client_destroy(bot.client);
  truearc_game_destroy(bot.arena.game);
  return tally.refusals + tally.corrections > 0;
}
