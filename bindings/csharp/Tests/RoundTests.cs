using System;
using System.Collections.Generic;
using System.Linq;
using System.Text;
using System.Threading;

namespace TrueArc.Tests {

  /// <summary>A host rules rounds on the range. Every client has Unity's axes, so z is
  /// mirrored.</summary>
  static class RoundTests {
    const long Second = 1000000000;

    /// <summary>A room with a host and the player Ann, and all that its clients have
    /// read.</summary>
    sealed class Room {
      public Host Host;
      public readonly Player Ann;
      public readonly uint AnnsId;
      public readonly List<FlightEvent> HostsEvents = new List<FlightEvent>();
      readonly Dictionary<Client, List<Notice>> notices = new Dictionary<Client, List<Notice>>();
      readonly string key, address;

      Room(string key, string address) {
        this.key = key;
        this.address = address;
        RestartHost();
        Ann = Join(new Player(Token("ann", Role.Player, 1), Axes.Unity));
        AnnsId = Ann.Info.Player;
      }

      public static void Play(Action<Room> test) {
        NetworkTests.Serve("examples/range.toml", (key, address) => {
          var room = new Room(key, address);
          try {
            test(room);
          } finally {
            foreach (Client client in room.notices.Keys) client.Dispose();
          }
        });
      }

      public string Token(string name, Role role, uint team = 0) =>
          Tokens.Issue(key, address, name, role: role, team: team);

      public T Join<T>(T client)
          where T : Client {
        notices[client] = new List<Notice>();
        Until(() => client.Info.State == ClientState.Playing);
        return client;
      }

      public void RestartHost() {
        if (Host != null) {
          notices.Remove(Host);
          Host.Dispose();
        }
        Host = new Host(Token("game", Role.Host), Axes.Unity);
        Join(Host);
      }

      public void Update() {
        Thread.Sleep(5);
        var some = new Notice[64];
        foreach (var entry in notices) {
          entry.Key.Update();
          entry.Value.AddRange(some.Take(entry.Key.ReadNotices(some)));
        }
        var events = new FlightEvent[64];
        HostsEvents.AddRange(events.Take(Host.ReadEvents(events)));
      }

      public void Until(Func<bool> isMet) => NetworkTests.Until(Update, isMet);

      public bool HasNotice(Client client, NoticeKind kind) =>
          notices[client].Exists(each => each.Kind == kind);

      /// <summary>Waits for such a notice, and takes it.</summary>
      public Notice Next(Client client, NoticeKind kind, uint request = 0) {
        Predicate<Notice> isIt = each => each.Kind == kind && each.Request == request;
        Until(() => notices[client].Exists(isIt));
        int index = notices[client].FindIndex(isIt);
        Notice notice = notices[client][index];
        notices[client].RemoveAt(index);
        return notice;
      }

      public Notice Accepted(Client client, uint request) {
        Notice verdict = Next(client, NoticeKind.Verdict, request);
        Expect.Equal(verdict.Refusal, 0, $"The refusal {verdict.RefusalName}");
        return verdict;
      }

      public Shot AnnsShot(string weapon) {
        Shot shot = Shot.Default;
        shot.Weapon = Ann.Find(NameList.Weapons, weapon);
        shot.From = Ann.Info.Eye;
        shot.Direction = new Vec3(1, 1, 0);
        return shot;
      }

      /// <summary>Ann fires as soon as she can, and the room accepts it.</summary>
      public Notice Fire(Shot shot) {
        uint request = 0;
        Until(() => Ann.TryFire(shot, out request));
        return Accepted(Ann, request);
      }

      public string Receive(Client client, uint sender) {
        var buffer = new byte[Library.MaxMessageSize];
        uint from = 0;
        int size = 0;
        Until(() => client.TryReceive(buffer, out from, out size));
        Expect.Equal(from, sender, "The sender");
        return Encoding.UTF8.GetString(buffer, 0, size);
      }
    }

