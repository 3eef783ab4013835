import subprocess

from klaud.records.state import BRANCH


async def test_real_git_reads_what_the_bot_wrote(story):
    git = story.world.git
    git.mirrored = True
    await story.until_ended(every=60)
    story.world.pulls.merge(story.pull)
    await story.tick(1)

    def real(*arguments):
        command = ["git", "-C", git.path, *arguments]
        return subprocess.run(command, check=True, capture_output=True, text=True).stdout.split()

    real("fsck", "--strict")
    assert real("branch", "--format=%(refname:short)") == [BRANCH, "main"]
    assert real("ls-tree", "-r", "--name-only", BRANCH) == sorted(git.listing(git.head(BRANCH)))
    assert real("diff", "--name-only", "main~", "main") == list(story.record.files)
