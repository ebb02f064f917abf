// TrueArc's C API: embed a match, make tokens, and be a player or a host. It is C99.
//
// Units     SI and degrees. A time that is an integer is in nanoseconds, and one that is a double
//           is in seconds. The world is right-handed with +Y up.
// Errors    A call that can fail returns a status, and truearc_last_error() then names the cause.
// Memory    The library keeps none of your pointers, but for a callback and its `user`.
//           An array may be null if its count or capacity is 0.
// Threads   Any number may share a game. Every other handle is for one thread at a time.
// Floats    Each call sets IEEE's default mode and then restores yours, so flush-to-zero and
//           rounding modes change nothing. Callbacks run in the default mode.
// Versions  Structs only grow, at the end, by fields whose default is zero. One that you fill
//           begins with its `size`: start from its truearc_default_*(). For one that the library
//           fills, you pass its `sizeof`. Those marked FIXED never grow.

#ifndef TRUEARC_H
/// The include guard of truearc.h.
#define TRUEARC_H

#include <math.h>
#include <stddef.h>
#include <stdint.h>

#if !defined(_WIN32)
/// Marks a function that the library exports: here, by giving it default visibility.
#define TRUEARC_API __attribute__((visibility("default")))
#elif defined(TRUEARC_EXPORTS)
/// Marks a function that the library exports: here, from the Windows DLL that is being built.
#define TRUEARC_API __declspec(dllexport)
#else
/// Marks a function that the library exports. A Windows caller needs no attribute for that.
#define TRUEARC_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

// ---- Basics -------------------------------------------------------------------------------------

/// The result of a call: TRUEARC_OK, or a failure whose cause truearc_last_error() then names. Any
/// call that returns a status can fail with TRUEARC_SYSTEM if memory runs out.
typedef int32_t truearc_status;

/// The values of a truearc_status.
enum {
  /// The call succeeded.
  TRUEARC_OK = 0,
  /// The call failed on an argument: a null pointer, a wrong struct size, a number out of range, or
  /// a field that only a newer library knows.
  TRUEARC_BAD_ARGUMENT = 1,
  /// The call refused a file, a baked game, a saved state, a private key or a token.
  TRUEARC_BAD_DATA = 2,
  /// The call found no such name or id, no arc yet, or no direction that reaches the target.
  TRUEARC_NOT_FOUND = 3,
  /// The call is not allowed now, as in a match's own callback, before a client is playing, in the
  /// wrong role, or while a weapon cycles.
  TRUEARC_BAD_STATE = 4,
  /// The call did nothing, because a limit is reached.
  TRUEARC_FULL = 5,
  /// The call wrote nothing to your buffer, because that is too small.
  TRUEARC_SHORT_BUFFER = 6,
  /// The call failed for lack of memory or of a socket, or because a callback threw an exception.
  TRUEARC_SYSTEM = 7
};

/// The id that stands for no target, material, part, object, bone or clip.
#define TRUEARC_NONE 0xffffffffU

/// A time that stands for a match's coming tick: a shot is fired as that tick starts, and a pose is
/// reached as it ends. For a host's shot, it is the room's present time.
#define TRUEARC_THIS_TICK INT64_MIN

/// The library's limits, and the sizes of its text buffers.
enum {
  /// The length of a truearc_event's `parts` array. A hit fills at most 19 entries.
  TRUEARC_MAX_HIT_PARTS = 20,
  /// The most hitboxes that one body has.
  TRUEARC_MAX_PARTS = 64,
  /// The most joints that one body has, and the length of a truearc_animation's `joints` array.
  TRUEARC_MAX_JOINTS = 32,
  /// The most poses that one call of truearc_host_move_objects takes.
  TRUEARC_MAX_OBJECT_MOVES = 14,
  /// The greatest `point_capacity` that a truearc_preview may have.
  TRUEARC_MAX_PREVIEW_POINTS = 65536,
  /// With this many events or notices unread, truearc_match_step and truearc_client_update fail
  /// with TRUEARC_FULL until you read some.
  TRUEARC_MAX_UNREAD = 1048576,
  /// The size in bytes of a buffer that holds a name of up to 64 bytes and its terminator.
  TRUEARC_NAME_SIZE = 72,
  /// The size in bytes of a server's private key in base64, with its terminator.
  TRUEARC_KEY_SIZE = 45,
  /// The size in bytes of a connect token in base64, with its terminator.
  TRUEARC_TOKEN_SIZE = 2733
};

/// The bits of truearc_features(). A library that is built without a feature lacks its functions.
enum {
  /// The feature bit of a library that has truearc_game_load and truearc_game_parse.
  TRUEARC_FEATURE_LOAD = 1,
  /// The feature bit of a library that has the key, token, client, player and host functions, and
  /// truearc_refusal_name.
  TRUEARC_FEATURE_NETWORK = 2
};

/// A point or a vector. The world is right-handed, with +Y up. This struct never grows.
typedef struct truearc_vec3 {  // FIXED
  /// The component along X, which is horizontal in the world.
  double x;
  /// The component along Y, which is up in the world.
  double y;
  /// The component along Z, which is horizontal in the world.
  double z;
} truearc_vec3;

/// The levels of the lines that a truearc_log_fn is given.
enum {
  /// The log level of progress, as in loading a level or connecting.
  TRUEARC_LOG_INFO = 0,
  /// The log level of a problem that fails no call, such as a connection's end.
  TRUEARC_LOG_WARNING = 1
};

/// A callback that takes one line of the log, at TRUEARC_LOG_INFO or TRUEARC_LOG_WARNING. It runs
/// on the thread, and within the call, that has something to say, which for a server is
/// truearc_server_flush_log. `user` is the truearc_log's. The library owns `line`, which is valid
/// only until the callback returns.
typedef void (*truearc_log_fn)(void* user, int32_t level, const char* line);

/// A log callback and its context. A match or a client keeps a copy, so both must stay valid until
/// that handle is destroyed. This struct never grows.
typedef struct truearc_log {  // FIXED
  /// The callback that takes each line of the log, or null for no log.
  truearc_log_fn write;
  /// Your own pointer, which the library only passes to the log callback.
  void* user;
} truearc_log;

/// Returns the library's version, as "major.minor.patch". The string is static: never free it.
TRUEARC_API const char* truearc_version(void);

/// Returns the version of the simulation's laws. Libraries with the same number fly every launch to
/// the same bits, and a simulating player's must equal its server's.
TRUEARC_API uint32_t truearc_simulation_version(void);

/// Returns the TRUEARC_FEATURE_* bits of the features that this library was built with.
TRUEARC_API uint32_t truearc_features(void);

/// Returns why this thread's latest failed call failed, in up to 1,023 bytes of UTF-8, or "" if
/// none has. The library owns the text, which is valid until this thread next fails a call, or
/// ends.
TRUEARC_API const char* truearc_last_error(void);

// ---- Games --------------------------------------------------------------------------------------

/// A handle to weapons, materials, bodies and a level, which never change. Any number of threads
/// may share it. Free it with truearc_game_destroy, even while matches and clients still use the
/// game.
typedef struct truearc_game truearc_game;

/// The named lists of a game or a client. An id is an index, from 0, into one of them. Each body
/// has its own parts, bones, joints and clips. A call that takes no body gives the player body's.
enum {
  /// Selects the list of a game's weapons.
  TRUEARC_WEAPONS = 0,
  /// Selects the list of a game's materials.
  TRUEARC_MATERIALS = 1,
  /// Selects the list of a body's parts, or hitboxes.
  TRUEARC_PARTS = 2,
  /// Selects the list of a level's objects, which are followed by their breakable pieces.
  TRUEARC_OBJECTS = 3,
  /// Selects the list of a game's bodies. The first is TRUEARC_PLAYER_BODY.
  TRUEARC_BODIES = 4,
  /// Selects the list of a body's bones: those that its game file names, and all their parents.
  TRUEARC_BONES = 5,
  /// Selects the list of a body's joints.
  TRUEARC_JOINTS = 6,
  /// Selects the list of a body's clips, or animations.
  TRUEARC_CLIPS = 7
};

/// The id of the body that players and targets have by default, which is named "player".
#define TRUEARC_PLAYER_BODY 0U

/// Loads the game file at the UTF-8 `path` and its level, or the baked game there. You own the new
/// `*game`, which is null on failure: free it with truearc_game_destroy. `log` may be null, and is
/// used only during the call. Needs TRUEARC_FEATURE_LOAD.
/// Fails with TRUEARC_BAD_DATA if a file is unreadable or invalid, and TRUEARC_BAD_ARGUMENT if
/// `path` or `game` is null.
TRUEARC_API truearc_status truearc_game_load(const char* path, const truearc_log* log,
                                             truearc_game** game);

/// Loads a game from a game file's `text`. The UTF-8 `path` names that text in errors, and its
/// level is found relative to it. You own the new `*game`, which is null on failure: free it with
/// truearc_game_destroy. `log` may be null, and is used only during the call. Needs
/// TRUEARC_FEATURE_LOAD.
/// Fails with TRUEARC_BAD_DATA if the text or its level is invalid or unreadable, and
/// TRUEARC_BAD_ARGUMENT if `text` is over 64 MiB or another pointer than `log` is null.
TRUEARC_API truearc_status truearc_game_parse(const char* text, const char* path,
                                              const truearc_log* log, truearc_game** game);

/// Writes a game to your buffer of `capacity` bytes, for truearc_game_unbake in this or any later
/// library, and for any command that takes a game file. `*size` is set to the bytes needed even if
/// they do not fit, so null `bytes` and a capacity of 0 ask for it.
/// Fails with TRUEARC_SHORT_BUFFER if they do not fit, and TRUEARC_BAD_ARGUMENT for a null pointer.
TRUEARC_API truearc_status truearc_game_bake(const truearc_game* game, void* bytes, size_t capacity,
                                             size_t* size);

/// Makes a game from the `size` bytes that truearc_game_bake wrote, with no need of the loaders.
/// The bytes are copied. You own the new `*game`, which is null on failure: free it with
/// truearc_game_destroy.
/// Fails with TRUEARC_BAD_DATA if the bytes are not a baked game, are damaged or need a newer
/// library, and TRUEARC_BAD_ARGUMENT for a null pointer.
TRUEARC_API truearc_status truearc_game_unbake(const void* bytes, size_t size, truearc_game** game);

/// Frees a game's handle, or does nothing for null. Builders, matches and clients that were made
/// from it go on working.
TRUEARC_API void truearc_game_destroy(truearc_game* game);

/// Returns how many ids a game has in `list`, such as TRUEARC_WEAPONS. Returns 0 for a null game or
/// an unknown list.
TRUEARC_API uint32_t truearc_game_count(const truearc_game* game, int32_t list);

/// Returns the name of `id` in a game's `list`, such as TRUEARC_WEAPONS, or null if there is no
/// such game, list or id. The game owns the string, which is valid until this handle is destroyed.
TRUEARC_API const char* truearc_game_name(const truearc_game* game, int32_t list, uint32_t id);

/// Sets `*id` to the first entry called `name` in a game's `list`, such as TRUEARC_WEAPONS. Several
/// objects may share a name, and a whole comes before its pieces.
/// Fails with TRUEARC_NOT_FOUND, setting `*id` to TRUEARC_NONE, if there is none, and
/// TRUEARC_BAD_ARGUMENT for a null pointer or an unknown list.
TRUEARC_API truearc_status truearc_game_find(const truearc_game* game, int32_t list,
                                             const char* name, uint32_t* id);

/// Returns how many ids a game's `body` has in `list`: TRUEARC_PARTS, TRUEARC_BONES, TRUEARC_JOINTS
/// or TRUEARC_CLIPS. Returns 0 for a null game, an unknown body or any other list.
TRUEARC_API uint32_t truearc_game_count_in(const truearc_game* game, uint32_t body, int32_t list);

/// Returns the name of `id` in a `list` of a game's `body`, such as TRUEARC_PARTS, or null if there
/// is no such game, body, list or id. The game owns the string, which is valid until this handle is
/// destroyed.
TRUEARC_API const char* truearc_game_name_in(const truearc_game* game, uint32_t body, int32_t list,
                                             uint32_t id);

/// Sets `*id` to the first entry called `name` in a `list` of a game's `body`, such as
/// TRUEARC_CLIPS.
/// Fails with TRUEARC_NOT_FOUND, setting `*id` to TRUEARC_NONE, if there is no such body or entry,
/// and TRUEARC_BAD_ARGUMENT for a null pointer or a list that is not a body's.
TRUEARC_API truearc_status truearc_game_find_in(const truearc_game* game, uint32_t body,
                                                int32_t list, const char* name, uint32_t* id);

/// Sets `*seconds` to the length of a `clip` of a game's `body`. A still clip's is 0.
/// Fails with TRUEARC_NOT_FOUND for an unknown body or clip, and TRUEARC_BAD_ARGUMENT for a null
/// pointer.
TRUEARC_API truearc_status truearc_game_clip_length(const truearc_game* game, uint32_t body,
                                                    uint32_t clip, double* seconds);

/// An object of the level, or a piece of one, as truearc_game_object describes it. A piece is a set
/// of connected faces of a breakable material. It has its whole's name and an id of its own, and
/// breaks alone.
typedef struct truearc_object_info {
  /// The id of the object that this is a piece of, or its own id if it is no piece.
  uint32_t whole;
  /// 1 if the object is switched off when a match begins, and otherwise 0.
  int32_t starts_absent;
  /// The low corner of the box around the object, in metres, or zero if it has no faces.
  truearc_vec3 min;
  /// The high corner of the box around the object, in metres, or zero if it has no faces.
  truearc_vec3 max;
  /// The id of the mover that the object is part of, or TRUEARC_NONE if it cannot be moved. A mover
  /// is a set of objects that move as one, and has the id of one of them.
  uint32_t mover;
  /// Padding, which the library sets to 0.
  uint32_t reserved;
} truearc_object_info;

/// Describes the level's object or piece `id` in your `*info`, whose sizeof is `info_size`, so that
/// your game can find what to hide when it breaks.
/// Fails with TRUEARC_NOT_FOUND for an id that TRUEARC_OBJECTS lacks, and TRUEARC_BAD_ARGUMENT for
/// a null pointer or a wrong size.
TRUEARC_API truearc_status truearc_game_object(const truearc_game* game, uint32_t id,
                                               truearc_object_info* info, size_t info_size);

/// Hashes a game's air, weapons, materials and bodies into `*rules`, and its level into
/// `*level`. Either pointer may be null. A simulating player's hashes must equal its server's.
/// Names and server settings do not count. It reads the whole level, so keep the results.
/// Fails with TRUEARC_BAD_ARGUMENT if `game` is null.
TRUEARC_API truearc_status truearc_game_hashes(const truearc_game* game, uint64_t* rules,
                                               uint64_t* level);

// ---- Games from memory --------------------------------------------------------------------------
// Fields have the meanings and ranges of the game file's keys.

/// A handle to a game that is being put together in memory, for one thread at a time. Make it with
/// truearc_builder_create, and free it with truearc_builder_destroy.
typedef struct truearc_builder truearc_builder;

/// The built-in collision layers, as bits of a weapon's `layer` and a material's `blocks`. A game
/// file's own layers take the next bits, in the order in which it first names them.
enum {
  /// The bit of the collision layer that players move in.
  TRUEARC_LAYER_PLAYER = 1,
  /// The bit of the collision layer that a weapon's shots fly in by default.
  TRUEARC_LAYER_BULLET = 2
};

/// The values of a truearc_air's `atmosphere`.
enum {
  /// The air is the same at every height.
  TRUEARC_ATMOSPHERE_UNIFORM = 0,
  /// The air cools and thins with height, from its `temperature` and `pressure` at y = 0.
  TRUEARC_ATMOSPHERE_STANDARD = 1
};

/// A game's gravity and atmosphere. Start from truearc_default_air().
typedef struct truearc_air {
  /// This struct's size in bytes, which truearc_default_air() sets.
  uint64_t size;
  /// The acceleration of gravity, in m/s², within ±10,000 on each axis. Default (0, -9.80665, 0).
  truearc_vec3 gravity;
  /// The wind's velocity, in m/s, within ±10,000 on each axis. Default zero.
  truearc_vec3 wind;
  /// The air's temperature, in kelvins, from 60 to 10,000. Default 288.15.
  double temperature;
  /// The air's pressure, in pascals, from 0 to 1e9. Default 101,325.
  double pressure;
  /// The air's relative humidity, from 0 to 1. Default 0.
  double humidity;
  /// How the air changes with height, a TRUEARC_ATMOSPHERE_* value. A standard one needs a
  /// `temperature` of at least 150. Default TRUEARC_ATMOSPHERE_UNIFORM.
  int32_t atmosphere;
  /// Nonzero if the Earth turns, so that shots feel the Coriolis force at `latitude`. Default 0.
  int32_t has_latitude;
  /// The level's latitude, in degrees north, from -90 to 90. Default 0.
  double latitude;
  /// The way to north, within ±1e6 on each axis, of which only x and z count. Default zero: -Z.
  truearc_vec3 north;
} truearc_air;

