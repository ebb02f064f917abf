using System;
using System.Runtime.InteropServices;
using static TrueArc.Native;

namespace TrueArc {

  public sealed class TrueArcException : Exception {
    public TrueArcException(Status status, string message) : base(message) {
      Status = status;
    }

    public Status Status { get; }
  }

  public static class Library {
    /// <summary>No target, material, part, object, bone or clip.</summary>
    public const uint None = uint.MaxValue;
    /// <summary>For a time: a shot is fired as the coming tick starts, and a pose is reached as it
    /// ends.</summary>
    public const long ThisTick = long.MinValue;
    /// <summary>Target ids from here on are a host's to choose.</summary>
    public const uint FirstHostTarget = 0x80000000;
    public const int MaxHitParts = 20;
    public const int MaxParts = 64;
    public const int MaxJoints = 32;
    /// <summary>For one call of Host.MoveObjects.</summary>
    public const int MaxObjectMoves = 14;
    /// <summary>The body that players and targets have by default.</summary>
    public const uint PlayerBody = 0;
    /// <summary>For a weapon's rounds.</summary>
    public const uint Unlimited = uint.MaxValue;
    /// <summary>In bytes, for one game message and for a host's checkpoint.</summary>
    public const int MaxMessageSize = 1024, MaxCheckpointSize = 65536;
    /// <summary>The bits of the collision layers that every game has.</summary>
    public const uint LayerPlayer = 1, LayerBullet = 2;

    public static string Version => TextAt(truearc_version());
    public static uint SimulationVersion => truearc_simulation_version();
    public static bool HasLoaders => (truearc_features() & 1) != 0;
    public static bool HasNetwork => (truearc_features() & 2) != 0;
    public static bool HasServer => (truearc_features() & 4) != 0;

    internal static string TextAt(IntPtr text) => Marshal.PtrToStringUTF8(text);

    internal static void Check(this Status status) {
      if (status != Status.Ok)
        throw new TrueArcException(status, TextAt(truearc_last_error()));
    }

    /// <summary>Returns false for the one failure that is an answer, and throws for the
    /// rest.</summary>
    internal static bool Unless(this Status status, Status answer) {
      if (status == answer)
        return false;
      status.Check();
      return true;
    }
  }

}
