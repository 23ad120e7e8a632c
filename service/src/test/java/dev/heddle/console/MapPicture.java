package dev.heddle.console;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.rig.Browser;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.openqa.selenium.Point;
import org.openqa.selenium.Rectangle;
import org.openqa.selenium.WebElement;

/** Reads the map as its user does: by the pixels and names on its canvases, by its tags, and by pointing. */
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

    /** A change of theme has the map drawn again, which shows what it writes. */
    private static final String WRITTEN_NAMES = """
            const pen = CanvasRenderingContext2D.prototype;
            const { fillText } = pen;
            const written = [];
            pen.fillText = function (text, x, y) {
              const at = this.getTransform().transformPoint({ x, y });
              written.push([text, at.x / devicePixelRatio, at.y / devicePixelRatio]);
              fillText.call(this, text, x, y);
            };
            dispatchEvent(new Event("themechange"));
            return new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(() => {
              pen.fillText = fillText;
              done(written);
            })));""";

    /** The pixels in one of the theme's colours, such as {@code --route}. */
    long pixels(String colour) {
        return (Long) browser.script(COUNT_PIXELS, colour);
    }

    String description() {
        return browser.element(".stage[aria-label]").getDomAttribute("aria-label");
    }

    /** The names that are written on the canvas, and where. */
    Map<String, Point> names() {
        Map<String, Point> names = new HashMap<>();
        for (Object each : (List<?>) browser.script(WRITTEN_NAMES)) {
            List<?> written = (List<?>) each;
            names.put((String) written.get(0), new Point(whole(written.get(1)), whole(written.get(2))));
        }
        return names;
    }

    Point placeOf(String name) {
        browser.eventually(() -> assertThat(names()).containsKey(name));
        return Objects.requireNonNull(names().get(name));
    }

    /** Moves the pointer to a place as {@link #names} gives it. */
    void pointAt(Point place) {
        Point corner = browser.element(".stage").getLocation();
        browser.actions().moveToLocation(corner.x + place.x, corner.y + place.y).perform();
    }

    void click(Point place) {
        pointAt(place);
        browser.actions().click().perform();
    }

    List<String> tags() {
        return tagElements().stream().map(WebElement::getText).toList();
    }

    void awaitTags(String... texts) {
        browser.eventually(() -> assertThat(tags()).contains(texts));
    }

    void clickTag(String text) {
        browser.eventually(() -> {
            List<WebElement> tag = tagElements().stream()
                    .filter(each -> each.getText().equals(text))
                    .toList();
            assertThat(tag).as(text).hasSize(1);
            browser.actions().moveToElement(tag.get(0)).click().perform();
        });
    }

    List<Rectangle> tagBounds() {
        return tagElements().stream().map(WebElement::getRect).toList();
    }

    private List<WebElement> tagElements() {
        return browser.elements(".map-tags span");
    }

    private static int whole(Object number) {
        return (int) Math.round(((Number) number).doubleValue());
    }
}
