// The token, which lasts as long as the tab.
import { Observable } from "./observable.js";

const KEY = "heddle.token";

/** @extends {Observable<"change">} */
class Credentials extends Observable {
  /** Whether Heddle refuses every call until it is given another token. */
  wanted = false;
  /** @type {(() => void)[]} */
  #waiting = [];

  get token() {
    return sessionStorage.getItem(KEY);
  }

  /** Waits until there is a token other than the one that was refused. @param {string | null} refused @returns {Promise<void>} */
  async replacement(refused) {
    if (this.token === refused) {
      this.wanted = true;
      this.announce("change");
      await new Promise((resolve) => this.#waiting.push(() => resolve(undefined)));
    }
  }

  /** @param {string} token one that Heddle has taken */
  keep(token) {
    sessionStorage.setItem(KEY, token);
    this.wanted = false;
    for (const resume of this.#waiting.splice(0)) {
      resume();
    }
    this.announce("change");
  }

  /** The reload drops all that was read with the token. */
  signOut() {
    sessionStorage.removeItem(KEY);
    location.reload();
  }
}

export const credentials = new Credentials();
