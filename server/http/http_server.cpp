#include "server/http/http_server.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "protocol/udp/clock.hpp"
#include "server/http/listener.hpp"
#include "server/http/metrics.hpp"
#include "server/runtime/keyring.hpp"
#include "server/viewer/assets.hpp"
#include "sim/text/input_error.hpp"

namespace truearc {
namespace {

constexpr std::string_view kRoomPrefix = "/v1/rooms/";
constexpr std::string_view kNoSuchRoute =
    "the routes are /, /healthz, /readyz, /metrics, /v1/status, /v1/tokens, /v1/games and "
    "/v1/rooms";
constexpr std::string_view kRoomNotOpen = "no room of that name is open";

struct HttpRoute {
  std::string_view method;
  std::string_view path;  ///< kRoomPrefix stands for any room's path.
  /// It is given the room that the path names, or else the body.
  std::function<HttpResponse(std::string_view argument)> respond;
  std::size_t max_body_bytes = method == "POST" ? kMaxRequestBytes : 0;
};

HttpResponse ok(std::string json) { return {.body = std::move(json)}; }

HttpResponse respond_or_refuse(const HttpRoute& route, std::string_view argument) {
  try {
    return route.respond(argument);
  } catch (const InputError& error) {
    return error_response(400, error.what());
  } catch (const Unavailable& error) {
    return error_response(503, error.what());
  } catch (const std::exception& error) {
    return error_response(500, error.what());
  }
}

HttpResponse wrong_method(const std::vector<std::string_view>& methods) {
  HttpResponse response = error_response(405, fmt::format("use {}", fmt::join(methods, " or ")));
  response.headers.emplace_back("Allow", fmt::to_string(fmt::join(methods, ", ")));
  return response;
}

void add_room_routes(std::vector<HttpRoute>& table, const RoomApi& api) {
  table.push_back({"GET", "/v1/games", [&](auto) { return ok(api.list_games()); }});
  table.push_back({"GET", "/v1/rooms", [&](auto) { return ok(api.list()); }});
  table.push_back({"POST", "/v1/rooms", [&](auto body) {
                     const auto room = api.open(body);
                     return room ? HttpResponse{201, *room}
                                 : error_response(409, describe(OpenFailure::kAlreadyOpen));
                   }});
  table.push_back({"GET", kRoomPrefix, [&](auto name) {
                     const auto room = api.describe(std::string(name));
                     return room ? ok(*room) : error_response(404, kRoomNotOpen);
                   }});
  table.push_back({"DELETE", kRoomPrefix, [&](auto name) {
                     return api.close(std::string(name)) ? HttpResponse{204}
                                                         : error_response(404, kRoomNotOpen);
                   }});
}

void add_viewer_routes(std::vector<HttpRoute>& table, const ViewerApi& api,
                       const ServerStats& status) {
  const auto with_body = [&](auto method) {
    return [&api, method](auto body) { return ok((api.*method)(body)); };
  };
  const auto level = [&](auto body) {
    return HttpResponse{.body = api.level(body), .type = "application/octet-stream"};
  };
  table.insert(table.end(), {{"POST", "/viewer/game", with_body(&ViewerApi::describe_game)},
                             {"POST", "/viewer/level", level},
                             {"GET", "/viewer/status", [&](auto) { return ok(status.to_json()); }},
                             {"POST", "/viewer/frame", with_body(&ViewerApi::frame)},
                             {"POST", "/viewer/arc", with_body(&ViewerApi::arc)},
                             {"POST", "/viewer/fire", with_body(&ViewerApi::fire)},
                             {"POST", "/viewer/profile", with_body(&ViewerApi::profile)},
                             {"POST", "/viewer/story", with_body(&ViewerApi::report)},
                             {"POST", "/viewer/scenario", with_body(&ViewerApi::scenario),
                              kMaxScenarioRequestBytes}});
}

/// Nothing if the path is not one of the viewer's files.
std::optional<HttpResponse> serve_asset(const HttpRequest& request) {
  const auto asset = std::ranges::find(viewer_assets(), request.path, &ViewerAsset::path);
  if (asset == viewer_assets().end()) {
    if (request.path != "/") return std::nullopt;
    return error_response(404, "this server was built without the viewer");
  }
  if (request.method != "GET") return wrong_method({"GET"});
  HttpResponse response{.type = asset->type,
                        .headers = {{"Vary", "Accept-Encoding"}},
                        .static_body = request.accepts_gzip ? asset->gzipped : asset->bytes};
  if (request.accepts_gzip) response.headers.emplace_back("Content-Encoding", "gzip");
  return response;
}

}  // namespace

class HttpServer::State {
 public:
  State(const Address& address, HttpRoutes routes)
      : routes_(std::move(routes)),
        access_(routes_.access, routes_.secret_overlap),
        throttle_(routes_.request_rate),
        listener_(address, std::bind_front(&State::route, this), refusals_) {}

  [[nodiscard]] const Address& address() const { return listener_.address(); }

