"""The page in real browsers: Chromium, and Firefox and WebKit where Playwright has them."""

import shlex
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright
from scenes import RED, actor, film, scene

import i2vcli
from i2vcli.browse import page as pages
from i2vcli.rcb.loading import load_rules

CHROMIUM = next(
    filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None
)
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


@pytest.fixture(scope="module", params=["chromium", "firefox", "webkit"])
def browser(request):
    with sync_playwright() as playwright:
        kind = getattr(playwright, request.param)
        program = CHROMIUM if request.param == "chromium" else None
        if not (program or Path(kind.executable_path).exists()):
            pytest.skip(f"needs `playwright install {request.param}`")
        yield kind.launch(executable_path=program)


@pytest.fixture
def opened(browser):
    page, faults = browser.new_page(), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on(
        "request", lambda r: r.url.startswith(("file:", "blob:", "about:")) or faults.append(r.url)
    )

    def open_page(source="a.graph.json", **options):
        page.goto(i2vcli.view(source, **options).resolve().as_uri())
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
    page.get_by_role("option", name="person 1 enters back door").click()
    settle(page)
    assert page.evaluate(BLOCK_LEFT) == pytest.approx(140, abs=1)
    expect(page.locator("#steps")).to_contain_text("person 1 comes up to")
    assert page.locator("#graph .edge").all_text_contents() == ["enter", "move with"]


def test_filters_and_keys(graph, opened):
    page = opened()
    page.select_option("#label", "person")
    page.locator("#score").fill("0.65")
    expect(page.locator("#count")).to_have_text("2 of 4 relations")
    for key in ("Escape", "ArrowDown", "ArrowDown", "ArrowRight"):
        page.keyboard.press(key)
    expect(page.locator("#steps")).to_contain_text("person 1 enters")
    expect(page.locator("#time")).to_have_text("0:03.0 / 0:04.0")
    page.keyboard.press("Space")
    expect(page.locator("#time")).to_have_text("0:04.0 / 0:04.0")


def test_labels_stay_text_and_a_missing_video_leaves_the_boxes(graph, opened, nasty):
    Path("a.mp4").unlink()
    page = opened()
    page.locator(".row").last.click()
    assert nasty in page.locator("#steps").text_content()
    assert page.title() == "a" and page.locator("img").count() == 0
    expect(page.locator("#notice")).to_contain_text("--video PATH")


def test_a_large_video_is_linked_and_many_relations_make_few_elements(graph, opened, monkeypatch):
    monkeypatch.setattr(pages, "MAX_EMBEDDED_BYTES", 0)
    graph.relations *= 2500
    graph.video.path = Path("a.mp4").rename("a #1 ü?.mp4").name
    i2vcli.write_graph(graph, "a.graph.json")
    page = opened(output="deep/er/page.html")
    settle(page)
    expect(page.locator("#count")).to_have_text("10000 of 10000 relations")
    assert page.locator("*").count() < 300


def click_picture(page, x, y):
    """At these fractions of the picture."""
    (left, top), scale = page.evaluate("pictureFrame()")
    page.locator("#boxes").click(position={"x": left + 400 * scale * x, "y": top + 240 * scale * y})


def drawn(page):
    return page.evaluate("drawnBoxes.map((one) => one.id)")


def test_a_box_or_a_node_picks_its_object_and_there_is_a_way_back(graph, opened):
    page = opened()
    click_picture(page, 0.34, 0.45)
    expect(page.locator("#count")).to_have_text("1 of 4 relations")
    assert drawn(page) == [3]
    page.get_by_role("button", name="Following bicycle 3").click()
    assert len(drawn(page)) == 4
    page.locator("#graph .node circle").first.click()
    expect(page.locator("#count")).to_have_text("3 of 4 relations")
    page.keyboard.press("Escape")
    page.select_option("#label", "bicycle")
    assert drawn(page) == [3]


