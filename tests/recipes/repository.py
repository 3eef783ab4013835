"""A repository from a few texts."""

from klaud.config.load import parse_settings
from klaud.recipes.files import Fetched
from klaud.recipes.layouts import layout_for


def holding(texts):
    return Fetched(texts, {path: text.encode() for path, text in texts.items()})


def repository(texts, config="preset: inferencex"):
    files = holding(texts)
    layout = layout_for(parse_settings(config), files)
    return layout, files, layout.families(files)
