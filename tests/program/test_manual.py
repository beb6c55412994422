"""Runs the examples in the manual as written, and checks links."""

import re
import runpy

import pytest
from harness import DEVICE, ROOT, result_of, shell


def blocks_of(page, kind):
    return re.findall(f"```{kind}\n(.*?)```", (ROOT / "docs" / page).read_text(), re.DOTALL)


@pytest.mark.parametrize("script", blocks_of("commands.md", "sh"), ids=lambda text: text.split()[1])
def test_each_command_finds_something(script, tmp_path):
    assert shell(script, tmp_path).count("index ") == script.count("sluice ")


def test_every_link_in_the_docs_leads_to_a_file_and_a_heading():
    for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:
        for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / path if path else page
            assert target.exists(), f"{page.name}: {path}"
            if anchor:
                headings = re.findall(r"^#+ (.*)", target.read_text().lower(), re.MULTILINE)
                anchors = [re.sub(r"[^\w -]", "", text).replace(" ", "-") for text in headings]
                assert anchor in anchors, f"{page.name}: {path}#{anchor}"


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    return tmp_path


def run_session(page, folder):
    """Runs the page's commands, which must print what it shows. Returns how many there are."""
    steps = re.findall(r"\$ (.*)\n([^$]*)", "".join(blocks_of(page, "console")))
    assert [(command, shell(command, folder)) for command, _ in steps] == steps
    return len(steps)


def test_the_first_functions_print_what_is_shown(folder):
    (folder / "square.c").write_text(blocks_of("functions.md", "c")[0])
    assert run_session("functions.md", folder) == 3


@pytest.mark.parametrize("page", ["commands.md", "create2.md"])
def test_a_page_prints_what_is_shown(page, folder):
    assert run_session(page, folder) == 1


def test_the_tutorial_prints_what_is_shown(folder, monkeypatch):
    assert run_session("tutorial.md", folder) == 3
    monkeypatch.chdir(folder)
    (check,) = blocks_of("tutorial.md", "python")
    exec(check, {})


def test_the_examples_in_the_readme_work(folder):
    _, *sessions = blocks_of("../README.md", "console")  # The first needs a GPU.
    assert len(sessions) == 2
    for session in sessions:
        command, _, shown = session.removeprefix("$ ").partition("\n")
        assert shell(command, folder) == shown
    assert "registers" in shell(blocks_of("../README.md", "sh")[-1], folder)


def test_the_chart_and_the_readme_have_the_measured_rates():
    script = runpy.run_path(ROOT / "benchmarks" / "draw_peers.py")
    page = (ROOT / "docs" / "performance.md").read_text()
    labels = sorted(map(script["label_of"], script["comparisons_in"](page)))
    assert ", ".join(labels).encode("latin-1") in (ROOT / "docs" / "peers.png").read_bytes()
    headlines = dict(script["rows_under"]("Speed", (ROOT / "README.md").read_text()))
    rates = {row[0]: row[2] for row in script["rows_under"]("Rates", page)}
    assert headlines == {work: rates[work] for work in headlines} != {}


@pytest.mark.parametrize("name", ["speck_counts", "xtea", "chacha20", "sha256", "aes_table"])
def test_a_benchmarks_function_has_its_known_hit(name):
    path = ROOT / "benchmarks" / f"{name}.c"
    known = int(re.findall(r"--expect (\w+)", path.read_text())[0], 0)
    result = result_of("run", path, "--start", known - 50, "--count", 100, "--all", "-d", DEVICE)
    assert [int(hit["index"]) for hit in result["hits"]] == [known]


def test_the_shards_in_the_manual_add_up(folder):
    (script,) = blocks_of("experiments.md", "sh")
    first, second, total = map(int, re.findall(r"hits +(\d+)", shell(script, folder)))
    assert total == first + second > 0
