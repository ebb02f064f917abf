using System;
using static TrueArc.Native;

namespace TrueArc {

  /// <summary>Your game's own server. Each command returns the request that a verdict will
  /// name.</summary>
  public sealed unsafe class Host : Client {
    Stance[] converted = Array.Empty<Stance>();
    Posture[] convertedPostures = Array.Empty<Posture>();
    ObjectPose[] convertedPoses = Array.Empty<ObjectPose>();

    public Host(string token, Axes axes, Action<LogLevel, string> log = null)
        : base(Role.Host, token, null, axes, log) { }

    /// <summary>Sends poses for a time on the room's clock, which should be about 100 ms
    /// ahead.</summary>
    public void Move(long time, ReadOnlySpan<Stance> stances) =>
        Move(time, stances, ReadOnlySpan<Posture>.Empty);

    /// <summary>The same, with a posture for each stance, or with none.</summary>
    public void Move(long time, ReadOnlySpan<Stance> stances, ReadOnlySpan<Posture> postures) {
      if (!postures.IsEmpty && postures.Length != stances.Length)
        throw new ArgumentException("Each stance needs one.", nameof(postures));
      Copy(stances, ref converted);
      Copy(postures, ref convertedPostures);
      for (int i = 0; i < stances.Length; ++i) converted[i] = converted[i].Across(Axes);
      for (int i = 0; i < postures.Length; ++i)
        convertedPostures[i] = convertedPostures[i].Across(Axes);
      fixed (Stance* first = converted) fixed (Posture* firstPosture = convertedPostures) {
        truearc_host_move_bodies(Handle, time, first, postures.IsEmpty ? null : firstPosture,
                                 (UIntPtr)stances.Length)
            .Check();
      }
    }

    /// <summary>Teleports a player or a target, or makes a target of the host's own.</summary>
    public uint Place(Stance stance) => Place(stance, Library.None);

    /// <summary>The same, with a body, or Library.None to keep it. With a seat, the stance and the
    /// posture are in that seat's frame. Without one, a rider leaves its vehicle.</summary>
    public uint Place(Stance stance, uint body, Posture? posture = null, Seat? seat = null) {
      stance = stance.Across(Axes);
      Posture shown = (posture ?? Posture.Default).Across(Axes);
      Seat taken = seat ?? Seat.None;
      truearc_host_place_body(Handle, &stance, body, &shown, &taken, out uint request).Check();
      return request;
    }

    public uint Remove(uint target) {
      truearc_host_remove(Handle, target, out uint request).Check();
      return request;
    }

    /// <summary>What is left out stays as it is.</summary>
    public uint Equip(uint target, uint team = Library.None, uint[] weapons = null) {
      uint count = weapons == null ? uint.MaxValue : (uint)weapons.Length;
      fixed (uint* first = weapons) {
        truearc_host_equip(Handle, target, team, first, count, out uint request).Check();
        return request;
      }
    }

    public uint SetBody(uint target, uint body) {
      truearc_host_set_body(Handle, target, body, out uint request).Check();
      return request;
    }

    /// <summary>Overrules a target's own animation, or with null stops doing so.</summary>
    public uint Animate(uint target, BodyAnimation? animation) {
      BodyAnimation shown = animation.GetValueOrDefault();
      truearc_host_animate(Handle, target, animation.HasValue ? &shown : null, out uint request)
          .Check();
      return request;
    }

    /// <summary>Up to Library.MaxObjectMoves movers go steadily to these poses, and arrive at that
    /// time on the room's clock.</summary>
    public uint MoveObjects(long time, ReadOnlySpan<ObjectPose> poses) {
      Copy(poses, ref convertedPoses);
      for (int i = 0; i < poses.Length; ++i) convertedPoses[i] = convertedPoses[i].Across(Axes);
      fixed (ObjectPose* first = convertedPoses) {
        truearc_host_move_objects(Handle, time, first, (UIntPtr)poses.Length, out uint request)
            .Check();
        return request;
      }
    }

    public uint SetObject(uint id, bool isPresent) {
      truearc_host_set_object(Handle, id, isPresent ? 1 : 0, out uint request).Check();
      return request;
    }

    /// <summary>The buffer is kept, so that a steady game makes no garbage.</summary>
    static void Copy<T>(ReadOnlySpan<T> items, ref T[] buffer) {
      if (buffer.Length < items.Length)
        buffer = new T[2 * items.Length];
      items.CopyTo(buffer);
    }
  }

}
