using System;
using System.Runtime.InteropServices;
using static TrueArc.Native;

namespace TrueArc {

  /// <summary>Your game's own server. Each command returns the request that a verdict will
  /// name.</summary>
  public sealed unsafe class Host : Client {
    Stance[] converted = Array.Empty<Stance>();
    Posture[] convertedPostures = Array.Empty<Posture>();
    ObjectPose[] convertedPoses = Array.Empty<ObjectPose>();

    public Host(string token, Axes axes, Action<LogLevel, string> log = null,
                EventKinds muted = EventKinds.None)
        : base(Role.Host, token, null, axes, log, muted) { }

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

    /// <summary>Shots that the target fired before this still fly.</summary>
    public uint SetState(uint target, PlayerState state) {
      truearc_host_set_state(Handle, target, state, out uint request).Check();
      return request;
    }

    /// <summary>For each player that is new to the room from now on.</summary>
    public uint SetJoinState(PlayerState state) {
      truearc_host_set_join_state(Handle, state, out uint request).Check();
      return request;
    }

    /// <summary>Replaces what the target had left, with a count or with Library.Unlimited. None can
    /// be fired before readyAt, on the room's clock.</summary>
    public uint SetAmmo(uint target, uint weapon, uint rounds, long readyAt = 0) {
      truearc_host_set_ammo(Handle, target, weapon, rounds, readyAt, out uint request).Check();
      return request;
    }

    /// <summary>The half-angle of the cone, in degrees, or with null the weapon's own.</summary>
    public uint SetSpread(uint target, uint weapon, double? spread) {
      truearc_host_set_spread(Handle, target, weapon, spread ?? OwnSpread, out uint request)
          .Check();
      return request;
    }

    /// <summary>In m/s, or with null the limit of its body.</summary>
    public uint SetMaxSpeed(uint target, double? maxSpeed) {
      if (maxSpeed == 0)
        throw new ArgumentOutOfRangeException(nameof(maxSpeed), "To stop a player, freeze it.");
      truearc_host_set_max_speed(Handle, target, maxSpeed ?? 0, out uint request).Check();
      return request;
    }

    /// <summary>For that many nanoseconds, the player may move at this velocity on top of its
    /// own.</summary>
    public uint Push(uint target, Vec3 velocity, long duration) {
      velocity = Axes.Convert(velocity);
      truearc_host_push(Handle, target, &velocity, duration, out uint request).Check();
      return request;
    }

    /// <summary>Begins a new round. Every shot in the air expires, and every object is as the game
    /// file has it.</summary>
    public uint Reset() {
      truearc_host_reset(Handle, out uint request).Check();
      return request;
    }

    /// <summary>If the ray meets anything, its verdict IsSet, and has the first.</summary>
    public uint CastRay(RoomRay ray) {
      ray = ray.Across(Axes);
      truearc_host_cast_ray(Handle, &ray, out uint request).Check();
      return request;
    }

    /// <summary>If the ray's end or its Target is hidden, its verdict IsSet, and has what is in the
    /// way.</summary>
    public uint TestSight(RoomRay ray) {
      ray = ray.Across(Axes);
      truearc_host_test_sight(Handle, &ray, out uint request).Check();
      return request;
    }

    /// <summary>The room keeps up to Library.MaxCheckpointSize bytes for this host's next process.
    /// They must reflect every event and game message that you have read. An empty one clears it.
    /// </summary>
    public uint SaveCheckpoint(ReadOnlySpan<byte> checkpoint) {
      fixed (byte* bytes = &MemoryMarshal.GetReference(checkpoint)) {
        truearc_host_save_checkpoint(Handle, bytes, (UIntPtr)checkpoint.Length, out uint request)
            .Check();
        return request;
      }
    }

    /// <summary>What the room had kept as this connection began, or null if it had
    /// nothing.</summary>
    public byte[] GetCheckpoint() {
      Status status = truearc_host_get_checkpoint(Handle, null, UIntPtr.Zero, out UIntPtr size);
      if (status == Status.NotFound)
        return null;
      if (status.Unless(Status.ShortBuffer))
        return Array.Empty<byte>();
      var checkpoint = new byte[(int)size];
      fixed (byte* bytes = checkpoint) {
        truearc_host_get_checkpoint(Handle, bytes, size, out size).Check();
      }
      return checkpoint;
    }

    /// <summary>Every player, spectator and host's target, the dead among them. Writes those that
    /// fit, and returns how many there are.</summary>
    public int GetTargetInfos(Span<TargetInfo> infos) {
      fixed (TargetInfo* first = &MemoryMarshal.GetReference(infos)) {
        truearc_host_targets(Handle, first, (UIntPtr)sizeof(TargetInfo), (UIntPtr)infos.Length,
                             out UIntPtr count)
            .Check();
        return (int)count;
      }
    }

    /// <summary>A weapon as one target has it. Returns false if the room has no such target or
    /// weapon.</summary>
    public bool TryGetWeapon(uint target, uint weapon, out WeaponInfo info) {
      info = default(WeaponInfo);
      fixed (WeaponInfo* written = &info) {
        return truearc_host_weapon(Handle, target, weapon, written, (UIntPtr)sizeof(WeaponInfo))
            .Unless(Status.NotFound);
      }
    }

    /// <summary>The buffer is kept, so that a steady game makes no garbage.</summary>
    static void Copy<T>(ReadOnlySpan<T> items, ref T[] buffer) {
      if (buffer.Length < items.Length)
        buffer = new T[2 * items.Length];
      items.CopyTo(buffer);
    }
  }

}
