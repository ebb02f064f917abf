using System;
using System.Runtime.InteropServices;
using static TrueArc.Native;

namespace TrueArc {

  /// <summary>Weapons, materials and a level. It never changes, and any threads may share
  /// it.</summary>
  public sealed unsafe class Game : Names, IDisposable {
    static readonly Calls nameCalls = new Calls {
      Count = truearc_game_count, Name = truearc_game_name, Find = truearc_game_find,
      CountIn = truearc_game_count_in, NameIn = truearc_game_name_in,
      FindIn = truearc_game_find_in, ClipLength = truearc_game_clip_length,
      WeaponUser = truearc_game_weapon_user
    };

    internal Game(Status status, IntPtr made, Axes axes) : base(nameCalls) {
      Handle = new Handle(status, made, truearc_game_destroy);
      Axes = axes;
    }

    /// <summary>Those of its matches too. A file's own numbers are always in TrueArc's.</summary>
    public Axes Axes { get; }

    public static Game Load(string path, Axes axes,
                            Action<LogLevel, string> log = null) => Read(null, path, axes, log);

    /// <summary>The path names the text in errors, and its level is found relative to
    /// that.</summary>
    public static Game Parse(string text, string path, Axes axes,
                             Action<LogLevel, string> log = null) =>
        Read(text ?? throw new ArgumentNullException(nameof(text)), path, axes, log);

    /// <summary>Reads what Bake wrote. It needs no loaders.</summary>
    public static Game Unbake(ReadOnlySpan<byte> baked, Axes axes) {
      fixed (byte* bytes = &MemoryMarshal.GetReference(baked)) {
        return new Game(truearc_game_unbake(bytes, (UIntPtr)baked.Length, out IntPtr made), made,
                        axes);
      }
    }

    public byte[] Bake() {
      truearc_game_bake(Handle, null, UIntPtr.Zero, out UIntPtr size).Unless(Status.ShortBuffer);
      var baked = new byte[(long)size];
      fixed (byte* bytes = baked) truearc_game_bake(Handle, bytes, size, out size).Check();
      return baked;
    }

    public Weapon GetWeapon(uint id) {
      Weapon weapon;
      truearc_game_weapon(Handle, id, &weapon, (UIntPtr)sizeof(Weapon)).Check();
      return weapon;
    }

    /// <summary>One key of a weapon, by its name in a game file.</summary>
    public double GetWeaponKey(uint id, string key) {
      truearc_game_weapon_key(Handle, id, key, out double value).Check();
      return value;
    }

    /// <summary>Describes an object, so that a game can find what to hide when it breaks.</summary>
    public ObjectInfo GetObject(uint id) {
      ObjectInfo info;
      truearc_game_object(Handle, id, &info, (UIntPtr)sizeof(ObjectInfo)).Check();
      Vec3 a = info.Min, b = info.Max;
      Axes.Apply(ref a);
      Axes.Apply(ref b);
      info.Min = new Vec3(Math.Min(a.X, b.X), Math.Min(a.Y, b.Y), Math.Min(a.Z, b.Z));
      info.Max = new Vec3(Math.Max(a.X, b.X), Math.Max(a.Y, b.Y), Math.Max(a.Z, b.Z));
      return info;
    }

    /// <summary>Games that agree in both fly alike.</summary>
    public void GetHashes(out ulong rules, out ulong level) =>
        truearc_game_hashes(Handle, out rules, out level).Check();

    /// <summary>Fills in the aim's results, or returns false if the target is out of
    /// reach.</summary>
    public bool TrySolve(ref Aim aim) {
      Aim native = aim.Across(Axes);
      if (!truearc_game_aim(Handle, &native).Unless(Status.NotFound))
        return false;
      aim = native.Across(Axes);
      return true;
    }

    public void Dispose() => Handle.Dispose();

    static Game Read(string text, string path, Axes axes, Action<LogLevel, string> log) {
      using (var callbacks = new Callbacks(log, axes)) {
        Native.Log native = callbacks.Log;
        IntPtr made;
        Status status = text == null ? truearc_game_load(path, &native, out made)
                                     : truearc_game_parse(text, path, &native, out made);
        var game = new Game(status, made, axes);
        callbacks.Rethrow();
        return game;
      }
    }
  }

}
