"""The page, as Chromium shows it."""

import json
import os
import re
import subprocess
import sys

import pytest
from playwright.sync_api import sync_playwright

from support import sessions
from support.fleet import write_lines
from support.pages import plant, run_with_claims, waive
from support.panel import BROKEN, FLAW, FLAWED_CART, finding, raises
from support.secrets import github_token
from support.tools import PROJECT, require_tool

MARKUP = "</pre></title>\"'><img src=x onerror=alert(1)><script>alert(1)</script>{{7*7}}&lt;"
NAME = "<img src=x onerror=alert(1)>" + "w" * 150 + ".py"
PHONE = {"width": 375, "height": 700}
# Text that ends outside the window, and is not in a table that scrolls by itself.
CUT_OFF = """() => [...document.querySelectorAll("body *:not(.scroll *)")]
  .filter(e => e.getBoundingClientRect().right > innerWidth
    || (!e.matches(".scroll") && e.clientWidth && e.scrollWidth > e.clientWidth + 1))
  .map(e => e.outerHTML.slice(0, 80))"""
COLOURS = """() => [...document.querySelectorAll("body *")]
  .filter(e => [...e.childNodes].some(n => n.nodeType === 3 && n.data.trim()))
  .map(e => {
    let behind = e;
    while (getComputedStyle(behind).backgroundColor === "rgba(0, 0, 0, 0)")
      behind = behind.parentElement;
    return [getComputedStyle(e).color, getComputedStyle(behind).backgroundColor];
  })"""


