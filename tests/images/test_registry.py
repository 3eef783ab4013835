from klaud.images.reference import Image
from klaud.sandbox.job import fresh_job


async def test_it_pages_tags_and_reads_digest_platforms_and_labels(story):
    story.world.quirks.page_size = 1
    image = Image.parse("nvcr.io#nvidia/engine:1.1")
    story.world.release("nvcr.io/nvidia/engine:1.0")
    story.world.release(str(image), labels={"commit": "abc"}, environment={"CUDA_VERSION": "13.0"})

    async with fresh_job(story.world) as services:
        registry = services.registry
        details = await registry.details(image)

        assert await registry.tags(image) == ["1.0", "1.1"]
        assert await registry.digest(image) == details.digest
        assert await registry.digest(image.with_tag("gone")) is None
    assert details.architectures == ("amd64", "arm64")
    assert (details.labels["commit"], details.environment) == ("abc", {"CUDA_VERSION": "13.0"})
