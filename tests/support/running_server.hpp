#pragma once

#include <httplib.h>
#include <nlohmann/json.hpp>

#include "tests/support/process.hpp"
#include "tests/support/testing.hpp"

namespace truearc {

using Words = std::vector<std::string>;

inline Words joined(Words words, const Words& more) {
  words.insert(words.end(), more.begin(), more.end());
  return words;
}

/// `truearc serve`, on ports of the system's choice unless it is told others.
struct Server {
  explicit Server(const Words& flags = {}, const std::string& udp = "127.0.0.1:0",
                  const std::string& http = "127.0.0.1:0")
      : process(joined({"truearc", "serve", "--bind", udp, "--http", http, "--json"}, flags)),
        addresses(nlohmann::json::parse(process.first_line())) {}

  [[nodiscard]] std::string url() const { return addresses.at("http"); }
  [[nodiscard]] Words bots(const Words& flags) const {
    return joined({"truearc-bots", "--json", "--server", url()}, flags);
  }
  [[nodiscard]] nlohmann::json status() const {
    const httplib::Result result = httplib::Client(url()).Get("/v1/status");
    return result ? nlohmann::json::parse(result->body) : nlohmann::json();
  }

  Process process;
  nlohmann::json addresses;
};

inline void expect_a_clean_match(const Finished& bots, int count) {
  ASSERT_EQ(bots.status, 0) << bots.out << bots.err;
  const auto report = nlohmann::json::parse(bots.out);
  EXPECT_EQ(report.at("connected"), count);
  EXPECT_EQ(report.at("shots_ended"), report.at("shots_accepted"));
  EXPECT_GE(report.at("arcs_compared").get<double>(),
            0.9 * report.at("shots_comparable").get<double>());
  for (const char* none : {"events_lost", "events_duplicated", "arc_mismatches"}) {
    EXPECT_EQ(report.at(none), 0) << none;
  }
  for (const char* some :
       {"shots_accepted", "arcs_received", "tick_p99_ms", "bytes_per_client_per_second"}) {
    EXPECT_GT(report.at(some), 0) << some;
  }
}

}  // namespace truearc