/// The values of a truearc_material's `breaks`: what goes when one of its faces breaks.
enum {
  /// A break takes the connected faces of that material, within their object.
  TRUEARC_BREAKS_PIECE = 0,
  /// A break takes the whole object that the face belongs to.
  TRUEARC_BREAKS_OBJECT = 1
};

/// How a surface or a hitbox slows, deflects and breaks under a projectile. Start from
/// truearc_default_material().
typedef struct truearc_material {
  /// This struct's size in bytes, which truearc_default_material() sets.
  uint32_t size;
  /// The bits of the collision layers that the material affects. Shots in other layers pass through
  /// it. Default all.
  uint32_t blocks;
  /// The material's density, in kg/m³, from 0 to 1e6. Default 0.
  double density;
  /// The material's resistance to penetration, in pascals, 0 or more. Default INFINITY: nothing
  /// gets in.
  double strength;
  /// The thickness of each face, in metres, from 0 to 100. Above 0, a face is a sheet. Default 0: a
  /// face is the skin of a solid.
  double thickness;
  /// The angle from the surface below which a penetrating round ricochets, in degrees, from 0 to
  /// 90. Default 0: never.
  double ricochet_angle;
  /// The material's factor on a weapon's restitution, from 0 to 100. The product is capped at 1.
  /// Default 1.
  double restitution;
  /// The material's factor on a weapon's friction, from 0 to 100. Default 1.
  double friction;
  /// The kinetic energy along a face's normal that breaks the face, in joules, from 0 to 1e15.
  /// Default INFINITY: it never breaks.
  double breaks_at;
  /// What goes when a face breaks: TRUEARC_BREAKS_PIECE, the default, or TRUEARC_BREAKS_OBJECT.
  int32_t breaks;
  /// Padding. Leave it 0.
  uint32_t reserved;
} truearc_material;

/// The values of a truearc_weapon's `drag`: how the air slows its projectiles.
enum {
  /// The air does not slow the projectile.
  TRUEARC_DRAG_NONE = 0,
  /// Drag is in proportion to airspeed, by the weapon's `damping`.
  TRUEARC_DRAG_LINEAR = 1,
  /// Drag goes as airspeed squared, by the weapon's `cd` and `diameter`.
  TRUEARC_DRAG_QUADRATIC = 2,
  /// Drag follows the G1 table, for flat-based bullets, by the weapon's `bc`.
  TRUEARC_DRAG_G1 = 3,
  /// Drag follows the G7 table, for boat-tailed bullets, by the weapon's `bc`.
  TRUEARC_DRAG_G7 = 4,
  /// Drag follows the weapon's own table, which truearc_builder_set_drag_curve gives it.
  TRUEARC_DRAG_TABLE = 5
};

/// The values of a truearc_weapon's `on_hit`: what its projectiles do at a contact.
enum {
  /// At a contact, the projectile penetrates, ricochets or stops, as the material decides.
  TRUEARC_ON_HIT_PENETRATE = 0,
  /// The projectile stops at its first contact.
  TRUEARC_ON_HIT_STOP = 1,
  /// The projectile bounces at a contact, and may slide and come to rest.
  TRUEARC_ON_HIT_BOUNCE = 2,
  /// The projectile stays where it first touches, moves with that object or part, and falls if that
  /// goes.
  TRUEARC_ON_HIT_STICK = 3
};

/// The values of a truearc_weapon's `rewind`: the lag compensation that its shots get.
enum {
  /// No lag compensation: a shot's `lag` is ignored, and a room starts the shot in the present.
  TRUEARC_REWIND_NONE = 0,
  /// Lag compensation in which a shot meets the poses that its shooter saw until it has caught up
  /// with the present, and the present poses from then on. It suits rockets and grenades.
  TRUEARC_REWIND_CATCH_UP = 1,
  /// Lag compensation in which a shot meets the poses that its shooter saw for its whole flight. It
  /// suits bullets and arrows.
  TRUEARC_REWIND_TIMELINE = 2
};

/// The values of a truearc_weapon's `thrust_along`: which way its projectile's motor pushes.
enum {
  /// Thrust pushes along the launch direction, or along a guided shot's heading.
  TRUEARC_THRUST_ALONG_AIM = 0,
  /// Thrust pushes along the projectile's velocity.
  TRUEARC_THRUST_ALONG_VELOCITY = 1
};

/// The values of a truearc_weapon's `guidance`: how a shot steers toward its locked target.
enum {
  /// A guided shot steers onto a collision course, by proportional navigation.
  TRUEARC_GUIDANCE_PROPORTIONAL = 0,
  /// A guided shot is pulled straight toward where its target is.
  TRUEARC_GUIDANCE_PURSUIT = 1
};

/// A weapon and the projectile that it fires. Start from truearc_default_weapon(), and set at least
/// `mass`, `impulse` and, if it penetrates, `diameter`.
typedef struct truearc_weapon {
  /// This struct's size in bytes, which truearc_default_weapon() sets.
  uint64_t size;
  /// The bit of the collision layer that the weapon's shots fly in. It may not be 0.
  /// Default TRUEARC_LAYER_BULLET.
  uint32_t layer;
  /// How many projectiles one shot fires, from 1 to 256. Default 1.
  uint32_t pellets;
  /// The projectile's drag model, a TRUEARC_DRAG_* value. Default TRUEARC_DRAG_NONE.
  int32_t drag;
  /// What the projectile does at a contact, a TRUEARC_ON_HIT_* value.
  /// Default TRUEARC_ON_HIT_PENETRATE.
  int32_t on_hit;
  /// The weapon's lag compensation, a TRUEARC_REWIND_* value. Default TRUEARC_REWIND_TIMELINE.
  int32_t rewind;
  /// Nonzero if the projectile detonates at its first contact once it has flown its
  /// `arming_distance`. Default 0.
  int32_t impact_fuse;
  /// The mass of each pellet, in kilograms, from 1e-9 to 1e6. It has no default, and must be set.
  double mass;
  /// Each pellet's mass times its muzzle speed, in N·s, for a speed from 0 to 100 km/s. Default 0.
  double impulse;
  /// The share of its shooter's velocity that the projectile inherits, from 0 to 10. Default 1.
  double inherit;
  /// The least `power` that a shot of the weapon may have, from 0 to 1. Default 1: full power only.
  double min_power;
  /// The factor on gravity for the projectile, from -100 to 100. Default 1.
  double gravity_scale;
  /// The share of its speed into a surface that the projectile keeps in a bounce or a ricochet,
  /// from 0 to 1, before the material's factor. Default 0.5.
  double restitution;
  /// The projectile's coefficient of friction, from 0 to 100, before the material's factor.
  /// Default 0.3.
  double friction;
  /// The age at which the projectile expires, in seconds, from 1e-6 to 3,600. The default of 10 is
  /// no hard limit unless `is_lifetime_stated` is set: a shot lasts longer if its fuse or its way
  /// down does.
  double lifetime;
  /// The weapon's rate of fire, in rounds a minute, from 0.01 to 60,000. A room holds its players
  /// to it, and truearc_match_fire does not. Default 600.
  double rate;
  /// The age at which the projectile detonates, in seconds, from 0 to 3,600, unless a stated
  /// lifetime ends first. Default INFINITY: it has no timed fuse.
  double fuse;
  /// With TRUEARC_REWIND_CATCH_UP, the furthest in the past that a room starts a shot, in seconds,
  /// from 0 to 1. truearc_match_fire ignores it. Default 1.
  double max_catch_up;
  /// The projectile's calibre, in metres, from 0 to 100. Penetration and quadratic drag need at
  /// least 1e-6. Default 0.
  double diameter;
  /// The projectile's collision radius, in metres, from 0 to 100. Default 0: a point, which
  /// TRUEARC_ON_HIT_PENETRATE needs.
  double radius;
  /// The drag force for each m/s of airspeed with TRUEARC_DRAG_LINEAR, in kg/s, from 0 to 1e6.
  /// Default 0.
  double damping;
  /// The drag coefficient for TRUEARC_DRAG_QUADRATIC, from 0 to 100. Default 0.
  double cd;
  /// The ballistic coefficient, in lb/in², from 0 to 100. G1 and G7 drag need at least 1e-4.
  /// Default 0.
  double bc;
  /// The half-angle of the cone over which pellets scatter, in degrees, from 0 to 180. Default 0.
  double spread;
  /// The force of the projectile's motor during its `burn_time`, in newtons, from 0 to 1e5 times
  /// its mass. Default 0.
  double thrust;
  /// How long the projectile's motor thrusts after launch, in seconds, from 0 to 3,600. Default 0.
  double burn_time;
  /// The greatest acceleration with which guidance steers a shot that has a lock, in m/s², from 0
  /// to 1e5. Default 0: unguided.
  double homing;
  /// The length within which the projectile's tether to its launch point is slack, in metres, from
  /// 0 to 1e6. Default 0.
  double tether_length;
  /// The stiffness of the projectile's tether to its launch point, in N/m, from 0 to 10,000 times
  /// its mass. Default 0: no tether.
  double tether_stiffness;
  /// The length of path that arms an impact fuse, in metres, from 0 to 1e6. Until then, `on_hit`
  /// applies. Default 0.
  double arming_distance;
  /// How far a detonation's blast reaches, in metres, from 0 to 10,000. Default 0: no blast.
  double blast_radius;
  /// The gain of proportional guidance, from 1 to 20. Default 4, which 0 also stands for.
  double navigation;
  /// Which way the motor pushes, a TRUEARC_THRUST_ALONG_* value. Default TRUEARC_THRUST_ALONG_AIM.
  int32_t thrust_along;
  /// How a shot with a lock steers, a TRUEARC_GUIDANCE_* value.
  /// Default TRUEARC_GUIDANCE_PROPORTIONAL.
  int32_t guidance;
  /// Nonzero to make a `lifetime` of exactly 10 s a hard limit, as any other value is. Default 0.
  int32_t is_lifetime_stated;
  /// Nonzero if a room lets a player burn part of the fuse before the throw. It needs a finite
  /// `fuse`. Default 0.
  int32_t is_cookable;
} truearc_weapon;

/// The bits of a truearc_mesh's `flags`.
enum {
  /// The mesh's vertices are doubles, not floats.
  TRUEARC_MESH_DOUBLES = 1,
  /// The mesh's corners run clockwise as seen from outside, not anticlockwise.
  TRUEARC_MESH_CLOCKWISE = 2,
  /// The mesh is the convex hull of its vertices, of which up to 100,000 may be distinct, and which
  /// must not lie in one plane. `corners`, `materials` and `triangle_count` are ignored.
  TRUEARC_MESH_CONVEX_HULL = 4
};

/// One object's triangles, in world space, for truearc_builder_add_mesh, which copies your arrays.
/// Start from truearc_default_mesh().
typedef struct truearc_mesh {
  /// This struct's size in bytes, which truearc_default_mesh() sets.
  uint32_t size;
  /// The mesh's TRUEARC_MESH_* bits. Default 0: float vertices, and anticlockwise corners.
  uint32_t flags;
  /// Your array of `vertex_count` vertices. Each begins with x, y and z, in metres, within ±1e6.
  /// They are floats unless TRUEARC_MESH_DOUBLES is set.
  const void* vertices;
  /// Your array of vertex indices, three for each triangle. Each must be below `vertex_count`.
  const uint32_t* corners;
  /// Your array of material ids, one for each triangle. Default null: all have `material`.
  const uint32_t* materials;
  /// The bytes from one vertex to the next, no fewer than x, y and z take. Default 0: packed.
  uint32_t vertex_stride;
  /// How many vertices the mesh has. A whole level may have 90 million.
  uint32_t vertex_count;
  /// How many triangles the mesh has, at least 1. A whole level may have 30 million.
  uint32_t triangle_count;
  /// The material id of every triangle, if `materials` is null. Default 0.
  uint32_t material;
} truearc_mesh;

/// Makes a builder that starts as a copy of the game `base`, with its bodies, movers, spawns and
/// server settings. If that is null, it starts with the default air, a player body that cannot be
/// penetrated, and no weapons, materials or level. You own the new `*builder`, which is null on
/// failure: free it with truearc_builder_destroy. Fails with TRUEARC_BAD_ARGUMENT if `builder` is
/// null.
TRUEARC_API truearc_status truearc_builder_create(const truearc_game* base,
                                                  truearc_builder** builder);

/// Frees a builder, or does nothing for null. The games that it built stay valid.
TRUEARC_API void truearc_builder_destroy(truearc_builder* builder);

/// Replaces a builder's gravity and atmosphere with a copy of `*air`.
/// Fails with TRUEARC_BAD_ARGUMENT for a null pointer or a field out of range.
TRUEARC_API truearc_status truearc_builder_set_air(truearc_builder* builder,
                                                   const truearc_air* air);

/// What a shot does at a teammate of its shooter. A blast reaches teammates in any case.
enum {
  /// The rule that a shot passes through teammates, which is the default.
  TRUEARC_FRIENDLY_FIRE_PASS = 0,
  /// The rule that a shot hits teammates as it does anyone.
  TRUEARC_FRIENDLY_FIRE_HIT = 1,
  /// The rule that a teammate stops a shot, or turns a grenade, and that no hit is reported.
  TRUEARC_FRIENDLY_FIRE_BLOCK = 2
};

/// Sets a builder's `friendly_fire` to a TRUEARC_FRIENDLY_FIRE_* value.
/// Fails with TRUEARC_BAD_ARGUMENT for a null builder or any other value.
TRUEARC_API truearc_status truearc_builder_set_friendly_fire(truearc_builder* builder,
                                                             int32_t rule);

/// Adds a copy of `*material` and its `name` to a builder, and sets `*id` unless `id` is null.
/// Fails with TRUEARC_FULL if there are 256 materials, and TRUEARC_BAD_ARGUMENT for a null pointer,
/// a field out of range, or a name that is taken or not of 1 to 64 bytes.
TRUEARC_API truearc_status truearc_builder_add_material(truearc_builder* builder, const char* name,
                                                        const truearc_material* material,
                                                        uint32_t* id);

/// Adds a copy of `*weapon` and its `name` to a builder, and sets `*id` unless `id` is null.
/// Fails with TRUEARC_FULL if there are 256 weapons, and TRUEARC_BAD_ARGUMENT for a null pointer, a
/// field out of range or at odds with another, or a name that is taken or not of 1 to 64 bytes.
TRUEARC_API truearc_status truearc_builder_add_weapon(truearc_builder* builder, const char* name,
                                                      const truearc_weapon* weapon, uint32_t* id);

/// Sets one key of a builder's weapon `id`, by its name in a game file and in the same unit. A flag
/// is 0 or 1, a keyword is its TRUEARC_ constant, INFINITY removes a `fuse` or `lifetime`, and a
/// tether's keys are "tether_length" and "tether_stiffness". A burst's are "burst_weapon", which is
/// a weapon's id, "burst_count" and "burst_spread". Set "range" before "instant".
/// Fails with TRUEARC_NOT_FOUND for an unknown id, and TRUEARC_BAD_ARGUMENT for a null pointer, an
/// unknown key, or a value out of range or at odds with another. The weapon is then unchanged.
TRUEARC_API truearc_status truearc_builder_set_weapon_key(truearc_builder* builder, uint32_t id,
                                                          const char* key, double value);

/// Gives a builder's weapon `id` a copy of `json` as its `user` data, of up to 4,096 bytes. TrueArc
/// never reads it. Fails with TRUEARC_NOT_FOUND for an unknown id, and TRUEARC_BAD_ARGUMENT for a
/// null pointer or a longer text.
TRUEARC_API truearc_status truearc_builder_set_weapon_user(truearc_builder* builder, uint32_t id,
                                                           const char* json);

/// One point of a weapon's drag curve, which is linear between its points and level beyond them.
/// This struct never grows.
typedef struct truearc_mach_point {  // FIXED
  /// The airspeed as a Mach number, from 0 to 100.
  double mach;
  /// The drag coefficient there, from 0 to 100, or the ballistic coefficient, from 1e-4 to 100.
  double value;
} truearc_mach_point;

/// Gives a builder's weapon `id` a law of `drag`, and a copy of `count` points for it, from 1 to
/// 1,024 and in any order. With TRUEARC_DRAG_TABLE they are drag coefficients on its diameter's
/// area. With TRUEARC_DRAG_G1 or TRUEARC_DRAG_G7 they are ballistic coefficients, in place of `bc`.
/// Fails with TRUEARC_NOT_FOUND for an unknown id, and TRUEARC_BAD_ARGUMENT for a null pointer, any
/// other `drag`, or points that are out of range or share a Mach number. The weapon is then
/// unchanged.
TRUEARC_API truearc_status truearc_builder_set_drag_curve(truearc_builder* builder, uint32_t id,
                                                          int32_t drag,
                                                          const truearc_mach_point* points,
                                                          size_t count);

