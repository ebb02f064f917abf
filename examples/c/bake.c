// Usage: bake GAME OUTPUT. Writes a game as one file that a library without the loaders can read.

#include "example.h"

int main(int argc, char** argv) {
  if (argc != 3) quit("Usage: bake GAME OUTPUT");
  truearc_game* game;
  check(truearc_game_load(argv[1], NULL, &game));

  size_t size = 0;
  truearc_game_bake(game, NULL, 0, &size);  // With no room, it only gives the size.
  void* bytes = malloc(size);
  check(truearc_game_bake(game, bytes, size, &size));
  truearc_game_destroy(game);

  FILE* file = fopen(argv[2], "wb");
  const int is_written = file != NULL && fwrite(bytes, 1, size, file) == size && fclose(file) == 0;
  if (!is_written) perror(argv[2]);
  free(bytes);
  return is_written ? 0 : 2;
}
