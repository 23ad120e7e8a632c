import { render } from "preact";
import { h } from "./components/h.js";
import { App } from "./shell/app.js";
import { followTheme } from "./shell/theme.js";

followTheme();
render(h(App, {}), document.body);
