using System;

namespace TrueArc {

  /// <summary>What a match's target is made of: one of the game's bodies, or hitboxes of its
  /// own.</summary>
  public sealed class Body {
    internal readonly uint Id;
    internal readonly double Mass;
    readonly Part[] parts = Array.Empty<Part>();
    readonly BoxPart[] boxes = Array.Empty<BoxPart>();

    public Body(uint id) {
      Id = id;
    }

    /// <summary>The boxes' indices follow the capsules'. With no mass, it is immovable.</summary>
    public Body(Part[] parts = null, BoxPart[] boxes = null, double mass = 0) {
      this.parts = parts ?? this.parts;
      this.boxes = boxes ?? this.boxes;
      Mass = mass;
    }

    /// <summary>It bears grenades, hides from blasts and is met by previews. A body that the game
    /// file makes an obstacle is one without this.</summary>
    public bool IsObstacle { get; set; }

    internal Part[] PartsAcross(Axes axes) => Array.ConvertAll(parts, part => {
      axes.Apply(ref part.From);
      axes.Apply(ref part.To);
      return part;
    });

    internal BoxPart[] BoxesAcross(Axes axes) => Array.ConvertAll(boxes, box => {
      axes.Apply(ref box.Centre);
      box.Rotation = axes.Convert(box.Rotation);
      return box;
    });
  }

}
