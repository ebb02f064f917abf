// The server of truearc_server.h, in this process, with the C API's own clients on loopback.

#include <algorithm>
#include <cfenv>
#include <chrono>
#include <cmath>
#include <csignal>
#include <functional>
#include <list>
#include <thread>

#include <nlohmann/json.hpp>
#include <truearc_server.h>
#include <unistd.h>

#include "tests/capi/support.hpp"

namespace truearc::server_test {
namespace {

using namespace std::chrono_literals;
using Token = std::array<char, TRUEARC_TOKEN_SIZE>;

constexpr std::uint32_t kGuard = TRUEARC_FIRST_HOST_TARGET;
constexpr truearc_vec3 kStart{0, 1.6, 0};

class CServer {
 public:
  explicit CServer(const truearc_server_options& options = truearc_default_server_options(),
                   const truearc_game* game = the_range()) {
    ok(truearc_server_create(game, &options, &server_));
  }
  CServer(const CServer&) = delete;
  CServer& operator=(const CServer&) = delete;
  ~CServer() { destroy(); }

  operator truearc_server*() const { return server_; }
  void destroy() {
    truearc_server_destroy(server_);
    server_ = nullptr;
  }

  [[nodiscard]] truearc_server_info info() const {
    truearc_server_info info{};
    ok(truearc_server_get_info(*this, &info, sizeof info));
    return info;
  }

  [[nodiscard]] Token token(const truearc_ticket& ticket) const {
    Token token{};
    ok(truearc_server_token(*this, &ticket, token.data(), token.size()));
    return token;
  }

 private:
  truearc_server* server_ = nullptr;
};

truearc_ticket ticket_for(const char* name, std::int32_t role = TRUEARC_ROLE_PLAYER,
                          const char* room = nullptr) {
  truearc_ticket ticket = truearc_default_ticket();
  ticket.player = name;
  ticket.role = role;
  ticket.room = room;
  return ticket;
}

struct Joined {
  operator truearc_client*() const { return client.get(); }

  [[nodiscard]] auto count(std::int32_t kind) const {
    return std::ranges::count(events, kind, &truearc_event::kind);
  }
  [[nodiscard]] bool has_ended_with(std::string_view cause) const {
    return info.state == TRUEARC_ENDED && std::string(info.status).find(cause) != std::string::npos;
  }

  Owned<truearc_client> client;
  truearc_client_info info{};
  CEvents events;
};

class InProcess : public testing::Test {
 protected:
  /// Returns once it is playing or has been turned away.
  Joined& connect(const Token& token, std::int32_t role = TRUEARC_ROLE_PLAYER,
                  const truearc_game* game = nullptr) {
    truearc_client_options client = truearc_default_client_options();
    client.token = token.data();
    client.role = role;
    client.game = game;
    Joined& joined = clients_.emplace_back();
    joined.client = make<truearc_client>(truearc_client_connect, &client);
    run_until([&] { return joined.info.state != TRUEARC_CONNECTING; });
    return joined;
  }

  Joined& join(const CServer& server, const truearc_ticket& ticket,
               const truearc_game* game = nullptr) {
    return connect(server.token(ticket), ticket.role, game);
  }

  void run_until(const std::function<bool()>& is_met) {
    for (int frame = 0; !is_met(); ++frame) {
      if (frame > 6000) throw std::runtime_error("it never happened");
      std::this_thread::sleep_for(5ms);
      for (Joined& joined : clients_) {
        ok(truearc_client_update(joined));
        ok(truearc_client_get_info(joined, &joined.info, sizeof joined.info));
        read_into(joined.events, truearc_client_read_events, joined.client.get());
      }
    }
  }

