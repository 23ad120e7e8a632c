// The token, which lasts as long as the tab, and the dialog that asks for it.
import { ask } from "../ui/dialog.js";
import { h } from "../ui/dom.js";

const KEY = "heddle.token";

/** @type {Promise<boolean> | undefined} */
let asking;

export const token = () => sessionStorage.getItem(KEY);

export function signOut() {
  sessionStorage.removeItem(KEY);
  location.reload();
}

/**
 * Calls that are refused together share one dialog.
 * @param {string} reason
 * @param {boolean} optional whether the console is of use without another token
 * @returns {Promise<boolean>} whether a token was given
 */
export function askForToken(reason, optional) {
  asking ??= prompt(reason, optional).finally(() => {
    asking = undefined;
  });
  return asking;
}

/** @param {string} reason @param {boolean} optional */
async function prompt(reason, optional) {
  const input = h("input", {
    type: "password",
    name: "token",
    required: true,
    autocomplete: "off",
    pattern: "\\s*[!-~]+\\s*",
    title: "ASCII characters without spaces",
  });
  const given = await ask({
    title: "Sign in",
    body: [
      h("p", {}, reason),
      h("label", "field", "Token", input),
      h("p", "muted", "It is kept until this tab closes."),
    ],
    action: "Sign in",
    optional,
  });
  if (given) {
    sessionStorage.setItem(KEY, input.value.trim());
  }
  return given;
}