/// Sets one key of a builder's material `id`, such as "opaque", by its name in a game file. A flag
/// is 0 or 1, and a keyword is its TRUEARC_ constant. Fails with TRUEARC_NOT_FOUND for an unknown
/// id, and TRUEARC_BAD_ARGUMENT for a null pointer, an unknown key or a value out of range. The
/// material is then unchanged.
TRUEARC_API truearc_status truearc_builder_set_material_key(truearc_builder* builder, uint32_t id,
                                                            const char* key, double value);

/// Adds a copy of `*mesh` to a builder's level as one object, and sets `*object` to its id unless
/// `object` is null. `name` is copied, has up to 1,024 bytes, and need not be unique.
/// Fails with TRUEARC_NOT_FOUND for a material that the builder lacks, TRUEARC_FULL if the level
/// would pass 30 million triangles or 90 million vertices, and TRUEARC_BAD_ARGUMENT for a null
/// pointer, too long a name, or a field, vertex or corner out of range.
TRUEARC_API truearc_status truearc_builder_add_mesh(truearc_builder* builder, const char* name,
                                                    const truearc_mesh* mesh, uint32_t* object);

/// Adds a closed, axis-aligned box to a builder's level as one object, and sets `*object` to its id
/// unless `object` is null. `min` and `max` are its corners, in metres, within ±1e6. `name` is
/// copied, has up to 1,024 bytes, and need not be unique.
/// Fails with TRUEARC_NOT_FOUND for a material that the builder lacks, TRUEARC_FULL if the level
/// would pass 30 million triangles or 90 million vertices, and TRUEARC_BAD_ARGUMENT for a null
/// pointer, too long a name, a corner out of range, or a `max` not above `min` on every axis.
TRUEARC_API truearc_status truearc_builder_add_box(truearc_builder* builder, const char* name,
                                                   const truearc_vec3* min, const truearc_vec3* max,
                                                   uint32_t material, uint32_t* object);

/// Lets a match or a host move a builder's `object`. With `mover` the same as `object`, it is a
/// mover of its own. With the id of an object that is one already, it moves with that, as a handle
/// does with its door.
/// Fails with TRUEARC_NOT_FOUND for an unknown object, TRUEARC_FULL if there are 4,096 movers, and
/// TRUEARC_BAD_ARGUMENT for a null builder, an `object` that is part of another mover already, or a
/// `mover` that is none.
TRUEARC_API truearc_status truearc_builder_set_movable(truearc_builder* builder, uint32_t object,
                                                       uint32_t mover);

/// Makes a game from a copy of what a builder holds, and leaves the builder as it is. You own the
/// new `*game`, which is null on failure: free it with truearc_game_destroy.
/// Fails with TRUEARC_BAD_ARGUMENT for a null pointer, for bursts that name no weapon, make a cycle
/// or come to more than 4,096 projectiles, and for more than 128 KB of `user` data in all.
TRUEARC_API truearc_status truearc_builder_build(const truearc_builder* builder,
                                                 truearc_game** game);

/// Copies a game's weapon `id` to your `*weapon`, whose sizeof is `weapon_size`. The copy is ready
/// to be changed and passed to truearc_builder_add_weapon.
/// Fails with TRUEARC_NOT_FOUND for an unknown id, and TRUEARC_BAD_ARGUMENT for a null pointer or a
/// wrong size.
TRUEARC_API truearc_status truearc_game_weapon(const truearc_game* game, uint32_t id,
                                               truearc_weapon* weapon, size_t weapon_size);

/// Sets `*value` to one key of a game's weapon `id`, as truearc_builder_set_weapon_key takes it.
/// Fails with TRUEARC_NOT_FOUND for an unknown id, and TRUEARC_BAD_ARGUMENT for a null pointer or
/// an unknown key.
TRUEARC_API truearc_status truearc_game_weapon_key(const truearc_game* game, uint32_t id,
                                                   const char* key, double* value);

/// Returns the `user` data of a game's weapon `id` as JSON, which is empty if it has none. Returns
/// null for a null game or an unknown id. The game owns the string, which is valid until this
/// handle is destroyed.
TRUEARC_API const char* truearc_game_weapon_user(const truearc_game* game, uint32_t id);

// ---- Shots and events ---------------------------------------------------------------------------

/// A shot to fire or to preview. Start from truearc_default_shot(). A player's client reads only
/// its launch, the fields from `weapon` to `lock`. A match's preview also reads `shooter`. A host's
/// client also reads `shooter`, `time` and `lag`, and truearc_match_fire reads them all.
typedef struct truearc_shot {
  /// This struct's size in bytes, which truearc_default_shot() sets.
  uint32_t size;
  /// The id of the weapon that fires the shot. Default 0.
  uint32_t weapon;
  /// Where the shot starts, usually its shooter's eye, in metres, within ±1e6 on each axis.
  /// Default zero.
  truearc_vec3 from;
  /// The direction of the shot, of any finite length but zero. It has no default, and must be set.
  truearc_vec3 direction;
  /// The shooter's velocity, of which the shot inherits its weapon's share, in m/s, within ±1e5 on
  /// each axis. Default zero, which for a rider stands for its vehicle's velocity.
  truearc_vec3 shooter_velocity;
  /// The share of its weapon's impulse that the shot gets, from the weapon's `min_power` to 1.
  /// Default 1.
  double power;
  /// The seconds of the shot's fuse that burned before the throw, 0 or more. A player takes it from
  /// truearc_client_info, after truearc_player_pull_pin. Default 0.
  double cook;
  /// The id of the target that the shot homes on, if its weapon has `homing`. Default TRUEARC_NONE.
  uint32_t lock;
  /// Your own number for the shot, which a match's events hand back as `shot`. Default 0.
  uint32_t id;
  /// The id of the target that fires the shot, which the shot ignores until it is clear of that
  /// body and its vehicles. Default TRUEARC_NONE: nobody.
  uint32_t shooter;
  /// The team whose targets the shot passes through, unless the game has friendly fire. Its blast
  /// always reaches them. Default 0: no team.
  uint32_t team;
  /// When the shot is fired, in nanoseconds on the match's clock, or for a host the room's. It may
  /// fall between ticks. A match takes from 1 s ago to a day ahead. A room takes up to 1 s ahead,
  /// and rewinds by 1 s at most. Default TRUEARC_THIS_TICK, which for a host is the present, and
  /// after each state, grant of rounds or reset that it has asked for.
  int64_t time;
  /// For lag compensation, how old the poses were that the shooter saw at the shot's `time`, in
  /// nanoseconds, from 0 to 1 s. The weapon's `rewind` says how it is used. Default 0.
  int64_t lag;
  /// The seed that scatters the shot's pellets over its weapon's `spread`. Default 0.
  uint64_t seed;
} truearc_shot;

/// The values of a truearc_order's `kind`.
enum {
  /// The shot detonates. A player may order this if its weapon has `remote_detonation`.
  TRUEARC_ORDER_DETONATE = 0,
  /// The shot steers to a point, in place of any lock. Its weapon needs `homing`, and for a player
  /// must be `steerable`.
  TRUEARC_ORDER_STEER = 1,
  /// The shot ends with TRUEARC_EVENT_EXPIRE. A player may order this if its weapon is
  /// `cancellable`.
  TRUEARC_ORDER_CANCEL = 2
};

/// A command to every projectile that a shot has in flight. Start from truearc_default_order().
typedef struct truearc_order {
  /// This struct's size in bytes, which truearc_default_order() sets.
  uint32_t size;
  /// What the shot is to do, a TRUEARC_ORDER_* value. Default TRUEARC_ORDER_DETONATE.
  int32_t kind;
  /// The id of the shot: in a match, the `id` that you gave it; on a client, the room's, as in its
  /// verdict. For a player, 0 is its latest shot, even before that has a verdict. Default 0.
  uint32_t shot;
  /// Padding, which must be 0.
  uint32_t reserved;
  /// When it takes effect, in nanoseconds on the match's clock, or for a host the room's, within
  /// the same limits as a shot's `time`. A player's client ignores it, and orders the shot where
  /// that is on show. Default TRUEARC_THIS_TICK: the present.
  int64_t time;
  /// The point to steer to, in metres, within ±1e6 on each axis. Default zero.
  truearc_vec3 at;
} truearc_order;

/// The values of a truearc_event's `kind`. Each projectile ends with exactly one stop, expire or
/// detonate event.
enum {
  /// The event of a projectile's launch. Its `impulse` is the recoil.
  TRUEARC_EVENT_LAUNCH = 0,
  /// The event of a projectile passing from air into matter.
  TRUEARC_EVENT_ENTER = 1,
  /// The event of a projectile passing from matter back into air. Its `impulse` is all that the
  /// matter received on the way through.
  TRUEARC_EVENT_EXIT = 2,
  /// The event of a ricochet or a bounce.
  TRUEARC_EVENT_DEFLECT = 3,
  /// The event that ends a projectile by stopping it, with no detonation. Its `reason` says why.
  TRUEARC_EVENT_STOP = 4,
  /// The event that ends a projectile when its lifetime or range is over, or it is cancelled.
  TRUEARC_EVENT_EXPIRE = 5,
  /// The event of a projectile breaking the level's object or piece `object`, and flying on. One
  /// that its blast breaks has the place where it broke, and no velocity or impulse.
  TRUEARC_EVENT_BREAK = 6,
  /// The event of a projectile coming to rest, or with a contact, sticking. It is still live, and
  /// its fuse burns on.
  TRUEARC_EVENT_REST = 7,
  /// The event of one pass of a projectile at a target, with its `parts`, `energy` and `path`. It
  /// has the age, position and velocity of the arrival, but comes once the pass is over.
  TRUEARC_EVENT_HIT = 8,
  /// The event of a blast reaching one target, with its `distance` and `exposure`. It comes before
  /// its detonate event.
  TRUEARC_EVENT_BLAST = 9,
  /// The event that ends a projectile by a fuse or an order.
  TRUEARC_EVENT_DETONATE = 10,
  /// The event of a projectile passing `target` within its weapon's `near_miss`, with no hit.
  /// It has the `distance`, age, position and velocity of the closest approach, but comes once that
  /// is over.
  TRUEARC_EVENT_NEAR_MISS = 11
};

/// The values of a truearc_event's `reason`: why a projectile stopped.
enum {
  /// The `reason` of every event that is not a stop.
  TRUEARC_STOP_NONE = 0,
  /// The projectile stopped at a surface that it could not enter.
  TRUEARC_STOP_BLOCKED = 1,
  /// The projectile stopped inside matter, having lost all its speed there.
  TRUEARC_STOP_EMBEDDED = 2,
  /// The projectile stopped at the back of a solid's face, which it met from the air. It started
  /// inside that solid, or the mesh is wound the wrong way.
  TRUEARC_STOP_BACKFACE = 3,
  /// The projectile stopped because it reached a limit on the work for one step, or was wedged.
  TRUEARC_STOP_LIMIT = 4
};

/// The values of a truearc_event's `source`. Only a ruled event may cost health. The others come
/// from a player's client, for display.
enum {
  /// The event is authoritative, if it comes from a match's step or from the server: the only
  /// source that may cost health. A preview's events have this value too.
  TRUEARC_RULED = 0,
  /// The event is a rounded report of a shot near a thin player, for display only. It has its kind,
  /// shot, shooter, weapon, pellet and position. A contact with a material adds `material` and
  /// `normal`, and an event with no contact adds `velocity`.
  TRUEARC_SIGHTED = 1,
  /// The event is predicted by a simulating player's client, for display only. Its `shot` is that
  /// client's own number, not the room's.
  TRUEARC_FORESEEN = 2,
  /// The event is the true ending of a predicted pellet that was shown another, for display only.
  /// Its `shot` is the simulating client's own number, not the room's.
  TRUEARC_CORRECTED = 3
};

/// Something that happened to one projectile. The library fills it. A field that does not apply to
/// the event's kind is zero, unless it says otherwise.
typedef struct truearc_event {
  /// What happened to the projectile, a TRUEARC_EVENT_* value.
  int32_t kind;
  /// Why the projectile stopped, a TRUEARC_STOP_* value. Other events have TRUEARC_STOP_NONE.
  int32_t reason;
  /// Where the event comes from: TRUEARC_RULED, TRUEARC_SIGHTED, TRUEARC_FORESEEN or
  /// TRUEARC_CORRECTED. Only a ruled event may cost health.
  int32_t source;
  /// In a foreseen or corrected event of a player's own shot, the number that truearc_client_fire
  /// gave that shot. Otherwise 0.
  uint32_t request;
  /// The id of the event's shot: in a match, the `id` that you gave it; on a client, the room's, as
  /// in its verdict. A foreseen or corrected event has the client's own number, and a preview's 0.
  uint32_t shot;
  /// The id of the target that fired the shot, or TRUEARC_NONE.
  uint32_t shooter;
  /// The id of the weapon that fired the shot, or for a burst's child, of its own weapon.
  uint32_t weapon;
  /// Which of its shot's projectiles the event is about, from 0. A burst's children are numbered
  /// after the pellets.
  uint32_t pellet;
  /// The number of the match's tick that emitted the event, or 0 from a preview or a client.
  int64_t tick;
  /// The projectile's age at the event, in seconds since launch. A sighted event has 0.
  double age;
  /// Where the projectile's centre was at the event, in metres.
  truearc_vec3 position;
  /// The projectile's velocity just after the event, or on arrival for a hit, in m/s.
  truearc_vec3 velocity;
  /// The impulse given to what the projectile met, or for a launch to its shooter, in N·s.
  truearc_vec3 impulse;
  /// The unit normal of the surface met, facing the arriving projectile, or zero with no contact.
  truearc_vec3 normal;
  /// The id of the material that the projectile met, or TRUEARC_NONE.
  uint32_t material;
  /// The id of the level's object or piece that the projectile met, or TRUEARC_NONE.
  uint32_t object;
  /// The id of the target that the projectile met, blasted or nearly hit, or TRUEARC_NONE.
  uint32_t target;
  /// The index of the hitbox that the projectile met, among its target's parts, or TRUEARC_NONE.
  uint32_t part;
  /// The kinetic energy that a hit left in its target, in joules.
  double energy;
  /// The distance from a blast or a near miss to its target's nearest surface, in metres.
  double distance;
  /// The share of its target's outline that a blast has a clear line to, from 0 to 1.
  double exposure;
  /// How many entries of `parts` a hit has filled, up to 19.
  uint32_t part_count;
  /// The indices of the first `part_count` hitboxes that a hit met, in the order in which it did.
  uint8_t parts[TRUEARC_MAX_HIT_PARTS];
  /// In a client's ruled event, how many ruled events came before it. A host's count goes on when
  /// it reconnects. Otherwise 0.
  uint32_t serial;
  /// Padding, which the library sets to 0.
  uint32_t reserved;
  /// In a client's ruled event, when it happened, in nanoseconds on the room's clock. A late shot's
  /// events come after later ones of other shots, so go by this to say who died first. Otherwise 0.
  int64_t time;
  /// The metres that the projectile had flown up to a hit.
  double path;
} truearc_event;

/// A live projectile at one moment. The library fills it.
typedef struct truearc_projectile {
  /// The id of the projectile's shot: in a match, the `id` that you gave it; for a thin player, the
  /// room's; for a simulating player, the client's own number.
  uint32_t shot;
  /// The id of the target that fired the projectile, or TRUEARC_NONE.
  uint32_t shooter;
  /// The id of the weapon that fired the projectile.
  uint32_t weapon;
  /// Which of its shot's pellets the projectile is, from 0.
  uint32_t pellet;
  /// The projectile's age, in seconds since launch. A thin player counts from the first that it
  /// heard of the projectile.
  double age;
  /// Where the projectile's centre is, in metres.
  truearc_vec3 position;
  /// The projectile's velocity, in m/s.
  truearc_vec3 velocity;
} truearc_projectile;

/// One point of a previewed flight. This struct never grows.
typedef struct truearc_point {  // FIXED
  /// The projectile's age at this point, in seconds since launch.
  double age;
  /// Where the projectile's centre is at this point, in metres.
  truearc_vec3 position;
  /// The projectile's velocity at this point, in m/s. It is zero from truearc_player_arc.
  truearc_vec3 velocity;
} truearc_point;

/// Your buffers for a previewed flight's points and events, and the counts of what was put in them.
/// Start from truearc_default_preview(). The library uses the buffers only during a call.
typedef struct truearc_preview {
  /// This struct's size in bytes, which truearc_default_preview() sets.
  uint32_t size;
  /// The size in bytes of each entry of `events`. Default sizeof(truearc_event).
  uint32_t event_size;
  /// The seconds between a preview's points, from 1e-6 to 3,600: point i has age i × interval.
  /// Default 0.02. truearc_player_arc overwrites it with the server's.
  double interval;
  /// The age past which a preview follows no flight, in seconds, 0 or more. Default INFINITY.
  /// truearc_player_arc ignores it.
  double horizon;
  /// Your buffer for the flight's points, which stop when it is full or the shot ends. It may be
  /// null, the default, if `point_capacity` is 0.
  truearc_point* points;
  /// Your buffer for the flight's events, in order. It may be null, the default, if
  /// `event_capacity` is 0.
  truearc_event* events;
  /// How many points `points` can hold, up to TRUEARC_MAX_PREVIEW_POINTS. Default 0.
  uint32_t point_capacity;
  /// How many events `events` can hold. Default 0.
  uint32_t event_capacity;
  /// Result: how many points were written to `points`.
  uint32_t point_count;
  /// Result: how many events were written to `events`.
  uint32_t event_count;
  /// Result: how many more of the flight's events did not fit in `events`, or in a server's arc.
  uint32_t events_left_out;
  /// Result: 1 if the flight was followed to its end, even if your buffers filled first. It is 0 if
  /// the horizon came first, or the server cut its arc short.
  int32_t is_complete;
} truearc_preview;

