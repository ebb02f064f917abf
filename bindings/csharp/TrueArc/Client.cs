using System;
using System.Runtime.InteropServices;
using static TrueArc.Native;

namespace TrueArc {

  /// <summary>One connection, with its own socket and no thread. No call blocks.</summary>
  public abstract unsafe class Client : Names, IDisposable {
    static readonly Calls nameCalls = new Calls {
      Count = truearc_client_count, Name = truearc_client_name, Find = truearc_client_find,
      CountIn = truearc_client_count_in, NameIn = truearc_client_name_in,
      FindIn = truearc_client_find_in, ClipLength = truearc_client_clip_length,
      WeaponUser = truearc_client_weapon_user
    };

    readonly Callbacks callbacks;

    internal Client(Role role, string token, Game game, Axes axes, Action<LogLevel, string> log,
                    EventKinds muted = EventKinds.None)
        : base(nameCalls) {
      Axes = axes;
      var options =
          new Native.ClientOptions {
            Size = (uint)sizeof(Native.ClientOptions), Role = role, MutedEvents = muted,
            Game = game?.Handle.Borrow() ?? IntPtr.Zero
          };
      try {
        callbacks = new Callbacks(log, axes);
        options.Log = callbacks.Log;
        options.Token = Marshal.StringToCoTaskMemUTF8(token);
        Status status = truearc_client_connect(&options, out IntPtr made);
        Handle = new Handle(status, made, truearc_client_destroy, callbacks);
      } finally {
        Marshal.FreeCoTaskMem(options.Token);
        game?.Handle.DangerousRelease();
      }
    }

    public Axes Axes { get; }

    public ClientInfo Info {
      get {
        ClientInfo info;
        truearc_client_get_info(Handle, &info, (UIntPtr)sizeof(ClientInfo)).Check();
        Axes.Apply(ref info.Eye);
        return info;
      }
    }

    /// <summary>Call it every frame.</summary>
    public void Update() {
      truearc_client_update(Handle).Check();
      callbacks.Rethrow();
    }

    /// <summary>Delays datagrams by these seconds, and loses this share of them, in each
    /// direction.</summary>
    public void SimulateLink(double latency, double jitter, double loss) =>
        truearc_client_simulate_link(Handle, latency, jitter, loss).Check();

    public WeaponInfo GetWeapon(uint id) {
      WeaponInfo info;
      truearc_client_weapon(Handle, id, &info, (UIntPtr)sizeof(WeaponInfo)).Check();
      return info;
    }

    /// <summary>Returns false if it cannot fire now, and GetWeapon then says why. Otherwise a
    /// verdict will name the request.</summary>
    public bool TryFire(Shot shot, out uint request) {
      shot = shot.Across(Axes);
      return truearc_client_fire(Handle, &shot, out request).Unless(Status.BadState);
    }

    /// <summary>Sends an order to a shot, by the room's id. A verdict will name the request that
    /// this returns.</summary>
    public uint Give(Order order) {
      order = order.Across(Axes);
      truearc_client_order(Handle, &order, out uint request).Check();
      return request;
    }

    /// <summary>Takes the oldest that fit, and returns how many that was. Read these before
    /// events.</summary>
    public int ReadNotices(Span<Notice> notices) {
      fixed (Notice* first = &MemoryMarshal.GetReference(notices)) {
        truearc_client_read_notices(Handle, first, (UIntPtr)sizeof(Notice), (UIntPtr)notices.Length,
                                    out UIntPtr count)
            .Check();
        return Notice.Convert(Axes, first, (int)count);
      }
    }

    public int ReadEvents(Span<FlightEvent> events) {
      fixed (FlightEvent* first = &MemoryMarshal.GetReference(events)) {
        truearc_client_read_events(Handle, first, (UIntPtr)sizeof(FlightEvent),
                                   (UIntPtr)events.Length, out UIntPtr count)
            .Check();
        return FlightEvent.Convert(Axes, first, (int)count);
      }
    }

    /// <summary>Writes those that fit, and returns how many there are.</summary>
    public int GetTargets(Span<Stance> targets) {
      fixed (Stance* first = &MemoryMarshal.GetReference(targets)) {
        truearc_client_targets(Handle, first, (UIntPtr)targets.Length, out UIntPtr count).Check();
        for (int i = 0; i < Math.Min((int)count, targets.Length); ++i)
          first[i] = first[i].Across(Axes);
        return (int)count;
      }
    }

    /// <summary>The same targets, with their bodies, rotations, animations and vehicles.</summary>
    public int GetTargetStates(Span<TargetState> states) {
      fixed (TargetState* first = &MemoryMarshal.GetReference(states)) {
        truearc_client_target_states(Handle, first, (UIntPtr)sizeof(TargetState),
                                     (UIntPtr)states.Length, out UIntPtr count)
            .Check();
        for (int i = 0; i < Math.Min((int)count, states.Length); ++i) {
          Axes.Apply(ref first[i].Position);
          first[i].Rotation = Axes.Convert(first[i].Rotation);
        }
        return (int)count;
      }
    }

    /// <summary>The movers that have been moved. Writes those that fit, and returns how many there
    /// are.</summary>
    public int GetMovers(Span<ObjectPose> poses) {
      fixed (ObjectPose* first = &MemoryMarshal.GetReference(poses)) {
        truearc_client_movers(Handle, first, (UIntPtr)sizeof(ObjectPose), (UIntPtr)poses.Length,
                              out UIntPtr count)
            .Check();
        for (int i = 0; i < Math.Min((int)count, poses.Length); ++i)
          first[i] = first[i].Across(Axes);
        return (int)count;
      }
    }

    /// <summary>Queues up to Library.MaxMessageSize bytes of your game's own, for a player's id or
    /// one of the Recipients. Returns false while too many wait, so try again later.</summary>
    public bool TrySend(uint to, ReadOnlySpan<byte> message, bool isReliable = true) {
      fixed (byte* bytes = &MemoryMarshal.GetReference(message)) {
        return truearc_client_send(Handle, to, isReliable ? Reliable : 0, bytes,
                                   (UIntPtr)message.Length)
            .Unless(Status.Full);
      }
    }

    /// <summary>Takes the oldest game message, or returns false if none waits. A buffer of
    /// Library.MaxMessageSize holds any. One that is too short throws, and takes nothing.</summary>
    public bool TryReceive(Span<byte> buffer, out uint from, out int size) {
      fixed (byte* bytes = &MemoryMarshal.GetReference(buffer)) {
        from = Library.None;
        Status status = truearc_client_receive(Handle, ref from, bytes, (UIntPtr)buffer.Length,
                                               out UIntPtr length);
        size = (int)length;
        return status.Unless(Status.NotFound);
      }
    }

    /// <summary>Tells the server, and closes the socket.</summary>
    public void Dispose() {
      Handle.Dispose();
      GC.SuppressFinalize(this);
    }
  }

}