  /// A host runs a guard around a player, at 4 m and 12 m/s. The player fires at the chest that it
  /// saw 100 ms ago, which is over a metre behind. Returns how many of the shots hit.
  std::ptrdiff_t hits_on_a_runner(const CServer& server, int shots) {
    const Joined& host = join(server, ticket_for("game", TRUEARC_ROLE_HOST));
    const Joined& ann = join(server, ticket_for("ann"), the_range());
    const auto guard_at = [](std::int64_t time) {
      const double angle = 3e-9 * static_cast<double>(time);
      return truearc_stance{.target = kGuard,
                            .eye = {4 * std::cos(angle), 1.7, 4 * std::sin(angle)}};
    };
    const std::int64_t placed = host.info.room_time;
    const truearc_stance first = guard_at(placed);
    ok(truearc_host_place(host, &first, nullptr));
    int fired = 0;
    run_until([&] {
      const std::int64_t soon = host.info.room_time + 300 * kMillisecond;
      const truearc_stance next = guard_at(soon);
      ok(truearc_host_move(host, soon, &next, 1));
      ok(truearc_player_move(ann, &ann.info.eye, 0));
      const bool is_running = ann.info.view_time > placed + 450 * kMillisecond;
      if (fired < shots && is_running && ann.info.can_fire != 0) fired += fire_at_guard(ann);
      return fired == shots && ann.info.can_fire != 0 &&
             host.count(TRUEARC_EVENT_STOP) + host.count(TRUEARC_EVENT_EXPIRE) == shots;
    });
    return host.count(TRUEARC_EVENT_HIT);
  }

  void log_to_lines() {
    options.log = {[](void* user, std::int32_t level, const char* line) {
                     auto& test = *static_cast<InProcess*>(user);
                     test.lines += std::to_string(level) + " " + line + "\n";
                     EXPECT_EQ(std::this_thread::get_id(), test.thread_);
                   },
                   this};
  }
  [[nodiscard]] bool has_logged(std::string_view text) const {
    return lines.find(text) != std::string::npos;
  }

  truearc_server_options options = truearc_default_server_options();
  std::string lines;

 private:
  static int fire_at_guard(const Joined& player) {
    std::array<truearc_stance, 2> seen{};
    std::size_t count = 0;
    ok(truearc_client_targets(player, seen.data(), seen.size(), &count));
    const auto guard = std::ranges::find(seen, kGuard, &truearc_stance::target);
    if (guard == seen.end()) return 0;
    const truearc_vec3 from = player.info.eye;
    truearc_shot shot =
        shot_of("762", {guard->eye.x - from.x, guard->eye.y - 0.5 - from.y, guard->eye.z - from.z});
    shot.from = from;
    std::this_thread::sleep_for(100ms);  // Loopback has no lag of its own to compensate.
    ok(truearc_client_fire(player, &shot, nullptr));
    return 1;
  }

