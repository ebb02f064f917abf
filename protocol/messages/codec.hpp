#pragma once

#include <memory>
#include <optional>

#include "protocol/messages/messages.hpp"
#include "sim/math/bytes.hpp"

namespace truearc {

/// Turns messages into bytes, reusing one buffer. Each result is valid until the next call.
class Encoder {
 public:
  Encoder();
  Encoder(Encoder&&) noexcept;
  Encoder& operator=(Encoder&&) noexcept;
  ~Encoder();

  Bytes encode(const Input& input);
  Bytes encode(const Fire& fire);
  Bytes encode(const Hello& hello);
  Bytes encode(const RepairRequest& request);
  Bytes encode(const TargetMoves& moves);
  Bytes encode(const PlaceTarget& command);
  Bytes encode(const RemoveTarget& command);
  Bytes encode(const EquipTarget& command);
  Bytes encode(const SwitchObject& command);
  Bytes encode(const PullPin& pull);
  Bytes encode(const AnimateTarget& command);
  Bytes encode(const MoveObjects& command);
  Bytes encode(const SetState& command);
  Bytes encode(const SetJoinState& command);
  Bytes encode(const SetAmmo& command);
  Bytes encode(const SetSpread& command);
  Bytes encode(const PushTarget& command);
  Bytes encode(const ResetRoom& command);
  Bytes encode(const CastRay& command);
  Bytes encode(const OrderShot& order);
  Bytes encode(const CheckpointPiece& piece);
  /// The same in both directions.
  Bytes encode(const GameMessages& batch);

  Bytes encode(const WeaponInfo& weapon);
  Bytes encode(const WeaponUserData& piece);
  Bytes encode(const MaterialInfo& material);
  Bytes encode(const PartInfo& part);
  Bytes encode(const WorldChange& change);
  Bytes encode(const Welcome& welcome);
  Bytes encode(const Verdict& verdict);
  Bytes encode(const Events& events);
  Bytes encode(const Correction& correction);
  Bytes encode(const Snapshot& snapshot);
  Bytes encode(const Arc& arc);
  Bytes encode(const Goodbye& goodbye);
  Bytes encode(const Loadout& loadout);
  Bytes encode(const Presence& presence);
  Bytes encode(const Bulletin& bulletin);
  Bytes encode(const PoseFrame& frame);
  Bytes encode(const Resume& resume);
  Bytes encode(const BodyInfo& body);
  Bytes encode(const DeltaFrame& frame);
  Bytes encode(const PlayerState& state);
  Bytes encode(const WeaponState& state);
  Bytes encode(const Push& push);
  Bytes encode(const NewRound& round);
  Bytes encode(const TargetStatus& status);
  Bytes encode(const KeptCheckpointPiece& kept);

 private:
  struct Builder;
  std::unique_ptr<Builder> builder_;
};

// Both verify the buffer, then check what the verifier does not: absent values, unknown kinds
// of message, NaN, and every range. A shot's launch is passed on as it came, so that the server can
// refuse it with a reason, and so is an enumeration's value, which a later server may have added.

std::optional<ClientMessage> decode_client_message(Bytes bytes);
std::optional<ServerMessage> decode_server_message(Bytes bytes);

}  // namespace truearc
