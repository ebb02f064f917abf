// Small helpers for the document. Text only ever goes in as text.

export function byId<Kind extends HTMLElement = HTMLElement>(id: string): Kind {
  return document.getElementById(id) as Kind;
}

export function make<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  element.append(...children);
  return element;
}

// The oldest notice gives way to a further one.
const MAX_NOTICES = 3;

/** Leaves a text that is the same alone, as a screen reader would repeat it. */
export function setText(id: string, text: string): void {
  if (byId(id).textContent !== text) byId(id).textContent = text;
}

/** Shows a standing alert, or hides it if `text` is empty. */
export function setAlert(id: string, text: string): void {
  setText(id, text);
  byId(id).hidden = !text;
}

export function messageOf(problem: unknown): string {
  return problem instanceof Error ? problem.message : String(problem);
}

/** Shows a message until its time is up or it is clicked. */
export function notify(problem: unknown, milliseconds = 6000): void {
  const notices = byId("notices");
  const notice = make("button", messageOf(problem));
  notice.title = "Dismiss";
  notice.addEventListener("click", () => notice.remove());
  [...notices.children].find((old) => old.textContent === notice.textContent)?.remove();
  notices.prepend(notice);
  notices.children[MAX_NOTICES]?.remove();
  if (milliseconds < Infinity) setTimeout(() => notice.remove(), milliseconds);
}

export function sleep(milliseconds: number): Promise<void> {
  return new Promise((wake) => setTimeout(wake, milliseconds));
}

/** Runs a job over and over, never two at once, and not while the page is out of sight. */
export async function repeat(milliseconds: number, job: () => Promise<void>): Promise<never> {
  for (;;) {
    if (!document.hidden) await job().catch(notify);
    await sleep(milliseconds);
  }
}