/// An aiming problem for truearc_game_aim, and its solution. Start from truearc_default_aim().
typedef struct truearc_aim {
  /// This struct's size in bytes, which truearc_default_aim() sets.
  uint32_t size;
  /// The id of the weapon to aim. Default 0.
  uint32_t weapon;
  /// Where the aimed shot starts, in metres, within ±1e6 on each axis. Default zero.
  truearc_vec3 from;
  /// Where the target is when the shot is fired, in metres, within ±1e6 on each axis. Default zero.
  truearc_vec3 at;
  /// The shooter's velocity, in m/s, within ±1e5 on each axis. Default zero.
  truearc_vec3 shooter_velocity;
  /// The target's steady velocity, in m/s, within ±1e5 on each axis. Default zero.
  truearc_vec3 target_velocity;
  /// Nonzero to solve for the longest flight, which arrives on its way down. Default 0: the
  /// shortest.
  int32_t is_high;
  /// Result: the id of the first object in the shot's way, in the level as a match begins, or
  /// TRUEARC_NONE.
  uint32_t obstacle;
  /// Result: the unit direction to fire in, to pass within 0.1 mm of the target.
  truearc_vec3 direction;
  /// Result: how long the shot takes to reach the target, in seconds.
  double age;
  /// The power of the shot to aim, from its weapon's `min_power` to 1. Default 0: full power.
  double power;
} truearc_aim;

/// Returns the name of a TRUEARC_EVENT_* kind, such as "launch" or "enter", or null for any other
/// number. The string is static: never free it.
TRUEARC_API const char* truearc_event_name(int32_t kind);

/// Finds the direction in which a shot in free flight meets a steadily moving target, and writes
/// the results to your `*aim`. Something in the way is no failure: `obstacle` names it.
/// Fails with TRUEARC_NOT_FOUND if the target is out of reach or the weapon is unknown, and
/// TRUEARC_BAD_ARGUMENT for a null pointer or a field out of range.
TRUEARC_API truearc_status truearc_game_aim(const truearc_game* game, truearc_aim* aim);

// ---- Bodies and movers --------------------------------------------------------------------------

/// The state of a body's animation, from which the place of every bone follows. Start from
/// truearc_default_animation(), since 0 is a clip's id. This struct never grows.
typedef struct truearc_animation {  // FIXED
  /// The id of the clip that is playing, among its body's. Default TRUEARC_NONE: the rest pose.
  uint32_t clip;
  /// The id of the clip that `clip` is blended with. Default TRUEARC_NONE: the rest pose.
  uint32_t to_clip;
  /// The seconds into `clip`, within ±1e6. A phase past the clip's length starts it over. Default
  /// 0.
  double phase;
  /// The seconds into `to_clip`, within ±1e6. Default 0.
  double to_phase;
  /// The weight of `to_clip`, from 0, the default, to 1. `clip` has the rest.
  double blend;
  /// The angle of each of the body's joints, by its id, in degrees, within ±1e5. Each is held to
  /// its joint's limits. Default 0.
  double joints[TRUEARC_MAX_JOINTS];
} truearc_animation;

/// Where a rider sits. The rider's position and rotation are in the frame of its seat. Vehicles may
/// be stacked three high under a rider. This struct never grows.
typedef struct truearc_seat {  // FIXED
  /// The id of the target that carries the rider, or TRUEARC_NONE for no seat.
  uint32_t vehicle;
  /// The id of the vehicle's bone that carries the rider, such as a turret, or TRUEARC_NONE for the
  /// vehicle's own frame.
  uint32_t bone;
} truearc_seat;

/// Where a mover is, compared with where the level has it. Start from
/// truearc_default_object_pose().
typedef struct truearc_object_pose {
  /// This struct's size in bytes, which truearc_default_object_pose() sets.
  uint32_t size;
  /// The id of any object or piece of the mover. The library gives the mover's own. Default 0.
  uint32_t object;
  /// How far the mover is shifted, in metres, within ±1e6 on each axis. Default zero.
  truearc_vec3 offset;
  /// The mover's rotation about `pivot`, as a quaternion x, y, z, w, which the library normalises.
  /// Its parts' magnitudes must add up to between 1e-6 and 1e6. Default (0, 0, 0, 1).
  double rotation[4];
  /// The point of the level that the mover turns about, such as a hinge, in metres, within ±1e6 on
  /// each axis. Default zero.
  truearc_vec3 pivot;
  /// Nonzero if the mover jumps to this pose, and is never anywhere between. Default 0.
  int32_t is_teleport;
  /// Padding. Leave it 0.
  uint32_t reserved;
} truearc_object_pose;

/// The values of a truearc_part_pose's `shape`.
enum {
  /// The hitbox is a capsule: every point within `radius` of the line between `from` and `to`.
  TRUEARC_SHAPE_CAPSULE = 0,
  /// The hitbox is the box that `centre`, `half_size` and `rotation` give.
  TRUEARC_SHAPE_BOX = 1,
  /// The hitbox is a triangle mesh from its body's model, within that box.
  TRUEARC_SHAPE_MESH = 2
};

/// One of a target's hitboxes, where it is in the world at one time. The library fills it.
typedef struct truearc_part_pose {
  /// The hitbox's kind of shape, a TRUEARC_SHAPE_* value.
  int32_t shape;
  /// The id of the hitbox's material, or TRUEARC_NONE. For a mesh, that of its first face.
  uint32_t material;
  /// The middle of the hitbox, or of the box around a mesh, in metres.
  truearc_vec3 centre;
  /// Half the size of a box, or of the box around another shape, along its own axes, in metres.
  truearc_vec3 half_size;
  /// The rotation from that box's axes to the world's, as a unit quaternion x, y, z, w.
  double rotation[4];
  /// One end of a capsule's axis, in metres. It is zero for another shape.
  truearc_vec3 from;
  /// The other end of a capsule's axis, in metres. It is zero for another shape.
  truearc_vec3 to;
  /// A capsule's radius, in metres. It is 0 for another shape.
  double radius;
} truearc_part_pose;

// ---- Matches ------------------------------------------------------------------------------------

/// A handle to projectiles and targets in a game, on a fixed tick, for one thread at a time. The
/// same calls give the same events on every platform. Make it with truearc_match_create, and free
/// it with truearc_match_destroy.
typedef struct truearc_match truearc_match;

/// The settings of a new match. Start from truearc_default_match_options().
typedef struct truearc_match_options {
  /// This struct's size in bytes, which truearc_default_match_options() sets.
  uint32_t size;
  /// The match's ticks a second, from 10 to 240. Default 0: the game's.
  uint32_t tick_rate;
  /// The most projectiles that may be live or waiting for their time, up to 100 million. Default 0:
  /// a million.
  uint64_t max_projectiles;
  /// Where truearc_match_step sends its warnings. The callback and its `user` must stay valid until
  /// the match is destroyed. Default none.
  truearc_log log;
  /// The kinds of event that the match leaves out: bit k is for kind k, as in
  /// `1u << TRUEARC_EVENT_LAUNCH`. Flights are the same either way. Default 0: none.
  uint32_t muted_events;
  /// Padding, which must be 0.
  uint32_t reserved;
} truearc_match_options;

/// A match's clock and counters, as truearc_match_get_info gives them.
typedef struct truearc_match_info {
  /// The number of the last tick that the match ran, or 0 before its first.
  int64_t tick;
  /// When the last tick ended, in nanoseconds on the match's clock, which starts at 0.
  int64_t now;
  /// When the coming tick will end, in nanoseconds on the match's clock.
  int64_t next_tick_end;
  /// How many of the match's projectiles are live or waiting for their time.
  uint64_t projectiles;
  /// How many events wait for truearc_match_read_events.
  uint64_t unread_events;
  /// How often a projectile or a blast has reached a limit on the work for one step.
  uint64_t limits_reached;
  /// How many ticks changed the projectiles' momentum by other than the impulses that were
  /// reported. It should stay 0.
  uint64_t imbalances;
} truearc_match_info;

/// A hitbox: one capsule of a target's body, in that target's frame. This struct never grows.
typedef struct truearc_part {  // FIXED
  /// One end of the hitbox's axis, in metres in its target's frame, within ±10,000 on each axis.
  truearc_vec3 from;
  /// The end of the hitbox's axis opposite `from`, in metres in its target's frame, within ±10,000
  /// on each axis. For a sphere, make the two equal.
  truearc_vec3 to;
  /// The hitbox's radius, in metres, from 1e-6 to 10,000.
  double radius;
  /// The id of the hitbox's material, or TRUEARC_NONE if it cannot be penetrated.
  uint32_t material;
  /// Padding. Leave it 0.
  uint32_t reserved;
} truearc_part;

/// A hitbox that is a box, in its target's frame. It must lie within ±10,000 m on each axis. This
/// struct never grows.
typedef struct truearc_box {  // FIXED
  /// The middle of the box, in metres in its target's frame.
  truearc_vec3 centre;
  /// Half the box's size along each of its own axes, in metres, from 1e-6 to 10,000.
  truearc_vec3 half_size;
  /// The box's rotation about its centre, as a quaternion x, y, z, w, which the library normalises.
  /// All zero is no rotation.
  double rotation[4];
  /// The id of the box's material, or TRUEARC_NONE if it cannot be penetrated.
  uint32_t material;
  /// Padding. Leave it 0.
  uint32_t reserved;
} truearc_box;

/// A body of hitboxes that shots can hit and that you move, for truearc_match_add_target. Start
/// from truearc_default_target().
typedef struct truearc_target {
  /// This struct's size in bytes, which truearc_default_target() sets.
  uint32_t size;
  /// Your own id for the target: unique in its match, and not TRUEARC_NONE. Default 0.
  uint32_t id;
  /// The target's team, whose shots pass through it unless the game has friendly fire. Default 0:
  /// no team.
  uint32_t team;
  /// How many capsules `parts` holds. With `box_count`, it may come to TRUEARC_MAX_PARTS. Default
  /// 0.
  uint32_t part_count;
  /// The target's mass, in kilograms, from 1e-9 to 1e12, which affects what deflects off it. It is
  /// ignored unless the target has `parts` or `boxes`. Default 0: immovable.
  double mass;
  /// Your array of `part_count` hitboxes, which truearc_match_add_target copies. Default null.
  const truearc_part* parts;
  /// Your array of `box_count` more hitboxes, which truearc_match_add_target copies. Their indices
  /// follow those of `parts`. Default null.
  const truearc_box* boxes;
  /// How many boxes `boxes` holds. Default 0.
  uint32_t box_count;
  /// The id of the game's body that the target has, with its mass, unless it has `parts` or
  /// `boxes`. With those, leave it at the default, TRUEARC_PLAYER_BODY.
  uint32_t body;
  /// Nonzero to make the target part of the world, so that it bears grenades, hides from blasts and
  /// is met by previews. Default 0: it is so only if its `body` is an obstacle.
  int32_t is_obstacle;
  /// Padding. Leave it 0.
  uint32_t reserved;
} truearc_target;

/// Where a target is, and how it is turned and animated, at one time. A target and its bones move
/// steadily between its poses, and holds the last. Start from truearc_default_pose().
typedef struct truearc_pose {
  /// This struct's size in bytes, which truearc_default_pose() sets.
  uint32_t size;
  /// Nonzero if the target jumps to this pose at its `time`, and is never anywhere between. Lag
  /// compensation does not reach back past the jump. Default 0.
  int32_t is_teleport;
  /// When the target has this pose, in nanoseconds on the match's clock, from a day before that
  /// began to a day ahead. Default TRUEARC_THIS_TICK: as the coming tick ends.
  int64_t time;
  /// Where the origin of the target's frame is, in metres, within ±1e6 on each axis. For the
  /// default person, that is the eye. Default zero.
  truearc_vec3 position;
  /// The target's rotation, as a quaternion x, y, z, w, which the library normalises. Its parts'
  /// magnitudes must add up to between 1e-6 and 1e6. Default (0, 0, 0, 1).
  double rotation[4];
  /// Your animation for the target's body, which is copied. Default null: the rest pose.
  const truearc_animation* animation;
  /// Your seat for the target, which is copied. `position` and `rotation` are then in that seat's
  /// frame. Default null: the target rides in nothing.
  const truearc_seat* seat;
} truearc_pose;

/// The rulings on a contact, which a truearc_contact_fn is told and returns.
enum {
  /// The ruling that a projectile ricochets or bounces off what it met. One that is already inside
  /// matter stops instead.
  TRUEARC_DEFLECT = 0,
  /// The ruling that a projectile goes on into what it met. It penetrates if its weapon and the
  /// material allow that, and otherwise passes unhindered. A target still gets its hit event.
  TRUEARC_CARRY_ON = 1,
  /// The ruling that a projectile stops at what it met.
  TRUEARC_STOP = 2
};

/// A contact that is about to be resolved, as a truearc_contact_fn is told of it. The library owns
/// it, and it is valid only until that callback returns.
typedef struct truearc_contact {
  /// This struct's size in bytes, as the library knows it. Read no field that lies beyond it.
  uint32_t size;
  /// What the weapon and the material rule: TRUEARC_DEFLECT, TRUEARC_CARRY_ON or TRUEARC_STOP.
  int32_t ruling;
  /// The `id` that you gave the arriving projectile's shot.
  uint32_t shot;
  /// The id of the target that fired the shot, or TRUEARC_NONE.
  uint32_t shooter;
  /// The id of the weapon that fired the shot.
  uint32_t weapon;
  /// Which of its shot's pellets is arriving, from 0.
  uint32_t pellet;
  /// The projectile's age at the contact, in seconds since launch.
  double age;
  /// Where the projectile's centre is at the contact, in metres.
  truearc_vec3 position;
  /// The projectile's velocity as it arrives, in m/s.
  truearc_vec3 velocity;
  /// The unit normal of the surface met, facing the arriving projectile.
  truearc_vec3 normal;
  /// The id of the material met, or TRUEARC_NONE for a hitbox that has none.
  uint32_t material;
  /// The id of the level's object or piece met, or TRUEARC_NONE if the contact is with a target.
  uint32_t object;
  /// The id of the target met, or TRUEARC_NONE if the contact is with the level.
  uint32_t target;
  /// The index of the hitbox met, among its target's parts, or TRUEARC_NONE for the level.
  uint32_t part;
} truearc_contact;

/// A callback that rules on a contact, within truearc_match_step. It returns TRUEARC_DEFLECT,
/// TRUEARC_CARRY_ON or TRUEARC_STOP. Any other value keeps `contact->ruling`, and logs a warning.
/// `contact` is valid only until it returns. It is not asked about a contact that breaks an object
/// or sets off an impact fuse. It may destroy its own match, but any other call to that match fails
/// with TRUEARC_BAD_STATE.
typedef int32_t (*truearc_contact_fn)(void* user, const truearc_contact* contact);

/// Makes a match in `game`, with its clock at 0 and no targets. `options` may be null for the
/// defaults. The match keeps the game alive, so you may destroy that handle. You own the new
/// `*match`, which is null on failure: free it with truearc_match_destroy.
/// Fails with TRUEARC_BAD_ARGUMENT if `game` or `match` is null, or an option is out of range.
TRUEARC_API truearc_status truearc_match_create(const truearc_game* game,
                                                const truearc_match_options* options,
                                                truearc_match** match);

/// Frees a match and its unread events, or does nothing for null. Called from one of the match's
/// own callbacks, it takes effect as truearc_match_step returns.
TRUEARC_API void truearc_match_destroy(truearc_match* match);

/// Writes a match's clock and counters to your `*info`, whose sizeof is `info_size`.
/// Fails with TRUEARC_BAD_ARGUMENT for a null pointer or a wrong size, and TRUEARC_BAD_STATE in the
/// match's own callback or after a step has failed halfway.
TRUEARC_API truearc_status truearc_match_get_info(const truearc_match* match,
                                                  truearc_match_info* info, size_t info_size);

/// Adds a target that shots can hit from now on, standing at `pose` until that pose's time. Both
/// structs and the hitboxes are copied. A late shot does not meet it at an earlier time, unless it
/// was added before the first tick.
/// Fails with TRUEARC_FULL if the match has 4,096 targets; TRUEARC_NOT_FOUND for an unknown body,
/// material, clip, vehicle or bone; TRUEARC_BAD_ARGUMENT if the id is taken, a pointer is null, a
/// field is out of range or the seat is too high in a stack; and TRUEARC_BAD_STATE in the match's
/// own callback or after a step has failed halfway.
TRUEARC_API truearc_status truearc_match_add_target(truearc_match* match,
                                                    const truearc_target* target,
                                                    const truearc_pose* pose);

