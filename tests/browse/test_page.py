"""The page in real Chromium."""

import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright
from scenes import RED, film

import i2vcli
from i2vcli.browse import page as pages

CHROMIUM = next(
    filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None
)
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs Chromium on the PATH")
# The left edge of the red block, in the picture that the browser shows.
BLOCK_LEFT = """() => {
  const canvas = new OffscreenCanvas(400, 240), pen = canvas.getContext("2d");
  pen.drawImage(document.querySelector("video"), 0, 0, 400, 240);
  const row = pen.getImageData(0, 110, 400, 1).data;
  return [...Array(400).keys()].find((x) => row[4 * x] - row[4 * x + 1] > 60);
}"""
SETTLED = (
    "document.querySelector('video').readyState >= 2 && !document.querySelector('video').seeking"
)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def opened(browser):
    page, faults = browser.new_page(), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("request", lambda r: r.url.startswith(("file:", "blob:")) or faults.append(r.url))

    def open_page(**options):
        page.goto(i2vcli.view("a.graph.json", **options).resolve().as_uri())
        return page

    yield open_page
    page.close()
    assert not faults


def settle(page):
    while not page.evaluate(SETTLED):
        expect(page.locator("#notice")).to_be_hidden()
        page.wait_for_timeout(30)


@pytest.mark.parametrize(("name", "codec"), [("a.mp4", "libx264"), ("old.avi", "mpeg4")])
def test_a_click_jumps_to_the_relation_and_shows_its_steps(graph, opened, name, codec):
    film(name, lambda frame: [(RED, 40 + 2 * frame, 80)], frames=100, codec=codec)
    page = opened(video=name)
    settle(page)
    page.get_by_role("option", name="person 1 enter back door").click()
    settle(page)
    assert page.evaluate(BLOCK_LEFT) == pytest.approx(140, abs=1)
    expect(page.locator("#steps")).to_contain_text("coming up: 0.70")
    assert page.locator("#graph .edge").all_text_contents() == ["enter", "move with"]


def test_filters_and_keys(graph, opened):
    page = opened()
    page.select_option("#label", "person")
    page.locator("#score").fill("0.65")
    expect(page.locator("#count")).to_have_text("2 of 4 relations")
    for key in ("Escape", "ArrowDown", "ArrowDown", "ArrowRight"):
        page.keyboard.press(key)
    expect(page.locator("#steps")).to_contain_text("person 1 enter")
    expect(page.locator("#time")).to_have_text("0:03.0 / 0:04.0")
    page.keyboard.press("Space")
    expect(page.locator("#time")).to_have_text("0:04.0 / 0:04.0")


def test_labels_stay_text_and_a_missing_video_leaves_the_boxes(graph, opened, nasty):
    Path("a.mp4").unlink()
    page = opened()
    page.locator(".row").last.click()
    assert nasty in page.locator("#steps").text_content()
    assert page.title() == "a" and page.locator("img").count() == 0


def test_a_large_video_is_linked_and_many_relations_make_few_elements(graph, opened, monkeypatch):
    monkeypatch.setattr(pages, "MAX_EMBEDDED_BYTES", 0)
    graph.relations *= 2500
    graph.video.path = Path("a.mp4").rename("a #1 ü?.mp4").name
    i2vcli.write_graph(graph, "a.graph.json")
    page = opened(output="deep/er/page.html")
    settle(page)
    expect(page.locator("#count")).to_have_text("10000 of 10000 relations")
    assert page.locator("*").count() < 300
