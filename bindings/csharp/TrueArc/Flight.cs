using System;

#pragma warning disable 649  // Some fields are only ever written by the library.

namespace TrueArc {

  // These lie in memory as truearc.h's do, which describes their fields. Times are nanoseconds.

  /// <summary>Start from Default.</summary>
  public struct Shot {
    internal uint Size;
    public uint Weapon;
    public Vec3 From, Direction, ShooterVelocity;
    public double Power, Cook;
    public uint Lock, Id, Shooter, Team;
    public long Time, Lag;
    public ulong Seed;

    public static Shot Default => new Shot {
      Power = 1, Lock = Library.None, Shooter = Library.None,
      Time = Library.ThisTick
    };

    internal unsafe Shot Across(Axes axes) {
      Shot shot = this;
      shot.Size = (uint)sizeof(Shot);
      axes.Apply(ref shot.From);
      axes.Apply(ref shot.Direction);
      axes.Apply(ref shot.ShooterVelocity);
      return shot;
    }
  }

  /// <summary>Start from Detonate, Steer or Cancel.</summary>
  public struct Order {
    /// <summary>For a player's client: its latest shot, even before that has a verdict.</summary>
    public const uint LatestShot = 0;

    internal uint Size;
    public OrderKind Kind;
    public uint Shot;
    internal uint Reserved;
    public long Time;
    public Vec3 At;

    public static Order Detonate(uint shot) => Now(OrderKind.Detonate, shot, default);
    public static Order Steer(uint shot, Vec3 at) => Now(OrderKind.Steer, shot, at);
    public static Order Cancel(uint shot) => Now(OrderKind.Cancel, shot, default);

    static Order Now(OrderKind kind, uint shot, Vec3 at) => new Order {
      Kind = kind, Shot = shot, Time = Library.ThisTick, At = at
    };

    internal unsafe Order Across(Axes axes) {
      Order order = this;
      order.Size = (uint)sizeof(Order);
      axes.Apply(ref order.At);
      return order;
    }
  }

  public unsafe struct FlightEvent {
    public EventKind Kind;
    public StopReason Reason;
    public Source Source;
    public uint Request, Shot, Shooter, Weapon, Pellet;
    public long Tick;
    public double Age;
    public Vec3 Position, Velocity, Impulse, Normal;
    public uint Material, Object, Target, Part;
    public double Energy, Distance, Exposure;
    public uint PartCount;
    internal fixed byte Parts[Library.MaxHitParts];
    public uint Serial;
    internal uint Reserved;
    public long Time;
    public double Path;

    /// <summary>One of the parts that a hit met, in order.</summary>
    public uint PartAt(int index) {
      if ((uint)index >= Math.Min(PartCount, Library.MaxHitParts))
        throw new ArgumentOutOfRangeException(nameof(index));
      fixed (byte* parts = Parts) return parts[index];
    }

    internal static int Convert(Axes axes, FlightEvent* events, int count) {
      for (FlightEvent* each = events; each < events + count; ++each) {
        axes.Apply(ref each->Position);
        axes.Apply(ref each->Velocity);
        axes.Apply(ref each->Impulse);
        axes.Apply(ref each->Normal);
      }
      return count;
    }
  }

  public struct Projectile {
    public uint Shot, Shooter, Weapon, Pellet;
    public double Age;
    public Vec3 Position, Velocity;

    internal static void Convert(Axes axes, Span<Projectile> projectiles, int count) {
      for (int i = 0; i < Math.Min(count, projectiles.Length); ++i) {
        axes.Apply(ref projectiles[i].Position);
        axes.Apply(ref projectiles[i].Velocity);
      }
    }
  }

  public struct Point {
    public double Age;
    public Vec3 Position, Velocity;
  }

  public struct Aim {
    internal uint Size;
    public uint Weapon;
    public Vec3 From, At, ShooterVelocity, TargetVelocity;
    internal int isHigh;
    // Results.
    public uint Obstacle;
    public Vec3 Direction;
    public double Age;
    /// <summary>Not a result: from the weapon's MinPower to 1, or 0 for full power.</summary>
    public double Power;

    public bool IsHigh {
      get => isHigh != 0;
      set => isHigh = value ? 1 : 0;
    }

    internal unsafe Aim Across(Axes axes) {
      Aim aim = this;
      aim.Size = (uint)sizeof(Aim);
      axes.Apply(ref aim.From);
      axes.Apply(ref aim.At);
      axes.Apply(ref aim.ShooterVelocity);
      axes.Apply(ref aim.TargetVelocity);
      axes.Apply(ref aim.Direction);
      return aim;
    }
  }

  /// <summary>Start from At.</summary>
  public struct Pose {
    internal uint Size;
    internal int isTeleport;
    public long Time;
    public Vec3 Position;
    public Rotation Rotation;
    internal IntPtr Animation, Seat;

    public bool IsTeleport {
      get => isTeleport != 0;
      set => isTeleport = value ? 1 : 0;
    }

    public static Pose At(Vec3 position, long time = Library.ThisTick) => new Pose {
      Time = time, Position = position, Rotation = new Rotation(0, 0, 0, 1)
    };

    internal unsafe Pose Across(Axes axes, BodyAnimation* animation, Seat* seat) => new Pose {
      Size = (uint)sizeof(Pose),
      isTeleport = isTeleport, Time = Time,
      Position = axes.Convert(Position),
      Rotation = axes.Convert(Rotation),
      Animation = (IntPtr)animation, Seat = (IntPtr)seat
    };
  }

  public struct Contact {
    internal uint Size;
    public Ruling Ruling;
    public uint Shot, Shooter, Weapon, Pellet;
    public double Age;
    public Vec3 Position, Velocity, Normal;
    public uint Material, Object, Target, Part;
  }

  public struct MatchInfo {
    public long Tick, Now, NextTickEnd;
    public ulong Projectiles, UnreadEvents, LimitsReached, Imbalances;
  }

}