/// Adds a copy of `pose` to a target's path, replacing its latest if that has the same time. Give
/// each target's pose for the end of a tick before running that tick. A second of past poses is
/// kept for lag compensation.
/// Fails with TRUEARC_NOT_FOUND for an unknown target, clip, vehicle or bone; TRUEARC_FULL if the
/// target holds 65,536 poses; TRUEARC_BAD_ARGUMENT if it has a later pose, a pointer is null, a
/// field is out of range, or the seat would make a cycle or too high a stack; and TRUEARC_BAD_STATE
/// in the match's own callback or after a step has failed halfway.
TRUEARC_API truearc_status truearc_match_move_target(truearc_match* match, uint32_t target,
                                                     const truearc_pose* pose);

/// Writes up to `capacity` of a target's hitboxes, in order, to your array, whose entries have
/// `part_size` bytes. They are where shots meet them at `time`, which is in nanoseconds on the
/// match's clock, from 1 s ago to a day ahead, or TRUEARC_THIS_TICK for the coming tick's end.
/// `*count` is how many there are in all, or 0 on failure or for a rider that had no vehicle then.
/// Fails with TRUEARC_NOT_FOUND for an unknown target, TRUEARC_BAD_ARGUMENT for a null pointer, a
/// wrong size or a time out of range, and TRUEARC_BAD_STATE in the match's own callback or after a
/// step has failed halfway.
TRUEARC_API truearc_status truearc_match_parts(truearc_match* match, uint32_t target, int64_t time,
                                               truearc_part_pose* parts, size_t part_size,
                                               size_t capacity, size_t* count);

/// Sets a target's team, or 0 for no team. Shots in the air keep the team that they were fired
/// with.
/// Fails with TRUEARC_NOT_FOUND for an unknown target, TRUEARC_BAD_ARGUMENT for a null match, and
/// TRUEARC_BAD_STATE in the match's own callback or after a step has failed halfway.
TRUEARC_API truearc_status truearc_match_set_team(truearc_match* match, uint32_t target,
                                                  uint32_t team);

/// Removes a target and its past poses at once, so that not even a late shot meets it. Its id may
/// then be used again. Its riders stay where it had taken them.
/// Fails with TRUEARC_NOT_FOUND for an unknown target, TRUEARC_BAD_ARGUMENT for a null match, and
/// TRUEARC_BAD_STATE in the match's own callback or after a step has failed halfway.
TRUEARC_API truearc_status truearc_match_remove_target(truearc_match* match, uint32_t target);

/// Switches a level's object and its pieces on, or off if `is_present` is 0, from the start of the
/// coming tick. Use it to open or close a door, or to mend what broke.
/// Fails with TRUEARC_NOT_FOUND for an unknown object, TRUEARC_BAD_ARGUMENT for a null match, and
/// TRUEARC_BAD_STATE in the match's own callback or after a step has failed halfway.
TRUEARC_API truearc_status truearc_match_set_object(truearc_match* match, uint32_t object,
                                                    int32_t is_present);

/// Has a mover go steadily from its last pose to a copy of `pose`, setting off no earlier than now,
/// and stay there. It arrives at `time`, in nanoseconds on the match's clock and at most a day
/// ahead, or with TRUEARC_THIS_TICK as the coming tick ends. It turns the short way round. A second
/// of past poses is kept for lag compensation.
/// Fails with TRUEARC_NOT_FOUND for an unknown object; TRUEARC_FULL if the mover holds 65,536
/// poses; TRUEARC_BAD_ARGUMENT if the object is not movable or has a later pose, a pointer is null
/// or a number is out of range; and TRUEARC_BAD_STATE in the match's own callback or after a step
/// has failed halfway.
TRUEARC_API truearc_status truearc_match_move_object(truearc_match* match, int64_t time,
                                                     const truearc_object_pose* pose);

/// Sets the callback that may overrule a match's contacts, or removes it if `callback` is null.
/// Previews do not call it. The match keeps `callback` and your `user`, which must stay valid until
/// they are replaced or the match is destroyed.
/// Fails with TRUEARC_BAD_ARGUMENT for a null match, and TRUEARC_BAD_STATE in the match's own
/// callback or after a step has failed halfway.
TRUEARC_API truearc_status truearc_match_set_contact_callback(truearc_match* match,
                                                              truearc_contact_fn callback,
                                                              void* user);

/// Queues a copy of `shot`, to be launched by the tick that reaches its `time`. A shot dated in the
/// past catches up in the coming tick. No rate of fire is enforced, and `time` and `lag` are
/// trusted.
/// Fails with TRUEARC_FULL if its pellets would pass `max_projectiles`, TRUEARC_NOT_FOUND for an
/// unknown weapon, TRUEARC_BAD_ARGUMENT for a null pointer or a field out of range, and
/// TRUEARC_BAD_STATE in the match's own callback or after a step has failed halfway.
TRUEARC_API truearc_status truearc_match_fire(truearc_match* match, const truearc_shot* shot);

/// Fires `count` shots in order, as truearc_match_fire would, but at less cost. The array's entries
/// have `shot_size` bytes, and each one's `size` must say the same. It stops at the first that
/// fails, and sets `*fired`, which may be null, to how many it has fired. Those stay fired.
/// Fails as truearc_match_fire does.
TRUEARC_API truearc_status truearc_match_fire_many(truearc_match* match, const truearc_shot* shots,
                                                   size_t shot_size, size_t count, size_t* fired);

/// Has all that a shot has in flight at the order's `time` obey it. An order for a shot that has
/// ended does nothing.
/// Fails with TRUEARC_FULL if a million orders wait, TRUEARC_BAD_ARGUMENT for a null pointer or a
/// field out of range, and TRUEARC_BAD_STATE in the match's own callback or after a step has failed
/// halfway.
TRUEARC_API truearc_status truearc_match_order(truearc_match* match, const truearc_order* order);

/// Runs a match's next tick, and queues its events for truearc_match_read_events. The match's
/// contact and log callbacks run within this call.
/// Fails with TRUEARC_FULL if TRUEARC_MAX_UNREAD events are unread, TRUEARC_BAD_ARGUMENT for a null
/// match, and TRUEARC_BAD_STATE in the match's own callback or after a step has failed halfway. If
/// memory runs out or a callback throws, it fails halfway with TRUEARC_SYSTEM, and the match can
/// then only be destroyed.
TRUEARC_API truearc_status truearc_match_step(truearc_match* match);

/// Moves up to `capacity` of a match's oldest unread events to your array, whose entries have
/// `event_size` bytes, and sets `*count` to how many, or 0 on failure. The rest stay queued. One
/// projectile's events are in order, but different projectiles' are not sorted.
/// Fails with TRUEARC_BAD_ARGUMENT for a null pointer or a wrong size, and TRUEARC_BAD_STATE in the
/// match's own callback or after a step has failed halfway.
TRUEARC_API truearc_status truearc_match_read_events(truearc_match* match, truearc_event* events,
                                                     size_t event_size, size_t capacity,
                                                     size_t* count);

/// Writes up to `capacity` of a match's live projectiles, as of the last tick's end, to your array,
/// whose entries have `projectile_size` bytes. `*count` is how many there are in all, so a null
/// array and a capacity of 0 ask for that.
/// Fails with TRUEARC_BAD_ARGUMENT for a null pointer or a wrong size, and TRUEARC_BAD_STATE in the
/// match's own callback or after a step has failed halfway.
TRUEARC_API truearc_status truearc_match_projectiles(truearc_match* match,
                                                     truearc_projectile* projectiles,
                                                     size_t projectile_size, size_t capacity,
                                                     size_t* count);

/// Flies the centre of a shot's cone through a match's level as it now is, and fills the buffers
/// and results of your `*preview`. It meets movers and obstacles as if they stood still, and no
/// other target. It leaves the shot's `shooter` and that target's vehicles without striking them.
/// It calls no callback and changes nothing.
/// Fails with TRUEARC_NOT_FOUND for an unknown weapon, TRUEARC_BAD_ARGUMENT for a null pointer or a
/// field out of range, and TRUEARC_BAD_STATE in the match's own callback or after a step has failed
/// halfway.
TRUEARC_API truearc_status truearc_match_preview(truearc_match* match, const truearc_shot* shot,
                                                 truearc_preview* preview);

/// Writes a match's state, but for its unread events and callbacks, to your buffer of `capacity`
/// bytes, for truearc_match_restore. `*size` is set to the bytes needed even if they do not fit, so
/// null `bytes` and a capacity of 0 ask for it.
/// Fails with TRUEARC_SHORT_BUFFER if they do not fit, TRUEARC_BAD_ARGUMENT for a null pointer, and
/// TRUEARC_BAD_STATE in the match's own callback or after a step has failed halfway.
TRUEARC_API truearc_status truearc_match_save(truearc_match* match, void* bytes, size_t capacity,
                                              size_t* size);

/// Replaces a match's state with a copy of the `size` bytes that truearc_match_save wrote, from any
/// match of the same game and tick rate. It discards the unread events, and keeps the callbacks.
/// Fails with TRUEARC_BAD_DATA, changing nothing, if the state is damaged, is of another game or
/// tick rate, needs a newer library or passes `max_projectiles`; TRUEARC_BAD_ARGUMENT for a null
/// pointer; and TRUEARC_BAD_STATE in the match's own callback or after a step has failed halfway.
TRUEARC_API truearc_status truearc_match_restore(truearc_match* match, const void* bytes,
                                                 size_t size);

// ---- Tokens -------------------------------------------------------------------------------------
// From here on, all needs TRUEARC_FEATURE_NETWORK. Private keys and tokens are base64, as
// `truearc token` and the HTTP port give them.

/// The roles in which a token admits a client to a room.
enum {
  /// The role of a player, who has a body in the room, and whose moves and shots the server checks.
  TRUEARC_ROLE_PLAYER = 0,
  /// The role of a host: your game's own server, which is trusted, hears every event and has no
  /// body.
  TRUEARC_ROLE_HOST = 1,
  /// The role of a spectator, who has a player's calls but no body, and cannot fire. With a team it
  /// is sent the targets that that team is, and with none it is sent all.
  TRUEARC_ROLE_SPECTATOR = 2
};

/// Who a connect token is for, and which server it is for. Start from truearc_default_ticket(). Its
/// strings are yours, and are read only during truearc_token_make. The player's, room's and
/// weapons' names, with one more byte for each, must fit in 251 bytes.
typedef struct truearc_ticket {
  /// This struct's size in bytes, which truearc_default_ticket() sets.
  uint32_t size;
  /// The role that the token grants, a TRUEARC_ROLE_* value. Default TRUEARC_ROLE_PLAYER.
  int32_t role;
  /// The player's team, up to 65,535. Default 0: no team.
  uint32_t team;
  /// How many names `weapons` holds. It must be 0, the default, if that is null.
  uint32_t weapon_count;
  /// Your array of the names of the weapons that the player holds, each of 1 to 64 bytes.
  /// Default null: it holds them all.
  const char* const* weapons;
  /// The server's public address, as a number and a port: "203.0.113.7:7777" or
  /// "[2001:db8::7]:7777". It must be set.
  const char* server;
  /// The player's or host's name, of 1 to 64 bytes. A new connection under a name takes over from
  /// the old one in that room. It must be set.
  const char* player;
  /// The name of the room to join, of 1 to 64 bytes. Default null: the room called "default".
  const char* room;
} truearc_ticket;

/// Writes a new random private key for a server to your buffer `key`, as a base64 string. Whoever
/// has it can make tokens, so never ship it to players. Needs TRUEARC_FEATURE_NETWORK.
/// Fails with TRUEARC_SHORT_BUFFER if `capacity` is under TRUEARC_KEY_SIZE bytes, and
/// TRUEARC_BAD_ARGUMENT if `key` is null.
TRUEARC_API truearc_status truearc_key_make(char* key, size_t capacity);

/// Writes a connect token for `ticket` to your buffer `token`, as a base64 string, sealed with the
/// server's private key `key`. It lasts 30 s by this machine's clock, and admits one connection.
/// The server is not contacted. Needs TRUEARC_FEATURE_NETWORK.
/// Fails with TRUEARC_BAD_DATA if the key is not 32 bytes in base64, TRUEARC_SHORT_BUFFER if
/// `capacity` is under TRUEARC_TOKEN_SIZE bytes, and TRUEARC_BAD_ARGUMENT for a null pointer or an
/// invalid field.
TRUEARC_API truearc_status truearc_token_make(const char* key, const truearc_ticket* ticket,
                                              char* token, size_t capacity);

// ---- Players and hosts --------------------------------------------------------------------------

/// A handle to a player's or a host's connection, for one thread at a time. It has a UDP socket of
/// its own and no thread, and no call blocks. Make it with truearc_client_connect, and free it with
/// truearc_client_destroy.
typedef struct truearc_client truearc_client;

/// The settings of a new connection. Start from truearc_default_client_options().
typedef struct truearc_client_options {
  /// This struct's size in bytes, which truearc_default_client_options() sets.
  uint32_t size;
  /// The client's role, which must be its token's. Default TRUEARC_ROLE_PLAYER.
  int32_t role;
  /// Your connect token, as a base64 string, which truearc_client_connect copies. It must be set.
  const char* token;
  /// The server's game, for a simulating player, which predicts and previews shots itself. The
  /// client keeps the game alive. Default null: a thin player, which the server sends flights to,
  /// or a host, which takes no game.
  const truearc_game* game;
  /// Where truearc_client_update reports each change in the connection's status. The callback and
  /// its `user` must stay valid until the client is destroyed. Default none.
  truearc_log log;
  /// The kinds of event that truearc_client_read_events leaves out, from any source: bit k is for
  /// kind k. The others keep their `serial`. Default 0: none.
  uint32_t muted_events;
  /// Padding, which must be 0.
  uint32_t reserved;
} truearc_client_options;

/// The values of a truearc_client_info's `state`.
enum {
  /// The client is still joining its room. Keep calling truearc_client_update.
  TRUEARC_CONNECTING = 0,
  /// The client is in its room with its clock set, and may move, fire or give commands.
  TRUEARC_PLAYING = 1,
  /// The client's connection has failed or ended for good. Connect anew, with a new token.
  TRUEARC_ENDED = 2
};

/// The states of a player or a target, which truearc_host_set_state sets.
enum {
  /// The state of one that moves, fires and can be hit.
  TRUEARC_ALIVE = 0,
  /// The state of one that can be hit, but neither moves nor fires. It may still turn.
  TRUEARC_FROZEN = 1,
  /// The state of one that has no body in the room, and so is neither hit nor shown, and does not
  /// fire. A dead player's moves are only those of its camera, and are not checked.
  TRUEARC_DEAD = 2,
  /// The state of a spectator, which is as if dead for good. Only its token can give it.
  TRUEARC_SPECTATING = 3
};

/// The number of rounds that stands for no limit.
#define TRUEARC_UNLIMITED 0xffffffffU

/// Where a client stands, as truearc_client_get_info gives it. All but `state`, `status` and
/// `vehicle` are 0 unless it is playing.
typedef struct truearc_client_info {
  /// The connection's state: TRUEARC_CONNECTING, TRUEARC_PLAYING or TRUEARC_ENDED.
  int32_t state;
  /// The client's own id in the room, which for a player is its id as a target and a shooter.
  uint32_t player;
  /// The player's present team, or 0 for no team.
  uint32_t team;
  /// 1 if the client is playing and, for a player, any of its weapons can fire now. Otherwise 0.
  /// truearc_client_weapon answers for one weapon.
  int32_t can_fire;
  /// The client's estimate of the present time on the room's clock, in nanoseconds.
  int64_t room_time;
  /// The time of the targets and projectiles that are on show, in nanoseconds on the room's clock.
  /// It runs a little behind, and is 0 until poses have come.
  int64_t view_time;
  /// The measured round trip to the server, in nanoseconds.
  int64_t round_trip;
  /// Where the player's eye is, in metres: its spawn, its latest correction or its latest move,
  /// whichever came last. A rider's is where its seat is on show, and its shots must start there. A
  /// host's is zero.
  truearc_vec3 eye;
  /// The fastest that the server lets this player move, level or upward, in m/s.
  double max_speed;
  /// How many datagrams or messages the client has received and discarded, as malformed, replayed
  /// or otherwise unusable.
  uint64_t datagrams_dropped;
  /// Where the connection stands or why it ended, in words, as a terminated string.
  char status[128];
  /// The seconds since truearc_player_pull_pin, to give the throw as its `cook`. It is 0 before
  /// that call, and again once that weapon is fired.
  double cook;
  /// The id of the player's present body.
  uint32_t body;
  /// The id of the target that a host has seated the player in, or TRUEARC_NONE.
  uint32_t vehicle;
  /// The player's state, such as TRUEARC_ALIVE. For a host, the state in which new players joined
  /// as it connected.
  int32_t player_state;
  /// How often a host has reset the room.
  uint32_t round;
  /// When the room was last reset, in nanoseconds on the room's clock, or 0 if it never was.
  int64_t round_began;
  /// For a simulating player, how many shots it has predicted to their ends, others' among them.
  uint64_t shots_settled;
  /// How many of those went otherwise over a target or a change in the level, as some must.
  uint64_t mispredictions;
  /// How many went otherwise with no such cause. Any at all is a fault in determinism.
  uint64_t checksum_mismatches;
} truearc_client_info;

