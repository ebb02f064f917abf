#include "sim/match/match.hpp"

#include <utility>

#include "bindings/c/bodies.hpp"
#include "bindings/c/float_mode.hpp"
#include "bindings/c/game.hpp"
#include "bindings/c/match_events.hpp"
#include "bindings/c/shots.hpp"
#include "sim/flight/launch.hpp"
#include "sim/world/world_state.hpp"

struct truearc_match {
  enum class State : std::uint8_t {
    kIdle,
    kStepping,
    kDoomed,  ///< A callback has destroyed it, and the step has yet to return.
    kBroken,  ///< An exception left a tick half run.
  };

  truearc_match(const truearc_game& of, const truearc::MatchOptions& options, truearc_log logger)
      : game(of.shared), match(*game, options), log(logger) {}

  std::shared_ptr<const truearc::Game> game;
  truearc::Match match;
  truearc_log log;
  State state = State::kIdle;
  truearc::capi::MatchEvents unread;
  std::optional<truearc::Previewer> previewer;  ///< Made when it is first needed.
  bool has_bad_ruling = false;

  // Scratch, kept for its memory.
  std::vector<truearc::ProjectileState> states;
  std::vector<std::byte> saved;
  std::vector<truearc::Transform> part_poses;
};

namespace truearc::capi {
namespace {

using HandleState = truearc_match::State;

static_assert(TRUEARC_CARRY_ON == raw(Ruling::kCarryOn) && TRUEARC_STOP == raw(Ruling::kStop));

// Of a pose or a shot. It catches a time from another clock, such as 1970's.
constexpr Duration kFurthestAhead = std::chrono::hours{24};

template <typename Handle>
Handle& idle(Handle* handle) {
  const HandleState state = pointee(handle, "match").state;
  if (state == HandleState::kBroken)
    fail(TRUEARC_BAD_STATE, "an earlier step failed halfway, so this match can only be destroyed");
  if (state != HandleState::kIdle) fail(TRUEARC_BAD_STATE, "a callback may not call its own match");
  return *handle;
}

MatchOptions options_of(const Game& game, const truearc_match_options& options) {
  MatchOptions ours{.tick_rate = game.tick_rate, .muted_events = options.muted_events};
  if (options.tick_rate != 0) {
    ours.tick_rate =
        static_cast<int>(in_range("tick_rate", options.tick_rate, kMinTickRate, kMaxTickRate));
  }
  if (options.max_projectiles != 0) {
    ours.max_projectiles = static_cast<std::size_t>(
        in_range("max_projectiles", static_cast<double>(options.max_projectiles), 1, 1e8));
  }
  return ours;
}

Instant pose_time(const Match& match, std::int64_t time) {
  const Instant ours = time == TRUEARC_THIS_TICK ? match.next_tick_end() : Instant{time};
  require(ours >= -kFurthestAhead && ours <= match.now() + kFurthestAhead,
          "a pose's 'time' must be on the match's clock, and at most a day ahead");
  return ours;
}

void require_seat(const Match& match, TargetId rider, const Seat& seat) {
  const Target* vehicle = match.find_target(seat.vehicle);
  if (vehicle == nullptr)
    fail(TRUEARC_NOT_FOUND, "there is no vehicle " + std::to_string(raw(seat.vehicle)));
  if (seat.bone != kBodyFrame && raw(seat.bone) >= vehicle->body().bones().size())
    fail(TRUEARC_NOT_FOUND, "the vehicle has no bone " + std::to_string(raw(seat.bone)));
  // The check visits every target, so a rider that keeps its vehicle is spared it.
  const Target* seated = match.find_target(rider);
  if (seated != nullptr && seated->last_pose().seat.vehicle == seat.vehicle) return;
  require(match.can_seat(rider, seat.vehicle),
          "that 'seat' would make a cycle, or put more than 3 vehicles under a rider");
}

Keyframe pose_of(const Match& match, TargetId target, const Body& body,
                 const truearc_pose* theirs) {
  const truearc_pose pose = read_struct(theirs, "pose");
  const Keyframe key{
      .time = pose_time(match, pose.time),
      .position = checked_vector("position", pose.position, kMaxCoordinate),
      .rotation = checked_rotation(pose.rotation),
      .is_teleport = pose.is_teleport != 0,
      .animation = pose.animation == nullptr ? Animation{} : checked_animation(*pose.animation),
      .seat = checked_seat(pose.seat)};
  require_clips(key.animation, body.clips().size());
  if (key.seat.is_taken()) require_seat(match, target, key.seat);
  return key;
}

/// Says why a target or a mover did not take a pose that is itself valid.
[[noreturn]] void refuse_pose(const Target& target, Instant time) {
  const std::string subject =
      (target.is_mover() ? "mover " : "target ") + std::to_string(raw(target.id()));
  if (time < target.last_pose().time) fail(TRUEARC_BAD_ARGUMENT, subject + " has a later pose");
  fail(TRUEARC_FULL, subject + " has 65,536 poses already");
}

/// The match checks the launch as it takes it, so a shot that is good is checked only once.
truearc_status fire(truearc_match& self, const truearc_shot& shot, Instant now) {
  const Shot ours{ShotId{shot.id},
                  TargetId{shot.shooter},
                  launch_of(self.game->rules, shot),
                  shot.time == TRUEARC_THIS_TICK ? now : Instant{shot.time},
                  shot.seed,
                  Team{shot.team},
                  Duration{shot.lag}};
  require(ours.time >= now - kHistory && ours.time <= now + kFurthestAhead,
          "a shot's 'time' must be on the match's clock, from 1 s ago to a day ahead");
  require(ours.lag >= Duration{} && ours.lag <= kHistory, "'lag' must be from 0 to 1 s");
  if (self.match.fire(ours) == FireResult::kFired) return TRUEARC_OK;
  checked_launch(self.game->rules, ours.launch);
  return decline(TRUEARC_FULL, "the match has its 'max_projectiles'");
}

truearc_status no_such_target(std::uint32_t target) {
  return decline(TRUEARC_NOT_FOUND, "there is no target " + std::to_string(target));
}

Ruling ask_for_ruling(truearc_match& self, truearc_contact_fn callback, void* user,
                      const ContactQuery& query) {
  if (self.state == HandleState::kDoomed) return query.ruling;
  truearc_contact contact{.size = sizeof contact, .ruling = raw(query.ruling)};
  set_flight(contact, query.tag, query.arrival);
  set_contact(contact, query.contact);
  const DefaultFloatMode undoes_any_change;
  const std::int32_t ruling = callback(user, &contact);
  if (ruling >= TRUEARC_DEFLECT && ruling <= TRUEARC_STOP) return static_cast<Ruling>(ruling);
  self.has_bad_ruling = true;
  return query.ruling;
}

void warn_of_tick(const truearc_match& self, const char* problem) {
  if (self.state == HandleState::kDoomed) return;
  write_log(self.log, TRUEARC_LOG_WARNING,
            "tick " + std::to_string(self.match.tick()) + ": " + problem);
}

void run_tick(truearc_match& self) {
  Match& match = self.match;
  const std::uint64_t imbalances = match.imbalances();
  const std::uint64_t limits_reached = match.limits_reached();
  self.unread.step(match);
  if (std::exchange(self.has_bad_ruling, false))
    warn_of_tick(self, "the contact callback returned no ruling, so the data's stood");
  if (match.imbalances() > imbalances) warn_of_tick(self, "the momentum ledger did not balance");
  if (limits_reached == 0 && match.limits_reached() > 0)
    warn_of_tick(self, "a projectile ran out of work for its step; later ones are only counted");
}

}  // namespace
}  // namespace truearc::capi

