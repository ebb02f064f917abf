using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using static TrueArc.ServerNative;

#pragma warning disable 649  // ServerInfo's fields are only ever written by the library.

namespace TrueArc {

  /// <summary>truearc_server.h describes each. Null or 0 gives the default.</summary>
  public sealed class ServerOptions {
    public string Bind { get; set; }
    public string PublicAddress { get; set; }
    public string Key { get; set; }
    /// <summary>Keys of the game file's [server] table, as TOML.</summary>
    public string Settings { get; set; }
    public string RecordFolder { get; set; }
    /// <summary>In the game's axes.</summary>
    public IReadOnlyList<Vec3> Spawns { get; set; }
    public uint Threads { get; set; }
    public uint MaxRooms { get; set; }
    public uint MaxConnections { get; set; }
    public uint MaxRoomPlayers { get; set; }
    public ulong MaxRoomProjectiles { get; set; }
    /// <summary>In seconds.</summary>
    public double RoomIdle { get; set; }
  }

  /// <summary>It lies in memory as truearc_server.h's does, which describes its fields.</summary>
  public unsafe struct ServerInfo {
    internal fixed byte boundAddress[64];
    internal fixed byte publicAddress[64];
    internal fixed byte localAddress[64];
    public uint Rooms, Players, Hosts;
    internal int isStalled;
    public ulong Projectiles;
    public double Load;
    public ulong RoomTicks, TicksSkipped, ShotsAccepted, ShotsRefused, RewindsCapped, Hits;
    public ulong BytesSent, BytesReceived, DatagramsDropped, RecordingsFailed, LogLinesLost;

    public bool IsStalled => isStalled != 0;
    public string BoundAddress {
      get { fixed (byte* text = boundAddress) return Library.TextAt((IntPtr)text); }
    }
    public string PublicAddress {
      get { fixed (byte* text = publicAddress) return Library.TextAt((IntPtr)text); }
    }
    public string LocalAddress {
      get { fixed (byte* text = localAddress) return Library.TextAt((IntPtr)text); }
    }
  }

  /// <summary>The server, inside this process. It ticks on native threads of its own, which never
  /// run managed code, so neither a long frame nor the garbage collector holds it up.</summary>
  public sealed unsafe class Server : IDisposable {
    readonly Handle handle;
    readonly Callbacks callbacks;
    readonly StrongBox<bool> isForgotten = new StrongBox<bool>();

    /// <summary>The log is called only within FlushLog and Dispose.</summary>
    public Server(Game game, ServerOptions options = null, Action<LogLevel, string> log = null) {
      if (game == null)
        throw new ArgumentNullException(nameof(game));
      options = options ?? new ServerOptions();
      Vec3[] spawns = options.Spawns?.Select(spawn => game.Axes.Convert(spawn)).ToArray();
      IntPtr[] texts = new[] { options.Bind, options.PublicAddress, options.Key, options.Settings,
                               options.RecordFolder }
                           .Select(Marshal.StringToCoTaskMemUTF8)
                           .ToArray();
      try {
        callbacks = new Callbacks(log == null ? null : Muted(log, isForgotten), game.Axes);
        fixed (Vec3* first = spawns) {
          var native = new ServerNative.ServerOptions {
            Size = (uint)sizeof(ServerNative.ServerOptions),
            Threads = options.Threads,
            Bind = texts[0],
            PublicAddress = texts[1],
            Key = texts[2],
            Settings = texts[3],
            RecordFolder = texts[4],
            Spawns = first,
            SpawnCount = (uint)(spawns?.Length ?? 0),
            MaxRooms = options.MaxRooms,
            MaxConnections = options.MaxConnections,
            MaxRoomPlayers = options.MaxRoomPlayers,
            MaxRoomProjectiles = options.MaxRoomProjectiles,
            RoomIdle = options.RoomIdle,
            Log = callbacks.Log
          };
          Status status = truearc_server_create(game.Handle, &native, out IntPtr made);
          handle = new Handle(status, made, truearc_server_destroy, callbacks);
        }
      } finally {
        Array.ForEach(texts, Marshal.FreeCoTaskMem);
      }
    }

    public ServerInfo Info {
      get {
        ServerInfo info;
        truearc_server_get_info(handle, &info, (UIntPtr)sizeof(ServerInfo)).Check();
        return info;
      }
    }

    /// <summary>As Tokens.Issue. Without an address, the token names the first public one. For a
    /// client on this machine, give Info.LocalAddress.</summary>
    public string IssueToken(string player, string room = "default", Role role = Role.Player,
                             uint team = 0, string[] weapons = null, string address = null) =>
        Tokens.Seal((ticket, token, size) => truearc_server_token(handle, ticket, token, size),
                    address, player, room, role, team, weapons);

    /// <summary>Passes the lines that wait to the log, on this thread.</summary>
    public void FlushLog() {
      truearc_server_flush_log(handle).Check();
      callbacks.Rethrow();
    }

    /// <summary>Every counter, as the JSON of /v1/status.</summary>
    public string GetStatus() {
      for (var json = new byte[4096];; json = new byte[2 * json.Length]) {
        fixed (byte* text = json) {
          if (truearc_server_status(handle, text, (UIntPtr)json.Length, out UIntPtr _)
                  .Unless(Status.ShortBuffer))
            return Library.TextAt((IntPtr)text);
        }
      }
    }

    /// <summary>Disconnects everyone in a room. Returns false if it is not open.</summary>
    public bool CloseRoom(string room = "default") =>
        truearc_server_close_room(handle, room).Unless(Status.NotFound);

    /// <summary>Tells the clients, finishes the recordings, and flushes the log.</summary>
    public void Dispose() {
      GC.SuppressFinalize(this);
      handle.Dispose();
      callbacks.Rethrow();
    }

    // The handle's finaliser runs after this one and destroys the server, on a thread where the
    // game's log must not be called.
    ~Server() {
      isForgotten.Value = true;
    }

    static Action<LogLevel, string> Muted(Action<LogLevel, string> log, StrongBox<bool> isMuted) {
      return (level, line) => {
        if (!isMuted.Value)
          log(level, line);
      };
    }
  }

}