/// The values of a truearc_notice's `kind`. Each names the fields that it sets.
enum {
  /// The notice that answers a shot or a command, with `request` and `refusal`. A command that
  /// changes the room adds the `time` from which it holds. An accepted shot
  /// adds `shot`, `time` and `seed`, and `is_set` if the player's bandwidth budget allows it to be
  /// told only that shot's hits and blasts. An accepted ray has `is_set` if it met anything, and
  /// then `position`, `normal`, `material`, and either `object`, or `target` and `part`.
  TRUEARC_NOTICE_VERDICT = 0,
  /// The notice that the server has moved this player to `eye`, from which it must carry on.
  /// `is_set` is 1 if a host teleported it, and 0 if its own move was refused. If that was for
  /// being frozen, `player_state` is TRUEARC_FROZEN.
  TRUEARC_NOTICE_CORRECTION = 1,
  /// The notice that the level's `object` changed at `time`. `is_set` is 1 if it is back, and 0 if
  /// it is broken or switched off.
  TRUEARC_NOTICE_OBJECT = 2,
  /// The notice that a host has equipped this player, with its present `team`.
  /// truearc_client_weapon says which weapons it now holds, and truearc_client_get_info which body
  /// and speed limit it has.
  TRUEARC_NOTICE_LOADOUT = 3,
  /// The notice to a host of a player, with its `target`, `team`, `name` and `player_state`.
  /// `is_set` is 1 if it is
  /// in the room, and 0 if it has left.
  TRUEARC_NOTICE_PRESENCE = 4,
  /// The notice to a simulating player that the predicted `shot` is over, and that no correction
  /// will follow. `request` is set if the shot is its own.
  TRUEARC_NOTICE_SETTLED = 5,
  /// The notice to a simulating player to take the predicted `shot` off the screen, as it was
  /// refused or is past repair. `request` is set if the shot is its own.
  TRUEARC_NOTICE_WITHDRAWN = 6,
  /// The notice that a host gave this player its `player_state` at `time`.
  TRUEARC_NOTICE_STATE = 7,
  /// The notice to a player that its rounds or its spread of `weapon` have been set anew.
  /// truearc_client_weapon gives them.
  TRUEARC_NOTICE_WEAPON = 8,
  /// The notice that a host pushed this player at `time`. For `duration` from now, it may move at
  /// `velocity` on top of its own. Moving it is the game's job.
  TRUEARC_NOTICE_PUSH = 9,
  /// The notice that a host reset the room at `time`, which began `round`.
  TRUEARC_NOTICE_ROUND = 10
};

/// A client's news of anything but a projectile's events. The library fills it. A field that the
/// notice's kind does not set is zero, unless it says otherwise.
typedef struct truearc_notice {
  /// What the notice tells, a TRUEARC_NOTICE_* value.
  int32_t kind;
  /// 1 if a verdict's shot reports only hits and blasts or its ray met anything, a correction is a
  /// teleport, an object is present, or a player is in the room. Otherwise 0.
  int32_t is_set;
  /// The number of the request that a verdict answers, or that fired a settled or withdrawn shot.
  /// It is 0 for another's shot.
  uint32_t request;
  /// Why a verdict's request was refused, which truearc_refusal_name names, or 0 if it was
  /// accepted.
  int32_t refusal;
  /// In a verdict, the room's id for the accepted shot. In a settled or withdrawn notice, the
  /// client's own number for the shot, as in its foreseen events.
  uint32_t shot;
  /// The id of the player that a presence notice is about, or of the target that a ray met.
  /// Otherwise TRUEARC_NONE.
  uint32_t target;
  /// The player's team in a loadout or presence notice, or 0 for no team.
  uint32_t team;
  /// The id of the object or piece that an object notice is about, or that a ray met. Otherwise
  /// TRUEARC_NONE.
  uint32_t object;
  /// When an accepted shot was launched, or what the notice tells of happened, in nanoseconds on
  /// the room's clock.
  int64_t time;
  /// The seed that the server chose for an accepted shot's spread.
  uint64_t seed;
  /// Where a correction puts the player's eye, in metres.
  truearc_vec3 eye;
  /// The name of the player that a presence notice is about, as a terminated string.
  char name[TRUEARC_NAME_SIZE];
  /// The state that a state or presence notice gives a player, such as TRUEARC_DEAD.
  int32_t player_state;
  /// The id of the weapon that a weapon notice is about.
  uint32_t weapon;
  /// The number of the round that has begun, from 1 for the first reset.
  uint32_t round;
  /// The id of the material that a ray met. Otherwise TRUEARC_NONE.
  uint32_t material;
  /// The index of the hitbox that a ray met, among its target's parts. Otherwise TRUEARC_NONE.
  uint32_t part;
  /// Padding, which the library sets to 0.
  uint32_t reserved;
  /// How long a push lasts, in nanoseconds.
  int64_t duration;
  /// The velocity of a push, in m/s.
  truearc_vec3 velocity;
  /// Where a ray met something, in metres.
  truearc_vec3 position;
  /// The unit normal of the surface that a ray met, facing the ray's start.
  truearc_vec3 normal;
} truearc_notice;

/// What the server tells a client of a weapon, as truearc_client_weapon gives it.
typedef struct truearc_weapon_info {
  /// 1 if this client may fire the weapon, and otherwise 0. A host holds them all.
  int32_t is_held;
  /// How many projectiles one shot of the weapon fires, from 1 to 256.
  uint32_t pellets;
  /// The weapon's rate of fire, in rounds a minute.
  double rate;
  /// The least `power` that a shot of the weapon may have, from 0 to 1.
  double min_power;
  /// The age at which the weapon's projectile expires, in seconds. If the game states no lifetime,
  /// a lobbed shot flies on past this until it comes down.
  double lifetime;
  /// The half-angle of the cone over which the weapon's pellets scatter, in degrees. It is the
  /// weapon's own, unless a host has set this player's.
  double spread;
  /// The length of the weapon's timed fuse, in seconds, or 0 if it has none.
  double fuse;
  /// 1 if truearc_player_pull_pin can start the weapon's fuse before the throw, and otherwise 0.
  int32_t is_cookable;
  /// The rounds that are left of those that a host has granted, or TRUEARC_UNLIMITED.
  uint32_t rounds;
  /// When those rounds can first be fired, in nanoseconds on the room's clock.
  int64_t ready_at;
  /// The seconds that the weapon must wait after a shot of another cooldown group.
  double draw_time;
  /// The number of the weapon's cooldown group, or 0 for the one that has no name.
  uint32_t cooldown_group;
  /// For a player that is playing, why a shot of the weapon would be refused now, which
  /// truearc_refusal_name names, or 0 if it can fire.
  int32_t refusal;
  /// 1 if the weapon's whole shot happens at its fire time, and otherwise 0.
  int32_t is_instant;
  /// The orders that a player may give the weapon's shots: bit k is for TRUEARC_ORDER_* value k.
  uint32_t orders;
  /// A player's `lock` must be within this many degrees of its shot's direction.
  double lock_cone;
} truearc_weapon_info;

/// A player, a spectator or a host's own target, as truearc_host_targets gives it.
typedef struct truearc_target_info {
  /// The id of the target: a player's, or from TRUEARC_FIRST_HOST_TARGET on, a host's own.
  uint32_t target;
  /// The target's state, such as TRUEARC_ALIVE.
  int32_t state;
  /// The target's team, or 0 for no team.
  uint32_t team;
  /// The id of the target's body.
  uint32_t body;
  /// The target's speed limit, in m/s.
  double max_speed;
  /// The player's name, as a terminated string. A host's own target has an empty one.
  char name[TRUEARC_NAME_SIZE];
} truearc_target_info;

/// A straight line for a room to follow. Start from truearc_default_ray().
typedef struct truearc_ray {
  /// This struct's size in bytes, which truearc_default_ray() sets.
  uint32_t size;
  /// The bits of the collision layers that the line lies in, so that it is stopped by any material
  /// that blocks one of them. With 0, it is stopped by the materials that are `opaque`. Default
  /// TRUEARC_LAYER_BULLET.
  uint32_t layers;
  /// Where the line starts, in metres, within ±1e6 on each axis.
  truearc_vec3 from;
  /// Where the line ends, likewise.
  truearc_vec3 to;
  /// The moment at which to take the targets, movers and objects, in nanoseconds on the room's
  /// clock and at most 1 s ago. Default TRUEARC_THIS_TICK: the present.
  int64_t time;
  /// The id of a target that the line passes through, with its vehicles and riders, such as the one
  /// whose eye it starts at. Default TRUEARC_NONE.
  uint32_t ignored;
  /// For truearc_host_test_sight, the id of a target to any part of which the line may lead, in
  /// place of `to`. Default TRUEARC_NONE.
  uint32_t target;
} truearc_ray;

/// Where a target in a room is, and which way it faces. This struct never grows.
typedef struct truearc_stance {  // FIXED
  /// The id of the target: a player's, or from TRUEARC_FIRST_HOST_TARGET on, a host's own.
  uint32_t target;
  /// The target's team, up to 65,535, or 0 for no team. truearc_host_move ignores it, and with 0
  /// truearc_host_place leaves the team as it is.
  uint32_t team;
  /// Where the origin of the target's body is, in metres, within ±1e6 on each axis. For the default
  /// person, that is the eye. For a model, it is the model's origin, usually between the feet.
  truearc_vec3 eye;
  /// Which way the target faces, in degrees anticlockwise about +Y from -Z. You may give any finite
  /// angle, and are given one from -180 to 180.
  double yaw;
} truearc_stance;

/// How a body in a room is tilted and animated: all of its pose but its place and its yaw. Start
/// from truearc_default_posture().
typedef struct truearc_posture {
  /// This struct's size in bytes, which truearc_default_posture() sets.
  uint64_t size;
  /// The whole body's turn about its own X axis, after its yaw, in degrees, within ±1e5. Above 0,
  /// its front rises. To look up or down, turn a joint instead. Default 0.
  double pitch;
  /// The whole body's turn about its own Z axis, after its pitch, in degrees, within ±1e5. Above 0,
  /// its right side rises. Default 0.
  double roll;
  /// The body's whole rotation, as a quaternion x, y, z, w, in place of `pitch`, `roll` and the yaw
  /// that is given with its place. Default all zero: those three count.
  double rotation[4];
  /// For a player whose eye is on a bone, where its camera is in its body's frame, in metres,
  /// within ±1,000 on each axis. Use it for a camera that does not bob with the clips. The server
  /// holds it within the body's `eye_slack` of the eye. Default zero: the camera is at the eye.
  truearc_vec3 camera;
  /// The body's clips and joints. Default: the rest pose.
  truearc_animation animation;
} truearc_posture;

/// A target in a room with all of its pose, as truearc_client_target_states gives it.
typedef struct truearc_target_state {
  /// The id of the target: a player's, or from TRUEARC_FIRST_HOST_TARGET on, a host's own.
  uint32_t target;
  /// The target's team, or 0 for no team.
  uint32_t team;
  /// The id of the target's body.
  uint32_t body;
  /// The id of the target that it rides in, or TRUEARC_NONE.
  uint32_t vehicle;
  /// Where the origin of the target's body is in the world, in metres, even if it is a rider.
  truearc_vec3 position;
  /// The target's rotation in the world, as a unit quaternion x, y, z, w.
  double rotation[4];
  /// The target's clips and joints, to be played on the model that you draw.
  truearc_animation animation;
} truearc_target_state;

/// Opens a UDP socket and starts to connect with the token in `options`, without waiting. Call
/// truearc_client_update from then on: truearc_client_get_info tells if the server admits it. You
/// own the new `*client`, which is null on failure: free it with truearc_client_destroy. Needs
/// TRUEARC_FEATURE_NETWORK.
/// Fails with TRUEARC_BAD_DATA for a malformed token, TRUEARC_SYSTEM if no socket opens, and
/// TRUEARC_BAD_ARGUMENT for a null pointer, an unknown role, or a host with a game.
TRUEARC_API truearc_status truearc_client_connect(const truearc_client_options* options,
                                                  truearc_client** client);

/// Tells the server that a client is leaving, closes its socket and frees it, or does nothing for
/// null. A host's unread events, verdicts and notices of players leaving go to this process's next
/// client for the same room and name.
TRUEARC_API void truearc_client_destroy(truearc_client* client);

/// Reads a client's socket, queues events and notices, moves its view time on, and sends what is
/// due. Call it every frame: 3 s without it end a player's connection, and 35 s a host's. A
/// connection's end is no failure, and shows in truearc_client_get_info.
/// Fails with TRUEARC_FULL if TRUEARC_MAX_UNREAD events or notices are unread, or 64 MiB of game
/// messages, TRUEARC_BAD_ARGUMENT for a null client, and TRUEARC_SYSTEM if the log callback throws.
TRUEARC_API truearc_status truearc_client_update(truearc_client* client);

/// Makes a client's link worse from now on, to try a game on a bad network. In each direction, a
/// datagram is held for `latency` seconds, give or take up to `jitter`, both from 0 to 10, and is
/// lost with the chance `loss`, from 0 to 1. So the round trip grows by twice the latency, and by
/// up to a frame each way, as held datagrams move on only in truearc_client_update. All are 0 at
/// first. Fails with TRUEARC_BAD_ARGUMENT for a null client or a number out of range.
TRUEARC_API truearc_status truearc_client_simulate_link(truearc_client* client, double latency,
                                                        double jitter, double loss);

/// Writes a client's state and clocks to your `*info`, whose sizeof is `info_size`. It works in any
/// state of the connection.
/// Fails with TRUEARC_BAD_ARGUMENT for a null pointer or a wrong size.
TRUEARC_API truearc_status truearc_client_get_info(const truearc_client* client,
                                                   truearc_client_info* info, size_t info_size);

/// Returns how many ids the server's game has in `list`, such as TRUEARC_WEAPONS. Returns 0 for a
/// null client, until the server has sent its names, for an unknown list, and for TRUEARC_OBJECTS,
/// whose names it does not send. A client that is playing has the names.
TRUEARC_API uint32_t truearc_client_count(const truearc_client* client, int32_t list);

/// Returns the server's name for `id` in `list`, such as TRUEARC_WEAPONS. Returns null for a null
/// client, an unknown list or id, TRUEARC_OBJECTS, and until the server has sent its names. The
/// client owns the string, which is valid until the client is destroyed.
TRUEARC_API const char* truearc_client_name(const truearc_client* client, int32_t list,
                                            uint32_t id);

/// Sets `*id` to the server's entry called `name` in `list`, such as TRUEARC_WEAPONS. The server
/// sends no names of objects.
/// Fails with TRUEARC_NOT_FOUND, setting `*id` to TRUEARC_NONE, if there is none; TRUEARC_BAD_STATE
/// until the server has sent its names; and TRUEARC_BAD_ARGUMENT for a null pointer or an unknown
/// list.
TRUEARC_API truearc_status truearc_client_find(const truearc_client* client, int32_t list,
                                               const char* name, uint32_t* id);

/// Returns how many ids the server's `body` has in `list`: TRUEARC_PARTS, TRUEARC_BONES,
/// TRUEARC_JOINTS or TRUEARC_CLIPS. Returns 0 for a null client, an unknown body, any other list,
/// and until the server has sent its names.
TRUEARC_API uint32_t truearc_client_count_in(const truearc_client* client, uint32_t body,
                                             int32_t list);

/// Returns the server's name for `id` in a `list` of its `body`, such as TRUEARC_PARTS. Returns
/// null if there is no such client, body, list or id, and until the server has sent its names. The
/// client owns the string, which is valid until the client is destroyed.
TRUEARC_API const char* truearc_client_name_in(const truearc_client* client, uint32_t body,
                                               int32_t list, uint32_t id);

/// Sets `*id` to the first entry called `name` in a `list` of the server's `body`, such as
/// TRUEARC_CLIPS.
/// Fails with TRUEARC_NOT_FOUND, setting `*id` to TRUEARC_NONE, if there is no such body or entry;
/// TRUEARC_BAD_STATE until the server has sent its names; and TRUEARC_BAD_ARGUMENT for a null
/// pointer or a list that is not a body's.
TRUEARC_API truearc_status truearc_client_find_in(const truearc_client* client, uint32_t body,
                                                  int32_t list, const char* name, uint32_t* id);

/// Sets `*seconds` to the length of a `clip` of the server's `body`. A still clip's is 0.
/// Fails with TRUEARC_NOT_FOUND for an unknown body or clip, TRUEARC_BAD_STATE until the server has
/// sent its names, and TRUEARC_BAD_ARGUMENT for a null pointer.
TRUEARC_API truearc_status truearc_client_clip_length(const truearc_client* client, uint32_t body,
                                                      uint32_t clip, double* seconds);

