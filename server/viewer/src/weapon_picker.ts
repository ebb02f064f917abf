// A list of weapons that keeps its choice, by name, through edits of the game.

import { byId, notify } from "./page";

export class WeaponPicker {
  private readonly select: HTMLSelectElement;
  /** The last choice. It is picked again if an edit removes it, and a later one brings it back. */
  private chosen = "";

  constructor(id: string, onChange: () => void) {
    this.select = byId(id);
    this.select.addEventListener("change", () => {
      this.chosen = this.select.value;
      onChange();
    });
  }

  /** Empty for "None". */
  get name(): string {
    return this.select.value;
  }

  choose(name: string): void {
    this.chosen = this.select.value = name;
  }

  list(names: string[]): void {
    if (this.name && !names.includes(this.name))
      notify(`The edited game has no weapon “${this.name}”.`);
    this.select.replaceChildren(
      new Option("None", ""),
      ...names.map((name) => new Option(name, name, false, name === this.chosen)),
    );
  }
}