  void set_secrets(const Key& key, const AccessPolicy& access, const AccessPolicy& viewer_access) {
    const std::scoped_lock lock(secrets_mutex_);
    routes_.tokens.key = key;
    access_.rotate(access, steady_now());
    routes_.viewer_access = viewer_access;
  }

 private:
  [[nodiscard]] std::vector<HttpRoute> make_table() const {
    std::vector<HttpRoute> table{
        {"GET", "/metrics", [this](auto) { return metrics(); }},
        {"GET", "/v1/status", [this](auto) { return ok(routes_.status.to_json()); }},
        {"POST", "/v1/tokens", [this](auto body) { return issue_token(body); }}};
    if (routes_.rooms != nullptr) add_room_routes(table, *routes_.rooms);
    if (routes_.viewer != nullptr) add_viewer_routes(table, *routes_.viewer, routes_.status);
    return table;
  }

  std::variant<HttpResponse, HttpHandler> route(const HttpRequest& request) {
    // Behind a proxy, a probe shares its address with everyone, so no limit applies to it.
    if (request.path == "/healthz" || request.path == "/readyz") return probe(request);
    if (const auto refusal = throttle_.check(request.peer, steady_now()))
      return retry_response(*refusal);
    if (auto asset = serve_asset(request)) return std::move(*asset);

    const bool names_room = request.path.starts_with(kRoomPrefix);
    const std::string room = names_room ? request.path.substr(kRoomPrefix.size()) : "";
    std::vector<std::string_view> methods;
    const HttpRoute* found = nullptr;
    for (const HttpRoute& route : table_) {
      if (route.path != (names_room ? kRoomPrefix : request.path)) continue;
      methods.push_back(route.method);
      if (route.method == request.method) found = &route;
    }
    if (methods.empty()) return error_response(404, kNoSuchRoute);
    if (const auto denial = check_access(request)) {
      return error_response(denial->status, denial->reason, HttpRefusal::kUnauthorized);
    }
    if (found == nullptr) return wrong_method(methods);
    if (request.is_body_encoded) return error_response(415, "the body must be JSON, uncompressed");
    return HttpHandler{found->max_body_bytes, [found, room](std::string_view body) {
                         return respond_or_refuse(*found, room.empty() ? body : room);
                       }};
  }

  /// Of a request for a route in the table.
  [[nodiscard]] std::optional<Denial> check_access(const HttpRequest& request) {
    if (request.path == "/metrics") return std::nullopt;
    const std::scoped_lock lock(secrets_mutex_);
    if (request.path.starts_with("/viewer/")) {
      const auto denial = routes_.viewer_access.check(request.credentials);
      if (denial || request.path != "/viewer/fire" || routes_.viewer->can_fire) return denial;
      return Denial{403, "the viewer is read-only; start the server with --allow-viewer-fire"};
    }
    access_.expire(steady_now());
    std::optional<Denial> denial;
    for (const AccessPolicy& policy : access_.keys()) {
      denial = policy.check(request.credentials);
      if (!denial) break;
    }
    return denial;
  }

  [[nodiscard]] HttpResponse probe(const HttpRequest& request) const {
    if (request.method != "GET") return wrong_method({"GET"});
    const ServerStats::Figures figures = routes_.status.figures();
    const bool asks_if_ready = request.path == "/readyz";
    if (asks_if_ready && figures.is_draining) return {503, "draining\n", "text/plain"};
    if (figures.is_stalled(steady_now())) return {503, "stalled\n", "text/plain"};
    return {200, asks_if_ready ? "ready\n" : "ok\n", "text/plain"};
  }

  [[nodiscard]] HttpResponse metrics() const {
    HttpRefusalCounts refusals{};
    std::ranges::copy(refusals_, refusals.begin());
    return {200, metrics_text(routes_.status.figures(), refusals, steady_now()), kMetricsType};
  }

  [[nodiscard]] HttpResponse issue_token(std::string_view request) const {
    std::unique_lock lock(secrets_mutex_);
    const TokenApi api = routes_.tokens;
    lock.unlock();
    return ok(api.issue(request, unix_now()));
  }

  mutable std::mutex secrets_mutex_;  ///< For `access_`, and the key and secret in `routes_`.
  HttpRoutes routes_;
  Keyring<AccessPolicy> access_;
  const std::vector<HttpRoute> table_ = make_table();
  Throttle throttle_;  ///< Only the listener's thread touches it.
  HttpRefusalCounters refusals_{};
  HttpListener listener_;  ///< Last, since its threads use the rest.
};

HttpServer::HttpServer(const Address& address, HttpRoutes routes)
    : state_(std::make_unique<State>(address, std::move(routes))) {}

HttpServer::~HttpServer() = default;

const Address& HttpServer::address() const { return state_->address(); }

void HttpServer::set_secrets(const Key& key, const AccessPolicy& access,
                             const AccessPolicy& viewer_access) {
  state_->set_secrets(key, access, viewer_access);
}

}  // namespace truearc
