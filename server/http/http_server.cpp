#include "server/http/http_server.hpp"

#include <atomic>
#include <thread>
#include <utility>

#include <httplib.h>
#include <nlohmann/json.hpp>

#include "protocol/udp/address_text.hpp"
#include "protocol/udp/event_loop.hpp"
#include "sim/load/input_error.hpp"
#include "sim/load/json.hpp"

namespace truearc {
namespace {

using httplib::Request;
using httplib::Response;
using Handled = httplib::Server::HandlerResponse;

constexpr std::size_t kThreads = 4;
constexpr std::chrono::seconds kIoTimeout{2};

void refuse(Response& response, int status, std::string_view reason) {
  response.status = status;
  if (status == 401) response.set_header("WWW-Authenticate", "Bearer");
  response.set_content(json_text({{"error", reason}}), "application/json");
}

Credentials credentials_of(const Request& request) {
  Credentials credentials{request.get_header_value("Host"), std::nullopt,
                          request.get_header_value("Authorization")};
  if (request.has_header("Origin")) credentials.origin = request.get_header_value("Origin");
  return credentials;
}

/// The library's own limit misses a body that is chunked or compressed.
std::optional<std::string> read_body(const httplib::ContentReader& reader) {
  std::string body;
  const bool is_whole = reader([&](const char* data, std::size_t size) {
    return body.append(data, size).size() <= kMaxRequestBytes;
  });
  return is_whole ? std::optional(body) : std::nullopt;
}

}  // namespace

class HttpServer::State {
 public:
  State(const Address& wanted, HttpRoutes routes) : address(wanted), routes_(std::move(routes)) {
    configure();
    add_routes();
    bind();
    thread_ = std::thread([this] {
      server_.listen_after_bind();
      has_finished_ = true;
    });
    // `stop` does nothing to a server that is not yet running.
    while (!server_.is_running() && !has_finished_) std::this_thread::yield();
  }

  ~State() {
    server_.stop();
    thread_.join();
  }

  Address address;

 private:
  void configure() {
    server_.new_task_queue = [] { return new httplib::ThreadPool(kThreads); };
    // The default is SO_REUSEPORT, with which a second server would take half of our requests.
    server_.set_socket_options([](socket_t socket) {
      const int yes = 1;
      setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
    });
    // A refused request's body goes unread, and must not be taken for the next request.
    server_.set_keep_alive_max_count(1);
    server_.set_keep_alive_timeout(kIoTimeout.count());
    server_.set_read_timeout(kIoTimeout);
    server_.set_write_timeout(kIoTimeout);
    server_.set_payload_max_length(kMaxRequestBytes);
    server_.set_default_headers(
        {{"Cache-Control", "no-store"}, {"X-Content-Type-Options", "nosniff"}});
  }

  void add_routes() {
    server_.set_pre_routing_handler([this](const Request& request, Response& response) {
      const auto denial = screen(request);
      if (denial) refuse(response, denial->status, denial->reason);
      return denial ? Handled::Handled : Handled::Unhandled;
    });
    server_.Get("/healthz", [](const Request&, Response& response) {
      response.set_content("ok\n", "text/plain");
    });
    server_.Get("/readyz", [this](const Request&, Response& response) {
      response.status = is_ready() ? 200 : 503;
      response.set_content(response.status == 200 ? "ready\n" : "starting\n", "text/plain");
    });
    server_.Get("/v1/status", [this](const Request&, Response& response) {
      response.set_content(routes_.status.to_json(), "application/json");
    });
    server_.Post("/v1/tokens",
                 [this](const Request&, Response& response, const httplib::ContentReader& reader) {
                   issue_token(reader, response);
                 });
  }

  /// Runs before any body is read, so a stranger cannot make the server read one.
  [[nodiscard]] std::optional<Denial> screen(const Request& request) const {
    const bool is_guarded = request.path == "/v1/tokens" || request.path == "/v1/status";
    if (!is_guarded && request.path != "/healthz" && request.path != "/readyz") {
      return Denial{404, "the routes are /healthz, /readyz, /v1/status and /v1/tokens"};
    }
    if (const auto denial = routes_.access.check(credentials_of(request)); denial && is_guarded) {
      return denial;
    }
    if (request.path != "/v1/tokens") {
      if (request.method != "GET" && request.method != "HEAD") return Denial{405, "use GET"};
      return std::nullopt;
    }
    if (request.method != "POST") return Denial{405, "use POST"};
    if (request.is_multipart_form_data()) return Denial{415, "the body must be JSON"};
    return std::nullopt;
  }

  void issue_token(const httplib::ContentReader& reader, Response& response) const {
    const auto body = read_body(reader);
    if (!body) return refuse(response, 413, "the body must arrive whole, and within 4096 bytes");
    // The first second is waited out. Longer means that the clock was set back.
    const auto deadline = std::chrono::steady_clock::now() + kIoTimeout;
    while (!is_ready()) {
      if (std::chrono::steady_clock::now() > deadline) return refuse(response, 503, "not ready");
      std::this_thread::sleep_for(std::chrono::milliseconds{10});
    }
    try {
      response.set_content(routes_.tokens.issue(*body, unix_now()), "application/json");
    } catch (const InputError& error) {
      refuse(response, 400, error.what());
    }
  }

  [[nodiscard]] bool is_ready() const { return unix_now() > routes_.started; }

  void bind() {
    const std::string host = host_of(address);
    const int port = address.port == 0                          ? server_.bind_to_any_port(host)
                     : server_.bind_to_port(host, address.port) ? address.port
                                                                : -1;
    if (port < 0) {
      throw InputError("--http {}: cannot listen there; is the port in use?", to_string(address));
    }
    address.port = static_cast<std::uint16_t>(port);
  }

  HttpRoutes routes_;
  httplib::Server server_;
  std::atomic<bool> has_finished_ = false;
  std::thread thread_;
};

HttpServer::HttpServer(const Address& address, HttpRoutes routes)
    : state_(std::make_unique<State>(address, std::move(routes))) {}

HttpServer::~HttpServer() = default;

const Address& HttpServer::address() const { return state_->address; }

}  // namespace truearc
