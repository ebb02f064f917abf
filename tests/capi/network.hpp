#pragma once

#include <algorithm>
#include <chrono>
#include <list>
#include <thread>

#include "tests/capi/support.hpp"

namespace truearc {

inline std::string new_key() {
  std::array<char, TRUEARC_KEY_SIZE> key{};
  ok(truearc_key_make(key.data(), key.size()));
  return key.data();
}

/// A client, and all that it has heard.
struct Member {
  operator truearc_client*() const { return client.get(); }

  void update() {
    if (!client) return;
    ok(truearc_client_update(*this));
    ok(truearc_client_get_info(*this, &info, sizeof info));
    if (!is_reading) return;
    read_into(notices, truearc_client_read_notices, client.get());
    read_into(events, truearc_client_read_events, client.get());
  }

  [[nodiscard]] const truearc_notice* notice(std::int32_t kind, std::uint32_t request = 0) const {
    const auto found = std::ranges::find_if(notices, [&](const truearc_notice& notice) {
      return notice.kind == kind && notice.request == request;
    });
    return found == notices.end() ? nullptr : &*found;
  }

  [[nodiscard]] CEvents events_from(std::int32_t source) const {
    CEvents chosen = events;
    std::erase_if(chosen, [&](const truearc_event& event) { return event.source != source; });
    return chosen;
  }

  [[nodiscard]] bool has_seen(std::int32_t source, std::string_view kind) const {
    return story_of(events_from(source)).find(kind) != std::string::npos;
  }

  /// A target that is not on show has the id TRUEARC_NONE.
  [[nodiscard]] truearc_target_state sees(std::uint32_t target) const {
    std::vector<truearc_target_state> states(8);
    std::size_t count = 0;
    ok(truearc_client_target_states(*this, states.data(), sizeof states[0], states.size(), &count));
    states.resize(count);
    const auto found = std::ranges::find(states, target, &truearc_target_state::target);
    return found == states.end() ? truearc_target_state{.target = TRUEARC_NONE,
                                                        .animation = truearc_default_animation()}
                                 : *found;
  }

  [[nodiscard]] std::uint32_t id_of(std::int32_t list, const char* name) const {
    std::uint32_t id = 0;
    ok(truearc_client_find(*this, list, name, &id));
    return id;
  }

  Owned<truearc_client> client;
  bool is_reading = true;
  truearc_client_info info{};
  std::vector<truearc_notice> notices;
  CEvents events;
};

class CNetwork : public testing::Test {
 protected:
  explicit CNetwork(const std::string& game_file = range_file())
      : server({"truearc", "serve", game_file, "--bind=127.0.0.1:0", "--http=127.0.0.1:0", "--json",
                "--key-file", folder_.write("key", key_)}) {
    const std::string line = server.first_line();
    const std::size_t start = line.find("127.", line.find("\"bind\""));
    address_ = line.substr(start, line.find('"', start) - start);
  }

  /// Returns once it is playing or has been turned away.
  Member& join(const char* name, std::int32_t role, const truearc_game* game = nullptr,
               std::uint32_t muted_events = 0) {
    truearc_ticket ticket = truearc_default_ticket();
    ticket.server = address_.c_str();
    ticket.player = name;
    ticket.role = role;
    std::array<char, TRUEARC_TOKEN_SIZE> token{};
    ok(truearc_token_make(key_.c_str(), &ticket, token.data(), token.size()));
    truearc_client_options options = truearc_default_client_options();
    options.role = role;
    options.token = token.data();
    options.game = game;
    options.muted_events = muted_events;
    Member& member = members_.emplace_back();
    member.client = make<truearc_client>(truearc_client_connect, &options);
    run_until([&] { return member.info.state != TRUEARC_CONNECTING; });
    return member;
  }

  /// Joins a player, and has the host put it before the fences.
  Member& join_at_the_fences(const Member& host, const truearc_game* game) {
    Member& player = join("ann", TRUEARC_ROLE_PLAYER, game);
    const truearc_stance stance{.target = player.info.player, .eye = kEye};
    ok(truearc_host_place(host, &stance, nullptr));
    run_until([&] { return player.notice(TRUEARC_NOTICE_CORRECTION) && player.info.can_fire; });
    return player;
  }

  template <typename Condition>
  void run_until(Condition is_met) {
    for (int frame = 0; !is_met(); ++frame) {
      if (frame > 6000) throw std::runtime_error("it never happened");
      std::this_thread::sleep_for(std::chrono::milliseconds{5});
      for (Member& member : members_) member.update();
    }
  }

  std::int32_t refusal_of(const Member& member, std::uint32_t request) {
    run_until([&] { return member.notice(TRUEARC_NOTICE_VERDICT, request); });
    return member.notice(TRUEARC_NOTICE_VERDICT, request)->refusal;
  }

 private:
  ScratchFolder folder_;
  std::string key_ = new_key();
  std::string address_;
  std::list<Member> members_;

 protected:
  Process server;
};

}  // namespace truearc
