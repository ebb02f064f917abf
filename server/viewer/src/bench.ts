// The bench: two weapons side by side, in plots against range. The server works out every figure.

import { ask, type Profile } from "./api";
import { byId, make, messageOf, sleep } from "./page";
import { type Curve, formatFigure, type Quantity, RangePlot, weaponColour } from "./range_plot";
import { WeaponPicker } from "./weapon_picker";

const RETRY_MILLISECONDS = 1000;
const CENTIMETRES_IN_METRE = 100;
// Every game has this material, for faces that no other claims, and nothing gets into it.
const UNMATCHED = "unmatched";

interface Figure extends Quantity {
  curveOf(profile: Profile): Curve;
}

const FLIGHT_FIGURES: Figure[] = [
  { title: "Drop", unit: "m", pointsDown: true, curveOf: ({ drop }) => drop },
  { title: "Speed", unit: "m/s", curveOf: ({ speed }) => speed },
  { title: "Energy", unit: "J", curveOf: ({ energy }) => energy },
];

const OUTCOME_WORDS = { blocked: "no entry", ignores: "passes freely", breaks: "breaks it" };

function depthFigure(material: string): Figure {
  return {
    title: `Depth in ${material}`,
    unit: "cm",
    curveOf: ({ materials }) =>
      (materials.find(({ name }) => name === material)?.depth ?? []).map((depth) =>
        typeof depth === "number" ? depth * CENTIMETRES_IN_METRE : OUTCOME_WORDS[depth],
      ),
  };
}

interface Question {
  weapons: string[];
  range: number;
  zero: number;
}

/** Says where a weapon falls short of what was asked. Empty if it does not. */
function shortfallOf(weapon: string, profile: Profile, { range, zero }: Question): string {
  if (profile.zero === null) return `${weapon} reaches no zero, so it has no figures.`;
  const faults = [];
  if (profile.zero !== zero)
    faults.push(`cannot reach the zero, and is zeroed at ${formatFigure(profile.zero)} m`);
  if (profile.range.length <= profile.steps)
    faults.push(`ends before ${formatFigure((profile.range.length * range) / profile.steps)} m`);
  return faults.length > 0 ? `${weapon} ${faults.join(". It ")}.` : "";
}

export class Bench {
  private readonly panel = byId("bench");
  private readonly pickers = ["first-weapon", "second-weapon"].map(
    (id) => new WeaponPicker(id, () => this.refresh()),
  );
  private readonly range = byId<HTMLInputElement>("range");
  private readonly zero = byId<HTMLInputElement>("zero");
  /** By title. A plot outlives an edit, so that the list stays scrolled as it was. */
  private plots = new Map<string, RangePlot>();
  private weapons: string[] = [];
  private ranges: number[] = [];
  /** The row whose values are written out. */
  private row?: number;
  private isStale = false;
  private isAsking = false;
  private hasBeenOpen = false;

  constructor(
    private readonly context: {
      room(): string;
      /** The weapon that the page aims with, which the bench starts from. */
      aimedWeapon(): string;
      /** The bench now covers this many pixels at the foot of the window. */
      onResize(height: number): void;
    },
  ) {
    byId("open-bench").addEventListener("click", () => this.setOpen(this.panel.hidden));
    byId("close-bench").addEventListener("click", () => this.setOpen(false));
    for (const input of [this.range, this.zero])
      input.addEventListener("change", () => this.refresh());
    this.panel
      .querySelectorAll("i")
      .forEach((swatch, index) => (swatch.style.borderColor = weaponColour(index)));
    new ResizeObserver(() => context.onResize(this.panel.offsetHeight)).observe(this.panel);
  }

  /** Takes the weapons of a new version of the game, and plots that version. */
  setWeapons(names: string[]): void {
    this.weapons = names;
    for (const picker of this.pickers) picker.list(names);
    this.refresh();
  }

