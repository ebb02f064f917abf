using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.IO;
using System.Text.RegularExpressions;
using System.Threading;

namespace TrueArc.Tests {

  static class NetworkTests {
    public static void APlayerHitsAHostsTargetAndMakesNoGarbage() {
      Serve("examples/range.toml", (key, address) => {
        var log = new List<string>();
        string token = Tokens.Issue(key, address, "ann", weapons: new[] { "762" });
        using (var host = new Host(Tokens.Issue(key, address, "game", role: Role.Host), Axes.Unity))
        using (var player = new Player(token, Axes.Unity, (level, line) => log.Add(line))) {
          player.SimulateLink(0.005, 0, 0);
          Duel(host, player);
        }
        Expect.Equal(log.Count > 0, true, "That it logged");
      });
    }

    public static void APlayerRidesCrouchesAndSeesAGateMove() {
      Serve(BodyTests.Yard, (key, address) => {
        using (Game game = Game.Load(BodyTests.Yard, Axes.Unity))
        using (var host = new Host(Tokens.Issue(key, address, "game", role: Role.Host), Axes.Unity))
        using (var player = new Player(Tokens.Issue(key, address, "ann"), game)) {
          Ride(host, player, game.Find(NameList.Objects, "gate"));
        }
      });
    }

    /// <summary>Runs a server on loopback while a test has its key and its address.</summary>
    internal static void Serve(string game, Action<string, string> test) {
      string key = Tokens.NewKey(), keyFile = Path.GetTempFileName();
      File.WriteAllText(keyFile, key);
      string flags = $"--bind 127.0.0.1:0 --http 127.0.0.1:0 --json --key-file \"{keyFile}\"";
      var start = new ProcessStartInfo("build/bin/truearc", $"serve {game} {flags}") {
        RedirectStandardOutput = true,
        UseShellExecute = false
      };
      using (Process server = Process.Start(start)) {
        try {
          string line = server.StandardOutput.ReadLine();
          test(key, Regex.Match(line, "\"bind\":\"([^\"]+)").Groups[1].Value);
        } finally {
          server.Kill();
          File.Delete(keyFile);
        }
      }
    }

    static void Ride(Host host, Player player, uint gate) {
      Action update = () => {
        Thread.Sleep(5);
        host.Update();
        player.Update();
      };
      Until(update, () => host.Info.State == ClientState.Playing && player.Info.CanFire);
      uint id = player.Info.Player, body = host.Find(NameList.Bodies, "jeep");
      Stance[] jeep = { new Stance { Target = Library.FirstHostTarget, Eye = new Vec3(-9, 0, 5) } };
      host.Place(jeep[0], body);
      Seat turret = Seat.In(jeep[0].Target, host.Find(body, NameList.Bones, "turret"));
      host.Place(new Stance { Target = id }, Library.None, seat: turret);
      ObjectPose[] raised = { ObjectPose.Of(gate) };
      raised[0].Offset = new Vec3(0, 2, 1);
      host.MoveObjects(host.Info.RoomTime, raised);

      Posture[] tilted = { Posture.Default };
      tilted[0].Pitch = 90;  // In Unity, that is nose down.
      Posture crouch = Posture.Default;
      crouch.Animation = BodyAnimation.Of(player.Find(NameList.Clips, "Crouch"));
      var states = new TargetState[2];
      var movers = new ObjectPose[1];
      var parts = new PartPose[Library.MaxParts];
      Action play = () => {
        host.Move(host.Info.RoomTime + 100000000, jeep, tilted);
        player.SetPosture(crouch);
        player.Move(player.Info.Eye, 0);
        update();
        player.GetTargetStates(states);
        player.GetMovers(movers);
        player.GetParts(jeep[0].Target, parts);
      };
      Func<TargetState> self = () => Array.Find(states, each => each.Target == id);
      Until(play, () => self().Rotation.X * self().Rotation.W > 0.499 &&
                        self().Animation.Clip == crouch.Animation.Clip);
      Expect.NoGarbage(50, play);
      Expect.Equal(player.Info.Vehicle, jeep[0].Target);
      Expect.Near(self().Position, new Vec3(-9, 1, 6.2), 0.01);
      Expect.Near(parts[0].Centre, new Vec3(-9, 0, 5.75), 0.01);
      Expect.Near(movers[0].Offset, raised[0].Offset, 0.01);

      uint person = host.Find(NameList.Bodies, "person");
      uint prone = host.Find(person, NameList.Clips, "prone");
      host.SetBody(id, person);
      host.Animate(id, BodyAnimation.Of(prone));
      Until(play, () => self().Body == person && self().Animation.Clip == prone);
      Expect.Equal(player.Info.Body, person);
    }

    internal static void Until(Action frame, Func<bool> isMet) {
      for (int count = 0; !isMet(); ++count, frame())
        Expect.Equal(count < 6000, true, "That it came in time");
    }

    static void Duel(Host host, Player player) {
      Action update = () => {
        Thread.Sleep(5);
        host.Update();
        player.Update();
      };
      Until(update, () => host.Info.State == ClientState.Playing && player.Info.CanFire);
      Expect.Equal(player.GetWeapon(player.Find(NameList.Weapons, "bow")).IsHeld, false);

      Stance[] guard = { new Stance { Target = Library.FirstHostTarget, Eye = new Vec3(6, 1.5, 2),
                                      Yaw = 90 } };
      host.Place(guard[0]);
      var seen = new Stance[4];
      Until(update, () => player.GetTargets(seen) == 2);
      Stance shown = Array.Find(seen, each => each.Target == guard[0].Target);
      Expect.Near(shown.Eye, guard[0].Eye, 0.001);
      Expect.Equal(Math.Round(shown.Yaw), 90);

      Shot shot = Shot.Default;
      shot.Weapon = player.Find(NameList.Weapons, "762");
      shot.From = player.Info.Eye;
      shot.Direction = shown.Eye - new Vec3(0, 0.4, 0) - shot.From;
      var arc = new Preview();
      var notices = new Notice[16];
      var events = new FlightEvent[64];
      var projectiles = new Projectile[16];
      int hits = 0;
      Action play = () => {
        host.Move(host.Info.RoomTime + 100000000, guard);
        player.Move(shot.From, 0);
        player.Aim(shot);
        update();
        if (player.TryGetArc(arc, out Shot echoed))
          player.TryFire(echoed, out uint _);
        player.ReadNotices(notices);
        player.GetTargets(seen);
        player.GetProjectiles(projectiles);
        for (int i = player.ReadEvents(events) - 1; i >= 0; --i) {
          if (events[i].Kind == EventKind.Hit && events[i].Target == guard[0].Target)
            ++hits;
        }
      };
      Until(play, () => hits > 0);
      Expect.NoGarbage(200, play);
    }
  }

}
