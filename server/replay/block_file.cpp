#include "server/replay/block_file.hpp"

#include <array>
#include <cerrno>
#include <string>
#include <system_error>

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#include <sys/stat.h>
#endif

#include "sim/math/hash.hpp"

namespace truearc {
namespace {

// The line ends show a transfer that has converted them.
constexpr std::array<char, 12> kMagic{'T', 'r', 'u',  'e',  'A',    'r',
                                      'c', 'R', '\r', '\n', '\x1a', '\n'};

struct Frame {
  std::uint32_t size = 0;
  /// Without it, a changed size would look like a file that is cut short.
  std::uint32_t inverse_size = 0;
  /// Seeded with the one before, so that no block can go missing or move.
  std::uint64_t checksum = 0;
};

[[noreturn]] void fail_with_errno() {
  throw RecordingError(std::generic_category().message(errno));
}

/// Null if the file exists already.
std::FILE* create_new(const std::filesystem::path& path) {
#ifdef _WIN32
  // There, fopen takes neither UTF-8 nor the mode "x".
  const int descriptor =
      _wopen(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_BINARY, S_IREAD | S_IWRITE);
  return descriptor < 0 ? nullptr : _fdopen(descriptor, "wb");
#else
  return std::fopen(path.c_str(), "wbx");
#endif
}

}  // namespace

BlockWriter::BlockWriter(const std::filesystem::path& path) : file_(create_new(path)) {
  if (!file_) fail_with_errno();
  put(std::as_bytes(std::span(kMagic)));
}

void BlockWriter::write(std::span<const std::byte> block) {
  if (block.size() > kMaxBlockBytes) throw RecordingError("a block is over 256 MiB");
  checksum_ = hash_bytes(block, checksum_);
  const auto size = static_cast<std::uint32_t>(block.size());
  const Frame frame{size, ~size, checksum_};
  put(std::as_bytes(std::span(&frame, 1)));
  put(block);
  if (std::fflush(file_.get()) != 0) fail_with_errno();
}

void BlockWriter::put(std::span<const std::byte> bytes) {
  if (std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) != bytes.size()) fail_with_errno();
}

BlockReader::BlockReader(const std::filesystem::path& path)
    : file_(std::fopen(path.string().c_str(), "rb")) {
  if (!file_) fail_with_errno();
  std::array<char, kMagic.size()> magic{};
  take(std::as_writable_bytes(std::span(magic)));
  if (magic != kMagic) throw RecordingError("it does not begin as a TrueArc recording does");
}

std::optional<std::span<const std::byte>> BlockReader::read() {
  const std::uint64_t start = offset_;
  Frame frame;
  if (take(std::as_writable_bytes(std::span(&frame, 1))) < sizeof frame) return std::nullopt;
  // After a power cut, a file may end in zeros that were never written.
  if (frame.size == 0 && frame.inverse_size == 0) return std::nullopt;
  if (frame.size != ~frame.inverse_size || frame.size > kMaxBlockBytes)
    report_damage(start, sizeof frame);

  words_.resize(frame.size / sizeof words_[0] + 1);
  const auto block = std::as_writable_bytes(std::span(words_)).first(frame.size);
  if (take(block) < block.size()) return std::nullopt;
  checksum_ = hash_bytes(block, checksum_);
  if (checksum_ != frame.checksum) report_damage(start, sizeof frame + frame.size);
  return block;
}

std::size_t BlockReader::take(std::span<std::byte> bytes) {
  const std::size_t size = std::fread(bytes.data(), 1, bytes.size(), file_.get());
  if (std::ferror(file_.get()) != 0) fail_with_errno();
  offset_ += size;
  return size;
}

void BlockReader::report_damage(std::uint64_t from, std::uint64_t size) {
  throw RecordingDamage("it is damaged between bytes " + std::to_string(from) + " and " +
                        std::to_string(from + size));
}

}  // namespace truearc
