using System;

namespace TrueArc {

  /// <summary>The names and ids in a game, which a Game and a Client both give.</summary>
  public abstract class Names {
    internal delegate uint CountCall(Handle handle, NameList list);
    internal delegate IntPtr NameCall(Handle handle, NameList list, uint id);
    internal delegate Status FindCall(Handle handle, NameList list, string name, out uint id);
    internal delegate uint CountInCall(Handle handle, uint body, NameList list);
    internal delegate IntPtr NameInCall(Handle handle, uint body, NameList list, uint id);
    internal delegate Status FindInCall(Handle handle, uint body, NameList list, string name,
                                        out uint id);
    internal delegate Status ClipLengthCall(Handle handle, uint body, uint clip,
                                            out double seconds);
    internal delegate IntPtr WeaponUserCall(Handle handle, uint id);

    /// <summary>The library's calls for one kind of handle.</summary>
    internal sealed class Calls {
      public CountCall Count;
      public NameCall Name;
      public FindCall Find;
      public CountInCall CountIn;
      public NameInCall NameIn;
      public FindInCall FindIn;
      public ClipLengthCall ClipLength;
      public WeaponUserCall WeaponUser;
    }

    internal Handle Handle;
    readonly Calls calls;

    internal Names(Calls calls) {
      this.calls = calls;
    }

    public uint Count(NameList list) => calls.Count(Handle, list);

    /// <summary>A new string each time, or null for an id that the list lacks.</summary>
    public string Name(NameList list, uint id) => Copy(calls.Name(Handle, list, id));

    public uint Find(NameList list, string name) {
      calls.Find(Handle, list, name, out uint id).Check();
      return id;
    }

    /// <summary>In one body's parts, bones, joints or clips, as are the next two.</summary>
    public uint Count(uint body, NameList list) => calls.CountIn(Handle, body, list);

    public string Name(uint body, NameList list, uint id) =>
        Copy(calls.NameIn(Handle, body, list, id));

    public uint Find(uint body, NameList list, string name) {
      calls.FindIn(Handle, body, list, name, out uint id).Check();
      return id;
    }

    /// <summary>In seconds.</summary>
    public double GetClipLength(uint body, uint clip) {
      calls.ClipLength(Handle, body, clip, out double seconds).Check();
      return seconds;
    }

    /// <summary>A weapon's own data as JSON. It is empty if there is none, and null for an id that
    /// the game lacks.</summary>
    public string GetWeaponUser(uint id) => Copy(calls.WeaponUser(Handle, id));

    /// <summary>The handle owns the text, and so must outlive the copying.</summary>
    string Copy(IntPtr text) {
      string copy = Library.TextAt(text);
      GC.KeepAlive(Handle);
      return copy;
    }
  }

}
