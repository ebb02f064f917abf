#include "tests/bench/embree_scene.hpp"

#include <algorithm>
#include <stdexcept>

namespace truearc {
namespace {

alignas(64) constexpr std::array kEveryLane{-1, -1, -1, -1, -1, -1, -1, -1,
                                            -1, -1, -1, -1, -1, -1, -1, -1};

template <typename Value>
Value* new_buffer(RTCGeometry geometry, RTCBufferType type, RTCFormat format, std::size_t count) {
  return static_cast<Value*>(
      rtcSetNewGeometryBuffer(geometry, type, 0, format, 3 * sizeof(Value), count));
}

void attach(const Mesh& mesh, RTCDevice device, RTCScene scene) {
  RTCGeometry geometry = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_TRIANGLE);
  auto* coordinates =
      new_buffer<float>(geometry, RTC_BUFFER_TYPE_VERTEX, RTC_FORMAT_FLOAT3, mesh.vertices.size());
  auto* indices =
      new_buffer<unsigned>(geometry, RTC_BUFFER_TYPE_INDEX, RTC_FORMAT_UINT3, mesh.faces.size());
  for (const Vec3& vertex : mesh.vertices) {
    for (int axis = 0; axis < 3; ++axis) *coordinates++ = static_cast<float>(vertex[axis]);
  }
  for (const Face& face : mesh.faces) indices = std::ranges::copy(face.corners, indices).out;
  rtcSetGeometryBuildQuality(geometry, RTC_BUILD_QUALITY_HIGH);
  rtcCommitGeometry(geometry);
  rtcAttachGeometry(scene, geometry);
  rtcReleaseGeometry(geometry);
}

}  // namespace

EmbreeScene::EmbreeScene(const Mesh& mesh, bool is_avx2)
    : device_(
          rtcNewDevice(is_avx2 ? "threads=1,hugepages=1,max_isa=avx2" : "threads=1,hugepages=1")),
      scene_(rtcNewScene(device_)) {
  attach(mesh, device_, scene_);
  rtcSetSceneBuildQuality(scene_, RTC_BUILD_QUALITY_HIGH);
  rtcCommitScene(scene_);
  if (rtcGetDeviceError(device_) != RTC_ERROR_NONE)
    throw std::runtime_error("Embree could not build the level");
#ifdef TRUEARC_HAS_EMBREE_4
  rtcInitIntersectArguments(&settings_);
  settings_.feature_mask = RTC_FEATURE_FLAG_TRIANGLE;
#else
  rtcInitIntersectContext(&settings_);
#endif
}

EmbreeScene::~EmbreeScene() {
  rtcReleaseScene(scene_);
  rtcReleaseDevice(device_);
}

#ifdef TRUEARC_HAS_EMBREE_4
void EmbreeScene::cast(RTCRayHit& query) const { rtcIntersect1(scene_, &query, &settings_); }
void EmbreeScene::cast(RTCRayHit8& queries) const {
  rtcIntersect8(kEveryLane.data(), scene_, &queries, &settings_);
}
void EmbreeScene::cast(RTCRayHit16& queries) const {
  rtcIntersect16(kEveryLane.data(), scene_, &queries, &settings_);
}
#else
void EmbreeScene::cast(RTCRayHit& query) const { rtcIntersect1(scene_, &settings_, &query); }
void EmbreeScene::cast(RTCRayHit8& queries) const {
  rtcIntersect8(kEveryLane.data(), scene_, &settings_, &queries);
}
void EmbreeScene::cast(RTCRayHit16& queries) const {
  rtcIntersect16(kEveryLane.data(), scene_, &settings_, &queries);
}
#endif

std::optional<double> EmbreeScene::cast(const Ray& ray) const {
  const auto narrow = [](double value) { return static_cast<float>(value); };
  const auto& [origin, delta] = ray;
  RTCRayHit query{{narrow(origin.x), narrow(origin.y), narrow(origin.z), 0, narrow(delta.x),
                   narrow(delta.y), narrow(delta.z), 0, 1, ~0U},
                  {.geomID = RTC_INVALID_GEOMETRY_ID}};
  cast(query);
  return query.hit.geomID == RTC_INVALID_GEOMETRY_ID ? std::nullopt
                                                     : std::optional<double>(query.ray.tfar);
}

}  // namespace truearc
