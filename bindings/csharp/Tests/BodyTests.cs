using System;
using System.Linq;

namespace TrueArc.Tests {

  static class BodyTests {
    internal const string Yard = "examples/bodies.toml";
    static readonly Axes[] allAxes = (Axes[])Enum.GetValues(typeof(Axes));

    static Rotation QuarterTurn(Axes axes) => axes.Convert(new Rotation(0, 1, 0, 1));

    static FlightEvent[] Shoot(Game game, Match match, Vec3 from, Vec3 direction) {
      Shot shot = Shot.Default;
      shot.Weapon = game.Find(NameList.Weapons, "762");
      shot.From = game.Axes.Convert(from);
      shot.Direction = game.Axes.Convert(direction);
      return MatchTests.Play(match, shot);
    }

    public static void AGameNamesWhatIsInItsBodies() {
      using (Game game = Game.Load(Yard, Axes.Native)) {
        uint person = game.Find(NameList.Bodies, "person");
        Expect.Equal(game.Count(person, NameList.Joints), 2u);
        Expect.Equal(game.Name(person, NameList.Clips, 1), "prone");
        Expect.Equal(game.Find(person, NameList.Bones, "hips"), 2u);
        Expect.Equal(game.GetClipLength(Library.PlayerBody, game.Find(NameList.Clips, "Stand")), 2);
      }
    }

    public static void ACrouchingRiderIsHitWhereItsPartsAreAndMakesNoGarbage() {
      foreach (Axes axes in allAxes) {
        using (Game game = Game.Load(Yard, axes)) using (var match = new Match(game)) {
          Pose jeep = Pose.At(axes.Convert(new Vec3(-20, 0, -5)));
          Pose rider = Pose.At(axes.Convert(new Vec3(0, 0, 0.5)));
          match.AddTarget(1, jeep, new Body(game.Find(NameList.Bodies, "jeep")));
          match.AddTarget(2, rider, new Body(Library.PlayerBody), seat: Seat.In(1, 0));
          BodyAnimation turret = BodyAnimation.Rest;
          turret.SetJoint(0, 90);
          BodyAnimation crouch = BodyAnimation.Of(game.Find(NameList.Clips, "Crouch"));
          var parts = new PartPose[Library.MaxParts];
          Expect.NoGarbage(50, () => {
            match.MoveTarget(1, jeep, turret);
            match.MoveTarget(2, rider, crouch, Seat.In(1, 0));
            match.Step();
            match.GetParts(2, parts);
          });
          Expect.Near(parts[0].Centre, axes.Convert(new Vec3(-19.53, 2.22, -4)), 0.01);
          FlightEvent hit = Shoot(game, match, new Vec3(-19.53, 2.22, -9), new Vec3(0, 0, 1))
                                .First(each => each.Kind == EventKind.Hit);
          Expect.Equal(game.Name(NameList.Parts, hit.PartAt(0)), "head");
          Action cycle = () => match.MoveTarget(1, jeep, turret, Seat.In(2));
          Expect.Equal(Expect.Throws<TrueArcException>(cycle).Status, Status.BadArgument);
        }
      }
    }

    public static void ABoxAndAMoverTurnAlikeInEachEngine() {
      foreach (Axes axes in allAxes) {
        using (Game yard = Game.Load(Yard, axes)) using (var builder = new Builder(yard)) {
          Vec3 hinge = axes.Convert(new Vec3(20, 0, -10));
          uint door = builder.AddBox("door", hinge, axes.Convert(new Vec3(23, 2, -9.9)), 0);
          builder.SetMovable(door);
          using (Game game = builder.Build()) using (var match = new Match(game)) {
            Expect.Equal(game.GetObject(door).Mover, door);
            ObjectPose open = ObjectPose.Of(door);
            open.Pivot = hinge;
            open.Rotation = QuarterTurn(axes);
            match.MoveObject(open);
            var plank = new BoxPart {
              Centre = axes.Convert(new Vec3(1, 0, 1)), HalfSize = new Vec3(0.1, 0.1, 2),
              Rotation = axes.Convert(new Rotation(0, 0.5, 0, 1)), Material = Library.None
            };
            Pose pose = Pose.At(axes.Convert(new Vec3(-20, 1, -10)));
            match.AddTarget(1, pose, new Body(boxes: new[] { plank }) { IsObstacle = true });
            match.Step();
            FlightEvent met = Shoot(game, match, new Vec3(15, 1, -12), new Vec3(1, 0, 0))[1];
            Expect.Equal(met.Object, door);
            // The plank's axis runs along (0.8, 0, 0.6).
            met = Shoot(game, match, new Vec3(-17.8, 5, -8.1), new Vec3(0, -1, 0))[1];
            Expect.Equal(met.Target, 1u);
          }
        }
      }
    }
  }

}
