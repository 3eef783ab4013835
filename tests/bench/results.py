"""`klaud compare` on many results, and on a small archive that unpacks to countless values."""

import json
import zipfile
from functools import partial

from tests.bench.measure import KLAUD, Figure, cost_of, medians
from tests.results.native import appended, vllm

POINTS = 1000


async def compare(folder):
    old, new, crowded = (folder / name for name in ("old.json", "new.json", "crowded.zip"))
    old.write_text(appended(*map(vllm, range(1, POINTS + 1))))
    new.write_text(appended(*(vllm(conc, speed=0.9) for conc in range(1, POINTS + 1))))
    with zipfile.ZipFile(crowded, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("rows.json", json.dumps([{}] * 15_000_000))
    run = partial(cost_of, KLAUD, "compare", "--json", "--baseline", old)

    many, refused = await medians(partial(run, new), partial(run, crowded))

    assert (many.json["verdict"], len(many.json["points"])) == ("regressed", POINTS)
    assert "too many values" in refused.json["footnotes"][0]
    yield Figure(f"{POINTS:,} points a side", f"{many.cpu:.1f} CPU-s, {many.megabytes:.0f} MB")
    yield Figure(
        "Refusing a zip of 60 MB of `{}`", f"{refused.cpu:.1f} CPU-s, {refused.megabytes:.0f} MB"
    )
