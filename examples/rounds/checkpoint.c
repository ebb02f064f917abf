// The match, as the room keeps it for a host that restarts. These are the struct's own bytes, which
// suits a restart of the same program. To hand over to another build, give them a versioned format.

#include "host.h"

/// The room keeps every event since the last checkpoint, so even an unchanged match is saved.
static const int64_t kLongestSaveInterval = SECOND;

bool restore_checkpoint(Host* host) {
  size_t size;
  const truearc_status status =
      truearc_host_get_checkpoint(host->client, &host->saved, sizeof host->saved, &size);
  if (status == TRUEARC_NOT_FOUND) return false;
  if (size != sizeof host->saved) quit("The room's checkpoint is another program's.");
  check(status);
  host->match = host->saved;

  // The phase starts over, so that the events which the host has missed arrive before its end.
  check(truearc_client_get_info(host->client, &host->info, sizeof host->info));
  host->match.phase_began = host->info.room_time;
  return true;
}

void save_checkpoint(Host* host) {
  const bool has_changed = memcmp(&host->match, &host->saved, sizeof host->match) != 0;
  if (!has_changed && host->info.room_time < host->saved_at + kLongestSaveInterval) return;
  check(truearc_host_save_checkpoint(host->client, &host->match, sizeof host->match,
                                     &host->last_request));
  memcpy(&host->saved, &host->match, sizeof host->match);
  host->saved_at = host->info.room_time;
}
