// Who is signed in, and the dialog that asks for a token. A token replaces the one in use only once Heddle has taken it.
import { useState } from "preact/hooks";
import { failedWith, sendAs } from "../api/client.js";
import { credentials } from "../api/credentials.js";
import { useLive } from "../api/live.js";
import { useFollowing } from "../api/observable.js";
import { Dialog, openDialog } from "../components/dialog.js";
import { form } from "../components/form.js";
import { h } from "../components/h.js";
import { button, failure } from "../components/widgets.js";

/** @param {{why: string, onDone?: () => void}} props with `onDone`, the console is of use without another token */
function SignIn({ why, onDone }) {
  const [token, setToken] = useState("");
  const [refusal, setRefusal] = useState(/** @type {unknown} */ (undefined));
  const submit = async () => {
    try {
      await sendAs("caller", token.trim());
      credentials.keep(token.trim());
      onDone?.();
    } catch (error) {
      setRefusal(failedWith(error, "UNAUTHENTICATED") ? "Heddle does not know that token." : error);
    }
  };
  const input = h("input", {
    type: "password",
    name: "token",
    required: true,
    autocomplete: "off",
    pattern: "\\s*[!-~]+\\s*",
    title: "ASCII characters without spaces",
    onInput: (event) => setToken(event.currentTarget.value),
  });
  return h(
    Dialog,
    { title: "Sign in", onCancel: onDone },
    form(
      "stack",
      submit,
      h("p", {}, why),
      h("label", "field", "Token", input),
      refusal !== undefined && failure(refusal),
      h("p", "muted", "It is kept until this tab closes."),
      h("div", "buttons", onDone && button("Cancel", onDone), h("button", "primary", "Sign in")),
    ),
  );
}

/** Shown for as long as Heddle refuses every call. */
export function DemandedSignIn() {
  useFollowing(credentials, "change");
  const why = credentials.token ? "Heddle no longer takes your token." : "This Heddle needs a token.";
  return credentials.wanted && h(SignIn, { why });
}

export function Identity() {
  const { caller } = useLive();
  if (!caller?.authenticated) {
    return undefined;
  }
  const role = caller.confined ? "confined operator" : caller.role;
  const why = `You are signed in as ${caller.name}. Another token takes the place of that one.`;
  return [
    h("span", { id: "caller" }, h("strong", "name", caller.name), ` ${role.toLowerCase()}`),
    button("Change token", () => openDialog((onDone) => h(SignIn, { why, onDone })), { class: "quiet" }),
    credentials.token && button("Sign out", () => credentials.signOut(), { class: "quiet" }),
  ];
}
