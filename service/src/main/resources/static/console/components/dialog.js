// Modal dialogs. They live outside the page, so that a row that goes away does not take its dialog along.
import { render } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { h } from "./h.js";

/** @import { Child } from "./h.js" */

/** Without `onCancel` it cannot be dismissed. @param {{title: string, onCancel?: () => void, children?: Child}} props */
export function Dialog({ title, onCancel, children }) {
  const dialog = useRef(/** @type {HTMLDialogElement | null} */ (null));
  useLayoutEffect(() => {
    const opener = document.activeElement;
    dialog.current?.showModal();
    return () => queueMicrotask(() => opener instanceof HTMLElement && opener.focus({ preventScroll: true }));
  }, []);
  const onClose = () => (onCancel ? onCancel() : dialog.current?.showModal());
  return h("dialog", { ref: dialog, "aria-label": title, onClose }, h("div", "stack", h("h2", {}, title), children));
}

/** @param {(close: () => void) => Child} content a Dialog */
export function openDialog(content) {
  const host = document.body.appendChild(document.createElement("div"));
  const close = () => {
    render(null, host);
    host.remove();
  };
  render(content(close), host);
}