using namespace truearc::capi;

truearc_status truearc_match_create(const truearc_game* game, const truearc_match_options* options,
                                    truearc_match** match) {
  return create(match, [&] {
    const auto ours =
        options == nullptr ? truearc_match_options{} : read_struct(options, "options");
    const truearc::MatchOptions checked = options_of(game_of(game), ours);
    return std::make_unique<truearc_match>(*game, checked, ours.log);
  });
}

void truearc_match_destroy(truearc_match* match) {
  if (match == nullptr || match->state == HandleState::kDoomed) return;
  if (match->state == HandleState::kStepping) {
    match->state = HandleState::kDoomed;
  } else {
    delete match;
  }
}

truearc_status truearc_match_get_info(const truearc_match* match, truearc_match_info* info,
                                      size_t info_size) {
  return guarded([&] {
    const truearc::Match& ours = idle(match).match;
    write_struct<truearc_match_info>(
        {ours.tick(), ours.now().count(), ours.next_tick_end().count(), ours.projectiles(),
         match->unread.size(), ours.limits_reached(), ours.imbalances()},
        info, info_size, "info");
  });
}

truearc_status truearc_match_add_target(truearc_match* match, const truearc_target* target,
                                        const truearc_pose* pose) {
  return guarded([&] {
    const truearc::Game& game = *idle(match).game;
    const truearc_target ours = read_struct(target, "target");
    require(ours.id != TRUEARC_NONE, "a target's 'id' may not be TRUEARC_NONE");
    const truearc::TargetId id{ours.id};
    if (match->match.has_target(id))
      fail(TRUEARC_BAD_ARGUMENT, "target " + std::to_string(ours.id) + " is there already");
    truearc::Body body = checked_body(game, ours);
    const truearc::Keyframe key = pose_of(match->match, id, body, pose);
    if (!match->match.add_target(id, std::move(body), key, truearc::Team{ours.team}))
      fail(TRUEARC_FULL, "the match has its 4,096 targets");
  });
}

