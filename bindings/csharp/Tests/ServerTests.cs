using System;
using System.Collections.Generic;
using System.Threading;

namespace TrueArc.Tests {

  static class ServerTests {
    public static void APlayerJoinsAServerInThisProcessAndIsToldOfItsEnd() {
      var log = new List<string>();
      var options = new ServerOptions { Settings = "max_speed = 9",
                                        Spawns = new[] { new Vec3(1, 2, 3) }, MaxRoomPlayers = 4 };
      using (Game game = Game.Load("examples/range.toml", Axes.Unity))
      using (var server = new Server(game, options, (level, line) => log.Add(line)))
      using (var ann = new Player(server.IssueToken("ann", team: 2), game)) {
        Until(ann, () => ann.Info.CanFire && server.Info.Players == 1);
        Expect.Equal(ann.Info.MaxSpeed, 9);
        Expect.Equal(ann.Info.Team, 2u);
        Expect.Near(ann.Info.Eye, options.Spawns[0], 0.001);
        Expect.Equal(server.Info.LocalAddress, server.Info.BoundAddress);
        Expect.Equal(server.GetStatus().Contains("\"players\":1"), true, "That it is counted");
        Expect.Equal(server.CloseRoom("other"), false);

        Shot shot = Shot.Default;
        shot.From = ann.Info.Eye;
        shot.Direction = new Vec3(1, 0, 0);
        Expect.Equal(ann.TryFire(shot, out uint _), true, "That it fired");
        Until(ann, () => server.Info.ShotsAccepted == 1);

        Expect.Equal(log.Count, 0, "What was logged unasked");
        server.FlushLog();
        Expect.Equal(log.Contains("player 'ann' in room 'default' joined"), true, "The log");
        server.Dispose();
        Expect.Equal(log.Exists(line => line.Contains("shutting down")), true, "The last log");
        Until(ann, () => ann.Info.State == ClientState.Ended);
        Expect.Equal(ann.Info.Status, "the server is shutting down");
      }
    }

    public static void BadServerOptionsThrowWithTheirCause() {
      using (Game game = Game.Load("examples/range.toml", Axes.Unity)) {
        var options = new ServerOptions { MaxRoomProjectiles = 100001 };
        var thrown = Expect.Throws<TrueArcException>(() => new Server(game, options).Dispose());
        Expect.Equal(thrown.Status, Status.BadArgument);
        Expect.Equal(thrown.Message.Contains("'max_room_projectiles'"), true, thrown.Message);
      }
    }

    static void Until(Client client, Func<bool> isMet) {
      for (int count = 0; !isMet(); ++count, client.Update()) {
        Expect.Equal(count < 6000, true, "That it came in time");
        Thread.Sleep(5);
      }
    }
  }

}
