using System;
using System.Linq;
using TrueArc.Sample;

namespace TrueArc.Tests {

  static class MatchTests {
    internal static Game Range(Axes axes) => Game.Load("examples/range.toml", axes);

    /// <summary>At the fences, in the range's own axes.</summary>
    static Shot RifleShot(Game game) {
      Shot shot = Shot.Default;
      shot.Weapon = game.Find(NameList.Weapons, "762");
      shot.From = game.Axes.Convert(new Vec3(0, 1.6, 3));
      shot.Direction = game.Axes.Convert(new Vec3(1, 0, 0));
      return shot;
    }

    static FlightEvent[] Finish(Match match) {
      while (match.Info.Projectiles > 0) match.Step();
      var events = new FlightEvent[match.Info.UnreadEvents];
      match.ReadEvents(events);
      return events;
    }

    internal static FlightEvent[] Play(Match match, Shot shot) {
      match.Fire(shot);
      return Finish(match);
    }

    static string StoryOf(FlightEvent[] events) => string.Join(" ",
                                                               events.Select(each => each.Kind));

    public static void ABatchFillsAMatchThatMutesSomeEvents() {
      const EventKinds muted = EventKinds.Launch | EventKinds.Enter | EventKinds.Exit;
      using (Game game = Range(Axes.Unity)) using (var match = new Match(game, 0, 100, null, muted)) {
        Expect.Equal(match.Fire(Enumerable.Repeat(RifleShot(game), 150).ToArray()), 100);
        Expect.Equal(StoryOf(Finish(match)), string.Join(" ", Enumerable.Repeat("Stop", 100)));
      }
    }

    public static void AMissileIsSteeredInTheEnginesAxesAndBurstsOnOrder() {
      const string text = @"[weapon.missile]
                            preset = 'missile'
                            burst = { weapon = 'fragment', count = 5 }
                            user = { damage = 28 }";
      using (Game game = Game.Parse(text, "game.toml", Axes.Unity)) using (var match = new Match(game)) {
        Expect.Equal(game.GetWeaponUser(0), "{\"damage\":28}");
        Shot shot = Shot.Default;
        shot.Id = 7;
        shot.Direction = new Vec3(1, 0, 0);
        match.Fire(shot);
        match.Give(Order.Steer(7, new Vec3(500, 0, 500)));
        for (int tick = 0; tick < 120; ++tick) match.Step();
        match.Give(Order.Detonate(7));
        FlightEvent[] events = Finish(match);
        Expect.Equal(events[1].Kind, EventKind.Detonate);
        Expect.Equal(events[1].Position.Z > 50, true);
        Expect.Equal(events.Count(each => each.Kind == EventKind.Expire && each.Weapon == 1), 5);
      }
    }

    public static void ALoadedLevelIsMirroredForUnity() {
      using (Game game = Range(Axes.Unity)) using (var match = new Match(game)) {
        Shot shot = RifleShot(game);
        shot.From = new Vec3(0, 1.6, -3);
        FlightEvent entry = Play(match, shot)[1];
        Expect.Equal(game.Name(NameList.Objects, entry.Object), "fence");
        Expect.Near(entry.Position, new Vec3(15, 1.6, -3), 0.01);
      }
    }

    /// <summary>In each engine's numbers, a face whose normal is -x, and a target turned by a
    /// quarter about +y, which swings its +z arm to +x.</summary>
    public static void WindingAndRotationAreEachEngines() {
      foreach (Axes axes in Enum.GetValues(typeof(Axes))) {
        using (var builder = new Builder(axes)) {
          Material sheet = Material.Default;
          sheet.Density = 500;
          sheet.Strength = 5e7;
          Vec3[] vertices = { new Vec3(5, -1, -1), new Vec3(5, -1, 1), new Vec3(5, 1, 0) };
          builder.AddMesh("shard", vertices,
                          axes == Axes.Godot ? new[] { 0, 2, 1 } : new[] { 0, 1, 2 },
                          builder.AddMaterial("pine", sheet));
          Weapon rifle = Weapon.Default;
          rifle.Mass = rifle.Diameter = 0.01;
          rifle.Impulse = 8;
          builder.AddWeapon("rifle", rifle);
          using (Game game = builder.Build()) using (var match = new Match(game)) {
            Shot shot = Shot.Default;
            shot.Direction = new Vec3(1, 0, 0);
            Expect.Equal(Play(match, shot).Last().Reason, StopReason.Embedded,
                         $"In {axes}, the ending");

            Pose pose = Pose.At(new Vec3(-2, 0, 9));
            pose.Rotation = new Rotation(0, Math.Sqrt(0.5), 0, Math.Sqrt(0.5));
            match.AddTarget(1, pose,
                            parts: new[] { new Part { To = new Vec3(0, 0, 3), Radius = 0.25,
                                                      Material = Library.None } });
            shot.Direction = new Vec3(0, 0, 1);
            Expect.Near(Play(match, shot).Last().Position, new Vec3(0, 0, 8.75), 0.01);
          }
        }
      }
    }