  std::thread::id thread_ = std::this_thread::get_id();
  std::list<Joined> clients_;
};

// A loaded machine may hold up the host's poses for a shot or two, so neither count is exact.
TEST_F(InProcess, APlayerHitsARunnerWhereItSeesHimOnlyWithLagCompensation) {
  options.spawns = &kStart;
  options.spawn_count = 1;
  const CServer compensating(options);
  options.settings = "max_rewind = 0";
  const CServer plain(options);

  EXPECT_GE(hits_on_a_runner(compensating, 5), 3);
  EXPECT_LE(hits_on_a_runner(plain, 5), 2);
  run_until([&] { return plain.info().rewinds_capped == 5; });
  const truearc_server_info info = compensating.info();
  EXPECT_EQ(info.shots_accepted, 5);
  EXPECT_GE(info.hits, 3);
  EXPECT_EQ(info.rooms, 1);
  EXPECT_EQ(info.players, 1);
  EXPECT_EQ(info.hosts, 1);
  EXPECT_GT(info.bytes_sent, 0);
}

// `truearc replay` rounds to nearest, so it agrees only if the server's threads did too.
TEST_F(InProcess, ARecordingIsWholeAndReplaysWhateverTheCreatorsRoundingMode) {
  const ScratchFolder folder;
  const std::string recordings = folder.path_of("new/é");
  options.record_folder = recordings.c_str();
  const truearc_game* range = the_range();
  std::fesetround(FE_UPWARD);
  CServer server(options, range);
  const int mode_afterwards = std::fegetround();
  std::fesetround(FE_TONEAREST);
  EXPECT_EQ(mode_afterwards, FE_UPWARD);

  const Joined& host = join(server, ticket_for("game", TRUEARC_ROLE_HOST, "yard"));
  const truearc_shot shot = shot_of("762", {1, 0.001, 0});
  ok(truearc_client_fire(host, &shot, nullptr));
  run_until([&] { return host.count(TRUEARC_EVENT_STOP) == 1; });
  server.destroy();

  const std::string file = std::filesystem::directory_iterator(recordings)->path();
  const auto replayed = nlohmann::json::parse(run({"truearc", "replay", file, "--json"}).out);
  EXPECT_EQ(replayed.at("room"), "yard");
  EXPECT_EQ(replayed.at("events"), host.events.size());
  EXPECT_EQ(replayed.at("whole"), true);
  EXPECT_EQ(replayed.at("faithful"), true);
}

TEST_F(InProcess, ItTicksThroughAHitchLogsOnTheGamesThreadAndSaysGoodbye) {
  log_to_lines();
  CServer server(options);
  const Joined& ann = join(server, ticket_for("ann"));
  const std::uint64_t ticks = server.info().room_ticks;
  std::this_thread::sleep_for(500ms);
  EXPECT_GT(server.info().room_ticks, ticks + 5);
  EXPECT_EQ(lines, "");
  ok(truearc_server_flush_log(server));
  EXPECT_TRUE(has_logged("0 player 'ann' in room 'default' joined\n")) << lines;

  server.destroy();
  EXPECT_TRUE(has_logged("room 'default' closed")) << lines;
  run_until([&] { return ann.has_ended_with("shutting down"); });
}

TEST_F(InProcess, TheGameFilesSettingsCountAndTheOptionsOutrankThem) {
  auto game = make<truearc_game>(truearc_game_parse,
                                 "server.max_speed = 7\n"
                                 "world.spawns = [[1, 2, 3]]\nweapon.a.preset = '9mm'",
                                 "game.toml", nullptr);
  const std::vector<char> bytes = bytes_from(truearc_game_bake, game.get());
  const auto baked = make<truearc_game>(truearc_game_unbake, bytes.data(), bytes.size());
  const auto builder = make<truearc_builder>(truearc_builder_create, game.get());
  const auto built = make<truearc_game>(truearc_builder_build, builder.get());

  const CServer from_file(options, game.get());
  const CServer from_baked(options, baked.get());
  options.settings = "arc_rate = 5";
  const CServer from_builder(options, built.get());
  options.settings = "max_speed = 9\ntick_rate = 30";
  options.spawns = &kStart;
  options.spawn_count = 1;
  const CServer overruled(options, game.get());
  game.reset();

  for (const CServer* server : {&from_file, &from_baked, &from_builder}) {
    const Joined& ann = join(*server, ticket_for("ann"));
    EXPECT_EQ(ann.info.max_speed, 7);
    expect_near(ann.info.eye, {1, 2, 3});
  }
  const Joined& ann = join(overruled, ticket_for("ann"), baked.get());
  EXPECT_EQ(ann.info.max_speed, 9);
  expect_near(ann.info.eye, kStart);
}

TEST_F(InProcess, ABackendsTokenWorksWithItsKeyAndAnotherKeysIsLogged) {
  std::array<char, TRUEARC_KEY_SIZE> key{};
  ok(truearc_key_make(key.data(), key.size()));
  log_to_lines();
  const CServer keyless(options);
  options.key = key.data();
  const CServer keyed(options);
  const auto backends_token = [&](const CServer& server) {
    const truearc_server_info info = server.info();
    truearc_ticket ticket = ticket_for("ann");
    ticket.server = info.public_address;
    Token token{};
    ok(truearc_token_make(key.data(), &ticket, token.data(), token.size()));
    return token;
  };
  EXPECT_EQ(connect(backends_token(keyed)).info.state, TRUEARC_PLAYING);

  const Token foreign = backends_token(keyless);
  truearc_client_options client = truearc_default_client_options();
  client.token = foreign.data();
  const auto stranger = make<truearc_client>(truearc_client_connect, &client);
  run_until([&] {
    ok(truearc_client_update(stranger.get()));
    return keyless.info().datagrams_dropped > 0;
  });
  ok(truearc_server_flush_log(keyless));
  EXPECT_TRUE(has_logged("1 dropped a datagram")) << lines;
  std::array<char, 16'384> json{};
  std::size_t size = 0;
  EXPECT_EQ(truearc_server_status(keyless, nullptr, 0, &size), TRUEARC_SHORT_BUFFER);
  ok(truearc_server_status(keyless, json.data(), json.size(), &size));
  EXPECT_GT(nlohmann::json::parse(json.data()).at("drops").at("token_forged"), 0);
}

// Nothing is ever sent to the public addresses.
TEST_F(InProcess, ALocalClientNeedsNoRouteToThePublicAddress) {
  options.public_address = "127.0.0.2:0, [::1]:7";
  const CServer server(options);
  const truearc_server_info info = server.info();
  const std::string bound = info.bound_address;
  EXPECT_EQ(info.public_address, "127.0.0.2" + bound.substr(bound.find(':')));
  EXPECT_EQ(info.local_address, bound);

  truearc_ticket ticket = ticket_for("ann");
  ticket.server = info.local_address;
  EXPECT_EQ(join(server, ticket).info.state, TRUEARC_PLAYING);

  Token token{};
  const auto issue = [&](std::size_t capacity = TRUEARC_TOKEN_SIZE) {
    return truearc_server_token(server, &ticket, token.data(), capacity);
  };
  ticket.server = "[::1]:7";
  EXPECT_EQ(issue(), TRUEARC_OK);
  EXPECT_TRUE(refused(issue(100), TRUEARC_SHORT_BUFFER, "2733"));
  ticket.server = "[::1]:8";
  EXPECT_TRUE(refused(issue(), TRUEARC_BAD_ARGUMENT, "'server'"));
  ticket = ticket_for("ann", 99);
  EXPECT_TRUE(refused(issue(), TRUEARC_BAD_ARGUMENT, "'role'"));
  const char* weapon = "grenad";
  ticket = ticket_for("ann");
  ticket.weapons = &weapon;
  ticket.weapon_count = 1;
  EXPECT_TRUE(refused(issue(), TRUEARC_NOT_FOUND, "did you mean 'grenade'"));
}

TEST_F(InProcess, RoomsKeepToTheirLimitsAndCanBeClosed) {
  options.max_rooms = 1;
  options.max_room_players = 1;
  const CServer server(options);
  const Joined& ann = join(server, ticket_for("ann"));
  EXPECT_TRUE(join(server, ticket_for("bob")).has_ended_with("the room is full"));
  const truearc_ticket elsewhere = ticket_for("bob", TRUEARC_ROLE_PLAYER, "other");
  EXPECT_TRUE(join(server, elsewhere).has_ended_with("no room for another"));

  EXPECT_TRUE(refused(truearc_server_close_room(server, "other"), TRUEARC_NOT_FOUND, "'other'"));
  ok(truearc_server_close_room(server, nullptr));
  run_until([&] { return ann.has_ended_with("has been closed"); });
  const truearc_ticket spectator = ticket_for("eve", TRUEARC_ROLE_SPECTATOR, "other");
  EXPECT_EQ(join(server, spectator).info.state, TRUEARC_PLAYING);
}

TEST_F(InProcess, ItsPortIsFreeOnceItIsDestroyedThoughAChildProcessLivesOn) {
  CServer first;
  const truearc_server_info info = first.info();
  Process child({"truearc", "serve", "--bind=127.0.0.1:0", "--http=127.0.0.1:0", "--json"});
  child.first_line();
  options.bind = info.bound_address;
  truearc_server* second = nullptr;
  EXPECT_TRUE(refused(truearc_server_create(the_range(), &options, &second), TRUEARC_SYSTEM,
                      "already in use"));
  first.destroy();
  EXPECT_STREQ(CServer(options).info().bound_address, info.bound_address);
}

// A thread of the server's that took the signal would end this process.
TEST_F(InProcess, SignalsAreLeftToTheGamesOwnThreads) {
  const CServer server;
  join(server, ticket_for("ann"));
  sigset_t ours;
  sigset_t before;
  sigemptyset(&ours);
  sigaddset(&ours, SIGUSR1);
  pthread_sigmask(SIG_BLOCK, &ours, &before);
  EXPECT_EQ(sigismember(&before, SIGUSR1), 0);
  kill(getpid(), SIGUSR1);
  const timespec patience{.tv_sec = 5};
  EXPECT_EQ(sigtimedwait(&ours, nullptr, &patience), SIGUSR1);
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
}

TEST_F(InProcess, ALogCallbackCannotReachAServerThatIsBeingDestroyed) {
  struct Visit {
    truearc_server* server = nullptr;
    truearc_status status = TRUEARC_OK;
  } visit;
  options.log = {[](void* user, std::int32_t /*level*/, const char* /*line*/) {
                   auto& seen = *static_cast<Visit*>(user);
                   truearc_server_info info{};
                   seen.status = truearc_server_get_info(seen.server, &info, sizeof info);
                 },
                 &visit};
  ok(truearc_server_create(the_range(), &options, &visit.server));
  truearc_server_destroy(visit.server);
  EXPECT_EQ(visit.status, TRUEARC_BAD_STATE);
}

TEST_F(InProcess, BadOptionsAreRefusedByName) {
  using Options = truearc_server_options;
  struct Mistake {
    std::function<void(Options&)> make;
    std::string cause;
    truearc_status status = TRUEARC_BAD_ARGUMENT;
  };
  const ScratchFolder folder;
  const std::string under_a_file = folder.write("file", "") + "/recordings";
  const std::string long_text(70'000, ' ');
  std::string seventeen = "127.0.0.1:1";
  for (int more = 0; more < 16; ++more) seventeen += ",127.0.0.1:1";
  const truearc_vec3 nowhere{0, NAN, 0};
  const std::vector<Mistake> mistakes{
      {[](Options& o) { o.size = 0; }, "'options'"},
      {[](Options& o) { o.bind = "7777"; }, "'bind' must be a numeric address"},
      {[](Options& o) { o.bind = "0.0.0.0:0"; }, "needs a 'public_address'"},
      {[](Options& o) { o.public_address = "0.0.0.0:1"; }, "not a wildcard"},
      {[](Options& o) { o.public_address = "127.0.0.1:1,"; }, "'public_address' must be a numeric"},
      {[&](Options& o) { o.public_address = seventeen.c_str(); }, "more than 16"},
      {[](Options& o) { o.key = "secret"; }, "'key' is not 32 bytes", TRUEARC_BAD_DATA},
      {[](Options& o) { o.settings = "max_rewind = 2"; }, "'max_rewind'", TRUEARC_BAD_DATA},
      {[](Options& o) { o.settings = "tick_rate = 1"; }, "'tick_rate'", TRUEARC_BAD_DATA},
      {[](Options& o) { o.settings = "max_sped = 2"; }, "mean 'max_speed'", TRUEARC_BAD_DATA},
      {[](Options& o) { o.settings = "\n="; }, "settings:2", TRUEARC_BAD_DATA},
      {[](Options& o) { o.settings = "[server]"; }, "without the [server]", TRUEARC_BAD_DATA},
      {[](Options& o) { o.settings = "friendly_fire = 'hit'"; }, "the rules", TRUEARC_BAD_DATA},
      {[&](Options& o) { o.settings = long_text.c_str(); }, "64 KiB"},
      {[](Options& o) { o.record_folder = ""; }, "'record_folder' is empty"},
      {[&](Options& o) { o.record_folder = under_a_file.c_str(); }, "directory", TRUEARC_SYSTEM},
      {[](Options& o) { o.spawn_count = 1; }, "'spawns' is null"},
      {[](Options& o) { o.spawn_count = 4097; }, "'spawn_count'"},
      {[&](Options& o) { o.spawns = &nowhere, o.spawn_count = 1; }, "'spawns'"},
      {[](Options& o) { o.threads = 257; }, "'threads'"},
      {[](Options& o) { o.max_rooms = 4097; }, "'max_rooms'"},
      {[](Options& o) { o.max_connections = 16'385; }, "'max_connections'"},
      {[](Options& o) { o.max_room_players = 257; }, "'max_room_players'"},
      {[](Options& o) { o.max_room_projectiles = 100'001; }, "'max_room_projectiles'"},
      {[](Options& o) { o.room_idle = NAN; }, "'room_idle'"},
  };
  truearc_server* server = nullptr;
  for (const Mistake& mistake : mistakes) {
    Options bad = options;
    mistake.make(bad);
    EXPECT_TRUE(
        refused(truearc_server_create(the_range(), &bad, &server), mistake.status, mistake.cause));
    EXPECT_EQ(server, nullptr);
  }

  const auto builder = make<truearc_builder>(truearc_builder_create, nullptr);
  const auto unarmed = make<truearc_game>(truearc_builder_build, builder.get());
  EXPECT_TRUE(refused(truearc_server_create(unarmed.get(), nullptr, &server), TRUEARC_BAD_ARGUMENT,
                      "no weapon"));
  EXPECT_TRUE(
      refused(truearc_server_create(nullptr, nullptr, &server), TRUEARC_BAD_ARGUMENT, "'game'"));
  EXPECT_TRUE(refused(truearc_server_flush_log(nullptr), TRUEARC_BAD_ARGUMENT, "'server'"));
  EXPECT_NE(truearc_features() & TRUEARC_FEATURE_SERVER, 0);
}

}  // namespace
}  // namespace truearc::server_test
