import pytest

from klaud.cli.summary import JobSummary
from tests.cli.process import klaud


@pytest.fixture
def page(tmp_path, monkeypatch):
    path = tmp_path / "summary.md"
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(path))
    return path


async def test_a_pass_lists_each_bump_with_its_pull_request(story, page):
    await story.until_running("smoke")
    env = story.world.environment() | {"GITHUB_STEP_SUMMARY": str(page)}

    await klaud("run", cwd=story.world.checkout, env=env)

    link = f"[#101]({story.world.url}/example/benchmarks/pull/101)"
    assert f"| {story.family} | {link} | smoke | 0 | 0 |" in page.read_text()


async def test_a_pass_that_fails_says_why(story, page):
    env = story.world.environment("expired") | {"GITHUB_STEP_SUMMARY": str(page)}

    await klaud("run", cwd=story.world.checkout, env=env)

    assert "## klaud failed\n\nGitHub answered 401" in page.read_text()


def test_a_long_watch_keeps_earlier_text_and_fits_githubs_limit(page):
    page.write_text("Earlier\n")
    summary = JobSummary()

    for number in range(30):
        summary.write_pass(f"pass {number}", [], [f"{number} @all " + "&" * 9000] * 50, "")

    text = page.read_text()
    assert text.startswith("Earlier\n## pass 29\n")
    assert len(text.encode()) < 1 << 20
    assert "@all" not in text
