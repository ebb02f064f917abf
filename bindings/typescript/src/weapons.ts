// A player's weapons: what the server says of them, less what the player has fired since. Times are
// nanoseconds on the room's clock.

import * as wire from "../generated/server_generated";

const UNLIMITED = 0xffffffff;
const OWN_SPREAD = -1;

export interface Weapon {
  name: string;
  isHeld: boolean;
  /** Rounds a minute. */
  rate: number;
  /** A shot's `rate` holds up only the weapons of its group. */
  cooldownGroup: number;
  /** Seconds that it must wait after a shot of another group. */
  drawTime: number;
  /** The half-angle of its cone, in degrees: the weapon's own, unless a host has set this player's. */
  spread: number;
  /** What is left of a host's grant, or Infinity. */
  rounds: number;
  /** When those rounds can first be fired, in nanoseconds on the room's clock. */
  readyAt: number;
  /** Whether its whole shot happens at its fire time. */
  isInstant: boolean;
  /** The orders that its shooter may give. */
  orders: { detonate: boolean; steer: boolean; cancel: boolean };
  /** A launch's `lock` must be within this many degrees of its direction. */
  lockCone: number;
  /** The game's own data, as JSON. It is empty if there is none. */
  user: string;
}

interface Slot {
  /** Its `rounds` count only the shots that have had their verdicts. */
  weapon: Weapon;
  ownSpread: number;
  /** A character may be split between two of their pieces. */
  userBytes: Buffer;
  grantedAt: number;
  /** The requests of its shots that have had no verdict. */
  unanswered: Set<number>;
}

export class Weapons {
  private readonly slots: Slot[] = [];
  /** By cooldown group. */
  private readonly lastShots = new Map<number, { time: number; cycle: number }>();

  get(id: number): Weapon | undefined {
    if (!(id in this.slots)) return;
    const { weapon, unanswered } = this.slots[id];
    return { ...weapon, rounds: Math.max(weapon.rounds - unanswered.size, 0) };
  }

  /** Why the server would refuse a shot of this weapon at that time, or None. */
  check(id: number, time: number): wire.Refusal {
    const weapon = this.get(id);
    if (!weapon) return wire.Refusal.BadLaunch;
    if (!weapon.isHeld) return wire.Refusal.WeaponNotHeld;
    if (weapon.rounds === 0) return wire.Refusal.NoAmmo;
    if (weapon.readyAt > 0 && time < weapon.readyAt) return wire.Refusal.Reloading;
    for (const [group, shot] of this.lastShots) {
      const wait = group === weapon.cooldownGroup ? shot.cycle : Math.ceil(weapon.drawTime * 1e9);
      if (time < shot.time + wait) return wire.Refusal.TooSoon;
    }
    return wire.Refusal.None;
  }

  /** A shot that is dated before this would be taken from the grant before the latest. */
  grantedAt(id: number): number {
    return this.slots[id].grantedAt;
  }

  noteShot(id: number, request: number, time: number): void {
    const { weapon, unanswered } = this.slots[id];
    unanswered.add(request);
    this.lastShots.set(weapon.cooldownGroup, { time, cycle: Math.ceil(60e9 / weapon.rate) });
  }

  add(info: wire.WeaponInfo): void {
    const weapon = {
      name: info.name() ?? "",
      isHeld: info.held(),
      rate: info.rate(),
      cooldownGroup: info.cooldownGroup(),
      drawTime: info.drawTime(),
      spread: info.spread(),
      rounds: Infinity,
      readyAt: 0,
      isInstant: info.instant(),
      orders: {
        detonate: info.remoteDetonation(),
        steer: info.steerable(),
        cancel: info.cancellable(),
      },
      lockCone: info.lockCone(),
      user: "",
    };
    this.slots.push({
      weapon,
      ownSpread: weapon.spread,
      userBytes: Buffer.alloc(0),
      grantedAt: 0,
      unanswered: new Set(),
    });
  }

  hearUserData(piece: wire.WeaponUserData): void {
    const slot = this.slots.at(piece.weapon());
    if (!slot) return;
    slot.userBytes = Buffer.concat([slot.userBytes, piece.bytesArray() ?? new Uint8Array()]);
    slot.weapon.user = slot.userBytes.toString();
  }

  hearLoadout(loadout: wire.Loadout): void {
    const held = new Set<number | null>();
    for (let index = 0; index < loadout.weaponsLength(); ++index) held.add(loadout.weapons(index));
    this.slots.forEach(({ weapon }, id) => (weapon.isHeld = held.has(id)));
  }

  /** Grants come in order with verdicts, so one counts every shot that was answered before it. */
  hearState(state: wire.WeaponState): void {
    const slot = this.slots.at(state.weapon());
    if (!slot) return;
    slot.grantedAt = Number(state.grantedAt());
    slot.weapon.rounds = state.rounds() === UNLIMITED ? Infinity : state.rounds();
    slot.weapon.readyAt = Number(state.readyAt());
    slot.weapon.spread = state.spread() === OWN_SPREAD ? slot.ownSpread : state.spread();
  }

  hearVerdict(verdict: wire.Verdict): void {
    const slot = this.slots.find(({ unanswered }) => unanswered.delete(verdict.request()));
    if (slot && verdict.refusal() === wire.Refusal.None) --slot.weapon.rounds;
  }
}
