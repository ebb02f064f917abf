// Usage: backend KEY_FILE ADDRESS:PORT NAME [host]. Prints a connect token, as your backend would
// make one for a player who has signed in.

#include <string.h>

#include "example.h"

int main(int argc, char** argv) {
  if (argc < 4) quit("Usage: backend KEY_FILE ADDRESS:PORT NAME [host]");
  char key[TRUEARC_KEY_SIZE];
  FILE* file = fopen(argv[1], "r");
  if (file == NULL || fgets(key, sizeof key, file) == NULL) quit("The key file cannot be read.");
  fclose(file);

  static const char* const weapons[] = {"762", "grenade"};
  truearc_ticket ticket = truearc_default_ticket();
  ticket.server = argv[2];
  ticket.player = argv[3];
  ticket.room = "yard";
  ticket.weapons = weapons;
  ticket.weapon_count = 2;
  if (argc > 4 && strcmp(argv[4], "host") == 0) ticket.role = TRUEARC_ROLE_HOST;

  char token[TRUEARC_TOKEN_SIZE];
  check(truearc_token_make(key, &ticket, token, sizeof token));
  puts(token);
}
