#include "tests/support/sight_audit.hpp"

namespace truearc {
namespace {

// New points are drawn for each check, so a sliver that stays in sight is soon found.
constexpr int kRaysPerPart = 3;

class MatchFinder final : public TickObserver {
 public:
  explicit MatchFinder(const Match*& match) : match_(match) {}
  void observe(const TickRecord& /*commands*/, const Match& match,
               std::span<const Event> /*events*/) override {
    match_ = &match;
  }

 private:
  const Match*& match_;
};

}  // namespace

SightAudit::SightAudit(VirtualGame& game) : world_(game.game().world), sweeper_(world_) {
  game.server().on_room_opened([this](const std::string& /*name*/, RoomRunner& runner) {
    Room& room = runner.room();
    room.add_observer(std::make_unique<MatchFinder>(match_));
  });
}

void SightAudit::check(const Client& client, bool counts_share) {
  if (match_ == nullptr || !client.is_playing() || !client.view_time()) return;
  const double time = to_seconds(*client.view_time());
  const std::vector<SeenTarget> sent = client.targets();
  for (const auto& [id, target] : match_->objects().targets.all()) {
    if (id == client.welcome()->player || target.arrival() > time) continue;
    const bool is_withheld = std::ranges::find(sent, id, &SeenTarget::id) == sent.end();
    if (!is_withheld && !counts_share) continue;
    const bool is_hidden = !is_in_sight(client.eye(), target, time);
    counts.withheld += is_withheld ? 1 : 0;
    counts.withheld_in_sight += is_withheld && !is_hidden ? 1 : 0;
    if (!counts_share) continue;
    ++counts.pairs;
    counts.hidden += is_hidden ? 1 : 0;
    counts.hidden_and_withheld += is_hidden && is_withheld ? 1 : 0;
  }
}

bool SightAudit::is_in_sight(const Vec3& eye, const Target& target, double time) {
  const auto is_opaque = [this](TriangleId id) { return world_.material_of(id).is_opaque; };
  bool is_seen = false;
  const auto look_at = [&](std::size_t /*index*/, const Part& part, const Transform& pose) {
    const Capsule* capsule = part.shape.capsule();
    for (int ray = 0; ray < kRaysPerPart && !is_seen; ++ray) {
      const Vec3 point = capsule == nullptr
                             ? random_.between(part.shape.bounds().min, part.shape.bounds().max)
                             : lerp(capsule->from, capsule->to, ray / (kRaysPerPart - 1.0)) +
                                   random_.heading(-90, 90) * capsule->radius;
      is_seen = !sweeper_.first_blocking(eye, pose.point(point), 0, kEveryFace, is_opaque);
    }
  };
  match_->objects().motion_at(target, time).for_each_part(time, look_at);
  return is_seen;
}

}  // namespace truearc
