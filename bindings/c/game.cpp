#include "bindings/c/game.hpp"

#include <array>

#include "bindings/c/shots.hpp"
#include "sim/flight/aim.hpp"
#include "sim/match/baked_game.hpp"
#include "sim/math/state_io.hpp"

namespace truearc::capi {
namespace {

Names names_in(const truearc_game* handle, std::uint32_t id, std::int32_t list) {
  if (handle == nullptr || id >= handle->shared->body_count()) return {};
  const Body& body = handle->shared->body(id_at<BodyId>(id));
  switch (list) {
    case TRUEARC_PARTS: return Names(body.parts);
    case TRUEARC_BONES: return Names(body.bones());
    case TRUEARC_JOINTS: return Names(body.joints());
    case TRUEARC_CLIPS: return Names(body.clips());
    default: return {};
  }
}

Names names_in(const truearc_game* handle, std::int32_t list) {
  if (handle == nullptr) return {};
  const Game& game = *handle->shared;
  switch (list) {
    case TRUEARC_WEAPONS: return Names(game.rules.weapons);
    case TRUEARC_MATERIALS: return Names(game.world.materials());
    case TRUEARC_OBJECTS: return Names(game.world.objects().names());
    case TRUEARC_BODIES: return Names(game);
    default: return names_in(handle, TRUEARC_PLAYER_BODY, list);
  }
}

AimProblem problem_of(const Rules& rules, const truearc_aim& aim) {
  const WeaponId weapon = checked_weapon(rules, aim.weapon);
  return {weapon,
          checked_vector("from", aim.from, kMaxCoordinate),
          checked_vector("at", aim.at, kMaxCoordinate),
          checked_vector("shooter_velocity", aim.shooter_velocity, kMaxSpeed),
          checked_vector("target_velocity", aim.target_velocity, kMaxSpeed),
          aim.is_high != 0,
          aim.power == 0 ? 1 : in_range("power", aim.power, rules.weapon(weapon).min_power, 1)};
}

}  // namespace

truearc_status Names::find(std::int32_t list, const char* name, std::uint32_t* id) const {
  constexpr std::array kKinds{"weapon", "material", "part",  "object",
                              "body",   "bone",     "joint", "clip"};
  in_range("list", list, 0, kKinds.size() - 1);
  const std::string_view wanted = text_of(name, "name");
  for (pointee(id, "id") = 0; *id < count_; ++*id) {
    if (name_at_(things_, *id) == wanted) return TRUEARC_OK;
  }
  *id = TRUEARC_NONE;
  return decline(TRUEARC_NOT_FOUND,
                 std::string("there is no ") + kKinds.at(list) + " named '" + name + "'");
}

truearc_status Names::find_in(const Names& bodies, std::uint32_t body, std::int32_t list,
                              const char* name, std::uint32_t* id) const {
  require(list == TRUEARC_PARTS || (list >= TRUEARC_BONES && list <= TRUEARC_CLIPS),
          "'list' must be a body's parts, bones, joints or clips");
  if (body < bodies.count()) return find(list, name, id);
  pointee(id, "id") = TRUEARC_NONE;
  return decline(TRUEARC_NOT_FOUND, "there is no body " + std::to_string(body));
}

void require_clip(const Names& bodies, std::uint32_t body, const Names& clips, std::uint32_t clip) {
  if (body >= bodies.count()) fail(TRUEARC_NOT_FOUND, "there is no body " + std::to_string(body));
  if (clip >= clips.count())
    fail(TRUEARC_NOT_FOUND, "the body has no clip " + std::to_string(clip));
}

}  // namespace truearc::capi

using namespace truearc::capi;

void truearc_game_destroy(truearc_game* game) { delete game; }

truearc_status truearc_game_bake(const truearc_game* game, void* bytes, size_t capacity,
                                 size_t* size) {
  return guarded([&] { return write_bytes(bake(game_of(game)), bytes, capacity, size); });
}