    public static void AHullStopsAShot() {
      using (Game range = Range(Axes.Unity)) using (var builder = new Builder(range)) {
        Shot shot = RifleShot(range);
        Vec3 at = shot.From;
        Vec3[] points = {
          new Vec3(at.X + 1, -9, at.Z - 9), new Vec3(at.X + 1, -9, at.Z + 9),
          new Vec3(at.X + 1, 9, at.Z), new Vec3(at.X + 9, 0, at.Z)
        };
        uint hull = builder.AddConvexHull("rock", points, range.Find(NameList.Materials, "steel"));
        using (Game game = builder.Build()) using (var match = new Match(game)) {
          Expect.Equal(Play(match, shot)[1].Object, hull, "What it met");
        }
      }
    }

    public static void UnitysYawFacesTheSameWay() {
      foreach (Axes axes in new[] { Axes.Unity, Axes.UnityGltf }) {
        double unity = 30 * Math.PI / 180, ours = axes.ConvertYaw(30) * Math.PI / 180;
        Expect.Near(axes.Convert(new Vec3(Math.Sin(unity), 0, Math.Cos(unity))),
                    new Vec3(-Math.Sin(ours), 0, -Math.Cos(ours)), 1e-12);
      }
    }

    public static void DefaultsAreTheGameFiles() {
      using (Game game = Game.Parse("weapon.a = { mass = 1, impulse = 2, diameter = 3 }", "a.toml",
                                    Axes.Native)) using (var builder = new Builder(game)) {
        Weapon weapon = Weapon.Default;
        weapon.Mass = 1;
        weapon.Impulse = 2;
        weapon.Diameter = 3;
        uint id = builder.AddWeapon("b", weapon);
        using (Game both = builder.Build()) Expect.Equal(both.GetWeapon(id), both.GetWeapon(0));
      }
    }

    public static void AMovingShootersGrenadeFliesThroughItsDots() {
      using (Game game = Range(Axes.Unity)) using (var match = new Match(game, tickRate: 20)) {
        var dots = new AimDots(game.Find(NameList.Weapons, "grenade"));
        dots.Update(match, new Vec3(0, 1.6, -3), new Vec3(1, 0.1, 0), new Vec3(0, 0, 4));
        Expect.Equal(dots.Count, 40);
        Expect.Equal(dots[10].Z > -2, true, "That the row bends with the shooter");
        match.Fire(dots.Shot);
        var flying = new Projectile[1];
        for (int i = 1; i < dots.Count; ++i) {
          match.Step();
          match.GetProjectiles(flying);
          Expect.Near(flying[0].Position, dots[i], 1e-12);
        }
      }
    }

    public static void AFrameMakesNoGarbage() {
      using (Game game = Range(Axes.Unity)) using (var match = new Match(game)) {
        Shot shot = RifleShot(game);
        var dots = new AimDots(game.Find(NameList.Weapons, "grenade"));
        var aim = new Aim { Weapon = shot.Weapon, From = shot.From, At = new Vec3(20, 1.6, -3) };
        var events = new FlightEvent[64];
        var projectiles = new Projectile[64];
        var saved = new byte[1 << 20];
        int hits = 0, contacts = 0;
        match.AddTarget(1, Pose.At(aim.At));
        match.SetContactCallback(contact => {
          ++contacts;
          return contact.Ruling;
        });
        Expect.NoGarbage(300, () => {
          match.MoveTarget(1, Pose.At(aim.At, match.Info.NextTickEnd));
          dots.Update(match, shot.From, shot.Direction, new Vec3(0, 0, 3));
          if (game.TrySolve(ref aim))
            shot.Direction = aim.Direction;
          match.Fire(shot);
          match.Step();
          for (int i = match.ReadEvents(events) - 1; i >= 0; --i)
            hits += events[i].Kind == EventKind.Hit ? 1 : 0;
          match.GetProjectiles(projectiles);
          match.TrySave(saved, out int _);
        });
        Expect.Equal(hits > 300 && contacts > hits, true, "That the frames did something");
      }
    }

    public static void ARestoredMatchGivesTheSameEvents() {
      using (Game game = Range(Axes.UnityGltf)) using (
          Game baked = Game.Unbake(
              game.Bake(),
              game.Axes)) using (var match = new Match(game)) using (var other = new Match(baked)) {
        match.Fire(RifleShot(game));
        match.Step();
        Expect.Equal(match.TrySave(Span<byte>.Empty, out int size), false);
        var saved = new byte[size];
        Expect.Equal(match.TrySave(saved, out size), true);
        other.Restore(saved);
        FlightEvent[] again = Finish(other);
        Expect.Equal(StoryOf(again), "Enter Exit Enter Exit Enter Stop");
        Expect.Equal(again.Last().Position, Finish(match).Last().Position);
      }
    }

    public static void ACallbacksExceptionWaitsForTheTick() {
      using (Game game = Range(Axes.Native)) using (var match = new Match(game)) {
        match.SetContactCallback(contact => { throw new FormatException(); });
        match.Fire(RifleShot(game));
        Expect.Throws<FormatException>(() => Finish(match));
        match.SetContactCallback(contact => Ruling.Stop);
        Expect.Equal(StoryOf(Finish(match)), "Launch Enter Exit Stop");
      }
    }

    public static void ErrorsCarryTheirCause() {
      Game game = Range(Axes.Native);
      var error = Expect.Throws<TrueArcException>(() => game.Find(NameList.Weapons, "épée"));
      Expect.Equal(error.Status, Status.NotFound);
      Expect.Equal(error.Message, "there is no weapon named 'épée'");
      game.Dispose();
      Expect.Throws<ObjectDisposedException>(() => game.Count(NameList.Weapons));
    }
  }

}