/// Writes what the server has told a client of weapon `id` to your `*info`, whose sizeof is
/// `info_size`.
/// Fails with TRUEARC_NOT_FOUND for an unknown id, which is any id until the server has sent its
/// weapons, and TRUEARC_BAD_ARGUMENT for a null pointer or a wrong size.
TRUEARC_API truearc_status truearc_client_weapon(const truearc_client* client, uint32_t id,
                                                 truearc_weapon_info* info, size_t info_size);

/// Returns the `user` data of the server's weapon `id` as JSON, which is empty if it has none.
/// Returns null for a null client, an unknown id, and until the server has sent its names. The
/// client owns the string, which is valid until the client is destroyed.
TRUEARC_API const char* truearc_client_weapon_user(const truearc_client* client, uint32_t id);

/// Returns the name of a verdict's `refusal`, such as "too_soon" or "bad_eye". A later server's new
/// reason is "unknown". Returns null for 0, and for any number that no verdict gives. The string is
/// static: never free it.
TRUEARC_API const char* truearc_refusal_name(int32_t refusal);

/// Sends a player's or a host's shot, with its launch rounded to float. A verdict will accept or
/// refuse it, under the number that `request` gets unless it is null. A player's shot must start at
/// this frame's eye, or be the one that truearc_player_arc has just given.
/// Fails with TRUEARC_BAD_STATE if the client is not playing, or if it knows that the player is not
/// alive or that the weapon is empty, reloading or cycling; TRUEARC_NOT_FOUND for an unknown
/// weapon, TRUEARC_FULL if too many requests await acknowledgement, and TRUEARC_BAD_ARGUMENT for a
/// null pointer or a field out of range.
TRUEARC_API truearc_status truearc_client_fire(truearc_client* client, const truearc_shot* shot,
                                               uint32_t* request);

/// Sends an order to a shot in flight: a player's to one of its own, or a host's to any. A verdict
/// will answer it, under the number that `request` gets unless it is null. That refuses a shot that
/// has ended or is another player's as "bad_shot", an order that its weapon does not take as
/// "bad_order", and more than 250 a second from a player as "too_soon".
/// Fails with TRUEARC_BAD_STATE if the client is not playing, TRUEARC_FULL if too many requests
/// await acknowledgement, and TRUEARC_BAD_ARGUMENT for a null pointer or a field out of range.
TRUEARC_API truearc_status truearc_client_order(truearc_client* client, const truearc_order* order,
                                                uint32_t* request);

/// Moves up to `capacity` of a client's oldest unread notices to your array, whose entries have
/// `notice_size` bytes, and sets `*count` to how many, or 0 on failure. The rest stay queued. Read
/// notices before events: a shot's verdict never comes later than its ruled events.
/// Fails with TRUEARC_BAD_ARGUMENT for a null pointer or a wrong size.
TRUEARC_API truearc_status truearc_client_read_notices(truearc_client* client,
                                                       truearc_notice* notices, size_t notice_size,
                                                       size_t capacity, size_t* count);

/// Moves up to `capacity` of a client's oldest unread events to your array, whose entries have
/// `event_size` bytes, and sets `*count` to how many, or 0 on failure. The rest stay queued. Only
/// an event whose `source` is TRUEARC_RULED may cost health.
/// Fails with TRUEARC_BAD_ARGUMENT for a null pointer or a wrong size.
TRUEARC_API truearc_status truearc_client_read_events(truearc_client* client, truearc_event* events,
                                                      size_t event_size, size_t capacity,
                                                      size_t* count);

/// Writes up to `capacity` of the targets that a client sees, at its view time, to your array. A
/// player sees those nearby that are not hidden from it, itself among them. A host sees all but the
/// dead. `*count` is how many there are in all, so a null array and a capacity of 0 ask for that.
/// Fails with TRUEARC_BAD_ARGUMENT for a null pointer.
TRUEARC_API truearc_status truearc_client_targets(truearc_client* client, truearc_stance* targets,
                                                  size_t capacity, size_t* count);

/// Writes up to `capacity` of the targets that truearc_client_targets gives, with their bodies,
/// rotations, animations and vehicles, to your array, whose entries have `state_size` bytes.
/// `*count` is how many there are in all, so a null array and a capacity of 0 ask for that.
/// Fails with TRUEARC_BAD_ARGUMENT for a null pointer or a wrong size.
TRUEARC_API truearc_status truearc_client_target_states(truearc_client* client,
                                                        truearc_target_state* states,
                                                        size_t state_size, size_t capacity,
                                                        size_t* count);

/// Writes up to `capacity` of the movers that have been moved, as they are at a client's view time,
/// to your array, whose entries have `pose_size` bytes. Any other mover is where the level has it.
/// `*count` is how many there are in all, so a null array and a capacity of 0 ask for that.
/// Fails with TRUEARC_BAD_ARGUMENT for a null pointer or a wrong size.
TRUEARC_API truearc_status truearc_client_movers(truearc_client* client, truearc_object_pose* poses,
                                                 size_t pose_size, size_t capacity, size_t* count);

/// The `to` of a game message for every host of the room, but its sender.
#define TRUEARC_TO_HOSTS 0xfffffffeU

/// The `to` of a host's game message for every player and spectator.
#define TRUEARC_TO_ALL 0xfffffffdU

/// The `to` of a host's game message for the players and spectators of one team, up to 65,535.
#define TRUEARC_TO_TEAM(team) (0xfffe0000U + (team))

/// The flags and the limits of game messages and checkpoints.
enum {
  /// The flag of a game message that is to arrive once, and in order with its sender's other
  /// reliable
  /// ones. Any other may be lost, or overtaken.
  TRUEARC_RELIABLE = 1,
  /// The most bytes in one game message.
  TRUEARC_MAX_MESSAGE_SIZE = 1024,
  /// The most bytes in a host's checkpoint.
  TRUEARC_MAX_CHECKPOINT_SIZE = 65536
};

/// Queues a copy of `size` bytes of your game's own, up to TRUEARC_MAX_MESSAGE_SIZE, which leave
/// with the next update. A player may send only to TRUEARC_TO_HOSTS. A host may also send to a
/// player's id, to TRUEARC_TO_TEAM(team) or to TRUEARC_TO_ALL. `flags` is 0 or TRUEARC_RELIABLE. A
/// player sends at most 32 kB a second, and a host 600 kB, of which one player gets at most 64 kB,
/// and half of `client_budget`. Fails with TRUEARC_FULL while too many wait for those rates, so try
/// again later; TRUEARC_BAD_STATE unless the client is playing; and TRUEARC_BAD_ARGUMENT for a null
/// pointer, a message that is too large, an unknown flag, or a `to` that this client may not send
/// to.
TRUEARC_API truearc_status truearc_client_send(truearc_client* client, uint32_t to, uint32_t flags,
                                               const void* bytes, size_t size);

/// Moves a client's oldest unread game message to your buffer, sets `*size` to its length, and sets
/// `*from`, unless that is null, to the id of the player or host that sent it. A player's bytes are
/// whatever that player likes, so check them. Until this is first called, only the newest 64 MiB of
/// messages are kept.
/// Fails with TRUEARC_NOT_FOUND if none waits; TRUEARC_SHORT_BUFFER, leaving the message unread, if
/// `capacity` is under `*size`; and TRUEARC_BAD_ARGUMENT for a null pointer.
TRUEARC_API truearc_status truearc_client_receive(truearc_client* client, uint32_t* from,
                                                  void* bytes, size_t capacity, size_t* size);

// For a player or a spectator only.

/// Says where a player's eye is, in metres, and which way it faces, as a `yaw` in degrees
/// anticlockwise about +Y from -Z. Call it every frame, before truearc_client_update. The server
/// answers a move that it refuses with TRUEARC_NOTICE_CORRECTION. For a rider only the yaw counts,
/// and that is in its seat's frame.
/// Fails with TRUEARC_BAD_STATE unless the client is a player that is playing, and
/// TRUEARC_BAD_ARGUMENT for a null pointer, an eye beyond ±1e6 or a yaw that is not finite.
TRUEARC_API truearc_status truearc_player_move(truearc_client* client, const truearc_vec3* eye,
                                               double yaw);

/// Says how a player's body is tilted and animated, until the next call. Call it every frame while
/// a clip plays, with the new phase. The server holds it to the clips, limits and rates that the
/// body allows, and places the body so that its eye is where truearc_player_move says.
/// Fails with TRUEARC_BAD_STATE unless the client is a player that is playing, TRUEARC_NOT_FOUND
/// for a clip that its body lacks, and TRUEARC_BAD_ARGUMENT for a null pointer or a field out of
/// range. The last posture then stands.
TRUEARC_API truearc_status truearc_player_set_posture(truearc_client* client,
                                                      const truearc_posture* posture);

/// Writes up to `capacity` of a target's hitboxes, in order, to your array, whose entries have
/// `part_size` bytes. They are where a simulating player sees them at its view time, which is
/// exactly where its shots meet them. `*count` is how many there are in all, or 0 on failure.
/// Fails with TRUEARC_NOT_FOUND for a target that is not on show, TRUEARC_BAD_STATE unless the
/// client is a simulating player that is playing, and TRUEARC_BAD_ARGUMENT for a null pointer or a
/// wrong size.
TRUEARC_API truearc_status truearc_player_parts(truearc_client* client, uint32_t target,
                                                truearc_part_pose* parts, size_t part_size,
                                                size_t capacity, size_t* count);

/// Starts to burn the fuse of a player's cookable weapon. Give that weapon's next shot the `cook`
/// from truearc_client_get_info. Unless `request` is null, it gets the number that the answering
/// verdict will carry.
/// Fails with TRUEARC_BAD_STATE unless the client is a player that is playing, TRUEARC_NOT_FOUND
/// for an unknown weapon, TRUEARC_FULL if too many requests await acknowledgement, and
/// TRUEARC_BAD_ARGUMENT for a null client or a weapon that is not cookable.
TRUEARC_API truearc_status truearc_player_pull_pin(truearc_client* client, uint32_t weapon,
                                                   uint32_t* request);

/// Sets a player's aim to a copy of the launch in `shot`, or clears it if `shot` is null. While it
/// has an aim, the server sends arcs for truearc_player_arc.
/// Fails with TRUEARC_BAD_STATE for a host, or for a shot while the client is not playing;
/// TRUEARC_NOT_FOUND for an unknown weapon; and TRUEARC_BAD_ARGUMENT for a null client or a field
/// out of range.
TRUEARC_API truearc_status truearc_player_aim(truearc_client* client, const truearc_shot* shot);

/// Writes the server's latest arc for truearc_player_aim to your `*preview`, and its launch to your
/// `*shot`, which flies that arc if it is fired unchanged. Start both from their defaults. An arc
/// has up to 28 points, with no velocities and at an `interval` that this sets, and up to 10
/// events, with no impulses, normals or objects.
/// Fails with TRUEARC_NOT_FOUND if no arc has come or the latest is too old to be fired,
/// TRUEARC_BAD_STATE for a host, and TRUEARC_BAD_ARGUMENT for a null pointer or a wrong size.
TRUEARC_API truearc_status truearc_player_arc(truearc_client* client, truearc_shot* shot,
                                              truearc_preview* preview);

/// Flies the centre of a shot's cone on a simulating player's own machine, with no round trip, and
/// fills the buffers and results of your `*preview`. The launch is rounded to float, as it is when
/// fired. It meets movers and obstacles as if they stood still, and no other target.
/// Fails with TRUEARC_BAD_STATE unless the client is a simulating player that is playing,
/// TRUEARC_NOT_FOUND for an unknown weapon, and TRUEARC_BAD_ARGUMENT for a null pointer or a field
/// out of range.
TRUEARC_API truearc_status truearc_player_preview(truearc_client* client, const truearc_shot* shot,
                                                  truearc_preview* preview);

/// Writes up to `capacity` of the projectiles that a player should draw, at its view time, to your
/// array, whose entries have `projectile_size` bytes. `*count` is how many there are in all, so a
/// null array and a capacity of 0 ask for that.
/// Fails with TRUEARC_BAD_STATE for a host, and TRUEARC_BAD_ARGUMENT for a null pointer or a wrong
/// size.
TRUEARC_API truearc_status truearc_player_projectiles(truearc_client* client,
                                                      truearc_projectile* projectiles,
                                                      size_t projectile_size, size_t capacity,
                                                      size_t* count);

// For a host only.

/// The lowest id that a host may choose for a target of its own. Players have the ids below it.
#define TRUEARC_FIRST_HOST_TARGET 0x80000000U

/// The `weapon_count` with which truearc_host_equip leaves a target's weapons as they are.
#define TRUEARC_KEEP_WEAPONS 0xffffffffU

/// Sends the poses of `count` targets, up to 4,096, at once, unreliably and with no verdict. `time`
/// is in nanoseconds on the room's clock, and should be about 100 ms past `room_time`, so that they
/// arrive before their keyframe is fixed. The room ignores poses over 1 s ahead, and those of
/// players unless the game file has `poses = "host"`. The array stays yours.
/// Fails with TRUEARC_BAD_STATE unless the client is a host that is playing, and
/// TRUEARC_BAD_ARGUMENT for a null pointer, or a time, count, eye or yaw out of range.
TRUEARC_API truearc_status truearc_host_move(truearc_client* client, int64_t time,
                                             const truearc_stance* stances, size_t count);

/// Does what truearc_host_move does, and gives each target the posture at the same index of
/// `postures`. Every posture must have the same `size`. With null `postures`, all are upright and
/// at rest. A rider's pose is in its seat's frame. The room ignores a pose with a clip that its
/// target's body lacks.
/// Fails with TRUEARC_BAD_STATE unless the client is a host that is playing, and
/// TRUEARC_BAD_ARGUMENT for a null pointer, or a time, count or field out of range.
TRUEARC_API truearc_status truearc_host_move_bodies(truearc_client* client, int64_t time,
                                                    const truearc_stance* stances,
                                                    const truearc_posture* postures, size_t count);

/// Has a room teleport a player or a target to `stance`, and set its team unless that is 0. A new
/// id from TRUEARC_FIRST_HOST_TARGET on makes a target of the host's own, with the game's player
/// body. Unless `request` is null, it gets the number that the answering verdict will carry. The
/// verdict refuses any other unknown id as "bad_target", and a 257th such target as "room_full".
/// Fails with TRUEARC_BAD_STATE unless the client is a host that is playing, TRUEARC_FULL if too
/// many requests await acknowledgement, and TRUEARC_BAD_ARGUMENT for a null pointer or a field out
/// of range.
TRUEARC_API truearc_status truearc_host_place(truearc_client* client, const truearc_stance* stance,
                                              uint32_t* request);

/// Does what truearc_host_place does, with a body, a posture and a seat. `body` is the id of one of
/// the game's, or TRUEARC_NONE to keep the target's. A null `posture` is upright and at rest. With
/// a `seat`, the stance and the posture are in that seat's frame. With null, a rider leaves its
/// vehicle. The verdict also refuses an unknown body or clip as "bad_body", and an unknown vehicle
/// or bone, a cycle of seats or too high a stack as "bad_seat".
/// Fails with TRUEARC_BAD_STATE unless the client is a host that is playing, TRUEARC_FULL if too
/// many requests await acknowledgement, and TRUEARC_BAD_ARGUMENT for a null client or stance, or a
/// number out of range.
TRUEARC_API truearc_status truearc_host_place_body(truearc_client* client,
                                                   const truearc_stance* stance, uint32_t body,
                                                   const truearc_posture* posture,
                                                   const truearc_seat* seat, uint32_t* request);

/// Has a room remove a target that a host made. Unless `request` is null, it gets the number that
/// the answering verdict will carry. The verdict refuses a player or an unknown id as "bad_target".
/// Fails with TRUEARC_BAD_STATE unless the client is a host that is playing, TRUEARC_FULL if too
/// many requests await acknowledgement, and TRUEARC_BAD_ARGUMENT for a null client.
TRUEARC_API truearc_status truearc_host_remove(truearc_client* client, uint32_t target,
                                               uint32_t* request);

/// Has a room set a player's or a target's team and weapons, which then outrank its token's. `team`
/// is up to 65,535, 0 for no team, or TRUEARC_NONE to keep it. `weapons` is your array of up to 256
/// weapon ids, which is copied, or is ignored if `weapon_count` is TRUEARC_KEEP_WEAPONS. Unless
/// `request` is null, it gets the number that the answering verdict will carry. The verdict refuses
/// an unknown target as "bad_target".
/// Fails with TRUEARC_BAD_STATE unless the client is a host that is playing, TRUEARC_NOT_FOUND for
/// an unknown weapon, TRUEARC_FULL if too many requests await acknowledgement, and
/// TRUEARC_BAD_ARGUMENT for a null pointer, or a team or count out of range.
TRUEARC_API truearc_status truearc_host_equip(truearc_client* client, uint32_t target,
                                              uint32_t team, const uint32_t* weapons,
                                              uint32_t weapon_count, uint32_t* request);

