"""The HTML page, in headless Chromium."""

import os
import shutil
from itertools import combinations

import pytest
from playwright.sync_api import expect, sync_playwright

from slopscan.findings import Level, Skipped
from slopscan.wording import printable
from tests.report.made_up import HOSTILE_FILES, HOSTILE_NAME, finding
from tests.samples import TWO_WAYS, parser

CHROMIUM = shutil.which("chromium")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="`chromium` is not on PATH, so the HTML page cannot be opened")

FINDINGS = [
    finding(path="shop/cart.py", line=1, level=Level.ERROR),
    finding(path="shop/cart.py", line=2),
    finding(path="shop/Tax.py", rule="deep-nesting", item=15),
    finding(path="shopping.py"),
    finding(path="tools/load.py", level=Level.HINT),
]
AT_FIRST = ["shop/cart.py:1", "shop/cart.py:2", "shop/Tax.py:1", "shopping.py:1"]


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    environment = {"HOME": str(tmp_path_factory.mktemp("chromium")), "PATH": os.environ["PATH"]}
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, env=environment)


@pytest.fixture
def visit(browser, tmp_path):
    """Opens a report. Any test fails if its page makes a request, opens a dialog or logs an error."""
    report, events = tmp_path / "report.html", []
    page = browser.new_page(offline=True, viewport={"width": 1280, "height": 900})
    page.on("request", lambda request: events.append(request.url))
    page.on("console", lambda message: events.append(message.text))
    page.on("pageerror", lambda error: events.append(error.message))
    page.on("dialog", lambda dialog: events.append(dialog.dismiss() or "a dialog"))

    def opened(html):
        report.write_text(html, encoding="utf-8")
        page.goto(report.as_uri())
        return page

    yield opened
    page.close()
    assert events == [report.as_uri()]


@pytest.fixture
def page(visit, render):
    return visit(render("html", FINDINGS))


def scanned(repo, *options):
    return repo.run("--format=html", "--select=2", *options).stdout


def expect_places(page, places):
    expect(page.locator(".finding .place")).to_have_text(places)


def test_the_headline_figures(page):
    expect(page.locator(".figure .value")).to_have_text(["1", "3", "1", "2.0", "3", "0"])


def test_filter_by_level(page):
    expect_places(page, AT_FIRST)
    page.get_by_label("Warnings").uncheck()
    page.get_by_label("Hints").check()
    expect_places(page, ["shop/cart.py:1", "tools/load.py:1"])
    expect(page.locator("#count")).to_have_text("2 of 5 findings")


@pytest.mark.parametrize(("findings", "hints"), [(FINDINGS, True), (FINDINGS[-1:], False)])
def test_hints_show_when_asked_for_or_when_there_is_nothing_else(visit, render, findings, hints):
    expect(visit(render("html", findings, hints=hints)).locator(".finding")).to_have_count(len(findings))


def test_filter_by_item(page):
    item = page.get_by_role("button", name="Arrow code")
    item.click()
    expect_places(page, ["shop/Tax.py:1"])
    item.click()
    expect_places(page, AT_FIRST)


def test_filter_by_path_redraws_the_map_too(page):
    page.get_by_label("Filter by path").fill("TAX")
    expect_places(page, ["shop/Tax.py:1"])
    expect(page.locator(".tile .label")).to_have_text(["Tax.py"])


def test_reset_undoes_filters_that_match_nothing(page):
    page.get_by_role("button", name="Arrow code").click()
    page.get_by_label("shop/Tax.py: 1 finding").click()
    page.get_by_label("Filter by path").fill("cart")
    expect(page.locator(".finding, .tile")).to_have_count(0)
    page.get_by_role("button", name="Reset").click()
    expect_places(page, AT_FIRST)


def test_a_folder_zooms_in_and_the_trail_out(page):
    page.get_by_label("shop/: 3 findings, worst level error").locator(".label").click()
    expect_places(page, AT_FIRST[:3])
    page.get_by_role("button", name="all files").click()
    expect_places(page, AT_FIRST)


def test_the_map_works_by_keyboard(page):
    page.locator("#treemap button").first.focus()
    page.keyboard.press("End")
    page.keyboard.press("Enter")
    expect_places(page, ["shopping.py:1"])


