#pragma warning disable 649  // Some fields are only ever written by the library.

namespace TrueArc {

  // These lie in memory as truearc.h's do, and their fields are the game file's keys. Start each
  // from its Default.

  public struct Air {
    internal ulong Size;
    public Vec3 Gravity, Wind;
    public double Temperature, Pressure, Humidity;
    public Atmosphere Atmosphere;
    internal int hasLatitude;
    internal double latitude;
    /// <summary>Zero stands for TrueArc's own -z.</summary>
    public Vec3 North;

    /// <summary>Without one, the Earth does not turn.</summary>
    public double? Latitude {
      get => hasLatitude != 0 ? latitude : (double?)null;
      set {
        hasLatitude = value.HasValue ? 1 : 0;
        latitude = value ?? 0;
      }
    }

    public static Air Default =>
        new Air { Gravity = new Vec3(0, -9.80665, 0), Temperature = 288.15, Pressure = 101325 };
  }

  public struct MachPoint {
    public double Mach, Value;
  }

  public struct Material {
    internal uint Size;
    public uint Blocks;
    public double Density, Strength, Thickness, RicochetAngle, Restitution, Friction, BreaksAt;
    public Breaks Breaks;
    internal uint Reserved;

    public static Material Default =>
        new Material {
          Blocks = uint.MaxValue, Strength = double.PositiveInfinity, Restitution = 1,
          Friction = 1, BreaksAt = double.PositiveInfinity
        };
  }

  public struct Weapon {
    internal ulong Size;
    public uint Layer, Pellets;
    public Drag Drag;
    public OnHit OnHit;
    public Rewind Rewind;
    internal int impactFuse;
    public double Mass, Impulse, Inherit, MinPower, GravityScale, Restitution, Friction, Lifetime;
    public double Rate, Fuse, MaxCatchUp, Diameter, Radius, Damping, Cd, Bc, Spread, Thrust,
        BurnTime;
    public double Homing, TetherLength, TetherStiffness, ArmingDistance, BlastRadius, Navigation;
    public ThrustAlong ThrustAlong;
    public Guidance Guidance;
    internal int isLifetimeStated, isCookable;

    /// <summary>A room lets a player burn part of its fuse before the throw.</summary>
    public bool IsCookable {
      get => isCookable != 0;
      set => isCookable = value ? 1 : 0;
    }

    /// <summary>Makes a Lifetime of 10 a limit, as any other is. Without it, a shot lasts longer if
    /// its fuse or its way down does.</summary>
    public bool IsLifetimeStated {
      get => isLifetimeStated != 0;
      set => isLifetimeStated = value ? 1 : 0;
    }

    public bool ImpactFuse {
      get => impactFuse != 0;
      set => impactFuse = value ? 1 : 0;
    }

    public static Weapon Default => new Weapon {
      Layer = Library.LayerBullet,
      Pellets = 1,
      Rewind = Rewind.Timeline,
      Inherit = 1,
      MinPower = 1,
      GravityScale = 1,
      Restitution = 0.5,
      Friction = 0.3,
      Lifetime = 10,
      Rate = 600,
      Fuse = double.PositiveInfinity,
      MaxCatchUp = 1,
      Navigation = 4
    };
  }

  /// <summary>An object of the level, or a piece of one, which breaks alone.</summary>
  public struct ObjectInfo {
    /// <summary>The object that it is a piece of, or its own id.</summary>
    public uint Whole;
    internal int startsAbsent;
    /// <summary>The box around its faces.</summary>
    public Vec3 Min, Max;
    /// <summary>The mover that it is part of, or Library.None.</summary>
    public uint Mover;
    internal uint Reserved;

    /// <summary>It is switched off when a match begins.</summary>
    public bool StartsAbsent => startsAbsent != 0;
  }

  /// <summary>A capsule in its target's frame.</summary>
  public struct Part {
    public Vec3 From, To;
    public double Radius;
    /// <summary>With Library.None, it cannot be penetrated.</summary>
    public uint Material;
    internal uint Reserved;
  }

}
