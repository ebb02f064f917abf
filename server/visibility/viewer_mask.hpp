#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <functional>

namespace truearc::visibility {

inline constexpr std::size_t kMaxViewers = 256;

/// A bit for each of a room's viewers, in words so that the set ones can be walked.
class ViewerMask {
 public:
  [[nodiscard]] bool has(std::size_t slot) const {
    return (words_[slot / 64] >> slot % 64 & 1) != 0;
  }
  void add(std::size_t slot) { words_[slot / 64] |= std::uint64_t{1} << slot % 64; }
  [[nodiscard]] bool empty() const { return (words_[0] | words_[1] | words_[2] | words_[3]) == 0; }
  [[nodiscard]] int size() const {
    int count = 0;
    for (const std::uint64_t word : words_) count += word == 0 ? 0 : std::popcount(word);
    return count;
  }
  template <typename Visitor>
  void for_each(Visitor visit) const {
    for (std::size_t word = 0; word < words_.size(); ++word) {
      for (std::uint64_t bits = words_[word]; bits != 0; bits &= bits - 1)
        visit(64 * word + std::countr_zero(bits));
    }
  }

  ViewerMask& operator|=(const ViewerMask& other) { return *this = *this | other; }
  friend ViewerMask operator|(const ViewerMask& a, const ViewerMask& b) {
    return combine(a, b, std::bit_or{});
  }
  friend ViewerMask operator&(const ViewerMask& a, const ViewerMask& b) {
    return combine(a, b, std::bit_and{});
  }
  /// Those of `a` that are not in `b`.
  friend ViewerMask operator-(const ViewerMask& a, const ViewerMask& b) {
    return combine(a, b, [](std::uint64_t kept, std::uint64_t gone) { return kept & ~gone; });
  }
  friend bool operator==(const ViewerMask&, const ViewerMask&) = default;

 private:
  template <typename Operation>
  static ViewerMask combine(ViewerMask a, const ViewerMask& b, Operation operation) {
    for (std::size_t word = 0; word < a.words_.size(); ++word)
      a.words_[word] = operation(a.words_[word], b.words_[word]);
    return a;
  }

  std::array<std::uint64_t, kMaxViewers / 64> words_{};
};

}  // namespace truearc::visibility