    static byte[] Bytes(string text) => Encoding.UTF8.GetBytes(text);

    public static void OnlyTheLivingFire() => Room.Play(room => {
      Shot shot = room.AnnsShot("9mm");
      foreach (PlayerState state in new[] { PlayerState.Frozen, PlayerState.Dead }) {
        room.Host.SetState(room.AnnsId, state);
        Expect.Equal(room.Next(room.Ann, NoticeKind.State).PlayerState, state);
        Expect.Equal(room.Ann.Info.PlayerState, state);
        Expect.Equal(room.Ann.TryFire(shot, out uint _), false, "That she fired");
        Expect.Equal(room.Ann.GetWeapon(shot.Weapon).RefusalName, $"{state}".ToLowerInvariant());
      }
      room.Host.SetState(room.AnnsId, PlayerState.Alive);
      room.Fire(shot);

      room.Accepted(room.Host, room.Host.SetJoinState(PlayerState.Dead));
      Player bob = room.Join(new Player(room.Token("bob", Role.Player, 2), Axes.Unity));
      Player eve = room.Join(Player.Spectate(room.Token("eve", Role.Spectator), Axes.Unity));
      Expect.Equal(bob.Info.PlayerState, PlayerState.Dead);
      Expect.Equal(eve.Info.PlayerState, PlayerState.Spectating);
      var infos = new TargetInfo[3];
      room.Until(() => room.Host.GetTargetInfos(infos) == 3 && infos[2].Name != "");
      Expect.Equal(string.Join(", ", infos.Select(each => $"{each.Name} {each.Team} {each.State}")),
                   "ann 1 Alive, bob 2 Dead, eve 0 Spectating");
      Action spectate = () => room.Host.SetState(room.AnnsId, PlayerState.Spectating);
      Expect.Equal(Expect.Throws<TrueArcException>(spectate).Status, Status.BadArgument);
    });

    public static void AMagazineRunsOutAndIsReloaded() => Room.Play(room => {
      Shot shot = room.AnnsShot("9mm");
      WeaponInfo atFirst = room.Ann.GetWeapon(shot.Weapon);
      Expect.Equal(atFirst.Rounds, Library.Unlimited);
      room.Host.SetAmmo(room.AnnsId, shot.Weapon, 2);
      Expect.Equal(room.Next(room.Ann, NoticeKind.Weapon).Weapon, shot.Weapon);
      room.Fire(shot);
      room.Fire(shot);
      Expect.Equal(room.Ann.GetWeapon(shot.Weapon).RefusalName, "no_ammo");
      room.Until(() => room.Host.TryGetWeapon(room.AnnsId, shot.Weapon, out WeaponInfo seen) &&
                       seen.Rounds == 0);
      Expect.Equal(room.Host.TryGetWeapon(99, shot.Weapon, out WeaponInfo _), false);

      long readyAt = room.Host.Info.RoomTime + Second / 2;
      room.Host.SetSpread(room.AnnsId, shot.Weapon, 2.5);
      room.Host.SetAmmo(room.AnnsId, shot.Weapon, 5, readyAt);
      room.Until(() => room.Ann.GetWeapon(shot.Weapon).Rounds == 5);
      Expect.Equal(room.Ann.GetWeapon(shot.Weapon).ReadyAt, readyAt);
      Expect.Equal(room.Ann.GetWeapon(shot.Weapon).Spread, 2.5);
      Expect.Equal(room.Fire(shot).Time >= readyAt, true, "That she waited for the reload");
      Expect.Equal(room.Ann.GetWeapon(shot.Weapon).Rounds, 4u);
      room.Host.SetSpread(room.AnnsId, shot.Weapon, null);
      room.Until(() => room.Ann.GetWeapon(shot.Weapon).Spread == atFirst.Spread);
    });

