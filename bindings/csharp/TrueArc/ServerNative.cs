using System;
using System.Runtime.InteropServices;

namespace TrueArc {

  /// <summary>truearc_server.h, as it is.</summary>
  internal static unsafe class ServerNative {
    const string Name = "truearc";
    const UnmanagedType Utf8 = UnmanagedType.LPUTF8Str;

    internal struct ServerOptions {
      public uint Size, Threads;
      public IntPtr Bind, PublicAddress, Key, Settings, RecordFolder;
      public Vec3* Spawns;
      public uint SpawnCount, MaxRooms, MaxConnections, MaxRoomPlayers;
      public ulong MaxRoomProjectiles;
      public double RoomIdle;
      public Native.Log Log;
    }

    [DllImport(Name)]
    internal static extern Status truearc_server_create(Handle game, ServerOptions* options,
                                                        out IntPtr server);
    [DllImport(Name)]
    internal static extern void truearc_server_destroy(IntPtr server);
    [DllImport(Name)]
    internal static extern Status truearc_server_token(Handle server, Native.Ticket* ticket,
                                                       byte* token, UIntPtr capacity);
    [DllImport(Name)]
    internal static extern Status truearc_server_flush_log(Handle server);
    [DllImport(Name)]
    internal static extern Status truearc_server_get_info(Handle server, ServerInfo* info,
                                                          UIntPtr infoSize);
    [DllImport(Name)]
    internal static extern Status truearc_server_status(Handle server, byte* json, UIntPtr capacity,
                                                        out UIntPtr size);
    [DllImport(Name)]
    internal static extern Status truearc_server_close_room(Handle server,
                                                            [MarshalAs(Utf8)] string room);
  }

}
