#include <list>

#include <httplib.h>
#include <nlohmann/json.hpp>

#include "protocol/udp/address_text.hpp"
#include "protocol/udp/clock.hpp"
#include "server/http/http_server.hpp"
#include "server/viewer/assets.hpp"
#include "sim/load/game_file.hpp"
#include "tests/support/raw_connection.hpp"
#include "tests/support/testing.hpp"

namespace truearc::http_test {
namespace {

using nlohmann::json;

constexpr const char* kSecret = "correct-horse-battery";
constexpr const char* kAnn = R"({"player": "ann"})";

std::string body_of(const std::string& response) {
  return response.substr(response.find("\r\n\r\n") + 4);
}

class Http : public testing::Test {
 protected:
  void start(const AccessPolicy& access = {}) {
    server.emplace(Address::loopback(0), routes(access));
    client.emplace("http://" + to_string(server->address()));
  }

  [[nodiscard]] HttpRoutes routes(const AccessPolicy& access) const {
    return {access, {games, key, kPublic}, status};
  }

  httplib::Response post(const std::string& body, const httplib::Headers& headers = {}) {
    const httplib::Result result = client->Post("/v1/tokens", headers, body, "application/json");
    return result ? *result : httplib::Response();
  }

  int get(const char* path) {
    const httplib::Result result = client->Get(path);
    return result ? result->status : -1;
  }

  /// The whole response, as it was sent, to a request that has no body.
  std::string exchange(std::string_view method_and_path, std::string_view headers = {}) {
    const std::string request =
        fmt::format("{} HTTP/1.1\r\nHost: localhost\r\n{}\r\n", method_and_path, headers);
    return RawConnection(server->address().port, request).read_all();
  }