def test_why_says_each_condition_in_words_with_names_and_times(opened):
    given = scene(actor((600, 400)), actor((660, 400), label="dog", size=(60, 50)))
    i2vcli.write_graph(i2vcli.infer(tracks=given), "a.graph.json")
    page = opened()
    page.get_by_role("option", name="is next to").click()
    expect(page.locator("#steps strong")).to_have_text(
        "person 1 is next to dog 2 from 0:00.0 to 0:06.0."
    )
    steps = page.locator(".step").all_text_contents()
    assert "0:00.0–0:06.0person 1 is clearly seen" in steps and len(steps) > 4
    assert not [step for step in steps if "subject" in step or "$" in step or "(" in step]
    page.keyboard.press("Escape")
    expect(page.locator("#steps")).to_contain_text("Choose a relation")


def test_an_empty_list_says_why(graph, opened):
    page = opened()
    page.fill("#search", "zebra")
    expect(page.locator("#empty")).to_contain_text("No relation fits")
    graph.relations = []
    i2vcli.write_graph(graph, "a.graph.json")
    expect(opened().locator("#empty")).to_have_text("This graph has no relations.")


def test_search_takes_words_ids_and_attributes(graph, opened):
    graph.objects[2].attributes = {"colour": "red"}
    i2vcli.write_graph(graph, "a.graph.json")
    page = opened()
    for typed, count in (("Person 1", 3), ("person 10", 0), ("red", 1), ("door ent", 1)):
        page.fill("#search", typed)
        expect(page.locator("#count")).to_have_text(f"{count} of 4 relations")


@pytest.mark.parametrize(("width", "height"), [(390, 800), (915, 412)])
def test_on_a_phone_all_is_readable_and_the_video_stays_in_sight(graph, opened, width, height):
    page = opened()
    page.set_viewport_size({"width": width, "height": height})
    page.locator(".row").nth(1).click()
    page.locator("#graph").scroll_into_view_if_needed()
    expect(page.locator("#video")).to_be_in_viewport(ratio=0.9)
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert page.locator("#graph text").first.bounding_box()["height"] >= 12
    assert page.evaluate("Math.min(...shown.map((r) => r.bar[3]))") >= 10
    assert page.evaluate("toX(ticks[1]) - toX(ticks[0])") > 60


def test_tags_move_aside_and_stay_in_the_picture(graph, opened):
    for track in graph.objects:
        track.label, track.boxes[:] = "person", [380, 0, 400, 60]
    i2vcli.write_graph(graph, "a.graph.json")
    page = opened()
    tags, ((left, top), scale) = page.evaluate("tags"), page.evaluate("pictureFrame()")
    assert len({tag["y"] for tag in tags}) == 4
    assert all(
        tag["y"] >= top and tag["x"] + tag["width"] <= left + 400 * scale + 0.1 for tag in tags
    )
    page.locator(".row").nth(1).click()
    assert {tag["text"] for tag in page.evaluate("tags")[:2]} == {"person 1", "person 3"}


def test_after_back_the_controls_and_the_results_agree(graph, opened):
    page = opened()
    page.locator("#score").fill("0.8")
    page.goto("about:blank")
    page.go_back()
    is_kept = page.locator("#score").input_value() == "0.8"
    expect(page.locator("#count")).to_have_text(f"{1 if is_kept else 4} of 4 relations")


@pytest.mark.parametrize("used", ["#seek", "#score", ".step"])
def test_space_plays_after_a_slider_or_a_step(graph, opened, used):
    page = opened()
    page.locator(".row").first.click()
    page.locator(used).focus()
    page.keyboard.press("Space")
    expect(page.locator("#play")).to_have_text("Pause")


def test_down_goes_on_from_where_the_video_is(graph, opened):
    page = opened()
    page.locator(".row").first.click()
    page.locator("#seek").fill("2.5")
    page.keyboard.press("ArrowDown")
    expect(page.locator("#time")).to_contain_text("0:03.0 /")


def test_a_long_label_has_a_tooltip_and_no_node_covers_an_edges(graph, opened):
    graph.objects[0].label = long = "articulated lorry with a blue trailer and a crane"
    i2vcli.write_graph(graph, "a.graph.json")
    page = opened()
    assert long in page.locator(".row").first.get_attribute("title")
    assert page.locator("#graph title").all_text_contents() == [f"{long} 1"]
    assert page.locator("#graph > g:last-child .edge").count() == 1


