import { button, form, h } from "./dom.js";

/** @import { Child } from "./dom.js" */

/**
 * Shows a modal question. Only an optional one can be dismissed.
 * @param {{title: string, body: Child, action: string, optional: boolean, cancel?: boolean}} question
 * @returns {Promise<boolean>} whether its action was chosen
 */
export function ask({ title, body, action, optional, cancel = optional }) {
  const dialog = h("dialog", { "aria-label": title });
  const buttons = h("div", "buttons", cancel && button("Cancel", () => dialog.close()), h("button", "primary", action));
  dialog.append(form("stack", () => dialog.close("chosen"), h("h2", {}, title), body, buttons));
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => {
      const chosen = dialog.returnValue === "chosen";
      if (chosen || optional) {
        dialog.remove();
        resolve(chosen);
      } else {
        dialog.showModal();
      }
    });
  });
}
