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

    public bool IsSet => isSet != 0;
    public string RefusalName => Library.TextAt(truearc_refusal_name(Refusal));
    public string Name {
      get { fixed (byte* text = name) return Library.TextAt((IntPtr)text); }
    }
  }

  public struct WeaponInfo {
    internal int isHeld;
    public uint Pellets;
    public double Rate, MinPower, Lifetime, Spread, Fuse;
    internal int isCookable;
    internal uint Reserved;

    public bool IsHeld => isHeld != 0;
    public bool IsCookable => isCookable != 0;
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
