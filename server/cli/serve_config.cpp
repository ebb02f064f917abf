#include "server/cli/serve_config.hpp"

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <utility>

#include "protocol/udp/address_text.hpp"
#include "server/cli/arguments.hpp"
#include "server/http/room_api.hpp"
#include "server/runtime/threads.hpp"
#include "server/runtime/worker_pool.hpp"
#include "sim/text/input_error.hpp"
#include "sim/text/text.hpp"

namespace truearc {
namespace {

// A pipe gives its secret only once.
bool can_reread(const std::optional<std::string>& file) {
  std::error_code error;
  return !file || std::filesystem::is_regular_file(*file, error);
}

Address listening_address(std::string_view flag, const std::string& text, bool has_key_file) {
  const Address address = address_flag(flag, text);
  if (!address.is_loopback() && !has_key_file) {
    throw InputError(
        "{} {} is not loopback, so it needs --key-file; make one with 'truearc token --new-key "
        "FILE'",
        flag, to_string(address));
  }
  return address;
}

void read_public_addresses(std::string_view list, ServeConfig& config) {
  std::vector<Address> addresses;
  for (std::size_t start = 0; start <= list.size();) {
    const std::size_t end = std::min(list.find(',', start), list.size());
    addresses.push_back(public_address_flag(trimmed(list.substr(start, end - start))));
    start = end + 1;
  }
  if (addresses.size() > kMaxPublicAddresses) {
    throw InputError("--public-address: give {} addresses at most", kMaxPublicAddresses);
  }
  config.public_address = addresses.front();
  config.other_addresses.assign(addresses.begin() + 1, addresses.end());
}

Hosting hosting_of(const ServeFlags& flags) {
  return {
      .max_rooms = flags.max_rooms,
      .room = {flags.max_room_players, flags.max_room_projectiles, from_seconds(flags.room_idle)},
      .opens_by_token = !flags.needs_opened_rooms,
      .threads = flags.threads > 0 ? flags.threads : std::min(usable_processors(), kMaxThreads)};
}

void read_secrets(const ServeFlags& flags, ServeConfig& config) {
  const bool has_key_file = flags.key_file.has_value();
  config.key = has_key_file ? read_key_file(*flags.key_file) : random_key();
  config.access = {has_key_file};
  if (flags.secret_file) config.access.secret = read_secret_file(*flags.secret_file);
  if (config.access.secret == to_base64(config.key)) {
    throw InputError(
        "--secret-file holds the key; the secret travels in requests, so make another");
  }
  config.viewer_access = {
      has_key_file,
      {},
      "a server with a key file needs --viewer-secret-file before it will show its rooms"};
  if (flags.viewer_secret_file) {
    const std::string secret = read_secret_file(*flags.viewer_secret_file);
    if (secret == config.access.secret || secret == to_base64(config.key)) {
      throw InputError(
          "--viewer-secret-file holds the key or the secret, which can make tokens; make another");
    }
    config.viewer_access.secret = secret;
  }
}

}  // namespace

ServeConfig configure(const ServeFlags& flags) {
  const bool has_key_file = flags.key_file.has_value();
  ServeConfig config{.bind = listening_address("--bind", flags.bind, has_key_file),
                     .http = listening_address("--http", flags.http, has_key_file),
                     .key_overlap = from_seconds(flags.key_overlap),
                     .hosting = hosting_of(flags),
                     .max_connections = flags.max_connections,
                     .http_rate = static_cast<double>(flags.http_rate),
                     .record = flags.record,
                     .allows_viewer_fire = flags.allows_viewer_fire};
  read_secrets(flags, config);
  if (flags.public_address) read_public_addresses(*flags.public_address, config);
  if (config.bind.is_wildcard() && !config.public_address && !flags.uses_agones) {
    throw InputError("--bind {} needs --public-address, for tokens to name",
                     to_string(config.bind));
  }
  return config;
}

SecretWatch::SecretWatch(const ServeFlags& flags, ServeConfig config, Service& service,
                         const Log& log)
    : flags_(flags),
      config_(std::move(config)),
      service_(service),
      log_(log),
      can_reread_(can_reread(flags.key_file) && can_reread(flags.secret_file) &&
                  can_reread(flags.viewer_secret_file)) {}

void SecretWatch::check() {
  if (!can_reread_) return;
  try {
    take_up(configure(flags_));
    problem_.clear();
  } catch (const std::runtime_error& error) {
    if (std::exchange(problem_, error.what()) == error.what()) return;
    log_.error("keeping the key and secrets as they were: {}", problem_);
  }
}

void SecretWatch::take_up(ServeConfig fresh) {
  if (!flags_.key_file) fresh.key = config_.key;
  const bool has_new_key = fresh.key != config_.key;
  const bool has_new_secret = fresh.access != config_.access;
  const bool has_new_viewer_secret = fresh.viewer_access != config_.viewer_access;
  if (!has_new_key && !has_new_secret && !has_new_viewer_secret) return;
  service_.set_secrets(fresh);
  config_ = std::move(fresh);
  const double overlap = to_seconds(config_.key_overlap);
  if (has_new_key) log_.info("took up a new key; the last is good for {} s more", overlap);
  if (has_new_secret) log_.info("took up a new secret; the last is good for {} s more", overlap);
  if (has_new_viewer_secret) log_.info("took up a new secret for the viewer; the last is refused");
}

}  // namespace truearc