    public static void APushedPlayerOutrunsItsSpeedLimit() => Room.Play(room => {
      double usual = room.Ann.Info.MaxSpeed;
      room.Host.SetMaxSpeed(room.AnnsId, 1);
      room.Next(room.Ann, NoticeKind.Loadout);
      Expect.Equal(room.Ann.Info.MaxSpeed, 1);

      var velocity = new Vec3(0, 40, 4);
      room.Host.Push(room.AnnsId, velocity, Second);
      Notice push = room.Next(room.Ann, NoticeKind.Push);
      Expect.Near(push.Velocity, velocity, 0);
      Expect.Equal(push.Duration, Second);
      Vec3 start = room.Ann.Info.Eye;
      var clock = System.Diagnostics.Stopwatch.StartNew();
      room.Until(() => {
        double seconds = Math.Min(clock.Elapsed.TotalSeconds, 0.8);
        room.Ann.Move(start + velocity * seconds, 0);
        return seconds == 0.8;
      });
      room.Fire(room.AnnsShot("9mm"));
      Expect.Equal(room.HasNotice(room.Ann, NoticeKind.Correction), false, "That she was put back");

      room.Host.SetMaxSpeed(room.AnnsId, null);
      room.Until(() => room.Ann.Info.MaxSpeed == usual);
      Expect.Throws<ArgumentOutOfRangeException>(() => room.Host.SetMaxSpeed(room.AnnsId, 0));
    });

    public static void NoGrenadeOutlivesAReset() => Room.Play(room => {
      Notice thrown = room.Fire(room.AnnsShot("grenade"));
      room.Host.Reset();
      Notice round = room.Next(room.Ann, NoticeKind.Round);
      Expect.Equal(round.Round, 1u);
      Expect.Equal((room.Ann.Info.Round, room.Ann.Info.RoundBegan), (1u, round.Time));
      room.Until(() => room.HostsEvents.Exists(each => each.Kind == EventKind.Expire));
      FlightEvent launch = room.HostsEvents.First(), ending = room.HostsEvents.Last();
      Expect.Equal((launch.Kind, launch.Time), (EventKind.Launch, thrown.Time));
      Expect.Equal(ending.Shot, thrown.Shot);
      Expect.Equal(Math.Abs(ending.Time - round.Time) < Second / 10, true, "That it ended then");
    });

    public static void MessagesReachTheirRecipientsAndMakeNoGarbage() => Room.Play(room => {
      Host host = room.Host;
      Player ann = room.Ann;
      Player bob = room.Join(new Player(room.Token("bob", Role.Player, 2), Axes.Unity));
      host.TrySend(room.AnnsId, Bytes("for Ann"));
      host.TrySend(Recipients.Team(2), Bytes("for team 2"));
      host.TrySend(Recipients.All, Bytes(""));
      foreach (string text in new[] { "for Ann", "" })
        Expect.Equal(room.Receive(ann, host.Info.Player), text);
      foreach (string text in new[] { "for team 2", "" })
        Expect.Equal(room.Receive(bob, host.Info.Player), text);
      ann.TrySend(Recipients.Hosts, Bytes("reload"), isReliable: false);
      Expect.Equal(room.Receive(host, room.AnnsId), "reload");

      var buffer = new byte[Library.MaxMessageSize];
      int received = 0;
      Expect.NoGarbage(50, () => {
        ann.TrySend(Recipients.Hosts, new ReadOnlySpan<byte>(buffer, 0, 10));
        Thread.Sleep(5);
        ann.Update();
        host.Update();
        while (host.TryReceive(buffer, out uint from, out int size)) received += size;
      });
      Expect.Equal(received > 0, true, "That some came");

      Expect.Throws<TrueArcException>(() => ann.TrySend(Recipients.All, buffer));
      Expect.Throws<TrueArcException>(() => ann.TrySend(Recipients.Hosts, new byte[1025]));
      Expect.Throws<ArgumentOutOfRangeException>(() => Recipients.Team(65536));
      Expect.Equal(Enumerable.Range(0, 2000).All(_ => ann.TrySend(Recipients.Hosts, buffer)), false,
                   "That 2 MB may wait");
    });

