// TrueArc's server, inside your own process: for a listen server, or for a dedicated server that
// you have already. It is C99, and all the conventions at the top of truearc.h hold here too.
//
// It runs the rooms of `truearc serve`, on a UDP socket and threads of its own, with no HTTP and no
// signal handler. Players and hosts join it with truearc_client_connect, from this process or any
// other. Everything here needs TRUEARC_FEATURE_SERVER.

#ifndef TRUEARC_SERVER_H
/// The include guard of truearc_server.h.
#define TRUEARC_SERVER_H

#include "truearc.h"

#ifdef __cplusplus
extern "C" {
#endif

/// A further bit of truearc_features().
enum {
  /// The feature bit of a library that has the functions of truearc_server.h.
  TRUEARC_FEATURE_SERVER = 4
};

/// The sizes of a server's text buffers.
enum {
  /// The size in bytes of a buffer that holds any numeric address, its port and its terminator.
  TRUEARC_ADDRESS_SIZE = 64
};

/// A handle to a running server. It ticks by itself, whether or not you call it, and any number of
/// threads may share it. Make it with truearc_server_create, and free it with
/// truearc_server_destroy.
typedef struct truearc_server truearc_server;

/// The settings of a new server. Start from truearc_default_server_options(). Its strings and its
/// array are yours, and are read only during truearc_server_create.
typedef struct truearc_server_options {
  /// This struct's size in bytes, which truearc_default_server_options() sets.
  uint32_t size;
  /// How many threads run rooms, up to 256. A room is on one thread at a time. Default 0: one.
  uint32_t threads;
  /// Where to listen for UDP, as a number and a port: "192.168.1.5:7777", "0.0.0.0:7777" for all
  /// IPv4, or "[::]:7777" for IPv6 too. Port 0 picks a free port. Default null: "127.0.0.1:0",
  /// which only this machine can reach.
  const char* bind;
  /// The address at which other machines reach the server, or up to 16 with commas between. Port 0
  /// stands for the port that is bound. It must be set if `bind` is a wildcard. Default null: the
  /// bound address.
  const char* public_address;
  /// The private key, in base64, with which your backend makes tokens. Never ship it to players.
  /// Default null: a random key, so that only truearc_server_token makes tokens.
  const char* key;
  /// Keys of a game file's [server] table, as up to 64 KiB of TOML with no table heading, such as
  /// "max_rewind = 0.2\nposes = 'host'". They outrank the game's own. `friendly_fire` is refused,
  /// as it is among the rules that a simulating player must share. Default null: none.
  const char* settings;
  /// The UTF-8 path of a folder, which is made if need be, that gets a recording of each room.
  /// Default null: nothing is recorded.
  const char* record_folder;
  /// Your array of the points at which players' eyes start, in metres, within ±1e6 on each axis.
  /// Default null: the game file's `spawns`, or else points that are found on the level's floors.
  const truearc_vec3* spawns;
  /// How many points `spawns` holds, up to 4,096. It must be 0, the default, if that is null.
  uint32_t spawn_count;
  /// The most rooms that are open at once, up to 4,096. Default 0: 64.
  uint32_t max_rooms;
  /// The most clients in all rooms together, up to 16,384. Default 0: 1,024.
  uint32_t max_connections;
  /// The most players and spectators in one room, up to 256. Default 0: 256.
  uint32_t max_room_players;
  /// The most projectiles in one room, up to 100,000. Default 0: 100,000.
  uint64_t max_room_projectiles;
  /// How long a room stays open while it is empty, in seconds, up to 86,400. Default 0.
  double room_idle;
  /// Where truearc_server_flush_log and truearc_server_destroy report connections, rooms and
  /// trouble. The server's own threads never call it. The callback and its `user` must stay valid
  /// until the server is destroyed. Default none.
  truearc_log log;
} truearc_server_options;

/// Where a server listens and how it is doing, as truearc_server_get_info gives it. The figures are
/// a tick or two old, and the totals count from the server's start.
typedef struct truearc_server_info {
  /// The address and port that the socket is bound to, as a terminated string.
  char bound_address[TRUEARC_ADDRESS_SIZE];
  /// The first public address, as a terminated string. Tokens name it by default.
  char public_address[TRUEARC_ADDRESS_SIZE];
  /// The address for the tickets of clients on this machine, as a terminated string: the bound
  /// address, or loopback if that is a wildcard. It works even where a router does not let this
  /// machine reach its own public address.
  char local_address[TRUEARC_ADDRESS_SIZE];
  /// How many rooms are open.
  uint32_t rooms;
  /// How many players and spectators are connected, in all rooms.
  uint32_t players;
  /// How many hosts are connected, in all rooms.
  uint32_t hosts;
  /// 1 if a room or the socket's thread has gone 2 s without a tick, and otherwise 0.
  int32_t is_stalled;
  /// How many projectiles are in the air, in all rooms.
  uint64_t projectiles;
  /// The processor time that all rooms take, in threads. A room above 0.9 refuses new shots.
  double load;
  /// The total of the ticks that rooms have run.
  uint64_t room_ticks;
  /// The total of the ticks that rooms have skipped, because their threads were held up.
  uint64_t ticks_skipped;
  /// The total of the shots that were accepted.
  uint64_t shots_accepted;
  /// The total of the shots and commands that were refused, for any reason.
  uint64_t shots_refused;
  /// The total of the accepted shots whose rewind was longer than the limit, and was shortened.
  uint64_t rewinds_capped;
  /// The total of the hits on targets.
  uint64_t hits;
  /// The total of the bytes in the datagrams that were sent.
  uint64_t bytes_sent;
  /// The total of the bytes in the datagrams that were received.
  uint64_t bytes_received;
  /// The total of the datagrams that were received and discarded, for any reason. An honest client
  /// adds a few as it leaves.
  uint64_t datagrams_dropped;
  /// The total of the recordings that ended early, as on a full disk. Their rooms play on.
  uint64_t recordings_failed;
  /// The total of the log's lines that were lost, because 4,096 later ones waited to be flushed.
  uint64_t log_lines_lost;
} truearc_server_info;

/// Starts a server for `game`, which you may destroy afterwards. It is listening when this returns.
/// A room opens when the first client with a token for it connects. `options` may be null, for the
/// defaults. You own the new `*server`, which is null on failure: free it with
/// truearc_server_destroy.
/// Fails with TRUEARC_SYSTEM if the address cannot be bound, the recordings' folder made or a
/// thread started; TRUEARC_BAD_DATA for a bad `key` or `settings`; and TRUEARC_BAD_ARGUMENT for a
/// null pointer, a game with no weapon, or any other invalid field.
TRUEARC_API truearc_status truearc_server_create(const truearc_game* game,
                                                 const truearc_server_options* options,
                                                 truearc_server** server);

/// Tells every client that the server is shutting down, finishes the recordings, ends the threads,
/// closes the socket, flushes its log and frees the server. It waits for all that, which takes a
/// few ticks unless a room or the disk is stalled. It does nothing for null. No other thread may be
/// in a call on this server, and the calls that its log callback makes on it fail with
/// TRUEARC_BAD_STATE.
TRUEARC_API void truearc_server_destroy(truearc_server* server);

/// Writes a connect token for `ticket` to your buffer `token`, as truearc_token_make does with this
/// server's key. The ticket's `server` may be null, for the first public address. Otherwise it must
/// be one of the public addresses, or the `local_address` from truearc_server_get_info.
/// Fails with TRUEARC_NOT_FOUND for a weapon that the game lacks, TRUEARC_SHORT_BUFFER if
/// `capacity` is under TRUEARC_TOKEN_SIZE bytes, and TRUEARC_BAD_ARGUMENT for a null pointer or an
/// invalid field.
TRUEARC_API truearc_status truearc_server_token(const truearc_server* server,
                                                const truearc_ticket* ticket, char* token,
                                                size_t capacity);

/// Passes the lines that a server has logged since the last call to its log callback, oldest first,
/// on this thread. Call it every frame, or whenever suits you: the server never waits for it.
/// Errors come as TRUEARC_LOG_WARNING. The callback may call this server, but not destroy it.
/// Fails with TRUEARC_BAD_ARGUMENT for a null server, and TRUEARC_SYSTEM if the callback throws.
TRUEARC_API truearc_status truearc_server_flush_log(truearc_server* server);

/// Writes a server's addresses and counters to your `*info`, whose sizeof is `info_size`.
/// Fails with TRUEARC_BAD_ARGUMENT for a null pointer or a wrong size.
TRUEARC_API truearc_status truearc_server_get_info(const truearc_server* server,
                                                   truearc_server_info* info, size_t info_size);

/// Writes all of a server's counters, with refusals and drops by their reasons, to your buffer
/// `json` of `capacity` bytes. It is the terminated JSON that `truearc serve` gives at /v1/status.
/// `*size` is set to the bytes needed even if they do not fit. The text grows as the server runs,
/// so leave some to spare.
/// Fails with TRUEARC_SHORT_BUFFER if it does not fit, and TRUEARC_BAD_ARGUMENT for a null pointer.
TRUEARC_API truearc_status truearc_server_status(const truearc_server* server, char* json,
                                                 size_t capacity, size_t* size);

/// Closes the room called `room`, or "default" for null: its clients are told so and disconnected,
/// and its recording ends. A later token opens a new room of that name. It waits for the server's
/// next tick.
/// Fails with TRUEARC_NOT_FOUND if no such room is open, TRUEARC_SYSTEM if the server does not tick
/// within 2 s, and TRUEARC_BAD_ARGUMENT for a null server.
TRUEARC_API truearc_status truearc_server_close_room(truearc_server* server, const char* room);

/// Returns a truearc_server_options with its `size` set, for a server on a free port of loopback,
/// with a random key and no log.
static inline truearc_server_options truearc_default_server_options(void) {
#ifdef __cplusplus
  truearc_server_options options = {};
#else
  truearc_server_options options = {0};
#endif
  options.size = sizeof options;
  return options;
}

#ifdef __cplusplus
}
#endif

#endif