truearc_status truearc_game_unbake(const void* bytes, size_t size, truearc_game** game) {
  return create(game, [&] {
    try {
      return handle_of(truearc::unbake(bytes_of(bytes, size)));
    } catch (const truearc::BadState& fault) {
      fail(TRUEARC_BAD_DATA, std::string("the baked game is refused: ") + fault.what());
    }
  });
}

uint32_t truearc_game_count(const truearc_game* game, int32_t list) {
  return names_in(game, list).count();
}

const char* truearc_game_name(const truearc_game* game, int32_t list, uint32_t id) {
  return names_in(game, list).at(id);
}

truearc_status truearc_game_find(const truearc_game* game, int32_t list, const char* name,
                                 uint32_t* id) {
  return guarded([&] {
    // A level may have very many objects, so they have an index.
    const truearc::Objects& objects = pointee(game, "game").shared->world.objects();
    const auto named = objects.named(text_of(name, "name"));
    if (list != TRUEARC_OBJECTS || named.empty()) return names_in(game, list).find(list, name, id);
    pointee(id, "id") = raw(named.front());
    return truearc_status{TRUEARC_OK};
  });
}

uint32_t truearc_game_count_in(const truearc_game* game, uint32_t body, int32_t list) {
  return names_in(game, body, list).count();
}

const char* truearc_game_name_in(const truearc_game* game, uint32_t body, int32_t list,
                                 uint32_t id) {
  return names_in(game, body, list).at(id);
}

truearc_status truearc_game_find_in(const truearc_game* game, uint32_t body, int32_t list,
                                    const char* name, uint32_t* id) {
  return guarded([&] {
    return names_in(game, body, list).find_in(Names(game_of(game)), body, list, name, id);
  });
}

truearc_status truearc_game_clip_length(const truearc_game* game, uint32_t body, uint32_t clip,
                                        double* seconds) {
  return guarded([&] {
    require_clip(Names(game_of(game)), body, names_in(game, body, TRUEARC_CLIPS), clip);
    pointee(seconds, "seconds") =
        game_of(game).body(truearc::id_at<truearc::BodyId>(body)).clips()[clip].length;
  });
}

truearc_status truearc_game_object(const truearc_game* game, uint32_t id, truearc_object_info* info,
                                   size_t info_size) {
  return guarded([&] {
    const truearc::World& world = game_of(game).world;
    if (id >= world.objects().size())
      fail(TRUEARC_NOT_FOUND, "there is no object " + std::to_string(id));
    const truearc::ObjectId whole = world.objects().whole_of(truearc::ObjectId{id});
    const truearc::Bounds& box = world.bounds(truearc::ObjectId{id});
    truearc_object_info ours{raw(whole), std::ranges::binary_search(world.mesh().absent, whole)};
    if (!box.empty()) std::tie(ours.min, ours.max) = std::pair(to_c(box.min), to_c(box.max));
    const std::optional<truearc::ObjectId> mover = world.mover_of(truearc::ObjectId{id});
    ours.mover = mover ? raw(*mover) : TRUEARC_NONE;
    write_struct(ours, info, info_size, "info");
  });
}

truearc_status truearc_game_hashes(const truearc_game* game, uint64_t* rules, uint64_t* level) {
  return guarded([&] {
    const truearc::Fingerprint fingerprint = fingerprint_of(game_of(game));
    set_if_wanted(rules, fingerprint.rules);
    set_if_wanted(level, fingerprint.level);
  });
}

truearc_status truearc_game_aim(const truearc_game* game, truearc_aim* aim) {
  return guarded([&]() -> truearc_status {
    const truearc::Rules& rules = game_of(game).rules;
    truearc_aim ours = read_struct(aim, "aim");
    const auto solution = solve_aim(rules, game_of(game).world, problem_of(rules, ours));
    if (!solution) return decline(TRUEARC_NOT_FOUND, "the target is out of reach");
    ours.obstacle = solution->obstacle ? event_to_c(*solution->obstacle).object : TRUEARC_NONE;
    ours.direction = to_c(solution->direction);
    ours.age = solution->age;
    write_back(ours, aim);
    return TRUEARC_OK;
  });
}
