// A whole server in this process, with its threads, reached over HTTP.

#include "server/service/service.hpp"

#include <csignal>

#include <httplib.h>
#include <nlohmann/json.hpp>

#include "protocol/udp/address_text.hpp"
#include "server/http/listener.hpp"
#include "server/service/console_log.hpp"
#include "sim/load/game_file.hpp"
#include "tests/support/eventually.hpp"
#include "tests/support/raw_connection.hpp"
#include "tests/support/testing.hpp"

namespace truearc::service_test {
namespace {

using nlohmann::json;

class Serving : public testing::Test {
 protected:
  void start() {
    service.emplace(games, config, log);
    client.emplace("http://" + to_string(service->http_address()));
    client->set_bearer_token_auth(*config.access.secret);
  }

  httplib::Response call(const char* method, const char* path, const std::string& body = {}) {
    httplib::Request request;
    request.method = method;
    request.path = path;
    request.body = body;
    const httplib::Result result = client->send(request);
    return result ? *result : httplib::Response();
  }
  int open(const std::string& body) { return call("POST", "/v1/rooms", body).status; }
  bool publishes(const std::string& line) {
    return eventually([&] { return mentions(call("GET", "/metrics").body, "\n" + line); });
  }

  GameCatalog games{
      {std::make_shared<GameVersion>("range", ServerGame(load_built_in_range().game))}};
  ConsoleLog log{LogFormat::kText, Severity::kError};
  ServeConfig config{.bind = Address::loopback(0),
                     .http = Address::loopback(0),
                     .access = {true, "correct-horse-battery"},
                     .hosting = {.max_rooms = 2, .threads = 2}};
  std::optional<Service> service;
  std::optional<httplib::Client> client;
};

TEST_F(Serving, RoomsAreOpenedListedAndClosed) {
  start();
  EXPECT_EQ(open(R"({"room": "a/\"b\" <i>", "max_players": 8})"), 201);
  EXPECT_EQ(open(R"({"room": 7})"), 201);
  EXPECT_EQ(open(R"({"room": "7"})"), 409);
  const httplib::Response third = call("POST", "/v1/rooms", R"({"room": "c"})");
  EXPECT_EQ(third.status, 503);
  EXPECT_TRUE(mentions(third.body, "as many rooms as it may"));

  EXPECT_EQ(json::parse(call("GET", "/v1/rooms").body).at("rooms").size(), 2);
  const json room = json::parse(call("GET", "/v1/rooms/a%2F%22b%22%20%3Ci%3E").body);
  EXPECT_EQ(room.at("room"), "a/\"b\" <i>");
  EXPECT_EQ(room.at("max_players"), 8);
  EXPECT_TRUE(publishes("truearc_rooms 2\n"));
  EXPECT_FALSE(mentions(call("GET", "/metrics").body, "<i>"));

  EXPECT_EQ(call("DELETE", "/v1/rooms/7").status, 204);
  EXPECT_EQ(call("DELETE", "/v1/rooms/7").status, 404);
  EXPECT_EQ(call("GET", "/v1/rooms/7").status, 404);
  EXPECT_EQ(open(R"({"room": "brief", "idle_seconds": 1})"), 201);
  EXPECT_TRUE(publishes("truearc_rooms_closed_total 2\n"));
}

TEST_F(Serving, ABadRequestForARoomIsNamedAndAStrangersIsNotRead) {
  start();
  const std::vector<std::pair<std::string, std::string>> mistakes{
      {"{}", "needs a 'room'"},
      {R"({"room": ""})", "1 to 64 bytes"},
      {R"({"room": "a", "max_player": 1})", "did you mean 'max_players'?"},
      {R"({"room": "a", "max_players": 257})", "1 to 256"},
      {R"({"room": "a", "max_projectiles": 0})", "1 to 100000"},
      {R"({"room": "a", "idle_seconds": "long"})", "'idle_seconds'"},
  };
  for (const auto& [body, message] : mistakes) {
    const httplib::Response response = call("POST", "/v1/rooms", body);
    EXPECT_EQ(response.status, 400) << body;
    EXPECT_TRUE(mentions(response.body, message));
  }
  EXPECT_EQ(open(std::string(kMaxRequestBytes + 1, ' ')), 413);
  EXPECT_EQ(call("DELETE", "/v1/rooms").status, 405);

  client->set_bearer_token_auth("not-the-right-secret");
  EXPECT_EQ(open(R"({"room": "a"})"), 401);
  EXPECT_EQ(call("GET", "/v1/rooms").status, 401);
  EXPECT_EQ(call("DELETE", "/v1/rooms/a").status, 401);
  EXPECT_TRUE(publishes("truearc_http_refusals_total{reason=\"unauthorized\"} 3\n"));
}

TEST_F(Serving, AStalledRoomFailsTheHealthCheckWhileAnotherTicksOn) {
  start();
  ASSERT_EQ(open(R"({"room": "stuck"})"), 201);
  ASSERT_EQ(open(R"({"room": "other"})"), 201);
  EXPECT_EQ(call("GET", "/healthz").status, 200);
  {
    std::promise<void> release;  // Its destruction does.
    const auto hang = [released = release.get_future().share()](Room&) { released.wait(); };
    ASSERT_TRUE(service->loop().tasks().ask([hang](const GatewayAccess& visit) {
      return visit.gateway.rooms().open_rooms().at("stuck").runner->post(hang);
    }));
    EXPECT_TRUE(eventually([&] { return call("GET", "/healthz").status == 503; }));
    EXPECT_EQ(call("GET", "/readyz").body, "stalled\n");
    const std::uint64_t ticks = service->figures().counters.room_ticks;
    EXPECT_TRUE(eventually([&] { return service->figures().counters.room_ticks > ticks + 10; }));
  }
  EXPECT_TRUE(eventually([&] { return call("GET", "/healthz").status == 200; }));
}

TEST_F(Serving, ADrainingServerIsHealthyButNotReady) {
  start();
  service->loop().drain();
  EXPECT_TRUE(eventually([&] { return call("GET", "/readyz").body == "draining\n"; }));
  EXPECT_EQ(call("GET", "/healthz").status, 200);
  EXPECT_TRUE(mentions(call("POST", "/v1/rooms", R"({"room": "a"})").body, "draining"));
}

TEST_F(Serving, ARequestThatTricklesOrNeverEndsIsCutOff) {
  start();
  const RawConnection endless(service->http_address().port,
                              "GET /" + std::string(2 * kMaxHeaderBytes, 'a'));
  EXPECT_TRUE(publishes("truearc_http_refusals_total{reason=\"too_large\"} 1\n"));

  const RawConnection slow(service->http_address().port, "GET /healthz HTTP/1.1\r\nX-Slow: ");
  EXPECT_TRUE(eventually([&] {
    slow.write("z");
    return mentions(call("GET", "/metrics").body, "{reason=\"too_slow\"} 1\n");
  }));
}

TEST_F(Serving, AClientOverItsRateIsToldToWaitButAProbeIsNot) {
  config.http_rate = 1;
  start();
  EXPECT_TRUE(eventually([&] { return call("GET", "/v1/status").has_header("Retry-After"); }));
  for (int probe = 0; probe < 5; ++probe) EXPECT_EQ(call("GET", "/healthz").status, 200);
  EXPECT_TRUE(eventually([&] { return call("GET", "/v1/status").status == 200; }));
}

TEST_F(Serving, AChangedSecretOverlapsTheLastButTheViewersDoesNot) {
  config.viewer_access = {true, "the-first-viewer-secret"};
  start();
  const auto status = [this](const char* path, const char* secret) {
    client->set_bearer_token_auth(secret);
    return call("GET", path).status;
  };
  ASSERT_EQ(status("/viewer/status", "the-first-viewer-secret"), 200);
  config.access.secret = "the-second-secret";
  config.viewer_access.secret = "the-second-viewer-secret";
  service->set_secrets(config);
  EXPECT_EQ(status("/v1/status", "correct-horse-battery"), 200);
  EXPECT_EQ(status("/v1/status", "the-second-secret"), 200);
  EXPECT_EQ(status("/v1/status", "the-first-viewer-secret"), 401);
  EXPECT_EQ(status("/viewer/status", "the-first-viewer-secret"), 401);
  EXPECT_EQ(status("/viewer/status", "the-second-viewer-secret"), 200);
}

TEST_F(Serving, AReplacedSecretIsRefusedOnceItsOverlapEnds) {
  config.key_overlap = 50ms;
  start();
  config.access.secret = "the-second-secret";
  service->set_secrets(config);
  EXPECT_TRUE(eventually([&] { return call("GET", "/v1/status").status == 401; }));
}

TEST(Throttle, OneClientCannotTakeAnothersShare) {
  Throttle throttle(2);
  const auto at = [](const char* text) { return parse_address(text).value(); };
  EXPECT_FALSE(throttle.check(at("[2001:db8::1]:1"), 0s));
  EXPECT_FALSE(throttle.check(at("[2001:db8::1]:2"), 0s));
  EXPECT_EQ(throttle.check(at("[2001:db8::2]:3"), 0s), HttpRefusal::kTooFast);
  EXPECT_FALSE(throttle.check(at("[2001:db8:0:1::1]:1"), 0s));
  EXPECT_FALSE(throttle.check(at("[2001:db8::1]:1"), 500ms));
}

TEST(Throttle, ItRemembersOnlySoManyClientsAndForgetsThoseThatRest) {
  Throttle throttle(1);
  const auto client = [](std::size_t i) {
    return Address{false,
                   {10, 0, static_cast<std::uint8_t>(i >> 8U), static_cast<std::uint8_t>(i)}};
  };
  for (std::size_t i = 0; i < Throttle::kMaxClients; ++i) {
    ASSERT_FALSE(throttle.check(client(i), 0s));
  }
  EXPECT_EQ(throttle.check(client(Throttle::kMaxClients), 0s), HttpRefusal::kServerBusy);
  EXPECT_FALSE(throttle.check(client(Throttle::kMaxClients), 1s));
}

TEST(Log, AReaderThatNeverReadsCostsLinesAndHoldsUpNobody) {
  std::array<int, 2> ends{};
  ASSERT_EQ(pipe(ends.data()), 0);
  const int original = dup(STDERR_FILENO);
  dup2(ends[1], STDERR_FILENO);
  const auto on_broken_pipe = std::signal(SIGPIPE, SIG_IGN);
  {
    const ConsoleLog log(LogFormat::kJson, Severity::kInfo);
    for (std::size_t line = 0; line < 4 * Log::kMaxWaitingLines; ++line) log.info("line {}", line);
    EXPECT_GT(log.lines_lost(), 2 * Log::kMaxWaitingLines);
    close(ends[0]);
  }
  dup2(original, STDERR_FILENO);
  close(original);
  close(ends[1]);
  std::signal(SIGPIPE, on_broken_pipe);
}

}  // namespace
}  // namespace truearc::service_test