def test_a_zone_is_drawn(graph, opened):
    graph.zones = {"back door": [(0.5, 0.7), (0.9, 0.7), (0.9, 0.95), (0.5, 0.95)]}
    i2vcli.write_graph(graph, "a.graph.json")
    page = opened()
    page.get_by_role("option", name="back door").click()
    cover = """() => { const [[x, y], s] = pictureFrame();
      return boxes.getContext("2d").getImageData(x + 330 * s, y + 210 * s, 1, 1).data[3] }"""
    assert page.evaluate(cover) == pytest.approx(0x40, abs=2)


def test_the_list_follows_the_video_and_marks_what_holds(graph, opened):
    graph.relations = graph.relations[:1] * 60 + graph.relations[1:]
    i2vcli.write_graph(graph, "a.graph.json")
    page = opened()
    page.locator("#seek").fill("2.6")
    page.keyboard.press("Space")
    expect(page.locator(".row").last).to_contain_text("0:03.0–0:04.0")
    expect(page.locator(".row.holds")).to_have_count(2)


def test_a_row_that_shows_the_least_score_stays(graph, opened):
    graph.relations[2].score = 0.697
    i2vcli.write_graph(graph, "a.graph.json")
    page = opened()
    page.locator("#score").fill("0.7")
    expect(page.locator("#count")).to_have_text("2 of 4 relations")


def test_times_round_up_into_minutes_and_the_wheel_zooms_only_with_ctrl(graph, opened):
    page = opened()
    assert page.evaluate("[clock(59.97), clock(3725)]") == ["1:00.0", "1:02:05.0"]
    page.locator("#timeline").hover(position={"x": page.evaluate("toX(3)"), "y": 5})
    page.mouse.wheel(0, -100)
    page.keyboard.down("Control")
    page.mouse.wheel(0, -100)
    while (zoom := page.evaluate("zoom")) == [0, 4]:
        page.wait_for_timeout(30)
    assert zoom == pytest.approx([0.9, 3.7], abs=0.02)


def test_after_a_pause_the_boxes_are_those_of_the_picture(graph, opened):
    page = opened()
    settle(page)
    page.keyboard.press("Space")
    page.wait_for_timeout(700)
    page.keyboard.press("Space")
    settle(page)
    left = page.evaluate("boxAt(objects.get(1), frameAt(now))[0]")
    assert left > 40 and page.evaluate(BLOCK_LEFT) == pytest.approx(left, abs=1)


def test_zones_are_drawn_on_a_video_without_a_graph_and_saved_as_rules(graph, opened):
    page = opened("a.mp4")
    page.fill("#zone-name", 'till: "1"')
    page.get_by_role("button", name="Draw a zone").click()
    for corner in ((0.1, 0.1), (0.5, 0.1), (0.5, 0.6)):
        click_picture(page, *corner)
    page.get_by_role("button", name="Done").click()
    page.get_by_role("button", name="Draw a line").click()
    for end in ((0.7, 0.1), (0.7, 0.9)):
        click_picture(page, *end)
    with page.expect_download() as download:
        page.get_by_role("button", name="Save as a rule file").click()
    zones = load_rules([download.value.path()]).zones
    assert list(zones) == ['till: "1"', "line 1"] and len(zones['till: "1"']) == 3
    assert [*zones["line 1"][0], *zones["line 1"][1]] == pytest.approx(
        [0.7, 0.1, 0.7, 0.9], abs=0.01
    )


def test_objects_have_thumbnails_and_ticking_them_gives_a_command_that_runs(graph, opened, i2v):
    page = opened()
    page.get_by_role("tab", name="Objects").click()
    expect(page.locator(".card canvas[data-taken]")).to_have_count(4)
    middle = "(canvas) => [...canvas.getContext('2d').getImageData(22, 22, 1, 1).data]"
    red, green, *_ = page.locator(".card canvas").first.evaluate(middle)
    assert red > green + 60
    for name in ("person 1", "sports ball 2"):
        page.get_by_label(name, exact=True).check()
    page.click("#merge")
    page.get_by_label("bicycle 3").check()
    page.fill("#new-label", "bob's $(bike)")
    page.click("#relabel")
    assert i2v(*shlex.split(page.locator("#command").text_content())[1:]).code == 0
    labels = i2vcli.read_graph("a.graph.json").labels_by_id()
    assert list(labels) == [1, 3, 4] and labels[3] == "bob's $(bike)"
