#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "protocol/transport/crypto.hpp"
#include "server/http/background_work.hpp"
#include "server/http/viewer_room.hpp"
#include "server/inspect/report_output.hpp"
#include "server/inspect/room_inspector.hpp"

namespace truearc {

/// A browser is sent no more of a level than this.
inline constexpr std::size_t kMaxViewerTriangles = 2'000'000;
inline constexpr std::size_t kMaxViewerProjectiles = 4000;
/// Metres, for the greatest range of a plot and for its zero.
inline constexpr double kMinPlotRange = 1;
inline constexpr double kMaxPlotRange = 100'000;
/// A plot has a row at the muzzle, and one at the end of each of this many equal steps.
inline constexpr int kPlotSteps = 200;

/// Answers the viewer's routes, JSON in and JSON out. Any thread that does not tick may call it.
/// Each throws InputError for a bad request.
struct ViewerApi {
  const GameCatalog& games;
  RoomInspector& inspector;
  bool can_fire = false;
  /// New at each start of the server, so that an open page can tell that it has restarted.
  std::string run_id = std::to_string(random_number());
  /// Shared with the tasks that hold that room, which may outlive their requests.
  std::shared_ptr<ViewerRoom> default_room = std::make_shared<ViewerRoom>();
  std::unique_ptr<BackgroundWork> background = std::make_unique<BackgroundWork>();

  /// Like each of these, it is about the game of the request's `room`.
  [[nodiscard]] std::string describe_game(std::string_view request) const;
  /// For each triangle, nine floats of its corners and the 32-bit index of its surface. The
  /// level's come first, and then those of the bodies' meshes.
  [[nodiscard]] std::string level(std::string_view request) const;

  /// The rooms, and of one of them the present, the events `after` a tick, and up to `rows` of its
  /// roster.
  [[nodiscard]] std::string frame(std::string_view request) const;
  /// Aims `from` one point `at` another, or with lead at a `target`, and previews that launch among
  /// the room's movers and obstacles as they stand. With `latest`, the weapon and the air are those
  /// of the game's latest version.
  [[nodiscard]] std::string arc(std::string_view request) const;
  /// Fires along `dir`, or with lead at a `target`.
  [[nodiscard]] std::string fire(std::string_view request) const;
  /// A `weapon`'s drop, speed, energy and depth in each material, up to a `range` and with a
  /// `zero`, in the game's latest version.
  [[nodiscard]] std::string profile(std::string_view request) const;
  /// The report of a shot, as far as it has flown.
  [[nodiscard]] std::string report(std::string_view request) const;
  /// The report of the first shot of a `scenario`, which is a file's text.
  [[nodiscard]] std::string scenario(std::string_view request) const;

  /// The version of a room's game that a new room would get. An open room keeps its own.
  [[nodiscard]] SharedGame latest_version(const WatchedRoom& room) const {
    return games.named(room.game->name);
  }
};

}  // namespace truearc
