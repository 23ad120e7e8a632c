// How the console changes anything: a dialog shows the effect of what has been typed, and only then offers its button.
import { useRef, useState } from "preact/hooks";
import { ApiError, failedWith } from "../api/client.js";
import { useLive } from "../api/live.js";
import { useLifetime } from "../api/observable.js";
import { coalesced, sleep } from "../api/pacing.js";
import { Dialog, openDialog } from "../components/dialog.js";
import { form, initialValues, inputs, trimmed } from "../components/form.js";
import { h } from "../components/h.js";
import { button, failure } from "../components/widgets.js";
import { reason } from "../ui/format.js";
import { currentRoute } from "../ui/route.js";

/** @import { Live } from "../api/live.js" */
/** @import { Field, Values } from "../components/form.js" */
/** @import { Child } from "../components/h.js" */

/**
 * @typedef {object} Preview
 * @property {Child} effect
 * @property {() => Promise<unknown>} [apply] makes the very change that `effect` tells of. Without it the change is refused.
 * @property {() => void} [leave] opens the page that comes next, for a user who has waited in the dialog
 */
/** @typedef {{preview?: Preview, error?: unknown}} Answer */
/**
 * @typedef {object} Change
 * @property {Api.Method} method the call, which the caller must be allowed
 * @property {string} verb on both buttons
 * @property {string} title
 * @property {Field[]} [fields]
 * @property {(values: Values, live: Live) => Promise<Preview>} preview
 */

const TYPING_PAUSE_MS = 350;

/** A button that opens the change's dialog, for a caller who may make it. @param {Change} change @param {string} [label] */
export const offer = (change, label = change.verb) => h(Offer, { change, label });

/** @param {{change: Change, label: string}} props */
function Offer({ change, label }) {
  const live = useLive();
  const open = () => openDialog((close) => h(ChangeDialog, { change, live, close }));
  return live.may(change.method) && button(`${label}…`, open, { disabled: Boolean(live.failure) });
}

/** @param {{change: Change, live: Live, close: () => void}} props */
function ChangeDialog({ change, live, close }) {
  const { title, verb, fields = [] } = change;
  const [values, setValues] = useState(() => initialValues(fields));
  const [attempts, setAttempts] = useState(0);
  const [outcome, setOutcome] = useState(/** @type {Answer & {of: string}} */ ({ of: "" }));
  const [applying, setApplying] = useState(false);
  const [refusal, setRefusal] = useState(/** @type {unknown} */ (undefined));
  const closed = useRef(false);
  const asked = trimmed(values);
  const question = JSON.stringify([asked, attempts]);
  const lacking = fields.find(({ name, required }) => required && !asked[name]);

  useLifetime(
    async (signal) => {
      await sleep(outcome.of ? TYPING_PAUSE_MS : 0);
      const show = (/** @type {Answer} */ answer) => !signal.aborted && setOutcome({ of: question, ...answer });
      if (lacking) {
        show({});
      } else if (!applying) {
        followPreview(live, () => change.preview(asked, live), show, signal);
      }
    },
    [question, applying],
  );

  // Back may lead to another subnet, whose page must not stand behind a change to this one.
  useLifetime((signal) => {
    const { subnet } = currentRoute();
    addEventListener("hashchange", () => currentRoute().subnet !== subnet && close(), { signal });
    signal.addEventListener("abort", () => {
      closed.current = true;
    });
  }, []);

  const current = outcome.of === question;
  const apply = current && !applying ? outcome.preview?.apply : undefined;
  async function submit() {
    if (apply) {
      setApplying(true);
      try {
        await apply();
        if (!closed.current) {
          close();
          outcome.preview?.leave?.();
        }
      } catch (error) {
        if (closed.current) {
          tellOfRefusal(title, explain(error, fields));
        }
        // The fabric or the policy may have moved on since the preview, so that is worked out again.
        setRefusal(error);
        setAttempts(attempts + 1);
        setApplying(false);
      }
      live.changed();
    }
  }

  const effect = outcome.error === undefined ? outcome.preview?.effect : explain(outcome.error, fields);
  return h(
    Dialog,
    { title, onCancel: close },
    form(
      "stack",
      submit,
      h("fieldset", { class: "stack", disabled: applying }, inputs(fields, values, setValues)),
      refusal !== undefined && explain(refusal, fields),
      h(
        "section",
        { class: "effect stack", "aria-label": "Effect", "aria-live": "polite", "aria-busy": !current },
        lacking
          ? h("p", "muted", `Fill in “${lacking.label}” to see the effect.`)
          : effect || h("p", "muted", "Working out the effect…"),
      ),
      h(
        "div",
        "buttons",
        button(applying ? "Close" : "Cancel", close),
        h("button", { class: "primary", disabled: !apply }, applying ? "Working…" : verb),
      ),
    ),
  );
}

/**
 * Works out the effect now, and again after an outage and when links come or go.
 * @param {Live} live @param {() => Promise<Preview>} preview @param {(answer: Answer) => void} show @param {AbortSignal} signal
 */
function followPreview(live, preview, show, signal) {
  let previewed = "";
  const update = async () => {
    const links = `${live.health?.links.present} links`;
    if (live.failure) {
      previewed = "";
      show({ error: live.failure });
    } else if (links !== previewed) {
      previewed = links;
      await preview().then(
        (answer) => show({ preview: answer }),
        (error) => show({ error }),
      );
    }
  };
  live.follow("status", coalesced(update, signal), signal);
}

/** @param {string} title @param {Child} refusal */
function tellOfRefusal(title, refusal) {
  openDialog((close) => h(Dialog, { title, onCancel: close }, refusal, h("div", "buttons", button("Close", close))));
}

/** Names the field at fault as the form does. @param {unknown} error @param {Field[]} fields */
function explain(error, fields) {
  if (failedWith(error, "STALE_ETAG")) {
    return failure("Somebody has changed this meanwhile, so nothing was done.");
  }
  const parts = (error instanceof ApiError && error.field?.split(/\W+/)) || [];
  const field = fields.find(({ name }) => parts.includes(name));
  return failure(field ? `${field.label}: ${reason(error)}` : error);
}
