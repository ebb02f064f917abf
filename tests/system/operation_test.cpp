// What an operator does to the real programs.

#include <csignal>
#include <future>
#include <sstream>

#include <net/if.h>
#include <sched.h>
#include <sys/ioctl.h>

#include "client-sim/bots/backend.hpp"
#include "protocol/transport/netcode_client.hpp"
#include "protocol/udp/address_text.hpp"
#include "protocol/udp/clock.hpp"
#include "protocol/udp/polled_socket.hpp"
#include "tests/support/allocation_count.hpp"
#include "tests/support/eventually.hpp"
#include "tests/support/running_server.hpp"
#include "tests/support/stand_in_sidecar.hpp"

namespace truearc::operation_test {
namespace {

using nlohmann::json;

/// An environment variable, for the programs started while it lasts.
class Variable {
 public:
  Variable(const char* name, const std::string& value) : name_(name) {
    setenv(name, value.c_str(), 1);
  }
  ~Variable() { unsetenv(name_); }

 private:
  const char* name_;
};

struct SecretFiles {
  ScratchFolder folder;
  std::string key = to_base64(random_key());
  std::string secret = to_base64(random_key());
  std::string secret_flag = "--secret-file=" + folder.write("secret", secret);
  Words flags{"--key-file", folder.write("key", key), secret_flag};

