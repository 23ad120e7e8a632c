// A subnet's event stream. It is read with fetch, because EventSource cannot send a token.
import { send } from "./client.js";
import { sleep } from "./pacing.js";

/** Heddle sends a keep-alive every five seconds. */
const SILENCE_MS = 16_000;
const RETRY_MS = [500, 1000, 2000, 5000];

/** @typedef {{opened(): void, received(event: Api.Event): void, closed(): void}} Watcher */

/**
 * Reconnects until the signal aborts. A hidden tab hangs up, since all tabs share six connections to a host.
 * @param {string} subnet @param {Watcher} watcher @param {AbortSignal} signal
 */
export async function watchEvents(subnet, watcher, signal) {
  for (let failures = 0; !signal.aborted; ) {
    if (!document.hidden) {
      const hangUp = new AbortController();
      document.addEventListener("visibilitychange", () => hangUp.abort(), { signal: hangUp.signal });
      try {
        const response = await send(`${subnet}/events:watch`, { signal: AbortSignal.any([signal, hangUp.signal]) });
        failures = 0;
        watcher.opened();
        await read(response, watcher, hangUp);
      } catch {
        failures = Math.min(failures + 1, RETRY_MS.length - 1);
      }
      hangUp.abort();
      watcher.closed();
    }
    await sleep(RETRY_MS[failures]);
  }
}

/** @param {Response} response @param {Watcher} watcher @param {AbortController} hangUp */
async function read(response, watcher, hangUp) {
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  for (let rest = ""; reader; ) {
    const watchdog = setTimeout(() => hangUp.abort(), SILENCE_MS);
    const { value, done } = await reader.read().finally(() => clearTimeout(watchdog));
    if (done) {
      return;
    }
    const frames = (rest + value).split("\n\n");
    rest = frames.pop() ?? "";
    for (const frame of frames) {
      const data = /^id: \d+\ndata: (.*)$/s.exec(frame);
      if (data) {
        watcher.received(JSON.parse(data[1]));
      }
    }
  }
}
