using System;
using System.Linq;
using System.Runtime.InteropServices;
using static TrueArc.Native;

namespace TrueArc {

  /// <summary>For your backend. Keys and tokens are base64.</summary>
  public static unsafe class Tokens {
    const int KeySize = 45, TokenSize = 2733;

    public static string NewKey() {
      byte* key = stackalloc byte[KeySize];
      truearc_key_make(key, (UIntPtr)KeySize).Check();
      return Library.TextAt((IntPtr)key);
    }

    /// <summary>It lasts 30 s and admits one connection to the server at that public address and
    /// port. Without weapons, the player holds all.</summary>
    public static string Issue(string key, string server, string player, string room = "default",
                               Role role = Role.Player, uint team = 0, string[] weapons = null) =>
        Seal((ticket, token, size) => truearc_token_make(key, ticket, token, size), server, player,
             room, role, team, weapons);

    internal delegate Status Sealer(Native.Ticket* ticket, byte* token, UIntPtr capacity);

    internal static string Seal(Sealer seal, string server, string player, string room, Role role,
                                uint team, string[] weapons) {
      IntPtr[] texts = new[] { server, player, room }
                           .Concat(weapons ?? Array.Empty<string>())
                           .Select(Marshal.StringToCoTaskMemUTF8)
                           .ToArray();
      byte* token = stackalloc byte[TokenSize];
      try {
        fixed (IntPtr* first = texts) {
          var ticket =
              new Native.Ticket {
                Size = (uint)sizeof(Native.Ticket),
                Role = role,
                Team = team,
                WeaponCount = (uint)texts.Length - 3,
                Weapons = weapons == null ? IntPtr.Zero : (IntPtr)(first + 3),
                Server = texts[0],
                Player = texts[1],
                Room = texts[2]
              };
          seal(&ticket, token, (UIntPtr)TokenSize).Check();
        }
        return Library.TextAt((IntPtr)token);
      } finally {
        Array.ForEach(texts, Marshal.FreeCoTaskMem);
      }
    }
  }

}
