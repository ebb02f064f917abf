#include "server/service/service.hpp"

#include "protocol/udp/address_text.hpp"
#include "sim/text/input_error.hpp"
#include "sim/text/text.hpp"

namespace truearc {

Service::Service(GameCatalog& games, const ServeConfig& config, const Log& log)
    : loop_(start_loop(games, config, log)),
      rooms_{tasks_, games, config.hosting.room},
      viewer_{games, inspector_, config.allows_viewer_fire},
      http_(config.http,
            {.access = config.access,
             .tokens = {games, config.key, loop_.netcode().public_address, config.other_addresses},
             .status = loop_.status(),
             .viewer = &viewer_,
             .viewer_access = config.viewer_access,
             .rooms = &rooms_,
             .request_rate = config.http_rate,
             .secret_overlap = config.key_overlap}) {}

ServerLoop Service::start_loop(GameCatalog& games, const ServeConfig& config, const Log& log) {
  const LoopConfig loop{.bind = config.bind,
                        .public_address = config.public_address,
                        .other_addresses = config.other_addresses,
                        .key = config.key,
                        .key_overlap = config.key_overlap,
                        .hosting = config.hosting,
                        .max_connections = config.max_connections,
                        .record = config.record,
                        .started = config.started,
                        .observe_room = std::bind_front(&RoomInspector::attach, &inspector_),
                        .on_room_closed = std::bind_front(&RoomInspector::detach, &inspector_)};
  try {
    return {games, loop, log, tasks_};
  } catch (const BindError& error) {
    throw InputError("--bind {}: {}", to_string(config.bind), error.what());
  } catch (const RecordingError& error) {
    throw InputError("--record {}: {}", printable(config.record.value_or("")), error.what());
  }
}

// In this order, so that no token is sealed with a key that the gateway does not yet know.
void Service::set_secrets(const ServeConfig& config) {
  loop_.rotate_key(config.key);
  http_.set_secrets(config.key, config.access, config.viewer_access);
}

}  // namespace truearc
