using System;
using System.Runtime.InteropServices;
using static TrueArc.Native;

namespace TrueArc {

  public sealed unsafe class Player : Client {
    static readonly Preview.Source arcSource = truearc_player_arc;
    static readonly Preview.Source previewSource = truearc_player_preview;

    /// <summary>A thin player, which needs no level and is sent arcs.</summary>
    public Player(string token, Axes axes, Action<LogLevel, string> log = null,
                  EventKinds muted = EventKinds.None)
        : base(Role.Player, token, null, axes, log, muted) { }

    /// <summary>A simulating player, which has the server's game and flies shots itself.</summary>
    public Player(string token, Game game, Action<LogLevel, string> log = null,
                  EventKinds muted = EventKinds.None)
        : base(Role.Player, token, game, game.Axes, log, muted) { }

    Player(Role role, string token, Game game, Axes axes, Action<LogLevel, string> log)
        : base(role, token, game, axes, log) { }

    /// <summary>A thin spectator, which has no body and cannot fire. Its token must have that
    /// role.</summary>
    public static Player Spectate(string token, Axes axes, Action<LogLevel, string> log = null) =>
        new Player(Role.Spectator, token, null, axes, log);

    /// <summary>A simulating spectator.</summary>
    public static Player Spectate(string token, Game game, Action<LogLevel, string> log = null) =>
        new Player(Role.Spectator, token, game, game.Axes, log);

    /// <summary>Call it every frame once it is playing, before Update.</summary>
    public void Move(Vec3 eye, double yaw) {
      eye = Axes.Convert(eye);
      truearc_player_move(Handle, &eye, Axes.ConvertYaw(yaw)).Check();
    }

    /// <summary>It holds until the next call. Call it every frame while a clip plays.</summary>
    public void SetPosture(Posture posture) {
      posture = posture.Across(Axes);
      truearc_player_set_posture(Handle, &posture).Check();
    }

    /// <summary>Where a simulating player's shots meet a target's hitboxes. Writes those that fit,
    /// and returns how many there are, or 0 if the target is not on show.</summary>
    public int GetParts(uint target, Span<PartPose> parts) {
      fixed (PartPose* first = &MemoryMarshal.GetReference(parts)) {
        truearc_player_parts(Handle, target, first, (UIntPtr)sizeof(PartPose),
                             (UIntPtr)parts.Length, out UIntPtr count)
            .Unless(Status.NotFound);
        return PartPose.Convert(Axes, parts, (int)count);
      }
    }

    /// <summary>Starts the fuse of a cookable weapon, and returns the request that a verdict will
    /// name. Give that weapon's next shot the Cook of the client's info.</summary>
    public uint PullPin(uint weapon) {
      truearc_player_pull_pin(Handle, weapon, out uint request).Check();
      return request;
    }

    /// <summary>The server sends arcs until StopAiming.</summary>
    public void Aim(Shot shot) {
      shot = shot.Across(Axes);
      truearc_player_aim(Handle, &shot).Check();
    }

    public void StopAiming() => truearc_player_aim(Handle, null).Check();

    /// <summary>The latest arc, if one has come, and the shot that flies exactly that.</summary>
    public bool TryGetArc(Preview arc, out Shot shot) {
      Shot native = Shot.Default.Across(Axes);
      bool hasCome = arc.Fill(arcSource, Handle, &native, Axes).Unless(Status.NotFound);
      shot = native.Across(Axes);
      return hasCome;
    }

    /// <summary>A simulating player's own preview, with no round trip.</summary>
    public void Predict(Shot shot, Preview preview) {
      shot = shot.Across(Axes);
      preview.Fill(previewSource, Handle, &shot, Axes).Check();
    }

    /// <summary>Writes those that fit, and returns how many there are.</summary>
    public int GetProjectiles(Span<Projectile> projectiles) {
      fixed (Projectile* first = &MemoryMarshal.GetReference(projectiles)) {
        truearc_player_projectiles(Handle, first, (UIntPtr)sizeof(Projectile),
                                   (UIntPtr)projectiles.Length, out UIntPtr count)
            .Check();
        Projectile.Convert(Axes, projectiles, (int)count);
        return (int)count;
      }
    }
  }

}
