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
