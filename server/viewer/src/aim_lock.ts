// What the muzzle aims at in place of the pointer: a pinned spot, or one of the room's targets.

import type { Point, Target } from "./api";
import { byId } from "./page";
import { displayName } from "./roster";

const POINTER = "pointer";
const SPOT = "spot";

export class AimLock {
  private readonly select = byId<HTMLSelectElement>("goal");
  private readonly pointerOption = new Option("The pointer", POINTER);
  private readonly spotOption = Object.assign(new Option("A pinned spot", SPOT), { hidden: true });
  /** By id. The picked target stays listed while it is dead or away, since it may come back. */
  private readonly targetOptions = new Map<number, HTMLOptionElement>();
  private spot?: Point;

  constructor(private readonly onChange: () => void) {
    this.select.append(this.pointerOption, this.spotOption);
    this.select.addEventListener("change", onChange);
  }

  /** Nothing while the aim follows the pointer. */
  get goal(): { at: Point } | { target: number } | undefined {
    const { target, spot } = this;
    if (target !== undefined) return { target };
    return spot && this.spotOption.selected ? { at: spot } : undefined;
  }

  get target(): number | undefined {
    return this.select.selectedIndex > 1 ? Number(this.select.value) : undefined;
  }

  pin(spot: Point): void {
    this.spot = spot;
    this.spotOption.hidden = false;
    this.pick(SPOT);
  }

  follow(target: number): void {
    this.pick(String(target));
  }

  /** Changes only the options that differ, so that the list can stay open as players come and go. */
  list(targets: Target[]): void {
    const present = new Set(targets.map(({ id }) => id));
    for (const [id, option] of this.targetOptions) {
      if (present.has(id) || option.selected) continue;
      option.remove();
      this.targetOptions.delete(id);
    }
    for (const target of targets) {
      if (this.targetOptions.has(target.id)) continue;
      const option = new Option(displayName(target), String(target.id));
      this.targetOptions.set(target.id, option);
      this.select.append(option);
    }
  }

  /** For another room, whose ids mean other targets. A pinned spot stays. */
  forgetTargets(): void {
    if (this.target !== undefined) this.pick(POINTER);
    this.list([]);
  }

  private pick(value: string): void {
    this.select.value = value;
    this.onChange();
  }
}
