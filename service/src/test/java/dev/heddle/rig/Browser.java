package dev.heddle.rig;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.sun.security.auth.module.UnixSystem;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.logging.Level;
import org.awaitility.core.ConditionFactory;
import org.awaitility.core.ConditionTimeoutException;
import org.awaitility.core.ThrowingRunnable;
import org.openqa.selenium.By;
import org.openqa.selenium.WebDriverException;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;

/** The installed Chromium, headless. Every method waits for what it needs, since pages fill in as answers arrive. */
public final class Browser implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofSeconds(Long.getLong("rig.patience", 60));

    private final ChromeDriver driver;

    /** Both programs are named, so Selenium looks for neither and downloads nothing. */
    public Browser() {
        ChromeOptions options = new ChromeOptions()
                .setBinary(Prerequisites.program("chromium").toFile())
                .addArguments(
                        "--headless",
                        "--window-size=1400,1000",
                        "--disable-gpu",
                        "--disable-quic",
                        "--disable-dev-shm-usage",
                        "--no-first-run",
                        "--no-proxy-server",
                        "--disable-background-networking",
                        "--disable-component-update",
                        "--disable-sync",
                        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1");
        if (new UnixSystem().getUid() == 0) {
            // Chromium's sandbox refuses to start as root.
            options.addArguments("--no-sandbox");
        }
        // A test's server has a certificate that it signed itself.
        options.setAcceptInsecureCerts(true);
        options.setCapability(ChromeOptions.LOGGING_PREFS, Map.of(LogType.BROWSER, Level.WARNING.getName()));
        ChromeDriverService service = new ChromeDriverService.Builder()
                .usingDriverExecutable(Prerequisites.program("chromedriver").toFile())
                .build();
        this.driver = new ChromeDriver(service, options);
    }

    /** Loads the page afresh, even if only the fragment differs. */
    public void open(String url) {
        leave();
        driver.get(url);
    }

    public String address() {
        return driver.getCurrentUrl();
    }

    public void back() {
        driver.navigate().back();
    }

    /** Runs the steps on a screen of this width, which may be less than any window's. */
    public void atWidth(int pixels, Runnable steps) {
        driver.executeCdpCommand(
                "Emulation.setDeviceMetricsOverride",
                Map.of("width", pixels, "height", 800, "deviceScaleFactor", 1, "mobile", true));
        try {
            steps.run();
        } finally {
            driver.executeCdpCommand("Emulation.clearDeviceMetricsOverride", Map.of());
        }
    }

    public void leave() {
        driver.get("about:blank");
    }

    public void eventually(ThrowingRunnable check) {
        try {
            patiently().untilAsserted(check);
        } catch (ConditionTimeoutException timeout) {
            Object text = script("return (document.querySelector('dialog') ?? document.body).innerText");
            throw new AssertionError(address() + " shows " + text + "\n" + complaints(), timeout);
        }
    }

    public void awaitText(String selector, String... parts) {
        eventually(() -> assertThat(driver.findElement(By.cssSelector(selector)).getText())
                .as(selector)
                .contains(parts));
    }

    /** Clicks the link or button with this text. */
    public void click(String text) {
        click("body", text);
    }

    /** The same within the first element that the selector finds, once it is enabled. */
    public void click(String selector, String text) {
        eventually(() -> {
            WebElement control = driver.findElement(By.cssSelector(selector))
                    .findElement(By.xpath("(.//a|.//button|.//option)[.=\"" + text + "\"]"));
            assertThat(control.isEnabled()).as(text + " is enabled").isTrue();
            control.click();
        });
    }

    public void awaitNone(String selector) {
        eventually(() -> assertThat(elements(selector)).as(selector).isEmpty());
    }

    public void fill(String selector, CharSequence... keys) {
        eventually(() -> driver.findElement(By.cssSelector(selector)).clear());
        element(selector).sendKeys(keys);
    }

    /** Types into whatever has the focus. */
    public void press(CharSequence... keys) {
        actions().sendKeys(keys).perform();
    }

    public Actions actions() {
        return new Actions(driver);
    }

    public WebElement element(String selector) {
        return patiently().until(() -> driver.findElement(By.cssSelector(selector)), WebElement::isDisplayed);
    }

    /** As they are now, without waiting. */
    public List<WebElement> elements(String selector) {
        return driver.findElements(By.cssSelector(selector));
    }

    public Object script(String body, Object... arguments) {
        return driver.executeScript(body, arguments);
    }

    /** What pages have logged since the last call: uncaught errors, breaches of their policy, and failed requests. */
    public List<String> complaints() {
        return driver.manage().logs().get(LogType.BROWSER).getAll().stream()
                .map(LogEntry::getMessage)
                .toList();
    }

    private static ConditionFactory patiently() {
        return await().atMost(PATIENCE)
                .pollDelay(Duration.ZERO)
                .pollInSameThread()
                .ignoreExceptionsInstanceOf(WebDriverException.class);
    }

    @Override
    public void close() {
        driver.quit();
    }
}
