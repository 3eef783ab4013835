import re
from pathlib import Path
from string import Formatter

import klaud
from klaud.messages import catalogue


def test_every_message_has_both_languages_with_the_same_arguments():
    for key, texts in catalogue().items():
        assert texts.keys() == {"en", "zh"}, key
        en, zh = (
            {field for _, field, _, _ in Formatter().parse(t) if field} for t in texts.values()
        )
        assert en == zh, key


def test_every_message_that_the_code_names_exists():
    source = "".join(p.read_text() for p in Path(klaud.__file__).parent.rglob("*.py"))

    assert set(re.findall(r'\bsay\(\s*"([\w.-]+)"', source)) <= catalogue().keys()
