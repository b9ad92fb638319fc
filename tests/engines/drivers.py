"""Firefox and WebKit over WebDriver, each with a new profile."""

import json
import os
import shutil
from contextlib import contextmanager

from selenium import webdriver
from selenium.common import StaleElementReferenceException, TimeoutException, WebDriverException
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

from tests.support.chromium import CALL

SECONDS_OF_PATIENCE = 120
# Selenium would otherwise download drivers and report its use.
os.environ |= {"SE_OFFLINE": "true", "SE_AVOID_STATS": "true"}


def _program(*names):
    found = next(filter(None, map(shutil.which, names)), None)
    if found is None:
        raise SystemExit(f"{names[0]} is not on PATH. See docs/development.md.")
    return found


def firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = _program("firefox-esr", "firefox")
    options.add_argument("-headless")
    return webdriver.Firefox(options, webdriver.FirefoxService(_program("geckodriver")))


def webkit():
    return webdriver.WebKitGTK(webdriver.WebKitGTKOptions(), webdriver.WebKitGTKService(_program("WebKitWebDriver")))


ENGINES = {"firefox": firefox, "webkit": webkit}


class Hands:
    """What `tests.support.chromium.Tab` is for Chromium."""

    def __init__(self, engine, driver):
        self.engine, self.driver = engine, driver

    def evaluate(self, expression, *arguments):
        return self.driver.execute_script(f"return {expression}", *arguments)

    def until(self, what, found):
        try:
            waiting = WebDriverWait(self.driver, SECONDS_OF_PATIENCE, 0.1, [StaleElementReferenceException])
            return waiting.until(lambda _: found())
        except TimeoutException:
            raise AssertionError(f"Never saw {what}. The page says:\n{self.text('body')[:1500]}") from None

    def text(self, selector):
        return self.evaluate("document.querySelector(arguments[0])?.innerText ?? ''", selector)

    def sees(self, words, selector="body"):
        self.until(repr(words), lambda: words in self.text(selector))

    def open(self, url):
        self.driver.get("about:blank")
        self.driver.get(url)
        self.started()

    def reload(self):
        self.driver.refresh()
        self.started()

    def started(self):
        def settled():
            try:
                return self.driver.find_elements(By.CSS_SELECTOR, "html[data-started], #failed:not([hidden])")
            except WebDriverException:  # the page is reloading itself
                return None

        self.until("the page start", settled)
        assert self.evaluate("'started' in document.documentElement.dataset"), self.text("#failed")

    def _find(self, path, name):
        shown = lambda: [found for found in self.driver.find_elements(By.XPATH, path) if found.is_displayed()]  # noqa: E731
        element = self.until(name, shown)[-1]
        self.evaluate("arguments[0].scrollIntoView({ block: 'center' })", element)
        return element

    def click(self, name):
        """The last enabled button whose name starts so."""
        named = f"starts-with(@aria-label, '{name}') or not(@aria-label) and starts-with(normalize-space(), '{name}')"
        self._find(f"//button[{named}][not(@disabled or @aria-disabled)]", name).click()

    def type(self, label, text):
        self._find(f"//label[span = '{label}']/input", label).send_keys(text)

    def choose_file(self, path):
        self.driver.find_element(By.ID, "import-file").send_keys(str(path))

    def data(self, tool, /, **arguments):
        result = json.loads(self.evaluate(f"({CALL})(arguments)", tool, arguments))
        assert result["ok"], result
        return result["data"]


@contextmanager
def hands_on(engine):
    with ENGINES[engine]() as driver:
        driver.set_script_timeout(SECONDS_OF_PATIENCE)
        yield Hands(engine, driver)
