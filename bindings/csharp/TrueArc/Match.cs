using System;
using System.Runtime.InteropServices;
using static TrueArc.Native;

namespace TrueArc {

  /// <summary>Projectiles in a game, on a fixed tick. It is for one thread at a time.</summary>
  public sealed unsafe class Match : IDisposable {
    static readonly Preview.Source previewSource = truearc_match_preview;

    readonly Handle handle;
    readonly Callbacks callbacks;
    readonly Axes axes;

    /// <summary>A tick rate of 0 is the game's, and a limit of 0 is a million.</summary>
    public Match(Game game, uint tickRate = 0, ulong maxProjectiles = 0,
                 Action<LogLevel, string> log = null, EventKinds muted = EventKinds.None) {
      axes = game.Axes;
      callbacks = new Callbacks(log, axes);
      var options =
          new Native.MatchOptions {
            Size = (uint)sizeof(Native.MatchOptions), TickRate = tickRate,
            MaxProjectiles = maxProjectiles, Log = callbacks.Log, MutedEvents = muted
          };
      Status status = truearc_match_create(game.Handle, &options, out IntPtr made);
      handle = new Handle(status, made, truearc_match_destroy, callbacks);
    }

    public MatchInfo Info {
      get {
        MatchInfo info;
        truearc_match_get_info(handle, &info, (UIntPtr)sizeof(MatchInfo)).Check();
        return info;
      }
    }

    /// <summary>Without parts, it has the body of the game's player. With parts and no mass, it is
    /// immovable.</summary>
    public void AddTarget(uint id, Pose pose, uint team = 0, Part[] parts = null, double mass = 0) {
      AddTarget(id, pose, new Body(parts, null, mass), team);
    }

    /// <summary>With a seat, the pose is in that seat's frame.</summary>
    public void AddTarget(uint id, Pose pose, Body body, uint team = 0,
                          BodyAnimation? animation = null, Seat? seat = null) {
      Part[] parts = body.PartsAcross(axes);
      BoxPart[] boxes = body.BoxesAcross(axes);
      BodyAnimation shown = animation ?? BodyAnimation.Rest;
      Seat taken = seat ?? Seat.None;
      pose = pose.Across(axes, &shown, &taken);
      fixed (Part* firstPart = parts) fixed (BoxPart* firstBox = boxes) {
        var target = new Native.Target {
          Size = (uint)sizeof(Native.Target), Id = id, Team = team, Body = body.Id,
          Mass = body.Mass, Parts = firstPart, PartCount = (uint)parts.Length, Boxes = firstBox,
          BoxCount = (uint)boxes.Length, IsObstacle = body.IsObstacle ? 1 : 0
        };
        truearc_match_add_target(handle, &target, &pose).Check();
      }
    }

    /// <summary>In the rest pose, and in no vehicle.</summary>
    public void MoveTarget(uint id, Pose pose) {
      pose = pose.Across(axes, null, null);
      truearc_match_move_target(handle, id, &pose).Check();
    }

    /// <summary>With a seat, the pose is in that seat's frame.</summary>
    public void MoveTarget(uint id, Pose pose, BodyAnimation animation, Seat? seat = null) {
      Seat taken = seat ?? Seat.None;
      pose = pose.Across(axes, &animation, &taken);
      truearc_match_move_target(handle, id, &pose).Check();
    }

    /// <summary>Where a target's hitboxes are. Writes those that fit, and returns how many there
    /// are.</summary>
    public int GetParts(uint id, Span<PartPose> parts, long time = Library.ThisTick) {
      fixed (PartPose* first = &MemoryMarshal.GetReference(parts)) {
        truearc_match_parts(handle, id, time, first, (UIntPtr)sizeof(PartPose),
                            (UIntPtr)parts.Length, out UIntPtr count)
            .Check();
        return PartPose.Convert(axes, parts, (int)count);
      }
    }

    /// <summary>The mover goes there steadily, and arrives at that time.</summary>
    public void MoveObject(ObjectPose pose, long time = Library.ThisTick) {
      pose = pose.Across(axes);
      truearc_match_move_object(handle, time, &pose).Check();
    }

