using System;
using static TrueArc.Native;

#pragma warning disable 649  // Some fields are only ever written by the library.

namespace TrueArc {

  // What a client is told of its room. These lie in memory as truearc.h's do, which describes their
  // fields. Reading a string property makes garbage.

  public unsafe struct ClientInfo {
    public ClientState State;
    public uint Player, Team;
    internal int canFire;
    public long RoomTime, ViewTime, RoundTrip;
    public Vec3 Eye;
    public double MaxSpeed;
    public ulong DatagramsDropped;
    internal fixed byte status[128];
    public double Cook;
    public uint Body, Vehicle;
    public PlayerState PlayerState;
    public uint Round;
    public long RoundBegan;
    public ulong ShotsSettled, Mispredictions, ChecksumMismatches;

    public bool CanFire => canFire != 0;
    public string Status {
      get { fixed (byte* text = status) return Library.TextAt((IntPtr)text); }
    }
  }

  public unsafe struct Notice {
    public NoticeKind Kind;
    internal int isSet;
    public uint Request;
    public int Refusal;
    public uint Shot, Target, Team, Object;
    public long Time;
    public ulong Seed;
    public Vec3 Eye;
    internal fixed byte name[72];
    public PlayerState PlayerState;
    public uint Weapon, Round, Material, Part;
    internal uint Reserved;
    public long Duration;
    public Vec3 Velocity, Position, Normal;

    public bool IsSet => isSet != 0;
    public string RefusalName => Library.TextAt(truearc_refusal_name(Refusal));
    public string Name {
      get { fixed (byte* text = name) return Library.TextAt((IntPtr)text); }
    }

    internal static int Convert(Axes axes, Notice* notices, int count) {
      for (Notice* each = notices; each < notices + count; ++each) {
        axes.Apply(ref each->Eye);
        axes.Apply(ref each->Velocity);
        axes.Apply(ref each->Position);
        axes.Apply(ref each->Normal);
      }
      return count;
    }
  }

  public struct WeaponInfo {
    internal int isHeld;
    public uint Pellets;
    public double Rate, MinPower, Lifetime, Spread, Fuse;
    internal int isCookable;
    public uint Rounds;
    public long ReadyAt;
    public double DrawTime;
    public uint CooldownGroup;
    public int Refusal;
    internal int isInstant;
    internal uint Orders;
    public double LockCone;

    /// <summary>Whether a player may give its shots such an order.</summary>
    public bool Takes(OrderKind kind) => (Orders >> (int)kind & 1) != 0;
    public bool IsInstant => isInstant != 0;
    public bool IsHeld => isHeld != 0;
    public bool IsCookable => isCookable != 0;
    public string RefusalName => Library.TextAt(truearc_refusal_name(Refusal));
  }

  public unsafe struct TargetInfo {
    public uint Target;
    public PlayerState State;
    public uint Team, Body;
    public double MaxSpeed;
    internal fixed byte name[72];

    public string Name {
      get { fixed (byte* text = name) return Library.TextAt((IntPtr)text); }
    }
  }

  /// <summary>truearc_ray, under a name that UnityEngine lacks. Start from Between or
  /// Toward.</summary>
  public struct RoomRay {
    internal uint Size;
    public uint Layers;
    public Vec3 From, To;
    public long Time;
    public uint Ignored, Target;

    /// <summary>In the bullets' layer, and at the present.</summary>
    public static RoomRay Between(Vec3 from, Vec3 to) => new RoomRay {
      Layers = Library.LayerBullet, From = from, To = to, Time = Library.ThisTick,
      Ignored = Library.None, Target = Library.None
    };

    /// <summary>The same, to any part of a target. It is for Host.TestSight only.</summary>
    public static RoomRay Toward(Vec3 from, uint target) {
      RoomRay ray = Between(from, from);
      ray.Target = target;
      return ray;
    }

    internal unsafe RoomRay Across(Axes axes) {
      RoomRay ray = this;
      ray.Size = (uint)sizeof(RoomRay);
      axes.Apply(ref ray.From);
      axes.Apply(ref ray.To);
      return ray;
    }
  }

  /// <summary>Whom a game message is for, besides one player by its id. A player may send only to
  /// Hosts.</summary>
  public static class Recipients {
    public const uint Hosts = 0xfffffffe;
    /// <summary>Every player and spectator.</summary>
    public const uint All = 0xfffffffd;

    public static uint Team(uint team) =>
        team <= ushort.MaxValue ? 0xfffe0000 + team
                                : throw new ArgumentOutOfRangeException(nameof(team));
  }

  public struct Stance {
    public uint Target, Team;
    public Vec3 Eye;
    public double Yaw;

    internal Stance Across(Axes axes) => new Stance {
      Target = Target, Team = Team, Eye = axes.Convert(Eye), Yaw = axes.ConvertYaw(Yaw)
    };
  }

}
