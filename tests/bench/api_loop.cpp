#include "tests/bench/api_loop.hpp"

#include <stdexcept>

#include <truearc.h>

namespace truearc {
namespace {

constexpr std::size_t kItemsInCall = 128;

void check(truearc_status status) {
  if (status != TRUEARC_OK) throw std::runtime_error(truearc_last_error());
}

std::shared_ptr<truearc_game> build_game(const Rounds& rounds) {
  truearc_builder* builder = nullptr;
  check(truearc_builder_create(nullptr, &builder));
  const std::shared_ptr<truearc_builder> owner(builder, truearc_builder_destroy);
  std::vector<std::uint32_t> corners;
  for (const Face& face : rounds.mesh.faces)
    corners.insert(corners.end(), face.corners.begin(), face.corners.end());
  truearc_mesh mesh = truearc_default_mesh();
  mesh.flags = TRUEARC_MESH_DOUBLES;
  mesh.vertices = rounds.mesh.vertices.data();
  mesh.vertex_stride = sizeof(Vec3);
  mesh.vertex_count = static_cast<std::uint32_t>(rounds.mesh.vertices.size());
  mesh.corners = corners.data();
  mesh.triangle_count = static_cast<std::uint32_t>(rounds.mesh.faces.size());
  const truearc_material material = truearc_default_material();
  check(truearc_builder_add_material(builder, "wall", &material, &mesh.material));
  check(truearc_builder_add_mesh(builder, "level", &mesh, nullptr));

  truearc_weapon weapon = truearc_default_weapon();
  weapon.mass = rounds.weapon().mass;
  weapon.impulse = rounds.weapon().impulse;
  weapon.drag = raw(rounds.weapon().drag);
  weapon.bc = rounds.weapon().bc;
  weapon.on_hit = TRUEARC_ON_HIT_STOP;
  weapon.lifetime = rounds.weapon().usual_lifetime();
  check(truearc_builder_add_weapon(builder, "rifle", &weapon, nullptr));
  truearc_game* game = nullptr;
  check(truearc_builder_build(builder, &game));
  return {game, truearc_game_destroy};
}

class ApiLoop final : public Contestant {
 public:
  ApiLoop(const Rounds& rounds, const truearc_game* game) : rounds_(rounds) {
    truearc_match_options options = truearc_default_match_options();
    options.max_projectiles = rounds.live;
    options.muted_events = 1U << TRUEARC_EVENT_LAUNCH;
    truearc_match* match = nullptr;
    check(truearc_match_create(game, &options, &match));
    match_.reset(match, truearc_match_destroy);
    shots_.fill(truearc_default_shot());
    while (ticks_ <= Rounds::kRampTicks) tick();
  }

  std::uint64_t tick() override {
    for (const std::size_t wanted = rounds_.live_after(++ticks_); flying_ < wanted;)
      fire(std::min(wanted - flying_, kItemsInCall));
    check(truearc_match_step(match_.get()));
    std::uint64_t stops = 0;
    for (std::size_t count = kItemsInCall; count == kItemsInCall;
         flying_ -= count) {  // Each is an ending.
      check(truearc_match_read_events(match_.get(), events_.data(), sizeof events_[0], kItemsInCall,
                                      &count));
      stops += std::ranges::count(std::span(events_).first(count), TRUEARC_EVENT_STOP,
                                  &truearc_event::kind);
    }
    return stops;
  }

 private:
  void fire(std::size_t count) {
    for (truearc_shot& shot : std::span(shots_).first(count)) {
      const auto& [from, direction] = rounds_.aims[next_aim_];
      if (++next_aim_ == rounds_.aims.size()) next_aim_ = 0;
      shot.from = {from[0], from[1], from[2]};
      shot.direction = {direction[0], direction[1], direction[2]};
    }
    check(truearc_match_fire_many(match_.get(), shots_.data(), sizeof shots_[0], count, nullptr));
    flying_ += count;
  }

  const Rounds& rounds_;
  std::shared_ptr<truearc_match> match_;
  std::size_t ticks_ = 0;
  std::size_t flying_ = 0;
  std::size_t next_aim_ = 0;
  std::array<truearc_shot, kItemsInCall> shots_{};
  std::array<truearc_event, kItemsInCall> events_{};
};

}  // namespace

Side api_loop(const Rounds& rounds) {
  return {[&rounds, game = build_game(rounds)] {
            return std::make_unique<ApiLoop>(rounds, game.get());
          },
          rounds.live};
}

}  // namespace truearc
