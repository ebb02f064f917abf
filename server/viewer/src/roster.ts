// The room's round, who is in it and in what state, and whose shots were refused.

import * as THREE from "three";
import type { Roster, RosterRow, TargetState } from "./api";
import { teamColour } from "./colours";
import { byId, make, notify, setText } from "./page";

// The server sends no more.
const MAX_ROWS = 256;

const STATE_WORDS: Record<TargetState, string> = {
  alive: "alive",
  frozen: "frozen",
  dead: "dead",
  spectator: "spectating",
};

export function displayName({ id, name }: { id: number; name: string }): string {
  return name || `target ${id}`;
}

function span(className: string, text: string): HTMLElement {
  return Object.assign(make("span", text), { className });
}

export class RosterPanel {
  private readonly panel = byId<HTMLDetailsElement>("roster");
  /** By the JSON of each row on show, so that only those that change are made again. */
  private rows = new Map<string, HTMLElement>();
  private weapons: string[] = [];
  private refusals?: string;
  private round?: number;

  /** Takes the names of the weapons that the room's game has. */
  setWeapons(weapons: string[]): void {
    this.weapons = weapons;
    this.showRows([]);
  }

  get wantedRows(): number {
    return this.panel.open ? MAX_ROWS : 0;
  }

  update({ round, round_seconds, counts, rows, refusals }: Roster): void {
    if (this.round !== undefined && round !== this.round)
      notify(`The host reset the room, and round ${round} began.`);
    this.round = round;
    const states = (Object.keys(STATE_WORDS) as TargetState[]).filter((state) => counts[state] > 0);
    const total = states.reduce((sum, state) => sum + counts[state], 0);
    this.panel.hidden = total === 0 && round === 0;
    const seconds = String(round_seconds % 60).padStart(2, "0");
    setText(
      "round",
      round > 0 ? `Round ${round} · ${Math.floor(round_seconds / 60)}:${seconds}` : "",
    );
    setText("states", states.map((state) => `${counts[state]} ${STATE_WORDS[state]}`).join(" · "));
    setText("unlisted", total > MAX_ROWS ? `${total - MAX_ROWS} more are not listed.` : "");
    this.showRows(rows);
    this.showRefusals(refusals);
  }

  clear(): void {
    this.round = undefined;
    this.panel.hidden = true;
  }

  private showRows(rows: RosterRow[]): void {
    const earlier = this.rows;
    this.rows = new Map(
      rows.map((row) => {
        const key = JSON.stringify(row);
        return [key, earlier.get(key) ?? this.makeRow(row)];
      }),
    );
    for (const [key, element] of earlier) if (!this.rows.has(key)) element.remove();
    const list = byId("roster-rows");
    let next = list.firstElementChild;
    for (const element of this.rows.values()) {
      if (element === next) next = next.nextElementSibling;
      else list.insertBefore(element, next);
    }
  }

  private makeRow(row: RosterRow): HTMLElement {
    const swatch = Object.assign(make("i"), { title: row.team ? `team ${row.team}` : "no team" });
    if (row.state !== "spectator")
      swatch.style.background = new THREE.Color(teamColour(row.team)).getStyle();
    const name = Object.assign(span("name", displayName(row)), { title: displayName(row) });
    const details = row.ammo.map(
      ({ weapon, rounds, reloading }) =>
        `${this.weapons[weapon]}: ${rounds}${reloading ? ", reloading" : ""}`,
    );
    if (row.extra_speed > 0) details.push(`allowed +${row.extra_speed}\u00a0m/s`);
    const element = make("li", swatch, name, span("state", STATE_WORDS[row.state]));
    if (details.length > 0) element.append(span("details", details.join(" · ")));
    element.className = row.state;
    return element;
  }

  private showRefusals(refusals: Roster["refusals"]): void {
    const key = JSON.stringify(refusals);
    if (key === this.refusals) return;
    this.refusals = key;
    byId("refused").hidden = refusals.length === 0;
    byId("refusals").replaceChildren(
      ...refusals
        .map((shot) => make("li", span("name", displayName(shot)), span("state", shot.reason)))
        .reverse(),
    );
  }
}
