using System;

#pragma warning disable 649  // Some fields are only ever written by the library.

namespace TrueArc {

  // Bodies and movers. These lie in memory as truearc.h's do, which describes their fields.

  /// <summary>A body's clips and joints. Start from Rest, since 0 is a clip's id.</summary>
  public unsafe struct BodyAnimation {
    public uint Clip, ToClip;
    public double Phase, ToPhase, Blend;
    internal fixed double Joints[Library.MaxJoints];

    public static BodyAnimation Rest => Of(Library.None);

    public static BodyAnimation Of(uint clip, double phase = 0) =>
        new BodyAnimation { Clip = clip, ToClip = Library.None, Phase = phase };

    /// <summary>In degrees about the game file's axis, whatever your own axes are.</summary>
    public double GetJoint(uint joint) {
      fixed (double* angles = Joints) return angles[Checked(joint)];
    }

    public void SetJoint(uint joint, double degrees) {
      fixed (double* angles = Joints) angles[Checked(joint)] = degrees;
    }

    static uint Checked(uint joint) =>
        joint < Library.MaxJoints ? joint : throw new ArgumentOutOfRangeException(nameof(joint));
  }

  /// <summary>Where a rider sits. Start from In.</summary>
  public struct Seat {
    public uint Vehicle, Bone;

    public static Seat None => In(Library.None);

    public static Seat In(uint vehicle, uint bone = Library.None) =>
        new Seat { Vehicle = vehicle, Bone = bone };
  }

  /// <summary>A hitbox that is a box, in its target's frame.</summary>
  public struct BoxPart {
    public Vec3 Centre, HalfSize;
    public Rotation Rotation;
    public uint Material;
    internal uint Reserved;
  }

  /// <summary>Where a mover is. Start from Of.</summary>
  public struct ObjectPose {
    internal uint Size;
    public uint Object;
    public Vec3 Offset;
    public Rotation Rotation;
    public Vec3 Pivot;
    internal int isTeleport;
    internal uint Reserved;

    public bool IsTeleport {
      get => isTeleport != 0;
      set => isTeleport = value ? 1 : 0;
    }

    /// <summary>Where the level has the object.</summary>
    public static ObjectPose Of(uint id) =>
        new ObjectPose { Object = id, Rotation = new Rotation(0, 0, 0, 1) };

    internal unsafe ObjectPose Across(Axes axes) {
      ObjectPose pose = this;
      pose.Size = (uint)sizeof(ObjectPose);
      axes.Apply(ref pose.Offset);
      axes.Apply(ref pose.Pivot);
      pose.Rotation = axes.Convert(Rotation);
      return pose;
    }
  }

  /// <summary>One of a target's hitboxes, where it is in the world.</summary>
  public struct PartPose {
    public PartShape Shape;
    public uint Material;
    public Vec3 Centre, HalfSize;
    public Rotation Rotation;
    public Vec3 From, To;
    public double Radius;

    internal static int Convert(Axes axes, Span<PartPose> parts, int count) {
      for (int i = 0; i < Math.Min(count, parts.Length); ++i) {
        axes.Apply(ref parts[i].Centre);
        axes.Apply(ref parts[i].From);
        axes.Apply(ref parts[i].To);
        parts[i].Rotation = axes.Convert(parts[i].Rotation);
      }
      return count;
    }
  }

  /// <summary>How a body in a room is tilted and animated. Start from Default.</summary>
  public struct Posture {
    internal ulong Size;
    /// <summary>In degrees. With Unity's axes, they are its Euler angles about x and z.</summary>
    public double Pitch, Roll;
    public Rotation Rotation;
    public Vec3 Camera;
    public BodyAnimation Animation;

    public static Posture Default => new Posture { Animation = BodyAnimation.Rest };

    internal unsafe Posture Across(Axes axes) {
      Posture posture = this;
      posture.Size = (ulong)sizeof(Posture);
      if (axes == Axes.Unity || axes == Axes.UnityGltf)
        posture.Pitch = -Pitch;
      posture.Rotation = axes.Convert(Rotation);
      axes.Apply(ref posture.Camera);
      return posture;
    }
  }

  /// <summary>A target in a room, with all of its pose.</summary>
  public struct TargetState {
    public uint Target, Team, Body, Vehicle;
    public Vec3 Position;
    public Rotation Rotation;
    public BodyAnimation Animation;
  }

}
