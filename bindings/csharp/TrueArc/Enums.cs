namespace TrueArc {

  // truearc.h describes each value.

  public enum Status { Ok, BadArgument, BadData, NotFound, BadState, Full, ShortBuffer, System }
  public enum LogLevel { Info, Warning }
  public enum NameList { Weapons, Materials, Parts, Objects, Bodies, Bones, Joints, Clips }
  public enum PartShape { Capsule, Box, Mesh }
  public enum Drag { None, Linear, Quadratic, G1, G7, Table }
  public enum Atmosphere { Uniform, Standard }
  public enum OnHit { Penetrate, Stop, Bounce, Stick }
  public enum Rewind { None, CatchUp, Timeline }
  public enum ThrustAlong { Aim, Velocity }
  public enum Guidance { Proportional, Pursuit }
  public enum Breaks { Piece, Object }
  public enum FriendlyFire { Pass, Hit, Block }
  /// <summary>A set of kinds of event.</summary>
  [System.Flags]
  public enum EventKinds : uint {
    None = 0,
    Launch = 1u << (int)EventKind.Launch,
    Enter = 1u << (int)EventKind.Enter,
    Exit = 1u << (int)EventKind.Exit,
    Deflect = 1u << (int)EventKind.Deflect,
    Stop = 1u << (int)EventKind.Stop,
    Expire = 1u << (int)EventKind.Expire,
    Break = 1u << (int)EventKind.Break,
    Rest = 1u << (int)EventKind.Rest,
    Hit = 1u << (int)EventKind.Hit,
    Blast = 1u << (int)EventKind.Blast,
    Detonate = 1u << (int)EventKind.Detonate,
    NearMiss = 1u << (int)EventKind.NearMiss
  }
  public enum EventKind {
    Launch,
    Enter,
    Exit,
    Deflect,
    Stop,
    Expire,
    Break,
    Rest,
    Hit,
    Blast,
    Detonate,
    NearMiss
  }
  public enum OrderKind { Detonate, Steer, Cancel }
  public enum StopReason { None, Blocked, Embedded, Backface, Limit }
  public enum Source { Ruled, Sighted, Foreseen, Corrected }
  public enum Ruling { Deflect, CarryOn, Stop }
  public enum Role { Player, Host, Spectator }
  public enum ClientState { Connecting, Playing, Ended }
  public enum PlayerState { Alive, Frozen, Dead, Spectating }
  public enum NoticeKind {
    Verdict,
    Correction,
    Object,
    Loadout,
    Presence,
    Settled,
    Withdrawn,
    State,
    Weapon,
    Push,
    Round
  }

}