    public static void ARayMeetsTheFenceThatHidesAGuard() => Room.Play(room => {
      Host host = room.Host;
      var guard = new Stance { Target = Library.FirstHostTarget, Eye = new Vec3(20, 1.6, -3) };
      host.Place(guard);
      var seen = new Stance[2];
      room.Until(() => host.GetTargets(seen) == 2);

      var near = new Vec3(12, 1.6, -3);
      Notice met = room.Accepted(host, host.CastRay(RoomRay.Between(near, guard.Eye)));
      Expect.Equal((met.IsSet, met.Target), (true, Library.None));
      Expect.Equal(host.Name(NameList.Materials, met.Material), "pine");
      Expect.Near(met.Position, new Vec3(15, 1.6, -3), 1e-9);

      var beside = new Vec3(20, 1.6, -8);
      met = room.Accepted(host, host.CastRay(RoomRay.Between(beside, guard.Eye)));
      Expect.Equal((met.Target, host.Name(NameList.Parts, met.Part)), (guard.Target, "head"));
      Expect.Equal(met.Normal.Z < -0.5, true, "That the normal faces the ray");

      Func<Vec3, bool> isHidden = eye =>
          room.Accepted(host, host.TestSight(RoomRay.Toward(eye, guard.Target))).IsSet;
      Expect.Equal((isHidden(near), isHidden(beside)), (true, false));
    });

    public static void ANewHostTakesUpTheCheckpointAndTheRoomsState() => Room.Play(room => {
      Expect.Equal(room.Host.GetCheckpoint(), null);
      room.Host.SetState(room.AnnsId, PlayerState.Frozen);
      room.Host.SetAmmo(room.AnnsId, 0, 7);
      foreach (int size in new[] { Library.MaxCheckpointSize, 0 }) {
        byte[] saved = Enumerable.Range(0, size).Select(index => (byte)(index % 251)).ToArray();
        room.Accepted(room.Host, room.Host.SaveCheckpoint(saved));
        room.RestartHost();
        byte[] kept = room.Host.GetCheckpoint();
        Expect.Equal(size == 0 ? kept == null : kept.SequenceEqual(saved), true, "What came back");
      }
      var infos = new TargetInfo[1];
      Expect.Equal(room.Host.GetTargetInfos(infos), 1);
      Expect.Equal((infos[0].Name, infos[0].State), ("ann", PlayerState.Frozen));
      room.Host.TryGetWeapon(room.AnnsId, 0, out WeaponInfo weapon);
      Expect.Equal(weapon.Rounds, 7u);
    });

    public static void ABuilderSetsFriendlyFireAndAMaterialsKey() {
      using (Game range = MatchTests.Range(Axes.Native)) using (var builder = new Builder(range)) {
        builder.SetFriendlyFire(FriendlyFire.Hit);
        builder.SetMaterialKey(range.Find(NameList.Materials, "pine"), "strength", 1e12);
        Expect.Throws<TrueArcException>(() => builder.SetMaterialKey(0, "colour", 1));
        using (Game game = builder.Build()) using (var match = new Match(game)) {
          match.AddTarget(1, Pose.At(new Vec3(5, 1.6, 3)), team: 4);
          Shot shot = Shot.Default;
          shot.Weapon = game.Find(NameList.Weapons, "762");
          shot.From = new Vec3(0, 1.6, 3);
          shot.Direction = new Vec3(1, 0, 0);
          shot.Team = 4;
          FlightEvent[] events = MatchTests.Play(match, shot);
          Expect.Equal(events.Count(each => each.Kind == EventKind.Hit), 1);
          Expect.Equal(game.Name(NameList.Objects, events.Last().Object), "fence");
        }
      }
    }
  }

}