  static constexpr Address kPublic{false, {203, 0, 113, 7}, 7777};
  GameCatalog games{
      {std::make_shared<GameVersion>("range", ServerGame(load_built_in_range().game))}};
  Key key = random_key();
  ServerStats status;
  std::optional<HttpServer> server;
  std::optional<httplib::Client> client;
};

TEST_F(Http, ATokenNamesThePublicAddressAndSealsTheIdentity) {
  start();
  const json answer = json::parse(
      post(R"({"player": 42, "room": "r", "role": "host", "team": 2, "weapons": ["9mm"]})").body);
  const ConnectToken token =
      read_token(from_base64(answer.at("token").get<std::string>()).value()).value();
  EXPECT_EQ(token.session.servers, std::vector{kPublic});
  EXPECT_EQ(token.sealed.expires - token.created, 30);
  EXPECT_EQ(read_identity(std::get<PrivateToken>(open_token(token.sealed, key)).user_data),
            (Identity{"42", "r", 2, {{"9mm"}}, Role::kHost}));
  EXPECT_EQ(answer.at("spawn").at(2), games.default_game()->spawns.of("42").z);
}

TEST_F(Http, WithoutAKeyFileAWebPageGetsNoToken) {
  start();
  const std::string own = "localhost:" + std::to_string(server->address().port);
  EXPECT_EQ(post(kAnn).status, 200);
  EXPECT_EQ(post(kAnn, {{"Host", own}, {"Origin", "http://" + own}}).status, 200);
  EXPECT_EQ(post(kAnn, {{"Host", "[::1]"}}).status, 200);
  for (const char* host :
       {"evil.example", "127.0.0.1.evil.example", "localhost.evil.example:80", "10.0.0.1"}) {
    EXPECT_EQ(post(kAnn, {{"Host", host}}).status, 403) << host;
  }
  for (const char* origin : {"http://evil.example", "null", "http://localhost:3000"}) {
    EXPECT_EQ(post(kAnn, {{"Origin", origin}}).status, 403) << origin;
  }
}

TEST_F(Http, WithASecretEvenLoopbackMustBearIt) {
  start({true, kSecret});
  EXPECT_EQ(post(kAnn).status, 401);
  EXPECT_EQ(post(kAnn, {{"Authorization", "Bearer correct-horse-batterY"}}).status, 401);
  EXPECT_EQ(post(kAnn, {{"Authorization", kSecret}}).status, 401);
  EXPECT_EQ(get("/v1/status"), 401);
  EXPECT_EQ(get("/healthz"), 200);
  EXPECT_EQ(
      post(kAnn, {{"Authorization", std::string("Bearer ") + kSecret}, {"Host", "game.example"}})
          .status,
      200);
}

TEST_F(Http, WithAKeyFileAndNoSecretNobodyGetsAToken) {
  start({true});
  EXPECT_EQ(post(kAnn).status, 403);
  EXPECT_EQ(post(kAnn, {{"Authorization", "Bearer "}}).status, 403);
}

TEST_F(Http, EachBadRequestIsNamed) {
  start();
  const std::vector<std::pair<std::string, std::string>> mistakes{
      {"{", "parse error"},
      {"{}", "needs a 'player'"},
      {R"({"plyer": "ann"})", "did you mean 'player'?"},
      {R"({"player": ""})", "1 to 64 bytes"},
      {R"({"player": -1})", "string or a whole number"},
      {R"({"player": "ann", "team": 70000})", "0 to 65535"},
      {R"({"player": "ann", "role": "king"})", "'role'"},
      {R"({"player": "ann", "weapons": ["9 mm"]})", "did you mean '9mm'?"},
  };
  for (const auto& [body, message] : mistakes) {
    const httplib::Response response = post(body);
    EXPECT_EQ(response.status, 400) << body;
    EXPECT_TRUE(mentions(response.body, message));
  }
  EXPECT_EQ(post(std::string(kMaxRequestBytes + 1, ' ')).status, 413);
  EXPECT_EQ(get("/v1/tokens"), 405);
  EXPECT_EQ(get("/nowhere"), 404);
}

TEST_F(Http, ASecretIsComparedAsItWasSent) {
  start({true, "correct-horse-%41"});
  EXPECT_EQ(post(kAnn, {{"Authorization", "Bearer correct-horse-%41"}}).status, 200);
  EXPECT_EQ(post(kAnn, {{"Authorization", "Bearer correct-horse-%2541"}}).status, 401);
}

TEST_F(Http, APostWithNoBodyOrAnEncodedOneIsAnswered) {
  start();
  const std::string response = exchange("POST /v1/tokens");
  EXPECT_TRUE(mentions(response, "HTTP/1.1 400"));
  EXPECT_TRUE(mentions(response, "unexpected end of input"));
  EXPECT_TRUE(mentions(exchange("POST /v1/tokens", "Content-Encoding: gzip\r\n"), "HTTP/1.1 415"));
  EXPECT_TRUE(mentions(exchange("POST /healthz"), "Allow: GET\r\n"));
}

TEST_F(Http, NoBodyIsAwaitedFromAStranger) {
  start({true, kSecret});
  EXPECT_TRUE(mentions(exchange("POST /v1/tokens", "Content-Length: 9\r\n"), "HTTP/1.1 401"));
  EXPECT_TRUE(mentions(exchange("GET /metrics", "Transfer-Encoding: chunked\r\n"), "HTTP/1.1 200"));
}

TEST_F(Http, AHundredRangesGetOneCopyOfTheFile) {
  if (viewer_assets().empty()) GTEST_SKIP() << "built without the viewer";
  start();
  std::string ranges = "Range: bytes=0-";
  for (int range = 1; range < 100; ++range) ranges += ",0-";
  for (const ViewerAsset& asset : viewer_assets()) {
    const std::string response = exchange(fmt::format("GET {}", asset.path), ranges + "\r\n");
    EXPECT_TRUE(response.starts_with("HTTP/1.1 200") && body_of(response) == asset.bytes)
        << asset.path;
  }
}

TEST_F(Http, ABrowserGetsTheBytesThatTheBuildCompressed) {
  if (viewer_assets().empty()) GTEST_SKIP() << "built without the viewer";
  start();
  for (const ViewerAsset& asset : viewer_assets()) {
    SCOPED_TRACE(asset.path);
    const auto body_for = [&](const char* codings) {
      return body_of(exchange(fmt::format("GET {}", asset.path),
                              fmt::format("Accept-Encoding: {}\r\n", codings)));
    };
    EXPECT_TRUE(body_for("gzip, deflate, br, zstd") == asset.gzipped);
    EXPECT_TRUE(body_for("br;q=1.0, GZIP;q=0.5") == asset.gzipped);
    EXPECT_TRUE(body_for("br, gzip;q=0") == asset.bytes);
    const httplib::Result inflated =
        client->Get(std::string(asset.path), {{"Accept-Encoding", "gzip"}});
    EXPECT_TRUE(inflated && inflated->body == asset.bytes);
  }
  EXPECT_TRUE(
      mentions(exchange("GET /metrics", "Accept-Encoding: gzip, br\r\n"), "\ntruearc_rooms "));
}

TEST_F(Http, TheProbeAndTokensAnswerWhile200SlowClientsHoldConnections) {
  start();
  std::list<RawConnection> slow;
  while (slow.size() < 200) {
    // The probe's own address is one of the four.
    const auto from = static_cast<std::uint8_t>(1 + slow.size() % 4);
    slow.emplace_back(server->address().port, "GET /readyz HTTP/1.1\r\nX-Slow: ", from);
  }
  EXPECT_EQ(get("/healthz"), 200);
  EXPECT_EQ(post(kAnn).status, 200);
  for (const RawConnection& connection : slow) {
    connection.write("done\r\n\r\n");
    ASSERT_TRUE(mentions(connection.read_all(), "\r\n\r\nready\n"));
  }
}

TEST_F(Http, ASecondServerCannotShareThePort) {
  start();
  EXPECT_THROW(HttpServer(server->address(), routes({})), InputError);
}

TEST(ServerStats, PercentilesAreOverTheLatestTicks) {
  ServerStats stats;
  for (int tick = 0; tick < 5000; ++tick) stats.note_tick(1s);
  for (std::size_t tick = 1; tick <= ServerStats::kTickWindow; ++tick) stats.note_tick(1us * tick);
  const json status = json::parse(stats.to_json());
  EXPECT_DOUBLE_EQ(status.at("tick_p50_ms"), 0.53125);  // 0.512, rounded up to its bucket's end.
  EXPECT_DOUBLE_EQ(status.at("tick_max_ms"), 1.0625);
}

}  // namespace
}  // namespace truearc::http_test
