// Which room is watched, and what happens when it closes.

import type { Frame } from "./api";
import { byId, notify } from "./page";

// A server that lets the viewer fire opens this room for whoever watches it.
export const DEFAULT_ROOM = "default";

export class RoomPicker {
  name = DEFAULT_ROOM;
  /** 0 until the room has been seen open. */
  private serial = 0;
  private readonly select = byId<HTMLSelectElement>("room");

  /** `onChange` is called when all that is shown of the watched room stops being true. */
  constructor(private readonly onChange: () => void) {
    this.select.addEventListener("change", () => this.enter(this.select.value));
  }

  /**
   * Takes a frame of the watched room. Returns false if the frame has ended that watch.
   * `hasNewGame` says that the frame is the first with an edited game.
   */
  update({ rooms, room_serial }: Frame, hasNewGame: boolean): boolean {
    const hasClosed = this.serial !== 0 && room_serial !== this.serial;
    const next = room_serial === 0 ? (rooms[0] ?? DEFAULT_ROOM) : this.name;
    const hasReopenedForEdit = hasNewGame && room_serial !== 0;
    if (hasClosed && !hasReopenedForEdit) {
      const sequel =
        rooms.length === 0
          ? ""
          : next === this.name
            ? " A new one has opened under that name."
            : ` Now watching “${next}”.`;
      notify(`The room “${this.name}” closed.${sequel}`, Infinity);
    }
    const isOver = hasClosed || next !== this.name;
    if (isOver) this.enter(next);
    else this.serial = room_serial;
    this.list(rooms);
    return !isOver;
  }

  enter(name: string): void {
    this.name = name;
    this.serial = 0;
    this.onChange();
  }

  private list(names: string[]): void {
    byId("no-room").hidden = names.length > 0;
    const listed = [...this.select.options].map(({ value }) => value);
    if (JSON.stringify(listed) === JSON.stringify(names)) return;
    this.select.replaceChildren(
      ...names.map((name) => new Option(name, name, false, name === this.name)),
    );
  }
}
