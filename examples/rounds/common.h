// What the host and the bot share: the teams, the game's own messages, and a frame.
#pragma once

#include <stdbool.h>
#include <string.h>

#include "../c/example.h"

#define SECOND (1000 * MILLISECOND)

enum { kRed = 1, kBlue = 2, kTeamSlots = 3 };
enum { kMaxPlayers = 16 };

/// The first byte of a game message.
enum {
  kReloadMessage = 'R',      ///< From a player, with nothing after it.
  kScoreMessage = 'S',       ///< From the host, with the scoreboard as text.
  kFinalScoreMessage = 'F',  ///< The same, once the match is over.
};

static inline double to_seconds(int64_t time) { return (double)time / (double)SECOND; }

/// Returns a + b × factor.
static inline truearc_vec3 add_scaled(truearc_vec3 a, truearc_vec3 b, double factor) {
  return (truearc_vec3){a.x + b.x * factor, a.y + b.y * factor, a.z + b.z * factor};
}

static inline truearc_vec3 subtract(truearc_vec3 a, truearc_vec3 b) { return add_scaled(a, b, -1); }

static inline truearc_vec3 scaled(truearc_vec3 a, double factor) {
  return (truearc_vec3){a.x * factor, a.y * factor, a.z * factor};
}

static inline double length(truearc_vec3 a) { return sqrt(a.x * a.x + a.y * a.y + a.z * a.z); }

static inline double distance(truearc_vec3 a, truearc_vec3 b) { return length(subtract(a, b)); }

/// Waits 10 ms, updates the client, and says where it stands. Quits if the connection has ended.
static inline truearc_client_info await_frame(truearc_client* client) {
#ifdef _WIN32
  Sleep(10);
#else
  thrd_sleep(&(struct timespec){.tv_nsec = 10 * MILLISECOND}, NULL);
#endif
  truearc_client_info info;
  check(truearc_client_update(client));
  check(truearc_client_get_info(client, &info, sizeof info));
  if (info.state == TRUEARC_ENDED) quit(info.status);
  return info;
}

/// Connects, and returns once the client is playing.
static inline truearc_client* join_room(const truearc_client_options* options) {
  truearc_client* client;
  check(truearc_client_connect(options, &client));
  while (await_frame(client).state != TRUEARC_PLAYING) continue;
  return client;
}

typedef struct {
  uint32_t from;
  char text[TRUEARC_MAX_MESSAGE_SIZE + 1];
} Message;

/// Takes the next game message, if one waits, and terminates its text.
static inline bool next_message(truearc_client* client, Message* message) {
  size_t size;
  const truearc_status status = truearc_client_receive(client, &message->from, message->text,
                                                       TRUEARC_MAX_MESSAGE_SIZE, &size);
  if (status == TRUEARC_NOT_FOUND) return false;
  check(status);
  message->text[size] = '\0';
  return true;
}
