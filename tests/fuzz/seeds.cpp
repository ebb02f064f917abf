// Usage: fuzz-seeds FOLDER
// Writes a first corpus for each fuzzer, from a short match, so that none starts from noise.

#include <cstdio>
#include <filesystem>
#include <fstream>
#include <utility>

#include "protocol/messages/checkpoint.hpp"
#include "server/room/room.hpp"
#include "tests/fuzz/script.hpp"

namespace truearc {
namespace {

using namespace std::chrono_literals;

class Corpus {
 public:
  explicit Corpus(std::filesystem::path folder) : folder_(std::move(folder)) {}

  void add_step(std::uint8_t action, Bytes bytes = {}) {
    script_.insert(script_.end(), {std::byte{action}, static_cast<std::byte>(bytes.size()),
                                   static_cast<std::byte>(bytes.size() >> 8U)});
    script_.insert(script_.end(), bytes.begin(), bytes.end());
  }
  void save_script(const char* fuzzer) { save(fuzzer, std::exchange(script_, {})); }

  void save(const char* fuzzer, Bytes bytes) {
    std::filesystem::create_directories(folder_ / fuzzer);
    std::ofstream file(folder_ / fuzzer / ("seed-" + std::to_string(++count_)), std::ios::binary);
    file.exceptions(std::ios::failbit | std::ios::badbit);
    file.write(reinterpret_cast<const char*>(bytes.data()), std::ssize(bytes));
  }

 private:
  std::filesystem::path folder_;
  std::vector<std::byte> script_;
  int count_ = 0;
};

/// Records what a player and a host say to a room, and what the player hears.
class Recording {
 public:
  Recording(Corpus& corpus, PacketStep listener) : corpus_(corpus), listener_(listener) {}

  void say(PacketStep who, const ClientMessage& message) {
    const Bytes bytes =
        std::visit([&](const auto& body) { return encoder_.encode(body); }, message);
    note(who, bytes);
    const bool is_host = who == PacketStep::kFromHost;
    Payload payload = (is_host ? host_channel_ : channel_).begin_bare_payload(now_);
    payload.add(bytes);
    room_.peer(is_host ? host_ : player_).handle_payload(payload.bytes(), now_);
  }

  void wait(int ticks) {
    for (int tick = 0; tick < ticks; ++tick) {
      room_.step(now_ += tick_end(1, 60));
      corpus_.add_step(raw(PacketStep::kWait));
    }
  }

 private:
  void note(PacketStep step, Bytes message) {
    corpus_.add_step(raw(step), message);
    corpus_.save("messages", message);
  }

  std::size_t hear(Bytes payload) {
    ensure(
        channel_.handle_payload(payload, now_, [this](Bytes message) { note(listener_, message); }),
        "it is framed");
    return payload.size();
  }