def test_tiles_share_the_map_by_their_counts(visit, render):
    counts = [13, 8, 5, 3, 2, 1, 1]
    findings = [finding(path=f"{name}.py") for name, count in enumerate(counts) for _ in range(count)]
    page = visit(render("html", findings))
    measure = "(nodes) => nodes.map((node) => node.getBoundingClientRect().toJSON())"
    whole, *tiles = page.locator("#treemap, .tile").evaluate_all(measure)
    shares = [tile["width"] * tile["height"] / (whole["width"] * whole["height"]) for tile in tiles]
    assert shares == pytest.approx([count / sum(counts) for count in counts], rel=0.01)
    for one, other in combinations(tiles, 2):
        across = min(one["right"], other["right"]) - max(one["left"], other["left"])
        down = min(one["bottom"], other["bottom"]) - max(one["top"], other["top"])
        assert min(across, down) < 1


def test_clones_stand_side_by_side_with_differences_marked(repo, visit):
    repo.commit({"a.py": parser()}).write({"b.py": parser("cents", "raw"), "c.py": TWO_WAYS})
    page = visit(scanned(repo))
    page.get_by_label("Clones only").check()
    expect_places(page, ["b.py:1"])
    expect(page.locator(".comparison th")).to_have_text(["Copy b.py:1", "Original a.py:1"])
    expect(page.locator("mark")).to_have_text(["cents", "raw", "parse_amount", "text", "raw", "text"])
    copy, original = (page.locator(".source").nth(side).bounding_box() for side in (0, 1))
    assert copy["y"] == original["y"]
    assert copy["x"] + copy["width"] <= original["x"]


def test_the_excerpt_is_of_the_version_that_was_scanned(repo, visit):
    repo.write({"a.py": TWO_WAYS}).git("add", "a.py")
    page = visit(scanned(repo.write({"a.py": "rate = 5\n"}), "--staged"))
    expect(page.locator(".source")).to_have_text([TWO_WAYS.strip()])


def test_hostile_names_and_code_stay_text(repo, visit):
    page = visit(scanned(repo.write(HOSTILE_FILES), "--all"))
    page.locator(".finding summary").last.click()
    page.locator("#skipped summary").click()
    expect(page.locator(".listing").first).to_contain_text("</script><!-- <img src=x")
    expect(page.locator(".listing").last).to_contain_text(r"<script>alert(1)</script>\x1b[2J")
    page.locator(".tile").first.click()
    for part in (".place", "#trail", "#skipped"):
        expect(page.locator(part).first).to_contain_text(printable(HOSTILE_NAME))
    expect(page.locator("img")).to_have_count(0)
    expect(page.locator("script")).to_have_count(2)


def test_a_hostile_name_for_the_root_stays_text(repo, visit):
    page = visit(scanned(repo.write({"<img src=x>/a.py": TWO_WAYS}), "--all", "--root=<img src=x>"))
    expect(page.locator("h1")).to_have_text("<img src=x>")


def test_thousands_of_findings_are_drawn_a_batch_at_a_time(visit, render):
    page = visit(render("html", [finding(path=f"{number % 40}/{number % 900}.py") for number in range(5000)]))
    expect(page.locator(".finding")).to_have_count(50)
    page.get_by_role("button", name="Show more (4,950 left)").click()
    expect(page.locator(".finding")).to_have_count(100)


def test_a_failed_scan_does_not_read_as_clean(visit, render):
    page = visit(render("html", skipped=[Skipped("<b>.py", "its parser crashed", failed=True)]))
    expect(page.locator(".alert")).to_contain_text("<b>.py: its parser crashed")
    expect(page.locator(".verdict")).to_contain_text("The scan is incomplete.")


def test_a_phone_needs_no_sideways_scrolling(page):
    page.set_viewport_size({"width": 360, "height": 700})
    expect(page.locator("html")).to_have_js_property("scrollWidth", 360)


def test_the_theme_switches(page):
    page.get_by_role("button", name="Light / dark").click()
    expect(page.locator("body")).to_have_css("background-color", "rgb(14, 17, 22)")