  private setOpen(isOpen: boolean): void {
    this.panel.hidden = !isOpen;
    byId("open-bench").ariaExpanded = String(isOpen);
    if (!this.hasBeenOpen) {
      const names = [...new Set([this.context.aimedWeapon(), ...this.weapons])].filter(Boolean);
      this.pickers.forEach((picker, index) => picker.choose(names[index] ?? ""));
    }
    this.hasBeenOpen = true;
    this.refresh();
  }

  private refresh(): void {
    this.isStale = true;
    if (!this.isAsking) void this.catchUp();
  }

  /** One question is out at a time, about the latest choices. One that fails is asked again. */
  private async catchUp(): Promise<void> {
    this.isAsking = true;
    while (this.isStale && !this.panel.hidden) {
      this.isStale = false;
      try {
        await this.plotChoices();
      } catch (problem) {
        this.showOutdated(messageOf(problem));
        this.isStale = true;
        await sleep(RETRY_MILLISECONDS);
      }
    }
    this.isAsking = false;
  }

  private async plotChoices(): Promise<void> {
    const wrong = [this.range, this.zero].find(({ validity }) => !validity.valid);
    if (wrong) {
      const [least, most] = [wrong.min, wrong.max].map((limit) => formatFigure(Number(limit)));
      return this.showOutdated(`The ${wrong.id} must be from ${least} to ${most} m.`);
    }
    const room = this.context.room();
    const [range, zero] = [this.range.valueAsNumber, this.zero.valueAsNumber];
    const weapons = this.pickers.map(({ name }) => name);
    const profiles = await Promise.all(
      weapons.map((weapon) =>
        weapon ? ask<Profile>("profile", { room, weapon, range, zero }) : undefined,
      ),
    );
    // Answers that straddle an edit are dropped. The edit's own refresh follows.
    const serials = new Set(profiles.flatMap((profile) => profile?.serial ?? []));
    if (!this.isStale && serials.size <= 1) this.show({ weapons, range, zero }, profiles);
  }

  /** Dims the plots, which no longer answer the choices, and says why. */
  private showOutdated(reason: string): void {
    byId("plots").classList.add("outdated");
    byId("bench-notes").replaceChildren(make("li", reason));
  }

  private show(question: Question, profiles: (Profile | undefined)[]): void {
    const some = profiles.find(Boolean);
    const notes = some
      ? profiles.map((each, i) => each && shortfallOf(question.weapons[i] ?? "", each, question))
      : ["Pick a weapon to plot."];
    byId("bench-notes").replaceChildren(...notes.flatMap((note) => (note ? make("li", note) : [])));
    byId("plots").classList.remove("outdated");

    const steps = some?.steps ?? 0;
    this.ranges = some
      ? Array.from({ length: steps + 1 }, (_, row) => (row * question.range) / steps)
      : [];
    const materials = some?.materials.map(({ name }) => name).filter((name) => name !== UNMATCHED);
    const figures = materials ? [...FLIGHT_FIGURES, ...materials.map(depthFigure)] : [];
    this.arrange(figures);
    for (const { title, curveOf } of figures) {
      const curves = profiles.map((profile) => profile && curveOf(profile));
      this.plots.get(title)?.show(this.ranges, curves);
    }
    this.read(this.row ?? 0);
  }

  /** Has one plot for each figure, in their order. */
  private arrange(figures: Figure[]): void {
    const earlier = this.plots;
    this.plots = new Map(
      figures.map((figure) => [
        figure.title,
        earlier.get(figure.title) ?? new RangePlot(figure, (row) => this.read(row)),
      ]),
    );
    for (const [title, plot] of earlier) if (!this.plots.has(title)) plot.dispose();
    const list = byId("plots");
    [...this.plots.values()].forEach(({ element }, index) => {
      if (list.children[index] !== element)
        list.insertBefore(element, list.children[index] ?? null);
    });
  }

  private read(row: number): void {
    this.row = row;
    const range = this.ranges[row];
    byId("read-range").textContent =
      range === undefined ? "" : `Values at ${formatFigure(range)} m`;
    for (const plot of this.plots.values()) plot.read(row);
  }
}