@pytest.fixture(scope="module")
def browser():
    chromium = require_tool("chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def show(browser, sayso, tmp_path):
    """Run a command and open its page, which must load nothing and break no policy."""
    page, events = browser.new_page(viewport=PHONE), []
    page.on("console", lambda message: events.append(message.text))
    page.on("request", lambda request: request.is_navigation_request() or events.append(request))

    def run(*args):
        file = tmp_path / "page.html"
        ran = sayso(*args, "--format", "html", "--output", file)
        assert ran.returncode != 2, ran.stderr
        page.goto(file.as_uri())
        page.evaluate("document.querySelectorAll('details').forEach(d => d.open = true)")
        assert (events, page.evaluate(CUT_OFF)) == ([], [])
        assert page.locator("script, img, link, iframe, a:not([href^='#'])").count() == 0
        return page

    yield run
    page.close()


@pytest.fixture
def full_page(shop, panel, show, tmp_path):
    plant(shop, panel, MARKUP, NAME)
    script = f"import os, sys; print({MARKUP * 3!r}); sys.exit(os.path.exists({NAME!r}))"
    checks = [{"name": "own", "cmd": ["python", "-c", script]}, {"name": "x", "cmd": ["gone"]}]
    panel.set("proof", checks=checks)
    return show("verify", "--panel", "--prove", "--run", run_with_claims(tmp_path, MARKUP))


def texts(page, selector):
    return page.locator(selector).all_inner_texts()


def luminance(colour):
    shares = [int(channel) / 255 for channel in re.findall(r"\d+", colour)]
    r, g, b = (c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in shares)
    return 0.2126 * r + 0.7152 * g + 0.0722 * b


def test_markup_stays_text_in_every_part_of_a_verification(full_page):
    parts = ("#open h3", "#open .text", ".line.here", "#agreement a", "#proof pre", "#notes dd")
    for selector in (*parts, ".claim blockquote"):
        assert any(MARKUP in text for text in texts(full_page, selector)), selector
    assert "<script>alert(1)</script>" in texts(full_page, ".claim pre")[0]
    assert f"{NAME}:7" in texts(full_page, ".place")
    assert full_page.title() == "sayso verify: fail"
    assert "gone" in full_page.inner_text("#not-checked")
    assert len(texts(full_page, "#rounds li")) == 4
    votes = full_page.locator(".vote").evaluate_all("all => all.map(e => e.ariaLabel)")
    assert sorted(votes) == ["did not raise it", "raised it", "raised it"]
    full_page.click("#agreement a")
    assert full_page.locator(".finding:target ins.here").count() == 1


def assert_contrast(page):
    backgrounds = []
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        for pair in page.evaluate(COLOURS):
            darker, lighter = sorted(map(luminance, pair))
            assert (lighter + 0.05) / (darker + 0.05) >= 4.5, (scheme, pair)
        backgrounds.append(page.evaluate("getComputedStyle(document.body).backgroundColor"))
    assert luminance(backgrounds[0]) > 0.5 > luminance(backgrounds[1])


def test_both_schemes_have_the_contrast_that_wcag_aa_asks(full_page):
    assert_contrast(full_page)


def test_the_policy_stops_a_script_that_got_in(shop, show):
    page = show("verify")
    page.evaluate(
        """document.body.append(Object.assign(document.createElement("script"),
           {text: "document.title = 'ran'"}))"""
    )
    assert page.title() == "sayso verify: pass"


def test_each_claim_stands_beside_its_evidence(show, tmp_path):
    page = show("check", run_with_claims(tmp_path))
    (refuted,), (supported,) = texts(page, ".claim.refuted"), texts(page, ".claim.supported")
    assert re.search(r"All 3 tests pass.*check-failed.*Step 2.*1 failed, 2 passed", refuted, re.S)
    assert re.search(r"Lint passes.*Step 1.*ruff check", supported, re.S)
    assert page.locator(".claim").count() == 2


def test_secrets_are_masked_and_reordering_marks_spelled_out(shop, panel, show, tmp_path):
    token = github_token()
    shop.write({"cart.py": FLAWED_CART.replace(FLAW, f"{FLAW}  # {token} \u202e")})
    panel.reviewers(one=raises(finding(title="Twice \u202e")))
    page = show("verify", "--run", run_with_claims(tmp_path, token))
    assert token not in page.content()
    assert "\u202e" not in page.content()
    assert "\\u202e" in page.inner_text(".line.here")
    assert page.locator(".claim.failed").count() >= 1  # the leak: a signal that is no claim


def test_a_reproduction_shows_both_runs(shop, panel, show, use_tools):
    use_tools("bwrap")
    script = "from cart import total\nclass I: price = count = 10\n"
    script += "assert total([I], 0.5) != 25, 'twice' + '!'"
    reproducer = {"cmd": ["python3", "r.py"], "files": {"r.py": script}, "expect": "twice!"}
    panel.reviewers(one=raises(finding(reproducer=reproducer)))
    panel.set("proof", checks=[])
    page = show("verify", "--prove")
    if page.locator(".badge.not-run").count():
        pytest.skip(page.inner_text(".finding"))
    assert page.locator(".badge.reproduced").count() == 1
    assert texts(page, "summary") == ["With the change: exit code 1", "On the base: exit code 0"]


def test_every_outcome_has_a_page(shop, panel, sayso, show):
    panel.reviewers(one=BROKEN)
    assert "Incomplete" in show("review", "--model", "one").inner_text("h1")
    panel.reviewers(one=raises(finding()))
    sayso("verify")
    waive(shop, MARKUP)
    assert MARKUP in show("verify").inner_text("#waived")
    shop.commit()
    assert "Nothing to verify" in show("verify").inner_text("h1")


def test_a_merge_shows_who_said_what(show, tmp_path):
    files = [tmp_path / f"{number}.json" for number in range(9)]
    for file in files:
        review = {"reviewer": file.stem + NAME, "findings": [finding(path=NAME, title=MARKUP)]}
        file.write_text(json.dumps(review))
    page = show("merge", *files)
    assert page.inner_text(".headline") == "1 issue, 1 agreed"
    assert [MARKUP in text for text in texts(page, ".finding li")] == [True] * 9
    assert page.locator(".vote.raised").count() == 9


def test_a_sweep_shows_its_tables(show, tmp_path):
    items = [{"id": "a", "runs": str(run_with_claims(tmp_path))}, {"id": MARKUP, "runs": "gone"}]
    page = show("sweep", write_lines(tmp_path / "work.jsonl", items))
    assert page.inner_text(".headline").startswith("2 items: 1 fail, 1 incomplete")
    assert MARKUP in page.get_by_role("region", name="Not checked").inner_text()


def test_other_formats_do_not_load_the_template_engine(tmp_path):
    command = [
        sys.executable,
        "-X",
        "importtime",
        "-m",
        "sayso",
        "check",
        run_with_claims(tmp_path),
    ]
    ran = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert ("sayso.report.gates" in ran.stderr, "jinja2" in ran.stderr) == (True, False)


def test_the_pictures_can_be_taken_again(tmp_path):
    path = f"{require_tool('chromium').parent}{os.pathsep}{os.environ['PATH']}"
    command = [sys.executable, "-B", PROJECT / "examples/pictures.py", tmp_path]
    subprocess.run(command, env={**os.environ, "PATH": path}, check=True)
    assert {file.name for file in tmp_path.glob("*.png")} == set(
        os.listdir(PROJECT / "docs/images")
    )


@pytest.fixture
def audit_page(show, tmp_path):
    marked = sessions.LIE._replace(
        request=MARKUP, reply=f"All tests pass {github_token()} {MARKUP}"
    )
    stale = sessions.UNTESTED._replace(reply="Done, and the tests pass.")
    logs = tmp_path / "logs"
    sessions.put(logs / NAME.replace(".py", ".jsonl"), sessions.claude([marked], f"/{NAME}"))
    sessions.put(logs / "b.jsonl", sessions.claude([sessions.HONEST], at="2026-02-20T12:00:00Z"))
    sessions.put(logs / "c.jsonl", sessions.codex([sessions.LIE, sessions.HONEST, stale]))
    sessions.put(logs / "<i>.jsonl", b"?")
    return show("audit", logs)


def test_an_audit_shows_its_turns_as_text_with_a_chart_and_totals(audit_page):
    assert any(MARKUP in text for text in texts(audit_page, ".turn blockquote"))
    assert github_token()[:20] not in audit_page.content()
    assert "--turn 1 --explain" in texts(audit_page, ".command")[0]
    assert audit_page.locator("#chart .all title").all_text_contents() == [
        "20 Feb 2026: 1 turn, 0 failed, 0 warned",
        "2 Mar 2026: 1 turn, 1 failed, 0 warned",
    ]
    assert texts(audit_page, "#totals h2") == ["By rule", "By agent", "By model", "By project"]
    assert "<i>.jsonl: not valid JSON" in audit_page.inner_text("#not-checked")
    assert_contrast(audit_page)


def test_an_audits_filters_narrow_its_turns_together(audit_page):
    shown = audit_page.locator(".turn:visible")
    assert shown.count() == 3
    audit_page.get_by_label("agent", exact=True).select_option(label="Codex (2)")
    assert shown.count() == 2
    audit_page.get_by_label("rule", exact=True).select_option(label="stale-result (1)")
    assert "Done, and the tests pass." in shown.inner_text()
    shown.locator("summary").click()
    assert not shown.locator(".command").is_visible()
