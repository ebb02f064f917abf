#include "client-sim/client/client.hpp"

#include "client-sim/client/player_link.hpp"

namespace truearc {

RoomClient::RoomClient(std::unique_ptr<RoomLink> link) : link_(std::move(link)) {}
RoomClient::RoomClient(RoomClient&& other) noexcept = default;
RoomClient& RoomClient::operator=(RoomClient&& other) noexcept = default;
RoomClient::~RoomClient() = default;

std::span<const ServerMessage> RoomClient::handle_datagram(const Address& from, Bytes datagram,
                                                           Instant now) {
  return link_->handle_datagram(from, datagram, now);
}
void RoomClient::disconnect(Instant now) { link_->disconnect(now); }
SendResult RoomClient::send_message(std::uint32_t to, Bytes message, bool is_reliable) {
  return link_->send_message(to, message, is_reliable);
}

bool RoomClient::is_playing() const { return link_->is_playing(); }
bool RoomClient::has_ended() const { return link_->has_ended(); }
std::string_view RoomClient::status() const { return link_->status(); }
std::optional<Dismissal> RoomClient::dismissal() const { return link_->dismissal(); }
const std::optional<Welcome>& RoomClient::welcome() const { return link_->welcome(); }
const std::vector<WeaponInfo>& RoomClient::weapons() const { return link_->weapons(); }
const std::vector<MaterialInfo>& RoomClient::materials() const { return link_->materials(); }
const std::vector<PartInfo>& RoomClient::parts() const { return link_->parts(); }
const std::set<ObjectId>& RoomClient::absent_objects() const { return link_->absent_objects(); }
std::optional<Instant> RoomClient::view_time() const { return link_->view_time(); }
std::vector<SeenTarget> RoomClient::targets() const { return link_->targets(); }
const std::vector<BodyInfo>& RoomClient::bodies() const { return link_->bodies(); }
std::vector<ObjectMove> RoomClient::movers() const { return link_->movers(); }
const ClockSync& RoomClient::clock() const { return link_->clock(); }
std::uint64_t RoomClient::drops() const { return link_->drops(); }

Client::Client(ConnectToken token, DatagramSink sink, Instant now, const Game* game)
    : RoomClient(std::make_unique<PlayerLink>(std::move(token), std::move(sink), now, game)) {}

PlayerLink& Client::player() const { return static_cast<PlayerLink&>(link()); }

void Client::update(Instant now) { player().update(now); }
void Client::move_to(const Vec3& eye, double yaw) { player().move_to(eye, yaw); }
bool Client::set_posture(const Posture& posture) { return player().set_posture(posture); }
Vec3 Client::eye() const { return player().eye(); }
TargetId Client::vehicle() const { return player().vehicle(); }
std::vector<Transform> Client::part_poses(TargetId target) const {
  return player().part_poses(target);
}
void Client::set_aim(const std::optional<Launch>& aim) { player().set_aim(aim); }
const std::optional<Arc>& Client::arc() const { return player().arc(); }
const Preview* Client::preview(const Launch& launch, const PreviewOptions& options) {
  return player().preview(launch, options);
}
std::optional<RequestId> Client::pull_pin(WeaponId weapon, Instant now) {
  return player().pull_pin(weapon, now);
}
double Client::cook(Instant now) const { return player().cook(now); }
bool Client::can_fire(Instant now) const { return player().can_fire(now); }
std::optional<Refusal> Client::check_fire(WeaponId weapon, Instant now) const {
  return player().check_fire(weapon, now);
}
Ammo Client::ammo(WeaponId weapon) const { return player().ammo(weapon); }
double Client::spread(WeaponId weapon) const { return player().spread(weapon); }

std::optional<RequestId> Client::fire(const Launch& launch, Instant now) {
  return player().fire(launch, now);
}
std::optional<RequestId> Client::order(ShotId shot, OrderKind kind, const Vec3& at, Instant now) {
  return player().order(shot, kind, at, now);
}
std::span<const ProjectileState> Client::projectiles() { return player().projectiles(); }
void Client::stop_drawing() { player().stop_drawing(); }
std::span<const ShotNews> Client::news() const { return player().news(); }
PredictionCounts Client::prediction_counts() const { return player().prediction_counts(); }
bool Client::is_simulating() const { return player().is_simulating(); }

}  // namespace truearc