  Corpus& corpus_;
  PacketStep listener_;
  Instant now_{};
  ServerCounters counters_;
  Room room_{fuzzed_game(), counters_, {fingerprint_of(fuzzed_game()), random_number}};
  Encoder encoder_;
  Channel channel_{Resend::kAfterRoundTrip};
  Channel host_channel_{Resend::kAfterRoundTrip};
  TargetId player_ = room_.join(
      {7, fuzzed_game().spawns[0]}, [this](Bytes payload) { return hear(payload); }, now_);
  TargetId host_ = room_.join_as_host(
      "host", [](Bytes payload) { return payload.size(); }, now_);
};

void record_a_match(Corpus& corpus, bool is_simulating, WeaponId weapon) {
  using Step = PacketStep;
  Recording match(corpus, is_simulating ? Step::kToSimulating : Step::kToThin);
  const Vec3 eye = fuzzed_game().spawns[0];
  const Launch launch{
      .weapon = weapon, .from = eye, .direction = {1, 0, 0}, .lock = kFirstHostTarget};
  match.say(Step::kFromPlayer, is_simulating ? Hello{fingerprint_of(fuzzed_game())} : Hello{});
  match.say(Step::kFromHost, PlaceTarget{{}, {kFirstHostTarget, {2, 1.5, 0}}});
  match.say(Step::kFromPlayer, Input{1ns, 0, 2, {{eye, 0, 9ms}, {eye, 5}}, launch});
  match.wait(4);
  match.say(Step::kFromPlayer, Input{50ms});
  match.say(Step::kFromPlayer, Fire{RequestId{1}, launch, 60ms, 50ms});
  match.say(Step::kFromHost, Fire{{}, launch, 60ms});
  match.say(Step::kFromHost, TargetMoves{200ms, {{kFirstHostTarget, {2, 1.5, 0.1}}}});
  match.say(Step::kFromHost, EquipTarget{{}, TargetId{1}, Team{1}, {{weapon}}});
  match.say(Step::kFromHost, SwitchObject{{}, ObjectId{1}});
  match.wait(28);
  match.say(Step::kFromPlayer, RepairRequest{ShotId{1}});
  match.say(Step::kFromHost, RemoveTarget{{}, kFirstHostTarget});
  match.wait(4);
  corpus.save_script("packets");
}

/// A crouching player is seated in a vehicle, and fires past a door that swings.
void record_a_ride(Corpus& corpus, bool is_simulating, WeaponId weapon) {
  using Step = PacketStep;
  Recording match(corpus, is_simulating ? Step::kToSimulating : Step::kToThin);
  const TargetId player{1};
  const Vec3 eye = fuzzed_game().spawns[0];
  const Launch launch{.weapon = weapon, .from = eye, .direction = {1, 0, 0}};
  const Posture crouching{{ClipId{0}, 0, ClipId{1}, 0, 0.25, {20, -10}}, 5, -5, {0, 0.1, 0}};
  const Posture driving{{.clip = ClipId{0}, .phase = 0.125, .joints = {170}}, 10};
  const ObjectPose open{{}, {0, 0.1, 0}, {0, 1, 0, 1}, {1, 0, -1}};
  match.say(Step::kFromPlayer, is_simulating ? Hello{fingerprint_of(fuzzed_game())} : Hello{});
  match.say(Step::kFromHost,
            PlaceTarget{{}, {kFirstHostTarget, {-3, 0, 0}, 90, driving}, kNoTeam, kFuzzedVehicle});
  match.say(Step::kFromHost, MoveObjects{{}, 300ms, {{kFuzzedDoor, open}}});
  match.say(Step::kFromPlayer,
            Input{1ns, 0, 2, {{eye, 0, 9ms}, {eye, 5, {}, crouching}}, launch, {}, 0s});
  match.wait(4);
  match.say(Step::kFromPlayer, Input{50ms});
  match.say(Step::kFromPlayer,
            Fire{RequestId{1}, launch, 60ms, 50ms, kNobody, 0, {{eye, 5, 55ms, crouching}}});
  match.say(Step::kFromHost,
            TargetMoves{200ms, {{kFirstHostTarget, {-3, 0, 1}, 80, {{ClipId{0}, 0.2}}}}});
  match.say(Step::kFromHost, AnimateTarget{{}, player, crouching.animation});
  match.say(Step::kFromHost,
            PlaceTarget{.place = {player, {0, 1, 0}}, .seat = {kFirstHostTarget, BoneId{0}}});
  match.wait(16);
  match.say(Step::kFromHost, AnimateTarget{{}, player});
  match.say(Step::kFromHost, MoveObjects{{}, 400ms, {{kFuzzedDoor, {.is_teleport = true}}}});
  match.say(Step::kFromHost, EquipTarget{.target = player, .body = kFuzzedVehicle});
  match.wait(8);
  match.say(Step::kFromHost, RemoveTarget{{}, kFirstHostTarget});
  match.wait(4);
  corpus.save_script("packets");
}

/// A host arms, pushes and kills the player, casts rays, begins a new round and saves a checkpoint.
void record_a_round(Corpus& corpus, bool is_simulating, WeaponId weapon) {
  using Step = PacketStep;
  Recording match(corpus, is_simulating ? Step::kToSimulating : Step::kToThin);
  const TargetId player{1};
  const Vec3 eye = fuzzed_game().spawns[0];
  const Launch launch{.weapon = weapon, .from = eye, .direction = {-1, 1, 0}};
  const std::vector bytes(5, std::byte{7});
  Hello hello{.is_packed = true, .wants_launch_times = true};
  if (is_simulating) hello.simulates = fingerprint_of(fuzzed_game());
  match.say(Step::kFromPlayer, hello);
  match.say(Step::kFromHost, SetJoinState{{}, TargetState::kFrozen});
  match.say(Step::kFromHost, SetAmmo{{}, player, weapon, 2, 10ms});
  match.say(Step::kFromHost, SetSpread{{}, player, weapon, 5.0F});
  match.say(Step::kFromHost, EquipTarget{.target = player, .max_speed = 3});
  match.say(Step::kFromHost, PushTarget{{}, player, {0, 20, 0}, 1s});
  match.say(Step::kFromPlayer, Input{1ns, 0, 1, {{eye}}});
  match.wait(4);
  match.say(Step::kFromPlayer, Input{50ms});
  match.say(Step::kFromPlayer, Fire{RequestId{1}, launch, 60ms, 50ms, kNobody, 0, {}, 0});
  match.say(Step::kFromHost, Fire{{}, launch, 60ms, {}, player});
  match.say(Step::kFromPlayer, GameMessages{true, 0, {{kToHosts, bytes}, {kToHosts, {}}}});
  match.say(Step::kFromHost, GameMessages{true, 0, {{kToAll, bytes}, {raw(player), bytes}}});
  match.say(Step::kFromHost, GameMessages{false, 0, {{kToFirstTeam, bytes}, {kToHosts, bytes}}});
  match.say(Step::kFromHost, CastRay{.from = {9, 1, 0}, .to = eye, .time = 30ms});
  match.say(Step::kFromHost, CastRay{{}, {9, 1, 0}, {}, {}, kOpaqueFaces, kNobody, true, player});
  match.wait(4);
  match.say(Step::kFromHost, SetState{{}, player, TargetState::kDead});
  match.say(Step::kFromHost, SwitchObject{{}, ObjectId{1}});
  match.wait(2);
  match.say(Step::kFromHost, ResetRoom{});
  match.say(Step::kFromHost, SetState{{}, player, TargetState::kAlive});
  for (const CheckpointPiece& piece : pieces_of({{1, 1}, std::vector(1030, std::byte{7})}))
    match.say(Step::kFromHost, piece);
  match.wait(6);
  corpus.save_script("packets");
}

/// The recordings leave out what their host hears.
void add_hosts_news(Corpus& corpus) {
  const RayHit hit{{1, 2, 3}, {{0, 1, 0}, {ObjectId{1}}}};
  Encoder encoder;
  corpus.save("messages", encoder.encode(Resume{"host", 1, {{.hit = hit}}, {2, 3}}));
  corpus.save("messages",
              encoder.encode(Presence{TargetId{1}, "ann", Team{1}, true, TargetState::kDead}));
  corpus.save("messages", encoder.encode(TargetStatus{.max_speed = 3, .weapons = {WeaponId{1}}}));
  corpus.save("messages", encoder.encode(KeptCheckpointPiece{{{}, {2, 3}, 1, 0, {std::byte{7}}}}));
}

void write_seeds(Corpus corpus) {
  for (std::size_t index = 0; index < 6; ++index) {
    record_a_match(corpus, index % 2 == 0, id_at<WeaponId>(index / 2));
    record_a_ride(corpus, index % 2 == 0, id_at<WeaponId>(index / 2));
    record_a_round(corpus, index % 2 == 0, id_at<WeaponId>(index / 2));
  }
  add_hosts_news(corpus);
  for (const std::uint8_t action : std::array<std::uint8_t, 5>{7, 15, 23, 1, 65})
    corpus.add_step(action);
  corpus.add_step(6, write_token(issue_token({}, Address::loopback(1), {}, 1)));
  corpus.add_step(6, write_identity({"ann", "room", 1, {{"9mm"}}}));
  corpus.add_step(6, write_identity({.player = "eve", .role = Role::kSpectator}));
  corpus.save_script("handshake");
}

}  // namespace
}  // namespace truearc

int main(int argc, char** argv) {
  try {
    if (argc != 2) throw std::invalid_argument("give the folder to write to");
    truearc::write_seeds(truearc::Corpus(argv[1]));
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "fuzz-seeds: %s\n", error.what());
    return 2;
  }
}
