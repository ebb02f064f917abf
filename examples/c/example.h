// What the examples share, in place of a game's own error handling and frame loop.
#pragma once

#include <stdio.h>
#include <stdlib.h>
#include <truearc.h>

#ifdef _WIN32
#include <windows.h>
#else
#include <threads.h>
#endif

#define MILLISECOND INT64_C(1000000)

static inline void quit(const char* reason) {
  fprintf(stderr, "%s\n", reason);
  exit(2);
}

static inline void check(truearc_status status) {
  if (status != TRUEARC_OK) quit(truearc_last_error());
}

/// Waits for the next frame, updates the client, and says where it stands. No example takes a
/// minute.
static inline truearc_client_info next_frame(truearc_client* client) {
  static int frames = 0;
  if (++frames > 6000) quit("Nothing came of it.");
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

/// These two take one at a time. A game would read an array of them.
static inline int next_notice(truearc_client* client, truearc_notice* notice) {
  size_t count;
  check(truearc_client_read_notices(client, notice, sizeof *notice, 1, &count));
  return count > 0;
}

static inline int next_event(truearc_client* client, truearc_event* event) {
  size_t count;
  check(truearc_client_read_events(client, event, sizeof *event, 1, &count));
  return count > 0;
}
