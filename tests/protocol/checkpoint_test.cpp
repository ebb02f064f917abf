#include "protocol/messages/checkpoint.hpp"

#include "tests/support/testing.hpp"

namespace truearc::checkpoint_test {
namespace {

Checkpoint checkpoint_of(std::size_t size) {
  Checkpoint checkpoint{{3, 4}};
  for (std::size_t i = 0; i < size; ++i)
    checkpoint.bytes.push_back(static_cast<std::byte>(i % 251));
  return checkpoint;
}

/// What the reader gives for the last piece. It must give nothing for the others.
std::optional<Checkpoint> read(CheckpointReader& reader,
                               const std::vector<CheckpointPiece>& pieces) {
  std::optional<Checkpoint> whole;
  for (const CheckpointPiece& piece : pieces) {
    EXPECT_FALSE(whole);
    whole = reader.add(piece);
  }
  return whole;
}

TEST(CheckpointPieces, JoinToTheCheckpointAtEachSize) {
  CheckpointReader reader;
  for (const std::size_t size : {0, 1, 1024, 1025, 65536, 0}) {
    const Checkpoint sent = checkpoint_of(size);
    const Checkpoint joined = read(reader, pieces_of(sent)).value();
    EXPECT_EQ(joined.bytes, sent.bytes) << size;
    EXPECT_EQ(joined.serials, sent.serials);
  }
}

TEST(CheckpointPieces, GiveNothingIfOneIsMissingAndSpoilNoLaterCheckpoint) {
  const Checkpoint sent = checkpoint_of(3 * kCheckpointPieceBytes);
  for (int missing = 0; missing < 3; ++missing) {
    CheckpointReader reader;
    std::vector<CheckpointPiece> pieces = pieces_of(sent);
    pieces.erase(pieces.begin() + missing);
    EXPECT_FALSE(read(reader, pieces)) << missing;
    EXPECT_EQ(read(reader, pieces_of(sent)).value().bytes, sent.bytes);
  }
}

}  // namespace
}  // namespace truearc::checkpoint_test
