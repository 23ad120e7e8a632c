// Keeps the console from asking more of a busy manager than it should.

/** @param {number} milliseconds @returns {Promise<void>} */
export const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/**
 * Runs a job one at a time. Calls that come meanwhile share one further run, after a rest as long as the last took.
 * @param {() => Promise<void>} job
 * @param {AbortSignal} signal
 */
export function coalesced(job, signal, leastRestMs = 250) {
  let running = false;
  let wanted = false;
  return async () => {
    wanted = true;
    if (running) {
      return;
    }
    running = true;
    try {
      while (wanted && !signal.aborted) {
        wanted = false;
        const start = performance.now();
        await job();
        await sleep(Math.min(5000, Math.max(leastRestMs, performance.now() - start)));
      }
    } finally {
      running = false;
    }
  };
}

const REST_PER_RUN = 15;
const LONGEST_REST_MS = 20_000;

/**
 * Repeats a job at once if its cause has changed, and otherwise only after a rest many times as long as it took. So a
 * read that costs a large fabric's manager much is polled seldom.
 * @param {() => Promise<void>} job @param {() => string} cause
 */
export function sparing(job, cause) {
  let last = { cause: "", restsUntil: 0 };
  return async () => {
    const [start, current] = [performance.now(), cause()];
    if (current !== last.cause || start >= last.restsUntil) {
      await job();
      const end = performance.now();
      last = { cause: current, restsUntil: end + Math.min(LONGEST_REST_MS, REST_PER_RUN * (end - start)) };
    }
  };
}

/** @param {number} milliseconds @param {() => void} job @param {AbortSignal} signal */
export function every(milliseconds, job, signal) {
  const timer = setInterval(job, milliseconds);
  signal.addEventListener("abort", () => clearInterval(timer));
}

/** Each call starts a new turn, and returns a test of whether that is still the latest, so that late answers are dropped. */
export function turns() {
  let latest = 0;
  return () => {
    const mine = ++latest;
    return () => mine === latest;
  };
}
