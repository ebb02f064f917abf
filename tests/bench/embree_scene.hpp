#pragma once

#include <optional>
#include <string>

#ifdef TRUEARC_HAS_EMBREE_4
#include <embree4/rtcore.h>
#else
#include <embree3/rtcore.h>
#endif

#include "sim/world/crossing.hpp"

namespace truearc {

/// A level in Embree 3 or 4, with a high-quality build. Its rays look only for triangles.
class EmbreeScene {
 public:
  EmbreeScene(const Mesh& mesh, bool is_avx2);
  EmbreeScene(const EmbreeScene&) = delete;
  EmbreeScene& operator=(const EmbreeScene&) = delete;
  ~EmbreeScene();

  [[nodiscard]] static std::string name() { return std::string("Embree ") + RTC_VERSION_STRING; }

  void cast(RTCRayHit& query) const;
  void cast(RTCRayHit8& queries) const;
  void cast(RTCRayHit16& queries) const;
  /// The fraction at which one ray first meets a triangle.
  [[nodiscard]] std::optional<double> cast(const Ray& ray) const;

 private:
  RTCDevice device_;
  RTCScene scene_;
#ifdef TRUEARC_HAS_EMBREE_4
  mutable RTCIntersectArguments settings_{};
#else
  mutable RTCIntersectContext settings_{};
#endif
};

}  // namespace truearc