truearc_status truearc_match_move_target(truearc_match* match, uint32_t target,
                                         const truearc_pose* pose) {
  return guarded([&]() -> truearc_status {
    truearc::Match& ours = idle(match).match;
    const truearc::Target* moved = ours.find_target(truearc::TargetId{target});
    if (moved == nullptr) return no_such_target(target);
    const truearc::Keyframe key = pose_of(ours, moved->id(), moved->body(), pose);
    if (!ours.move_target(moved->id(), key)) refuse_pose(*moved, key.time);
    return TRUEARC_OK;
  });
}

truearc_status truearc_match_parts(truearc_match* match, uint32_t target, int64_t time,
                                   truearc_part_pose* parts, size_t part_size, size_t capacity,
                                   size_t* count) {
  set_if_wanted<size_t>(count, 0);
  return guarded([&]() -> truearc_status {
    const truearc::Match& ours = idle(match).match;
    const truearc::Target* found = ours.find_target(truearc::TargetId{target});
    if (found == nullptr) return no_such_target(target);
    const truearc::Instant when = pose_time(ours, time);
    require(when >= ours.now() - truearc::kHistory, "'time' must be at most 1 s ago");
    const double seconds = truearc::to_seconds(when);
    const truearc::TargetMotion motion = ours.objects().motion_from(*found, seconds);
    std::vector<truearc::Transform>& poses = match->part_poses;
    poses.clear();
    const auto keep = [&](size_t /*index*/, const truearc::Part& /*part*/,
                          const truearc::Transform& pose) { poses.push_back(pose); };
    if (motion.is_placed()) motion.for_each_part(seconds, keep);
    write_parts(found->body(), poses, {parts, part_size, capacity, "parts"}, count);
    return TRUEARC_OK;
  });
}

truearc_status truearc_match_set_team(truearc_match* match, uint32_t target, uint32_t team) {
  return guarded([&] {
    const bool is_there =
        idle(match).match.set_team(truearc::TargetId{target}, truearc::Team{team});
    return is_there ? TRUEARC_OK : no_such_target(target);
  });
}

truearc_status truearc_match_remove_target(truearc_match* match, uint32_t target) {
  return guarded([&]() -> truearc_status {
    if (!idle(match).match.has_target(truearc::TargetId{target})) return no_such_target(target);
    match->match.remove_target(truearc::TargetId{target});
    return TRUEARC_OK;
  });
}

truearc_status truearc_match_set_object(truearc_match* match, uint32_t object, int32_t is_present) {
  return guarded([&] {
    truearc::Match& ours = idle(match).match;
    if (!ours.set_object(truearc::ObjectId{object}, is_present != 0, ours.tick() + 1))
      fail(TRUEARC_NOT_FOUND, "there is no object " + std::to_string(object));
  });
}

truearc_status truearc_match_move_object(truearc_match* match, int64_t time,
                                         const truearc_object_pose* pose) {
  return guarded([&] {
    truearc::Match& ours = idle(match).match;
    const truearc::World& world = ours.game().world;
    const truearc::ObjectMove move = checked_move(read_struct(pose, "pose"), pose_time(ours, time));
    if (pose->object >= world.objects().size())
      fail(TRUEARC_NOT_FOUND, "there is no object " + std::to_string(pose->object));
    const std::optional<truearc::ObjectId> mover = world.mover_of(move.object);
    if (!mover)
      fail(TRUEARC_BAD_ARGUMENT,
           "the object '" + world.objects().name(move.object) + "' is not movable");
    if (!ours.move_object(move.object, move.pose))
      refuse_pose(*ours.objects().find_mover(*mover), move.pose.time);
  });
}

truearc_status truearc_match_set_contact_callback(truearc_match* match, truearc_contact_fn callback,
                                                  void* user) {
  return guarded([&] {
    if (callback == nullptr) return idle(match).match.set_contact_callback({});
    idle(match).match.set_contact_callback([match, callback, user](const auto& query) {
      return ask_for_ruling(*match, callback, user, query);
    });
  });
}

