// A subnet's event stream. It is read with fetch, because EventSource cannot send a token.
import { send } from "./client.js";
import { sleep } from "./pacing.js";

/** Heddle sends a keep-alive every five seconds. */
const SILENCE_MS = 16_000;
const RETRY_MS = [500, 1000, 2000, 5000];

/**
 * Reconnects until the signal aborts. A hidden tab hangs up, since all tabs share six connections to a host.
 * @param {string} subnet @param {() => void} changed called for an event, and when the stream opens or ends
 * @param {AbortSignal} signal
 */
export async function watchEvents(subnet, changed, signal) {
  for (let failures = 0; !signal.aborted; ) {
    if (!document.hidden) {
      const hangUp = new AbortController();
      document.addEventListener("visibilitychange", () => hangUp.abort(), { signal: hangUp.signal });
      try {
        const response = await send(`${subnet}/events:watch`, { signal: AbortSignal.any([signal, hangUp.signal]) });
        failures = 0;
        changed();
        await read(response, changed, hangUp);
      } catch {
        failures = Math.min(failures + 1, RETRY_MS.length - 1);
      }
      hangUp.abort();
      changed();
    }
    await sleep(RETRY_MS[failures]);
  }
}

/** @param {Response} response @param {() => void} changed @param {AbortController} hangUp */
async function read(response, changed, hangUp) {
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  while (reader) {
    const watchdog = setTimeout(() => hangUp.abort(), SILENCE_MS);
    const { value, done } = await reader.read().finally(() => clearTimeout(watchdog));
    if (done) {
      return;
    }
    if (value.includes("data: ")) {
      changed();
    }
  }
}
