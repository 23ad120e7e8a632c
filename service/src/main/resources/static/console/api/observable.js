// State that outlasts a page, and the hook by which a component follows it.
import { useLayoutEffect, useReducer } from "preact/hooks";

/** @template {string} Topic */
export class Observable {
  #topics = new EventTarget();

  /** Calls the listener now, and at each change. @param {Topic} topic @param {() => void} listener @param {AbortSignal} signal */
  follow(topic, listener, signal) {
    this.#topics.addEventListener(topic, () => listener(), { signal });
    listener();
  }

  /** @protected @param {Topic} topic */
  announce(topic) {
    this.#topics.dispatchEvent(new Event(topic));
  }
}

/** An effect that ends by a signal. @param {(signal: AbortSignal) => void} effect @param {unknown[]} inputs */
export function useLifetime(effect, inputs) {
  useLayoutEffect(() => {
    const lifetime = new AbortController();
    effect(lifetime.signal);
    return () => lifetime.abort();
  }, inputs);
}

/** Renders the component anew at each change. @template {string} Topic @param {Observable<Topic>} source @param {NoInfer<Topic>} topic */
export function useFollowing(source, topic) {
  const [, rerender] = useReducer((count) => count + 1, 0);
  useLifetime((signal) => source.follow(topic, () => rerender(undefined), signal), [source, topic]);
}
