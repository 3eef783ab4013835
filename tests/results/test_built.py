import pytest

from klaud.images.reference import Image
from klaud.results.built import built_in

BASE, NEW = "sha256:" + "b" * 64, "sha256:" + "c" * 64
OURS = "registry.example.org/team/server"
PULLING = f"#5 [1/3] FROM docker.io/vllm/vllm-openai:v0.28.0@{BASE}\n#5 {BASE} 2kB / 2kB done\n"
LOGS = {
    "buildx": (f"#9 pushing manifest for {OURS}:pr-7@{NEW} 0.8s done", f"{OURS}@{NEW}"),
    "metadata": (f'"containerimage.digest": "{NEW}",\n"image.name": "{OURS}:a"', f"{OURS}@{NEW}"),
    "docker push": (
        f"The push refers to repository [{OURS}]\npr-7: digest: {NEW} size: 528",
        f"{OURS}@{NEW}",
    ),
    "kaniko": (f"INFO[0042] Pushed {OURS}@{NEW}", f"{OURS}@{NEW}"),
    "no name": (f'"containerimage.digest": "{NEW}"', NEW),
    "nothing was pushed": (f"Digest: {BASE}\n{BASE}", None),
}


@pytest.mark.parametrize(("text", "expected"), LOGS.values(), ids=LOGS)
def test_a_log_gives_the_pushed_image_and_never_its_base(text, expected):
    base = Image.parse("vllm/vllm-openai:v0.28.0")

    assert built_in(PULLING + text, base, is_log=True) == expected


@pytest.mark.parametrize("text", [NEW, f"{OURS}@{NEW}"])
def test_an_artifact_may_hold_the_digest_alone(text):
    assert built_in(f"\ufeff{text}\r\n", Image.parse("vllm/vllm-openai:v1"), is_log=False) == text
