"""The person's moves on the two pages, in a real browser."""

from playwright.sync_api import expect


def go_to(tab, stage):
    tab.page.get_by_role("navigation", name="Stages").get_by_role("link", name=stage).click()
    tab.page.wait_for_selector(f"#stage-{stage.lower()}")


def fill_in(tab, values, within="#inquiry-form"):
    for label, value in values.items():
        tab.page.locator(within).get_by_label(label, exact=True).fill(value)


def publish(tab, number):
    tab.click("Publish")
    expect(tab.button(f"Download file: Passport version {number}")).to_be_visible()


def view_passport(tab):
    with tab.loading():
        tab.page.get_by_role("link", name="View the Passport").click()
