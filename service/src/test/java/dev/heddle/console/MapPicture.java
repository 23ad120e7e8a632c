package dev.heddle.console;

import dev.heddle.rig.Browser;

/** Reads the map as its user does: by the pixels on its canvases, and by pointing. */
record MapPicture(Browser browser) {
    private static final String COUNT_PIXELS = """
            const probe = document.body.appendChild(document.createElement("i"));
            probe.style.color = `var(${arguments[0]})`;
            const wanted = getComputedStyle(probe).color.match(/\\d+/g).map(Number);
            probe.remove();
            let count = 0;
            for (const canvas of document.querySelectorAll(".stage canvas[width]")) {
              const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
              copy.drawImage(canvas, 0, 0);
              const { data } = copy.getImageData(0, 0, canvas.width, canvas.height);
              for (let i = 0; i < data.length; i += 4) {
                if (data[i + 3] > 200 && [0, 1, 2].every((c) => Math.abs(data[i + c] - wanted[c]) < 3)) count++;
              }
            }
            return count;""";

    /** The pixels in one of the theme's colours, such as {@code --route}. */
    long pixels(String colour) {
        return (Long) browser.script(COUNT_PIXELS, colour);
    }

    String description() {
        return browser.element(".stage[aria-label]").getDomAttribute("aria-label");
    }

    /** Moves the pointer to a distance from the map's middle. */
    void point(int right, int down) {
        browser.actions().moveToElement(browser.element(".stage"), right, down).perform();
    }
}
