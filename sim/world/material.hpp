#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

namespace truearc {

enum class MaterialId : std::uint16_t {};
/// Stands for a material that nothing gets through.
inline constexpr MaterialId kNoMaterial{0xffff};

/// Every material's name is sent to each player as it joins.
inline constexpr std::size_t kMaxMaterials = 256;

/// One bit for each layer.
using LayerMask = std::uint32_t;
inline constexpr LayerMask kAllLayers = ~LayerMask{0};
/// In place of a layer, it has a sweep find every face, whatever that blocks.
inline constexpr LayerMask kEveryFace = 0;
/// The layer that players move in.
inline constexpr LayerMask kPlayerLayer = 1;
/// The layer of a weapon that names none.
inline constexpr LayerMask kBulletLayer = 2;

/// What goes when a face of a breakable material breaks.
enum class Breaks : std::uint8_t {
  kPiece,   ///< The faces of this material that are connected to it, within its object.
  kObject,  ///< Its whole object.
};

struct Material {
  std::string name;
  double density = 0;              ///< kg/m³.
  std::optional<double> strength;  ///< Pa. Without it, nothing gets in.
  double thickness = 0;            ///< m. Above zero, each face is a sheet and not a solid's skin.
  double ricochet_angle = 0;       ///< Degrees from the surface.
  double restitution = 1;          ///< Multiplies the weapon's.
  double friction = 1;             ///< Multiplies the weapon's.
  LayerMask blocks = kAllLayers;
  std::optional<double> breaks_at;  ///< J of energy along the struck face's normal.
  Breaks breaks = Breaks::kPiece;

  [[nodiscard]] bool is_sheet() const { return thickness > 0; }
  /// A medium is a solid that players can be in, such as a bush or water.
  [[nodiscard]] bool is_medium() const {
    return strength && !is_sheet() && (blocks & kPlayerLayer) == 0;
  }
};

}  // namespace truearc
