from klaud.images.reference import Image
from klaud.sandbox.job import fresh_job
from tests.bench.fleet import fleet_of, staged_fleet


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


async def test_a_pass_pulls_only_the_images_of_a_bump_that_it_can_open():
    pulled = set()

    async def witness(request, reply):
        if request.method == "GET" and request.match_info.get("kind") == "manifests":
            pulled.add(request.match_info["name"])

    async with staged_fleet(fleet_of(20), open_bumps=1) as story:
        story.world.witness = witness
        [opened] = (await story.tick()).turns
        repositories = {Image.parse(one.image).path for one in story.world.families.values()}

    assert len(repositories) > 1
    assert pulled == {Image.parse(opened.record.family.image).path}