/// Has a room equip a player or a target with the game's body `body`. Unless `request` is null, it
/// gets the number that the answering verdict will carry. The verdict refuses an unknown target as
/// "bad_target", and an unknown body as "bad_body".
/// Fails with TRUEARC_BAD_STATE unless the client is a host that is playing, TRUEARC_FULL if too
/// many requests await acknowledgement, and TRUEARC_BAD_ARGUMENT for a null client or a `body` over
/// 511.
TRUEARC_API truearc_status truearc_host_set_body(truearc_client* client, uint32_t target,
                                                 uint32_t body, uint32_t* request);

/// Has a room overrule a player's or a target's animation with a copy of `*animation`, whose phases
/// then run on with time. With null, the target's own postures count again. Unless `request` is
/// null, it gets the number that the answering verdict will carry. The verdict refuses an unknown
/// target as "bad_target", and a clip that its body lacks as "bad_body".
/// Fails with TRUEARC_BAD_STATE unless the client is a host that is playing, TRUEARC_FULL if too
/// many requests await acknowledgement, and TRUEARC_BAD_ARGUMENT for a null client or a field out
/// of range.
TRUEARC_API truearc_status truearc_host_animate(truearc_client* client, uint32_t target,
                                                const truearc_animation* animation,
                                                uint32_t* request);

/// Has a room take `count` movers, up to TRUEARC_MAX_OBJECT_MOVES, steadily from their last poses
/// to these, which must all have the same `size`. They arrive at `time`, in nanoseconds on the
/// room's clock, and stay there. Their poses for that time or later are dropped first. Unless
/// `request` is null, it gets the number that the answering verdict will carry. The verdict refuses
/// an object that is not movable as "unknown_object", a time over an hour ahead as "bad_time", and
/// a 257th mover in motion, or a 257th waiting pose of one, as "overloaded".
/// Fails with TRUEARC_BAD_STATE unless the client is a host that is playing, TRUEARC_FULL if too
/// many requests await acknowledgement, and TRUEARC_BAD_ARGUMENT for a null pointer, or a time,
/// count or field out of range.
TRUEARC_API truearc_status truearc_host_move_objects(truearc_client* client, int64_t time,
                                                     const truearc_object_pose* poses, size_t count,
                                                     uint32_t* request);

/// Has a room switch a level's object and its pieces on, or off if `is_present` is 0, from its next
/// tick. Use it to open or close a door, or to mend what broke. Unless `request` is null, it gets
/// the number that the answering verdict will carry. The verdict refuses an id that the level lacks
/// as "unknown_object".
/// Fails with TRUEARC_BAD_STATE unless the client is a host that is playing, TRUEARC_FULL if too
/// many requests await acknowledgement, and TRUEARC_BAD_ARGUMENT for a null client.
TRUEARC_API truearc_status truearc_host_set_object(truearc_client* client, uint32_t object,
                                                   int32_t is_present, uint32_t* request);

// For a host that runs rounds. Each call that takes a `request` is a command. Unless that pointer
// is null, it gets the number that the answering verdict will carry. A verdict refuses an unknown
// target as "bad_target". A command fails with TRUEARC_BAD_STATE unless the client is a host that
// is playing, and with TRUEARC_FULL if too many requests await acknowledgement.

/// Has a room make a player or a target TRUEARC_ALIVE, TRUEARC_FROZEN or TRUEARC_DEAD, from its
/// next tick. Shots that it fired before then still fly, even if they arrive later. One that comes
/// back to life does so where it died, unless you place it. The verdict refuses a spectator as
/// "bad_target". Fails as any command does, and with TRUEARC_BAD_ARGUMENT for a null client or any
/// other `state`.
TRUEARC_API truearc_status truearc_host_set_state(truearc_client* client, uint32_t target,
                                                  int32_t state, uint32_t* request);

/// Has a room give each new player `state` from now on, in place of the game file's `join_state`.
/// Fails as any command does, and with TRUEARC_BAD_ARGUMENT for a null client or a `state` that
/// truearc_host_set_state does not take.
TRUEARC_API truearc_status truearc_host_set_join_state(truearc_client* client, int32_t state,
                                                       uint32_t* request);

/// Has a room give a player or a target `rounds` for a weapon, or TRUEARC_UNLIMITED, in place of
/// what it had left. The room counts them down. It refuses a shot with none left as "no_ammo", and
/// one before `ready_at`, in nanoseconds on the room's clock, as "reloading". With 0 or
/// TRUEARC_THIS_TICK, they are ready at once. Until this is called, there is no limit. Fails as any
/// command does, with TRUEARC_NOT_FOUND for an unknown weapon, and with TRUEARC_BAD_ARGUMENT for a
/// null client or a time that is not on the room's clock.
TRUEARC_API truearc_status truearc_host_set_ammo(truearc_client* client, uint32_t target,
                                                 uint32_t weapon, uint32_t rounds, int64_t ready_at,
                                                 uint32_t* request);

/// The `spread` with which truearc_host_set_spread gives a weapon its own spread again.
#define TRUEARC_OWN_SPREAD (-1)

/// Has a room scatter a player's or a target's shots of one weapon over a cone whose half-angle is
/// `spread` degrees, from 0 to 180, or TRUEARC_OWN_SPREAD.
/// Fails as any command does, with TRUEARC_NOT_FOUND for an unknown weapon, and with
/// TRUEARC_BAD_ARGUMENT for a null client or a spread out of range.
TRUEARC_API truearc_status truearc_host_set_spread(truearc_client* client, uint32_t target,
                                                   uint32_t weapon, double spread,
                                                   uint32_t* request);

/// Has a room give a player a speed limit from 0.01 to 10,000 m/s, or with 0, that of its body
/// again. A lower limit counts once the player has heard of it. Fails as any command does, and with
/// TRUEARC_BAD_ARGUMENT for a null client or a speed out of range.
TRUEARC_API truearc_status truearc_host_set_max_speed(truearc_client* client, uint32_t target,
                                                      double max_speed, uint32_t* request);

/// Has a room push a player, as a jump pad or a blast does. For `duration` nanoseconds, up to a
/// minute, the checks on its moves and shots allow `*velocity` on top of its own, within ±10,000
/// m/s on each axis. The player gets TRUEARC_NOTICE_PUSH. A teleport ends its pushes. The verdict
/// refuses a 65th push at once as "overloaded". Fails as any command does, and with
/// TRUEARC_BAD_ARGUMENT for a null pointer or a number out of range.
TRUEARC_API truearc_status truearc_host_push(truearc_client* client, uint32_t target,
                                             const truearc_vec3* velocity, int64_t duration,
                                             uint32_t* request);

/// Has a room begin a new round. Every shot in the air ends with TRUEARC_EVENT_EXPIRE, every object
/// and mover is as the game file has it, and shots that players fired before they heard of this are
/// refused as "round_over". Targets keep their places, states and rounds.
/// Fails as any command does, and with TRUEARC_BAD_ARGUMENT for a null client.
TRUEARC_API truearc_status truearc_host_reset(truearc_client* client, uint32_t* request);

/// Asks a room for the first object, mover or target that `*ray` meets, which the verdict gives.
/// The verdict refuses a time that is too old as "bad_time", and more than 100,000 lines a second
/// as "overloaded". Fails as any command does, and with TRUEARC_BAD_ARGUMENT for a null pointer, a
/// field out of range, or a ray that has a `target`.
TRUEARC_API truearc_status truearc_host_cast_ray(truearc_client* client, const truearc_ray* ray,
                                                 uint32_t* request);

/// Asks a room whether the ray's end, or any part of its `target`, is in sight of its start. If so,
/// the verdict's `is_set` is 0. Otherwise the verdict gives what is in the way: the level, a mover
/// or an obstacle, and never another target. It refuses as truearc_host_cast_ray's does, and a
/// target that had no body at that time as "bad_target". Fails as any command does, and with
/// TRUEARC_BAD_ARGUMENT for a null pointer or a field out of range.
TRUEARC_API truearc_status truearc_host_test_sight(truearc_client* client, const truearc_ray* ray,
                                                   uint32_t* request);

/// Has a room keep a copy of `size` bytes of your game's state, up to TRUEARC_MAX_CHECKPOINT_SIZE,
/// in place of the last. They must reflect every event and game message that you have read. If the
/// host restarts, it gets them back, and then every event and reliable game message that they do
/// not reflect. With a `size` of 0, the room keeps none. Fails as any command does, and with
/// TRUEARC_BAD_ARGUMENT for a null pointer or too many bytes.
TRUEARC_API truearc_status truearc_host_save_checkpoint(truearc_client* client, const void* bytes,
                                                        size_t size, uint32_t* request);

/// Writes the checkpoint that the room had for this host's name, as this connection began, to your
/// buffer, and sets `*size` to its length. Take it up in a new process, before you read any event.
/// Fails with TRUEARC_NOT_FOUND if the room had none, TRUEARC_SHORT_BUFFER if `capacity` is under
/// `*size`, TRUEARC_BAD_STATE unless the client is a host that is playing, and TRUEARC_BAD_ARGUMENT
/// for a null pointer.
TRUEARC_API truearc_status truearc_host_get_checkpoint(truearc_client* client, void* bytes,
                                                       size_t capacity, size_t* size);

/// Writes up to `capacity` of a room's players, spectators and hosts' own targets, in order of id,
/// to your array, whose entries have `info_size` bytes. A command shows here by the time of its
/// verdict.
/// `*count` is how many there are in all, so a null array and a capacity of 0 ask for that.
/// Fails with TRUEARC_BAD_STATE unless the client is a host that is playing, and
/// TRUEARC_BAD_ARGUMENT for a null pointer or a wrong size.
TRUEARC_API truearc_status truearc_host_targets(truearc_client* client, truearc_target_info* infos,
                                                size_t info_size, size_t capacity, size_t* count);

/// Does what truearc_client_weapon does, with the `is_held`, `spread`, `rounds` and `ready_at` of
/// one of the targets that truearc_host_targets gives. Fails with TRUEARC_NOT_FOUND for an unknown
/// target or weapon, TRUEARC_BAD_STATE unless the client is a host that is playing, and
/// TRUEARC_BAD_ARGUMENT for a null pointer or a wrong size.
TRUEARC_API truearc_status truearc_host_weapon(truearc_client* client, uint32_t target,
                                               uint32_t weapon, truearc_weapon_info* info,
                                               size_t info_size);

// ---- Defaults -----------------------------------------------------------------------------------
// They are inline, so that each `size` is that of the header you compiled with.

#ifdef __cplusplus
/// Declares a zeroed struct in C++. It is private to this header, which undefines it again.
#define TRUEARC_ZEROED(type, name) type name = {}
#else
/// Declares a zeroed struct in C. It is private to this header, which undefines it again.
#define TRUEARC_ZEROED(type, name) type name = {0}
#endif

/// Returns a truearc_air with its `size` set: Earth's gravity, and still air at sea level and
/// 15 °C.
static inline truearc_air truearc_default_air(void) {
  TRUEARC_ZEROED(truearc_air, air);
  air.size = sizeof air;
  air.gravity.y = -9.80665;
  air.temperature = 288.15;
  air.pressure = 101325;
  return air;
}

/// Returns a truearc_material with its `size` set, which blocks every layer, and cannot be
/// penetrated or broken.
static inline truearc_material truearc_default_material(void) {
  TRUEARC_ZEROED(truearc_material, material);
  material.size = sizeof material;
  material.blocks = UINT32_MAX;
  material.strength = material.breaks_at = HUGE_VAL;
  material.restitution = material.friction = 1;
  return material;
}

/// Returns a truearc_weapon with its `size` set, which fires one penetrating round with no drag.
/// Set its `mass`, `impulse` and `diameter` before adding it to a builder.
static inline truearc_weapon truearc_default_weapon(void) {
  TRUEARC_ZEROED(truearc_weapon, weapon);
  weapon.size = sizeof weapon;
  weapon.layer = TRUEARC_LAYER_BULLET;
  weapon.pellets = 1;
  weapon.rewind = TRUEARC_REWIND_TIMELINE;
  weapon.inherit = weapon.min_power = weapon.gravity_scale = weapon.max_catch_up = 1;
  weapon.restitution = 0.5;
  weapon.friction = 0.3;
  weapon.lifetime = 10;
  weapon.rate = 600;
  weapon.fuse = HUGE_VAL;
  weapon.navigation = 4;
  return weapon;
}

/// Returns an empty truearc_mesh with its `size` set, for packed float vertices and anticlockwise
/// triangles of material 0.
static inline truearc_mesh truearc_default_mesh(void) {
  TRUEARC_ZEROED(truearc_mesh, mesh);
  mesh.size = sizeof mesh;
  return mesh;
}

/// Returns a truearc_shot with its `size` set: of weapon 0 at full power, in the coming tick, with
/// no shooter, team, lock or lag. Set at least its `direction`.
static inline truearc_shot truearc_default_shot(void) {
  TRUEARC_ZEROED(truearc_shot, shot);
  shot.size = sizeof shot;
  shot.power = 1;
  shot.lock = shot.shooter = TRUEARC_NONE;
  shot.time = TRUEARC_THIS_TICK;
  return shot;
}

/// Returns a truearc_order with its `size` set, for shot 0 to detonate now.
static inline truearc_order truearc_default_order(void) {
  TRUEARC_ZEROED(truearc_order, order);
  order.size = sizeof order;
  order.time = TRUEARC_THIS_TICK;
  return order;
}

/// Returns a truearc_preview with its `size` and `event_size` set, points 0.02 s apart and no
/// horizon. Give it your buffers and their capacities.
static inline truearc_preview truearc_default_preview(void) {
  TRUEARC_ZEROED(truearc_preview, preview);
  preview.size = sizeof preview;
  preview.event_size = sizeof(truearc_event);
  preview.interval = 0.02;
  preview.horizon = HUGE_VAL;
  return preview;
}

/// Returns a truearc_aim with its `size` set, for the shortest flight of weapon 0 at full power,
/// with shooter and target at rest. Set its `from` and `at`.
static inline truearc_aim truearc_default_aim(void) {
  TRUEARC_ZEROED(truearc_aim, aim);
  aim.size = sizeof aim;
  return aim;
}

/// Returns a truearc_animation for the rest pose: no clip, and every joint at 0.
static inline truearc_animation truearc_default_animation(void) {
  TRUEARC_ZEROED(truearc_animation, animation);
  animation.clip = animation.to_clip = TRUEARC_NONE;
  return animation;
}

/// Returns a truearc_object_pose with its `size` set, which is where the level has the object. Set
/// its `object`.
static inline truearc_object_pose truearc_default_object_pose(void) {
  TRUEARC_ZEROED(truearc_object_pose, pose);
  pose.size = sizeof pose;
  pose.rotation[3] = 1;
  return pose;
}

/// Returns a truearc_match_options with its `size` set, for the game's tick rate, up to a million
/// projectiles and no log.
static inline truearc_match_options truearc_default_match_options(void) {
  TRUEARC_ZEROED(truearc_match_options, options);
  options.size = sizeof options;
  return options;
}

/// Returns a truearc_target with its `size` set, an id of 0, no team, and the game's player body.
static inline truearc_target truearc_default_target(void) {
  TRUEARC_ZEROED(truearc_target, target);
  target.size = sizeof target;
  return target;
}

/// Returns a truearc_pose with its `size` set: at the origin and unrotated, as the coming tick
/// ends.
static inline truearc_pose truearc_default_pose(void) {
  TRUEARC_ZEROED(truearc_pose, pose);
  pose.size = sizeof pose;
  pose.time = TRUEARC_THIS_TICK;
  pose.rotation[3] = 1;
  return pose;
}

/// Returns a truearc_ticket with its `size` set, for a player in the room "default" with every
/// weapon and no team. Set its `server` and `player`.
static inline truearc_ticket truearc_default_ticket(void) {
  TRUEARC_ZEROED(truearc_ticket, ticket);
  ticket.size = sizeof ticket;
  return ticket;
}

/// Returns a truearc_client_options with its `size` set, for a thin player with no log. Set its
/// `token`.
static inline truearc_client_options truearc_default_client_options(void) {
  TRUEARC_ZEROED(truearc_client_options, options);
  options.size = sizeof options;
  return options;
}

/// Returns a truearc_posture with its `size` set: upright, and in the rest pose.
static inline truearc_posture truearc_default_posture(void) {
  TRUEARC_ZEROED(truearc_posture, posture);
  posture.size = sizeof posture;
  posture.animation = truearc_default_animation();
  return posture;
}

/// Returns a truearc_ray with its `size` set, in the bullets' layer and at the present. Set its
/// `from` and `to`.
static inline truearc_ray truearc_default_ray(void) {
  TRUEARC_ZEROED(truearc_ray, ray);
  ray.size = sizeof ray;
  ray.layers = TRUEARC_LAYER_BULLET;
  ray.time = TRUEARC_THIS_TICK;
  ray.ignored = ray.target = TRUEARC_NONE;
  return ray;
}

#undef TRUEARC_ZEROED

#ifdef __cplusplus
}
#endif

#endif
