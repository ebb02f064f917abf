// Whether the page is live, and what it does while it is not.

import { NO_ANSWER, Refusal, useSecret } from "./api";
import { byId, messageOf, setAlert, sleep } from "./page";

// A paused server keeps its connections open, so only the wait shows that it has stopped.
const SILENCE_MILLISECONDS = 1500;
// The wait is counted in steps, so that a page that was itself held up does not blame the server.
const SILENCE_STEPS = 5;
const RETRY_MILLISECONDS = 500;

let hasBeenAnswered = false;

export function isLive(): boolean {
  return byId("outage").hidden;
}

/** Without a cause, the outage is over. */
function showOutage(cause?: string): void {
  setAlert("outage", cause === undefined ? "" : `${cause} This page is not live.`);
  document.body.classList.toggle("stale", cause !== undefined);
}

async function askForSecret(reason: string): Promise<void> {
  const dialog = byId<HTMLDialogElement>("lock");
  const field = byId<HTMLInputElement>("secret");
  byId("lock-reason").textContent = reason;
  dialog.showModal();
  await new Promise((closed) => dialog.addEventListener("close", closed, { once: true }));
  useSecret(field.value);
  field.value = "";
}

/** Makes a request until it is answered. Meanwhile the page names the cause, or asks for the secret. */
export async function untilAnswered<Answer>(
  request: () => Promise<Answer>,
  silenceMilliseconds = SILENCE_MILLISECONDS,
): Promise<Answer> {
  let secretReason = hasBeenAnswered
    ? "The viewer's secret has changed."
    : "This server shows its rooms only to those who have its secret.";
  for (;;) {
    let steps = 0;
    const silence = setInterval(() => {
      if (++steps === SILENCE_STEPS) showOutage(NO_ANSWER);
    }, silenceMilliseconds / SILENCE_STEPS);
    try {
      const answer = await request().finally(() => clearInterval(silence));
      hasBeenAnswered = true;
      showOutage();
      return answer;
    } catch (problem) {
      if (problem instanceof Refusal && problem.status === 401) {
        if (hasBeenAnswered) showOutage("The server no longer takes the old secret.");
        await askForSecret(secretReason);
        secretReason = "That is not the viewer's secret.";
      } else {
        showOutage(messageOf(problem));
        await sleep(RETRY_MILLISECONDS);
      }
    }
  }
}

/** What a page leaves for itself when it loads afresh. */
interface Reload {
  room: string;
  cause: string;
}

/** For another game. A restarted server may have another version of this page. */
export function reloadPage(reload: Reload): Promise<never> {
  history.replaceState(reload, "");
  location.reload();
  return new Promise(() => {});
}

/** Null unless `reloadPage` loaded this page. It says so once. */
export function takeReload(): Reload | null {
  const reload = history.state as Reload | null;
  history.replaceState(null, "");
  return reload;
}
