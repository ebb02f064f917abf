#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "protocol/messages/messages.hpp"
#include "sim/math/bytes.hpp"

namespace truearc {

/// There is always at least one.
inline std::vector<CheckpointPiece> pieces_of(const Checkpoint& checkpoint) {
  std::vector<CheckpointPiece> pieces;
  const auto size = static_cast<std::uint32_t>(checkpoint.bytes.size());
  for (std::uint32_t offset = 0; offset < size || pieces.empty(); offset += kCheckpointPieceBytes) {
    const Bytes bytes =
        Bytes(checkpoint.bytes)
            .subspan(offset, std::min<std::size_t>(size - offset, kCheckpointPieceBytes));
    pieces.push_back({{}, checkpoint.serials, size, offset, {bytes.begin(), bytes.end()}});
  }
  return pieces;
}

inline bool is_last(const CheckpointPiece& piece) {
  return piece.offset + piece.bytes.size() == piece.size;
}

/// Joins pieces, which come in order.
class CheckpointReader {
 public:
  /// Returns the checkpoint with its last piece, unless one of the others was missing.
  std::optional<Checkpoint> add(const CheckpointPiece& piece) {
    if (piece.offset == 0) bytes_.clear();
    if (piece.offset != bytes_.size()) return std::nullopt;
    bytes_.insert(bytes_.end(), piece.bytes.begin(), piece.bytes.end());
    if (!is_last(piece)) return std::nullopt;
    return Checkpoint{piece.serials, std::exchange(bytes_, {})};
  }

 private:
  std::vector<std::byte> bytes_;
};

}  // namespace truearc