    public void SetTeam(uint id, uint team) => truearc_match_set_team(handle, id, team).Check();
    public void RemoveTarget(uint id) => truearc_match_remove_target(handle, id).Check();
    public void SetObject(uint id, bool isPresent) =>
        truearc_match_set_object(handle, id, isPresent ? 1 : 0).Check();

    /// <summary>If it throws, the data's ruling stands, and Step throws once the tick is
    /// over.</summary>
    public void SetContactCallback(Func<Contact, Ruling> rule) {
      IntPtr entry = rule == null ? IntPtr.Zero : Callbacks.ContactPointer;
      truearc_match_set_contact_callback(handle, entry, callbacks.User).Check();
      callbacks.Rule = rule;
    }

    /// <summary>Returns false if the match has all the projectiles that it may.</summary>
    public bool Fire(Shot shot) {
      shot = shot.Across(axes);
      return truearc_match_fire(handle, &shot).Unless(Status.Full);
    }

    /// <summary>Has all that a shot has in flight obey an order.</summary>
    public void Give(Order order) {
      order = order.Across(axes);
      truearc_match_order(handle, &order).Check();
    }

    /// <summary>Fires in order, and returns how many the match had space for.</summary>
    public int Fire(ReadOnlySpan<Shot> shots) {
      const int batchSize = 64;
      Shot* batch = stackalloc Shot[batchSize];
      for (int done = 0; done < shots.Length; done += batchSize) {
        int count = Math.Min(batchSize, shots.Length - done);
        for (int i = 0; i < count; ++i) batch[i] = shots[done + i].Across(axes);
        Status status = truearc_match_fire_many(handle, batch, (UIntPtr)sizeof(Shot),
                                                (UIntPtr)count, out UIntPtr fired);
        if (!status.Unless(Status.Full)) return done + (int)fired;
      }
      return shots.Length;
    }

    public void Step() {
      truearc_match_step(handle).Check();
      callbacks.Rethrow();
    }

    /// <summary>Takes the oldest events that fit, and returns how many that was.</summary>
    public int ReadEvents(Span<FlightEvent> events) {
      fixed (FlightEvent* first = &MemoryMarshal.GetReference(events)) {
        truearc_match_read_events(handle, first, (UIntPtr)sizeof(FlightEvent),
                                  (UIntPtr)events.Length, out UIntPtr count)
            .Check();
        return FlightEvent.Convert(axes, first, (int)count);
      }
    }

    /// <summary>Writes those that fit, and returns how many there are.</summary>
    public int GetProjectiles(Span<Projectile> projectiles) {
      fixed (Projectile* first = &MemoryMarshal.GetReference(projectiles)) {
        truearc_match_projectiles(handle, first, (UIntPtr)sizeof(Projectile),
                                  (UIntPtr)projectiles.Length, out UIntPtr count)
            .Check();
        Projectile.Convert(axes, projectiles, (int)count);
        return (int)count;
      }
    }

    public void Predict(Shot shot, Preview preview) {
      shot = shot.Across(axes);
      preview.Fill(previewSource, handle, &shot, axes).Check();
    }

    /// <summary>Returns false if the state does not fit. The size is set either way.</summary>
    public bool TrySave(Span<byte> buffer, out int size) {
      fixed (byte* bytes = &MemoryMarshal.GetReference(buffer)) {
        Status status =
            truearc_match_save(handle, bytes, (UIntPtr)buffer.Length, out UIntPtr needed);
        bool fits = status.Unless(Status.ShortBuffer);
        size = checked((int)(ulong)needed);
        return fits;
      }
    }

    public void Restore(ReadOnlySpan<byte> saved) {
      fixed (byte* bytes = &MemoryMarshal.GetReference(saved)) {
        truearc_match_restore(handle, bytes, (UIntPtr)saved.Length).Check();
      }
    }

    public void Dispose() => handle.Dispose();
  }

}
