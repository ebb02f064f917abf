#include "bindings/c/game.hpp"
#include "server/settings/settings.hpp"
#include "sim/load/game_file.hpp"
#include "sim/text/input_error.hpp"
#include "sim/text/text.hpp"

namespace truearc::capi {
namespace {

// The game file's own limit.
constexpr std::size_t kMaxGameTextBytes = 64U << 20U;

template <typename Loader>
std::unique_ptr<truearc_game> load_with(const truearc_log* wanted_log, Loader load) {
  const truearc_log log = wanted_log == nullptr ? truearc_log{} : *wanted_log;
  try {
    LoadedGame loaded =
        load([&](std::string_view line) { write_log(log, TRUEARC_LOG_INFO, std::string(line)); },
             read_settings);
    for (const std::string& warning : loaded.warnings) write_log(log, TRUEARC_LOG_WARNING, warning);
    return handle_of(std::move(loaded.game));
  } catch (const InputError& error) {
    fail(TRUEARC_BAD_DATA, error.what());
  }
}

}  // namespace
}  // namespace truearc::capi

using namespace truearc::capi;

truearc_status truearc_game_load(const char* path, const truearc_log* log, truearc_game** game) {
  const auto load = [&](const truearc::Progress& progress,
                        const truearc::ServerTableReader& read_server) {
    return truearc::load_game(truearc::utf8_path(text_of(path, "path")), progress, read_server);
  };
  return create(game, [&] { return load_with(log, load); });
}

truearc_status truearc_game_parse(const char* text, const char* path, const truearc_log* log,
                                  truearc_game** game) {
  const auto parse = [&](const truearc::Progress& progress,
                         const truearc::ServerTableReader& read_server) {
    const std::string_view whole = text_of(text, "text");
    require(whole.size() <= kMaxGameTextBytes, "'text' has more than 64 MiB");
    return truearc::parse_game(whole, truearc::utf8_path(text_of(path, "path")), progress,
                               read_server);
  };
  return create(game, [&] { return load_with(log, parse); });
}