  /// At one stroke, as Kubernetes does.
  void replace(const char* name, const std::string& text) const {
    std::filesystem::rename(folder.write("next", text), folder.path_of(name));
  }
};

/// Whether the token gets its bearer a connection. It leaves at once.
bool gets_in(const ConnectToken& token) {
  PolledSocket socket;
  socket.open(token.session.servers.front().is_v6);
  NetcodeClient client(token, std::bind_front(&PolledSocket::send, &socket), steady_now());
  for (; client.state() < LinkState::kConnected; std::this_thread::sleep_for(5ms)) {
    while (const auto datagram = socket.receive())
      client.handle_datagram(datagram->from, datagram->bytes, steady_now());
    client.update(steady_now());
  }
  const bool is_in = client.state() == LinkState::kConnected;
  client.disconnect(steady_now());
  return is_in;
}

std::string http_of(const Server& server) { return server.url().substr(std::strlen("http://")); }

json ask(const Server& server, const char* path, const std::string& body = {}) {
  httplib::Client client(server.url());
  const httplib::Result result =
      body.empty() ? client.Get(path) : client.Post(path, body, "application/json");
  return result ? json::parse(result->body) : json();
}

TEST(Operation, EachRoomPlaysTheGameThatItWasOpenedWith) {
  const ScratchFolder folder;
  const std::string duel = folder.write(
      "duel.toml",
      "server.tick_rate = 128\nworld.spawns = [[1, 2, 3]]\nweapon.sling.preset = '9mm'");
  const Server server({range_file(), duel});
  const json games = ask(server, "/v1/games").at("games");
  ASSERT_EQ(games.size(), 2);
  EXPECT_EQ(games[0].at("game"), "range");
  EXPECT_EQ(ask(server, "/v1/rooms", R"({"room": "a"})").at("rules"), games[0].at("rules"));
  EXPECT_EQ(ask(server, "/v1/rooms", R"({"room": "b", "game": "duel"})").at("rules"),
            games[1].at("rules"));
  EXPECT_EQ(ask(server, "/v1/rooms/b").at("game"), "duel");
  EXPECT_TRUE(mentions(ask(server, "/v1/rooms", R"({"room": "c", "game": "dual"})").dump(),
                       "did you mean 'duel'"));

  constexpr const char* kTicket = R"({{"player": "ann", "room": "{}", "weapons": ["sling"]}})";
  EXPECT_EQ(ask(server, "/v1/tokens", fmt::format(kTicket, "b")).at("spawn"), json({1, 2, 3}));
  EXPECT_TRUE(
      mentions(ask(server, "/v1/tokens", fmt::format(kTicket, "a")).dump(), "unknown weapon"));
  EXPECT_TRUE(mentions(run({"truearc", "serve", duel, folder.write("old/duel.toml", "")}).err,
                       "'duel' is taken"));
}

TEST(Operation, AnEditReachesNewRoomsWhileRunningOnesKeepTheirGame) {
  const ScratchFolder folder;
  const std::string path = folder.write(
      "game.toml",
      "include = ['guns.toml']\nworld.box = [{ min = [-90, -1, -90], max = [90, 0, 90] }]");
  folder.write("guns.toml", "weapon.a.preset = '762'");
  Server server({path, "--watch", "--record", folder.path_of("recordings")});
  const auto game = [&] { return ask(server, "/v1/games").at("games").at(0); };
  const auto rules = [&] { return game().at("rules"); };
  const json before = rules();
  Process bots(server.bots({"--bots", "2", "--seconds", "2"}));
  server.process.await_log("joined");

  folder.write("guns.toml", "\nweapon.a = { preset = '762', mass = -1 }");
  server.process.await_log("guns.toml:2:");
  EXPECT_EQ(rules(), before);
  EXPECT_TRUE(mentions(game().value("edit_error", ""), "guns.toml:2:"));
  folder.write("guns.toml", "include = ['later.toml']");
  server.process.await_log("later.toml");
  folder.write("later.toml", "weapon.a.preset = '9mm'");
  ASSERT_TRUE(eventually([&] { return rules() != before; }));
  EXPECT_FALSE(game().contains("edit_error"));
  EXPECT_EQ(ask(server, "/v1/rooms", R"({"room": "new"})").at("rules"), rules());
  expect_a_clean_match(bots.wait(), 2);

  server.process.signal(SIGINT);
  EXPECT_EQ(server.process.wait().status, 0);
  int recordings = 0;
  for (const auto& file : std::filesystem::directory_iterator(folder.path_of("recordings"))) {
    EXPECT_EQ(run({"truearc", "replay", file.path()}).status, 0) << file;
    ++recordings;
  }
  EXPECT_EQ(recordings, 2);
}

TEST(Operation, WithoutWatchingOnlyAHangUpReadsTheGameAgain) {
  const ScratchFolder folder;
  Server server({folder.write("game.toml", "weapon.a.preset = '762'")});
  const json before = ask(server, "/v1/rooms", R"({"room": "old"})").at("rules");
  server.process.signal(SIGHUP);
  server.process.await_log("is unchanged");
  folder.write("game.toml", "weapon.a.preset = '9mm'");
  std::this_thread::sleep_for(400ms);
  EXPECT_EQ(ask(server, "/v1/games").at("games").at(0).at("rules"), before);
  server.process.signal(SIGHUP);
  server.process.await_log("new rooms play the edited");
  EXPECT_NE(ask(server, "/v1/rooms", R"({"room": "new"})").at("rules"), before);
  EXPECT_EQ(ask(server, "/v1/rooms/old").at("rules"), before);
}

TEST(Operation, VariablesStandInForFlagsAndTheLogIsJson) {
  const SecretFiles files;
  const Variable format("TRUEARC_LOG_FORMAT", "JSON");
  const Variable key("TRUEARC_KEY_FILE", files.folder.path_of("key"));
  const Variable overruled("TRUEARC_BIND", "nonsense");
  const Variable mistaken("TRUEARC_SECRET", files.secret);
  Server server({files.secret_flag});
  const std::string name = "a\"\n\x1b[31m{}%v";
  EXPECT_TRUE(gets_in(Backend(server.url(), files.secret).fetch_token(name, "r")));
  server.process.signal(SIGINT);

  const std::string log = server.process.wait().err;
  std::istringstream lines(log);
  int mentions_of_the_player = 0;
  for (std::string line; std::getline(lines, line);) {
    const json entry = json::parse(line);
    EXPECT_TRUE(entry.contains("time") && entry.contains("level") && entry.contains("message"));
    mentions_of_the_player += entry.value("player", "") == name ? 1 : 0;
  }
  EXPECT_EQ(mentions_of_the_player, 2);
  EXPECT_TRUE(mentions(log, "TRUEARC_SECRET is set, but no flag"));
  EXPECT_FALSE(mentions(log, files.secret) || mentions(log, files.key));
}

TEST(Operation, EachBadSettingIsNamed) {
  const std::vector<std::pair<Words, std::string>> mistakes{
      {{"truearc", "serve", "--threads=0"}, "--threads: Value 0 not in range 1 to 256"},
      {{"truearc", "serve", "--max-room-players=1.5"}, "1 to 256"},
      {{"truearc", "serve", "--drain-seconds=nan"}, "--drain-seconds"},
      {{"truearc", "serve", "--log-format=jsno"}, "{text,json}"},
      {{"truearc", "serve", "--public-address=127.0.0.1:1,"}, "--public-address"},
      {{"truearc-bots", "--server=x", "--require=tick_p99<1"}, "did you mean 'tick_p99_ms'?"},
      {{"truearc-bots", "--server=x", "--require=hits=>1"}, "is not of the form"},
      {{"truearc-bots", "--server=x", "--weapons=9mm=0"}, "above 0"},
  };
  for (const auto& [words, message] : mistakes) {
    const Finished finished = run(words);
    EXPECT_EQ(finished.status, 2);
    EXPECT_TRUE(mentions(finished.err, message));
  }
}

TEST(Operation, AKeyIsMadeOnlyIfItIsMissing) {
  const SecretFiles files;
  const auto make = [&](const char* name) {
    return run({"truearc", "token", "--if-missing", "--new-key", files.folder.path_of(name)});
  };
  EXPECT_TRUE(mentions(make("key").out, "Kept"));
  EXPECT_TRUE(mentions(make("other").out, "Wrote"));
  files.replace("key", "");
  EXPECT_EQ(make("key").status, 2);
}

TEST(Operation, TheKeyAndTheSecretChangeUnderPlayers) {
  const SecretFiles files;
  Server server(files.flags);
  Process bots(server.bots({files.secret_flag, "--bots=3", "--seconds=50"}));
  bots.await_log("  1 s:");
  const Backend backend(server.url(), files.secret);
  const ConnectToken sealed_before = backend.fetch_token("ann", "r");

  files.replace("key", "half a ke");
  server.process.await_log("keeping the key and secrets as they were");
  files.replace("key", to_base64(random_key()));
  server.process.await_log("took up a new key");
  EXPECT_TRUE(gets_in(sealed_before));
  const ConnectToken sealed_after = backend.fetch_token("bo", "r");
  Key old_key{};
  std::ranges::copy(from_base64(files.key).value(), old_key.begin());
  EXPECT_TRUE(std::holds_alternative<Drop>(open_token(sealed_after.sealed, old_key)));
  EXPECT_TRUE(gets_in(sealed_after));
  bots.signal(SIGINT);
  expect_a_clean_match(bots.wait(), 3);

  files.replace("secret", "another-secret-altogether");
  server.process.signal(SIGHUP);
  server.process.await_log("took up a new secret");
  EXPECT_TRUE(gets_in(backend.fetch_token("di", "r")));
  EXPECT_TRUE(gets_in(Backend(server.url(), "another-secret-altogether").fetch_token("cy", "r")));
}

TEST(Operation, SigtermLetsAMatchFinishAndKeepsItsRecording) {
  const ScratchFolder folder;
  Server server({"--drain-seconds=600", "--record", folder.path_of("new")});
  Process bots(server.bots({"--bots=3", "--seconds=50"}));
  bots.await_log("  1 s:");
  server.process.signal(SIGTERM);
  const Words probe{"truearc", "health", "--http", http_of(server)};
  EXPECT_TRUE(eventually([&] { return run(joined(probe, {"--ready"})).out == "draining\n"; }));
  EXPECT_EQ(run(probe).status, 0);
  bots.await_log("  2 s:");
  bots.signal(SIGINT);
  expect_a_clean_match(bots.wait(), 3);
  EXPECT_EQ(server.process.wait().status, 0);
  EXPECT_EQ(run(probe).status, 1);

  const std::string file = std::filesystem::directory_iterator(folder.path_of("new"))->path();
  EXPECT_EQ(json::parse(run({"truearc", "replay", file, "--json"}).out).at("whole"), true);
}

TEST(Operation, AfterAKillBotsComeBackAndOldTokensDoNot) {
  const SecretFiles files;
  Server first(files.flags);
  Process bots(
      first.bots({files.secret_flag, "--bots=4", "--rooms=2", "--seconds=50", "--rejoin"}));
  bots.await_log("4 of 4 bots joined");
  const ConnectToken old = Backend(first.url(), files.secret).fetch_token("ann", "r");
  first.process.signal(SIGKILL);
  first.process.wait();
  std::this_thread::sleep_for(1s);  // Tokens are dated in whole seconds.

  const Server second(files.flags, first.addresses.at("bind"), http_of(first));
  EXPECT_FALSE(gets_in(old));
  const std::string metrics = httplib::Client(second.url()).Get("/metrics")->body;
  EXPECT_TRUE(std::regex_search(metrics, std::regex(R"(token_before_start"\} [1-9])")));
  bots.await_log("all 4 bots are playing again");
  httplib::Client owner(second.url());
  owner.set_bearer_token_auth(files.secret);
  EXPECT_TRUE(eventually([&] {
    const httplib::Result status = owner.Get("/v1/status");
    return status && json::parse(status->body).value("shots_accepted", 0) >= 20;
  }));
  bots.signal(SIGINT);
  const Finished finished = bots.wait();
  EXPECT_EQ(finished.status, 0) << finished.out << finished.err;
  EXPECT_EQ(json::parse(finished.out).at("connections_lost"), 4);
}

TEST(Operation, BotsRampUpComeAndGoAndHoldTheServerToThresholds) {
  const Server server;
  const Finished finished =
      run(server.bots({"--bots=6", "--rooms=2", "--ramp=1", "--stay=1", "--seconds=4",
                       "--weapons=9mm=3,556", "--require=joins>6", "--require=overrun_share<=1",
                       "--require=verdict_p99_ms>0", "--require=tick_p50_ms<0"}));
  EXPECT_EQ(finished.status, 1) << finished.err;
  const json report = json::parse(finished.out);
  ASSERT_EQ(report.at("faults").size(), 1) << report;
  EXPECT_TRUE(mentions(report.at("faults").at(0).get<std::string>(), "and must be < 0"));
  EXPECT_EQ(report.at("shots_by_weapon").size(), 2);
  EXPECT_TRUE(mentions(run(server.bots({"--weapons=9nm"})).err, "did you mean '9mm'?"));
}

TEST(Operation, TheMemoryOfClosedRoomsGoesBackToTheSystem) {
#ifdef TRUEARC_HAS_ASAN
  GTEST_SKIP() << "the sanitizer holds freed memory back on purpose";
#endif
  const Server server;
  httplib::Client client(server.url());
  const auto open = [&](const std::string& name) {
    return client.Post("/v1/rooms", json{{"room", name}}.dump(), "application/json")->status;
  };
  const long empty = server.process.resident_kilobytes();
  const auto growth = [&] { return server.process.resident_kilobytes() - empty; };

  constexpr int kRooms = 60;
  for (int room = 0; room < kRooms; ++room) ASSERT_EQ(open(std::to_string(room)), 201);
  ASSERT_EQ(open("stays-on-top-of-the-heap"), 201);
  const long peak = growth();
  for (int room = 0; room < kRooms; ++room) {
    ASSERT_EQ(client.Delete("/v1/rooms/" + std::to_string(room))->status, 204);
  }
  EXPECT_TRUE(eventually([&] { return growth() < peak / 4; })) << growth() << " kB of " << peak;
}

/// Moves this thread, and what it starts, to a network of its own that has only loopback.
bool isolate_network() {
  if (unshare(CLONE_NEWNET) != 0) return false;
  const int control = socket(AF_INET, SOCK_DGRAM, 0);
  ifreq loopback{};
  std::strcpy(loopback.ifr_name, "lo");
  loopback.ifr_flags = IFF_UP;
  const bool is_up = ioctl(control, SIOCSIFFLAGS, &loopback) == 0;
  close(control);
  return is_up;
}

void expect_answers_at(const std::string& bind, const std::vector<std::string>& addresses) {
  const SecretFiles files;
  std::string list;
  for (const std::string& address : addresses) list += (list.empty() ? "" : ",") + address;
  const Server server(joined(files.flags, {"--public-address", list}), bind);
  httplib::Client client(server.url());
  client.set_bearer_token_auth(files.secret);
  const auto ask = [&](const std::string& address) {
    const json request{{"player", address}, {"address", address}};
    return json::parse(client.Post("/v1/tokens", request.dump(), "application/json")->body);
  };
  for (const std::string& address : addresses) {
    const ConnectToken token =
        read_token(from_base64(ask(address).at("token").get<std::string>()).value()).value();
    EXPECT_EQ(to_string(token.session.servers.at(0)), address);
    EXPECT_TRUE(gets_in(token)) << address;
  }
  EXPECT_TRUE(mentions(ask("127.0.0.9:7777").dump(), "one of the server's public addresses"));
  expect_a_clean_match(run(server.bots({files.secret_flag, "--bots=2", "--seconds=1"})), 2);
}

// Left to itself, the system would answer from 127.0.0.1, and a client would drop that.
TEST(Operation, AWildcardSocketAnswersFromEachAddressThatItIsCalledAt) {
  const auto try_both = [] {
    if (!isolate_network()) return false;
    expect_answers_at("0.0.0.0:7777", {"127.0.0.2:7777", "127.0.0.3:7777"});
    expect_answers_at("[::]:7777", {"[::1]:7777", "127.0.0.2:7777"});
    return true;
  };
  const bool is_isolated = std::async(std::launch::async, try_both).get();
  if (!is_isolated) GTEST_SKIP() << "making a network namespace needs root";
}

TEST(Operation, UnderAgonesFromALateSidecarToDeletion) {
  StandInSidecar sidecar;
  const Variable agones("TRUEARC_AGONES", "true");
  const Variable port("AGONES_SDK_HTTP_PORT", std::to_string(sidecar.port()));
  Process server({"truearc", "serve", "--bind=127.0.0.1:0", "--http=127.0.0.1:0", "--json"});
  server.await_log("waiting for Agones' sidecar");
  sidecar.start();
  const json addresses = json::parse(server.first_line());
  EXPECT_EQ(addresses.at("public_address"), "127.0.0.1:7001");
  ASSERT_TRUE(eventually([&] { return sidecar.record().state == "Ready"; }));
  EXPECT_GT(sidecar.record().pings, 0);

  sidecar.allocate_room();
  sidecar.stop();
  httplib::Client client(addresses.at("http").get<std::string>());
  EXPECT_EQ(client.Post("/v1/rooms", R"({"room": "a"})", "application/json")->status, 201);
  EXPECT_EQ(client.Delete("/v1/rooms/a")->status, 204);
  sidecar.start();
  EXPECT_TRUE(eventually([&] { return sidecar.record().rooms == 0; }));

  sidecar.delete_server();
  EXPECT_EQ(server.wait().status, 0);
  EXPECT_EQ(sidecar.record().state, "Shutdown");
  EXPECT_EQ(sidecar.record().bad_requests, 0);
}

}  // namespace
}  // namespace truearc::operation_test
