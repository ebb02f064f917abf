using System;
using System.Runtime.InteropServices;
using static TrueArc.Native;

namespace TrueArc {

  /// <summary>Makes a game from memory. Each Add returns the new thing's id.</summary>
  public sealed unsafe class Builder : IDisposable {
    const uint Doubles = 1, Clockwise = 2, ConvexHull = 4;

    readonly Handle handle;
    readonly Axes axes;

    public Builder(Axes axes) {
      this.axes = axes;
      handle = Create(IntPtr.Zero);
    }

    /// <summary>Starts from a copy of a game.</summary>
    public Builder(Game start) {
      axes = start.Axes;
      IntPtr game = start.Handle.Borrow();
      try {
        handle = Create(game);
      } finally {
        start.Handle.DangerousRelease();
      }
    }

    public void SetAir(Air air) {
      air.Size = (ulong)sizeof(Air);
      axes.Apply(ref air.Gravity);
      axes.Apply(ref air.Wind);
      axes.Apply(ref air.North);
      truearc_builder_set_air(handle, &air).Check();
    }

    public void SetFriendlyFire(FriendlyFire rule) =>
        truearc_builder_set_friendly_fire(handle, rule).Check();

    public uint AddMaterial(string name, Material material) {
      material.Size = (uint)sizeof(Material);
      truearc_builder_add_material(handle, name, &material, out uint id).Check();
      return id;
    }

    /// <summary>Sets one key of a material, by its name in a game file.</summary>
    public void SetMaterialKey(uint id, string key, double value) {
      truearc_builder_set_material_key(handle, id, key, value).Check();
    }

    public uint AddWeapon(string name, Weapon weapon) {
      weapon.Size = (ulong)sizeof(Weapon);
      truearc_builder_add_weapon(handle, name, &weapon, out uint id).Check();
      return id;
    }

    /// <summary>Sets one key of a weapon, by its name in a game file.</summary>
    public void SetWeaponKey(uint id, string key, double value) {
      truearc_builder_set_weapon_key(handle, id, key, value).Check();
    }

    /// <summary>Sets a weapon's own data, which TrueArc only carries.</summary>
    public void SetWeaponUser(uint id, string json) {
      truearc_builder_set_weapon_user(handle, id, json).Check();
    }

    /// <summary>Drag coefficients for Drag.Table, or ballistic ones for G1 and G7.</summary>
    public void SetDragCurve(uint id, Drag drag, ReadOnlySpan<MachPoint> points) {
      fixed (MachPoint* first = &MemoryMarshal.GetReference(points)) {
        truearc_builder_set_drag_curve(handle, id, drag, first, (UIntPtr)points.Length).Check();
      }
    }

    /// <summary>One object, in world space. Three indices make a triangle, wound as the engine of
    /// these axes winds a front face.</summary>
    public uint AddMesh(string name, ReadOnlySpan<Vec3> vertices, ReadOnlySpan<int> indices,
                        uint material) {
      if (indices.Length % 3 != 0)
        throw new ArgumentException("A triangle has three.", nameof(indices));
      return Add(name, vertices, indices, material, axes == Axes.Native ? 0 : Clockwise);
    }

    /// <summary>The convex hull of points in world space, as one object.</summary>
    public uint AddConvexHull(string name, ReadOnlySpan<Vec3> points, uint material) =>
        Add(name, points, ReadOnlySpan<int>.Empty, material, ConvexHull);

    uint Add(string name, ReadOnlySpan<Vec3> vertices, ReadOnlySpan<int> indices, uint material,
             uint flags) {
      Vec3[] converted = vertices.ToArray();
      for (int i = 0; i < converted.Length; ++i) axes.Apply(ref converted[i]);
      fixed (Vec3* first = converted) fixed (int* corners = &MemoryMarshal.GetReference(indices)) {
        var mesh = new Native.Mesh {
          Size = (uint)sizeof(Native.Mesh),
          Flags = Doubles | flags,
          Vertices = first,
          Corners = corners,
          VertexCount = (uint)converted.Length,
          TriangleCount = (uint)indices.Length / 3,
          Material = material
        };
        truearc_builder_add_mesh(handle, name, &mesh, out uint id).Check();
        return id;
      }
    }

    /// <summary>A closed box between two opposite corners.</summary>
    public uint AddBox(string name, Vec3 corner, Vec3 opposite, uint material) {
      Vec3 a = axes.Convert(corner), b = axes.Convert(opposite);
      var min = new Vec3(Math.Min(a.X, b.X), Math.Min(a.Y, b.Y), Math.Min(a.Z, b.Z));
      var max = new Vec3(Math.Max(a.X, b.X), Math.Max(a.Y, b.Y), Math.Max(a.Z, b.Z));
      truearc_builder_add_box(handle, name, &min, &max, material, out uint id).Check();
      return id;
    }

    /// <summary>Makes an object a mover of its own, or part of one that is so already.</summary>
    public void SetMovable(uint id, uint? mover = null) =>
        truearc_builder_set_movable(handle, id, mover ?? id).Check();

    public Game Build() => new Game(truearc_builder_build(handle, out IntPtr made), made, axes);

    public void Dispose() => handle.Dispose();

    static Handle Create(IntPtr start) => new Handle(truearc_builder_create(start, out IntPtr made),
                                                     made, truearc_builder_destroy);
  }

}