truearc_status truearc_match_fire(truearc_match* match, const truearc_shot* shot) {
  return guarded([&] {
    truearc_match& self = idle(match);
    return fire(self, read_struct(shot, "shot"), self.match.now());
  });
}

truearc_status truearc_match_order(truearc_match* match, const truearc_order* order) {
  return guarded([&]() -> truearc_status {
    truearc::Match& ours = idle(match).match;
    truearc::Order given = checked_order(read_struct(order, "order"));
    if (order->time == TRUEARC_THIS_TICK) given.time = ours.now();
    require(
        given.time >= ours.now() - truearc::kHistory && given.time <= ours.now() + kFurthestAhead,
        "an order's 'time' must be on the match's clock, from 1 s ago to a day ahead");
    if (ours.order(given)) return TRUEARC_OK;
    return decline(TRUEARC_FULL, "a million orders wait for their time");
  });
}

truearc_status truearc_match_fire_many(truearc_match* match, const truearc_shot* shots,
                                       size_t shot_size, size_t count, size_t* fired) {
  size_t done = 0;
  const truearc_status status = guarded([&]() -> truearc_status {
    truearc_match& self = idle(match);
    check_size(shot_size, kFirstSize<truearc_shot>, "shots");
    require(count == 0 || pointee(shots, "shots").size == shot_size,
            "each shot's 'size' must be 'shot_size'");
    const truearc::Instant now = self.match.now();
    for (; done < count; ++done) {
      const bool is_ours = shot_size == sizeof(truearc_shot) && shots[done].size == shot_size;
      const truearc_status result = is_ours ? fire(self, shots[done], now)
                                            : fire(self, read_entry(shots, done, "shots"), now);
      if (result != TRUEARC_OK) return result;
    }
    return TRUEARC_OK;
  });
  set_if_wanted(fired, done);
  return status;
}

truearc_status truearc_match_step(truearc_match* match) {
  bool has_begun = false;
  const truearc_status status = guarded([&] {
    if (idle(match).unread.is_full()) fail(TRUEARC_FULL, "a million events wait to be read");
    has_begun = true;
    match->state = HandleState::kStepping;
    run_tick(*match);
  });
  if (has_begun && match->state == HandleState::kDoomed) {
    delete match;
  } else if (has_begun) {
    match->state = status == TRUEARC_OK ? HandleState::kIdle : HandleState::kBroken;
  }
  return status;
}

truearc_status truearc_match_read_events(truearc_match* match, truearc_event* events,
                                         size_t event_size, size_t capacity, size_t* count) {
  set_if_wanted<size_t>(count, 0);
  return guarded([&] { idle(match).unread.read({events, event_size, capacity, "events"}, count); });
}

truearc_status truearc_match_projectiles(truearc_match* match, truearc_projectile* projectiles,
                                         size_t projectile_size, size_t capacity, size_t* count) {
  return guarded([&] {
    truearc_match& self = idle(match);
    self.match.sample(self.states);
    write_projectiles(self.states, {projectiles, projectile_size, capacity, "projectiles"}, count);
  });
}

truearc_status truearc_match_preview(truearc_match* match, const truearc_shot* shot,
                                     truearc_preview* preview) {
  return guarded([&] {
    const truearc::Game& game = *idle(match).game;
    const truearc_shot theirs = read_struct(shot, "shot");
    truearc::Shot ours{.shooter = truearc::TargetId{theirs.shooter},
                       .launch = checked_launch(game.rules, theirs),
                       .time = match->match.now()};
    ours.launch.shooter_velocity = inherited_velocity(match->match.objects(), ours);
    PreviewOutput output(preview);
    auto& previewer = match->previewer;
    if (!previewer) previewer.emplace(game.rules, game.world, &match->match.objects());
    output.write(previewer->preview(ours.launch, output.options(), ours.shooter));
  });
}

truearc_status truearc_match_save(truearc_match* match, void* bytes, size_t capacity,
                                  size_t* size) {
  return guarded([&] {
    truearc_match& self = idle(match);
    self.match.save(self.saved);
    return write_bytes(self.saved, bytes, capacity, size);
  });
}

truearc_status truearc_match_restore(truearc_match* match, const void* bytes, size_t size) {
  return guarded([&] {
    if (const auto problem = idle(match).match.restore(bytes_of(bytes, size)))
      fail(TRUEARC_BAD_DATA, *problem);
    match->unread.clear();
    match->previewer.reset();  // It watched the objects of the state that is gone.
  });
}
