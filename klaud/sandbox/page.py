"""Writes the demo's pull requests to a folder, as Markdown and as one HTML page."""

from base64 import b64encode
from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path

import jinja2
from markdown_it import MarkdownIt

from klaud.sandbox.demo import Thread


def write_threads(threads: Sequence[Thread], folder: Path) -> list[Path]:
    """Gives the paths of the Markdown and of the page. The page needs no other file."""
    opened = [thread for thread in threads if thread.record.pr]
    sections = [
        "\n\n---\n\n".join([f"# {thread.title}\n\n{thread.body}", *thread.comments])
        for thread in opened
    ]
    notice = (
        "> Simulated: GitHub, the registry and the GPUs are stand-ins. The bot is the real one."
    )
    markdown = "\n\n".join([notice, *(sections or ["No pull request was opened."])]) + "\n"
    template = jinja2.Template(
        (files("klaud.templates") / "thread.html.j2").read_text(encoding="utf-8"), autoescape=True
    )
    html = template.render(threads=opened, to_html=to_html)
    for thread in opened:
        for url, chart in thread.charts.items():
            name = url.partition("?")[0].rpartition("/")[2]
            (folder / name).write_bytes(chart)
            markdown = markdown.replace(url, name)
            html = html.replace(url, f"data:image/svg+xml;base64,{b64encode(chart).decode()}")
    written = {folder / "thread.md": markdown, folder / "thread.html": html}
    for path, text in written.items():
        path.write_text(text, encoding="utf-8")
    return list(written)


def to_html(markdown: str) -> str:
    """As GitHub shows a comment, where every line break counts."""
    parser = MarkdownIt("commonmark", {"breaks": True}).enable(["table", "strikethrough"])
    return str(parser.render(markdown))
