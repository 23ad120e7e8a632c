// Saying which cables the fabric should have.
import { post } from "../api/client.js";
import { h } from "../components/h.js";
import { counted } from "../ui/format.js";

/** @import { Change } from "./change.js" */

/** @type {Change} */
export const expectPresentCabling = {
  method: "SaveExpectedTopology",
  verb: "Expect the present cabling",
  title: "Expect the present cabling",
  async preview(_, live) {
    const send = (/** @type {boolean} */ validateOnly) => post(`${live.path}/expectedTopology:save`, { validateOnly });
    const { switchCount, adapterCount, linkCount } = await send(true);
    const fabric = `${counted(linkCount, "link")} between ${counted(switchCount, "switch", "switches")} and ${counted(adapterCount, "adapter")}`;
    return {
      effect: h(
        "p",
        {},
        `These ${fabric} take the place of any topology that is expected now. Nothing in the fabric changes.`,
      ),
      apply: () => send(false),
    };
  },
};
