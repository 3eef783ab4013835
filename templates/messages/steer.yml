help:
  en: |-
    Start a line with a command. Commands need write access.

    | On a pull request | |
    |---|---|
    | `/klaud status` | Say where this bump stands |
    | `/klaud retry` | Rerun failed jobs now, sweep a regression again, or reopen a closed bump |
    | `/klaud accept` | Accept a regression |
    | `/klaud control` | Run the old image, to compare on today's cluster |
    | `/klaud bisect` | Find the first bad image |
    | `/klaud stop`, `/klaud resume` | Cancel the runs and wait, or continue |
    | `/klaud rebase` | Update the branch from the default branch |
    | `/klaud ignore [VERSION]` | Stop bumping this family, or skip one version |
    | `/klaud allow-push` | Let klaud push repairs and the changelog entry to your branch |

    | On the dashboard | |
    |---|---|
    | `/klaud status [FAMILY]` | Say where klaud, or a family, stands |
    | `/klaud bump FAMILY [IMAGE]` | Bump this family next |
    | `/klaud ignore FAMILY [VERSION]` | Stop bumping this family, or skip one version |
    | `/klaud release FAMILY` | Lift its holds, and undo `ignore` |
    | `/klaud pause`, `/klaud resume` | Start nothing new, or continue |

    `FAMILY` may be a glob, such as `*-b200-*`.
  zh: |-
    请将指令写在行首。使用指令需要仓库的写权限。

    | 在 PR 中 | |
    |---|---|
    | `/klaud status` | 查看此更新的状态 |
    | `/klaud retry` | 立即重跑失败的任务；性能回退时重新运行 sweep；已关闭的更新则重新发起 |
    | `/klaud accept` | 接受性能回退 |
    | `/klaud control` | 用旧镜像做对照运行，在当前集群上比较 |
    | `/klaud bisect` | 二分查找第一个有问题的镜像 |
    | `/klaud stop`、`/klaud resume` | 取消运行并等待；继续 |
    | `/klaud rebase` | 将分支同步到最新的默认分支 |
    | `/klaud ignore [VERSION]` | 不再更新该配置族，或只跳过某个版本 |
    | `/klaud allow-push` | 允许 klaud 向你的分支推送修复和变更日志 |

    | 在看板中 | |
    |---|---|
    | `/klaud status [FAMILY]` | 查看 klaud 或某个配置族的状态 |
    | `/klaud bump FAMILY [IMAGE]` | 优先更新该配置族 |
    | `/klaud ignore FAMILY [VERSION]` | 不再更新该配置族，或只跳过某个版本 |
    | `/klaud release FAMILY` | 解除暂缓，并撤销 `ignore` |
    | `/klaud pause`、`/klaud resume` | 不再启动新的运行；恢复 |

    `FAMILY` 可以使用通配符，例如 `*-b200-*`。
in-reply:
  en: In reply to this comment
  zh: 回复此评论
both:
  en: '{first} {second}'
  zh: '{first}{second}'
no-access:
  en: Commands need write access, which {login} does not have. Nothing was done.
  zh: 使用指令需要写权限，而 {login} 没有该权限，因此未执行任何操作。
too-many:
  en: One comment may hold at most {most} commands. Nothing was done.
  zh: 一条评论最多包含 {most} 条指令，因此未执行任何操作。
unknown:
  en: There is no command "{verb}".
  zh: 没有“{verb}”这条指令。
mistyped:
  en: There is no command "{verb}". Did you mean `/klaud {near}`?
  zh: 没有“{verb}”这条指令。你是想输入 `/klaud {near}` 吗？
not-here:
  en: '`/klaud {verb}` works only on a pull request.'
  zh: '`/klaud {verb}` 只能在 PR 中使用。'
on-dashboard:
  en: '`/klaud {verb}` works only on the dashboard issue.'
  zh: '`/klaud {verb}` 只能在看板 issue 中使用。'
arguments:
  en: '`/klaud {verb}` takes no arguments, so nothing was done. Put any remark on a line of its own.'
  zh: '`/klaud {verb}` 不接受参数，因此未执行。如需附加说明，请另起一行。'
stopping:
  en: Stopping. klaud cancels the runs and keeps the results of finished jobs. Comment `/klaud resume` to continue.
  zh: 正在停止：klaud 将取消运行，并保留已完成任务的结果。评论 `/klaud resume` 可继续。
not-running:
  en: Nothing is running, so there is nothing to stop.
  zh: 当前没有可停止的运行。
resuming:
  en: klaud continues from where it stopped.
  zh: 将从停止处继续。
not-stopped:
  en: This bump is not stopped.
  zh: 此更新并未停止。
retrying:
  en: klaud will rerun the failed jobs as soon as the run has ended and the cluster has room.
  zh: 运行结束且集群有空闲后，将立即重跑失败的任务。
sweeping-again:
  en: klaud will run the full sweep again.
  zh: 将重新运行完整 sweep。
nothing-to-retry:
  en: There is no failed run to retry.
  zh: 没有可重试的失败运行。
rebasing:
  en: klaud will update the branch from the default branch as soon as no run needs the current commit.
  zh: 将在不影响运行的前提下，尽快把分支同步到最新的默认分支。
rebase-later:
  en: klaud will update the branch when you comment `/klaud resume`. An unfinished run then starts from the beginning.
  zh: 将在 `/klaud resume` 时把分支同步到最新的默认分支，未完成的运行届时会从头开始。
afresh:
  en: The branch is being updated, so the interrupted run starts from the beginning on the new commit.
  zh: 由于分支需要同步，中断的运行将在新的提交上从头开始。
up-to-date:
  en: The branch is up to date.
  zh: 分支已是最新。
their-branch:
  en: klaud does not rebase or merge into your branch. Once you have updated it, klaud tests the new commit.
  zh: klaud 不会对你的分支做变基或合并。你更新分支后，它会测试新的提交。
own-branch:
  en: This is klaud's own branch, so it needs no permission to push.
  zh: 这是 klaud 自己的分支，推送无需授权。
may-push:
  en: klaud may now push repairs and the changelog entry to this branch.
  zh: klaud 现在可以向此分支推送修复和变更日志。
accepted:
  en: The regression is accepted.
  zh: 已接受此性能回退。
nothing-to-accept:
  en: There is no regression to accept.
  zh: 没有需要接受的性能回退。
closing:
  en: Closing this pull request.
  zh: 即将关闭此 PR。
letting-go:
  en: klaud leaves this pull request alone until its next push, or `/klaud retry`.
  zh: 在下一次推送或 `/klaud retry` 之前，klaud 不再处理此 PR。
ignoring:
  en: klaud will not bump {family} until you comment `/klaud release FAMILY` on the dashboard.
  zh: 在看板中评论 `/klaud release FAMILY` 之前，klaud 不再更新 {family}。
goes-on:
  en: 'Pull request #{pr} stays open unless you close it.'
  zh: 'PR #{pr} 仍会继续，除非将其关闭。'
ignored:
  en: '{login} told klaud to ignore it.'
  zh: '{login} 已要求 klaud 忽略。'
handed-off:
  en: This pull request was handed off. `/klaud resume` gives it back to klaud.
  zh: 此 PR 已交由维护者处理。可用 `/klaud resume` 交还给 klaud。
moved:
  en: Someone has pushed to this branch, so klaud has stopped working on it. Add the {label} label to have the new commit tested.
  zh: 有人向此分支推送了提交，klaud 已不再处理。加上 {label} 标签后，klaud 会测试新的提交。
ended:
  en: This bump has ended. `/klaud retry` tries it again in a new pull request.
  zh: 此更新已结束。评论 `/klaud retry` 可在新的 PR 中重试。
merged:
  en: This pull request is merged, so nothing was done.
  zh: 此 PR 已合并，因此未执行任何操作。
still-ending:
  en: klaud is finishing with this pull request. Ask again once its report is complete.
  zh: klaud 正在收尾。请在报告完成后再试。
pin-changed:
  en: The default branch has since changed this family's image or removed the family, so nothing was done.
  zh: 默认分支已更换该配置族的镜像或移除了该配置族，因此未执行。
not-adopted:
  en: klaud is not working on this pull request. The {label} label asks it to test an open image bump.
  zh: klaud 并未处理此 PR。给未关闭的镜像更新 PR 加上 {label} 标签，即可让它测试。
looking-again:
  en: klaud takes this pull request up again.
  zh: klaud 将重新处理此 PR。
fork:
  en: klaud runs nothing for a fork. The {label} label still explains failed runs.
  zh: klaud 不会为 fork 运行任何任务。仍可通过 {label} 标签分析失败的运行。
other-base:
  en: klaud tests only pull requests into {branch}.
  zh: klaud 只测试合入 {branch} 的 PR。
not-one-bump:
  en: klaud tests only pull requests that change one family's image, and this one changes {count}. The {label} label still explains failed runs.
  zh: klaud 只测试修改单个配置族镜像的 PR，而此 PR 修改了 {count} 个。仍可通过 {label} 标签分析失败的运行。
half-bumped:
  en: '{file} still names the old image, so a run would not test the new one. klaud looks again after your next push.'
  zh: '{file} 中仍是旧镜像，此时运行无法测试新镜像。你再次推送后，klaud 会重新检查。'
more-changes:
  en: This pull request changes more than the image, in {count} {count:file|files} such as {file}. klaud tests all of it together, so a failure or a slowdown may not come from the image.
  zh: 此 PR 除镜像外还有其他改动（涉及 {count} 个文件，如 {file}）。klaud 测试的是整个 PR，因此失败或与基线的差异未必由镜像引起。
how-to-ask:
  en: Then comment `/klaud retry` here.
  zh: 届时在此评论 `/klaud retry` 即可。
unreadable:
  en: 'klaud cannot read this branch''s config: {error}'
  zh: klaud 无法读取此分支的配置：{error}
paused:
  en: Paused. klaud still follows the runs under way, and starts nothing new until `/klaud resume`.
  zh: 已暂停。klaud 仍会跟踪进行中的运行，但在 `/klaud resume` 之前不会启动新的运行。
unpaused:
  en: klaud is no longer paused.
  zh: klaud 已恢复工作。
no-family:
  en: No family on the default branch matches {family}.
  zh: 默认分支中没有与 {family} 匹配的配置族。
mistyped-family:
  en: No family on the default branch matches {family}. Did you mean {near}?
  zh: 默认分支中没有与 {family} 匹配的配置族。你是指 {near} 吗？
released:
  en: klaud no longer holds or ignores {family}.
  zh: 已解除对 {family} 的暂缓和忽略。
no-target:
  en: klaud has no newer image for {family}. {why} To choose one, comment `/klaud bump FAMILY IMAGE`.
  zh: klaud 没有可供 {family} 更新的镜像。{why}如需指定，请评论 `/klaud bump FAMILY IMAGE`。
not-an-image:
  en: '{image} is not an image reference with a tag.'
  zh: '{image} 不是带标签的镜像引用。'
no-image:
  en: The registry has no {image}.
  zh: 镜像仓库中没有 {image}。
same-image:
  en: It has that image already.
  zh: 已在使用该镜像。
requested:
  en: '{family} is next in line, and will be bumped to {image}.'
  zh: '{family} 已排到队首，将更新至 {image}。'
busy:
  en: 'klaud is working on {family} in #{pr}. Close that pull request first.'
  zh: 'klaud 正在 #{pr} 中处理 {family}。请先关闭该 PR。'
selected:
  en: klaud is already preparing a bump of {family} to {image}. Ask again once that has ended.
  zh: klaud 正在准备将 {family} 更新至 {image}。请在其结束后再试。
edited:
  en: 'Pull request #{pr} edits this family.'
  zh: 'PR #{pr} 正在修改该配置族。'
claimed-pull:
  en: 'Another bot has claimed this family in #{pr}.'
  zh: '另一个机器人已在 #{pr} 中认领该配置族。'
claimed-branch:
  en: Another bot has claimed this family with the branch {branch}.
  zh: 另一个机器人已通过分支 {branch} 认领该配置族。
reading-pulls:
  en: klaud is still reading the open pull requests, to see which families they edit.
  zh: klaud 仍在读取未关闭的 PR，以确认它们修改了哪些配置族。
stall-limit:
  en: '{stall} If it is still running at {at}, klaud cancels the run once its healthy jobs have ended.'
  zh: '{stall}若到 {at} 仍未结束，klaud 会在其他正常任务结束后取消该运行。'
no-doubt:
  en: This bump is validated, so there is nothing to look into.
  zh: 此更新已验证通过，无需排查。
control:
  en: klaud will run the old image, {image}, to compare it with the new one on today's cluster. If it cannot, the verdict will say why.
  zh: klaud 将用旧镜像 {image} 做对照运行，在当前集群上与新镜像比较。若无法运行，结论中会说明原因。
bisect:
  en: klaud will search the images between the old one and the new one for the first bad one.
  zh: klaud 将在新旧镜像之间做二分查找，定位第一个有问题的镜像。
bisect-if-bad:
  en: If the new image proves to be broken or slower, klaud will search for the first bad image.
  zh: 如果确认新镜像无法运行或性能回退，klaud 将二分查找第一个有问题的镜像。
bisect-under-way:
  en: klaud is already searching for the first bad image.
  zh: klaud 已在二分查找第一个有问题的镜像。
bisected:
  en: The search is over. Its result is in this thread.
  zh: 二分查找已结束，结果见本 PR 的评论。
usage:
  en: 'Nothing was done. Write it as: /klaud {verb} {usage}'
  zh: 未执行。正确的写法是：/klaud {verb} {usage}
not-a-version:
  en: '"{word}" is not a version or a tag, so nothing was done. Put any remark on a line of its own.'
  zh: “{word}”不是版本号或标签，因此未执行。如需附加说明，请另起一行。
on-dashboard-at:
  en: '`/klaud {verb}` works only on the dashboard, #{number}.'
  zh: '`/klaud {verb}` 只能在看板 #{number} 中使用。'
too-wide:
  en: That glob matches {count} families, and this command takes at most {most}. Nothing was done.
  zh: 该通配符匹配到 {count} 个配置族，而此指令最多处理 {most} 个，因此未执行。
about:
  en: '{family}: {message}'
  zh: '{family}：{message}'
and-others:
  en: '{names} and {count} more'
  zh: '{names} 及另外 {count} 个配置族'
in-pull:
  en: '{state} See #{pr}.'
  zh: '{state}详见 #{pr}。'
next-image:
  en: Its next image is {image}. {why}
  zh: 下一个镜像是 {image}。{why}
starts-now:
  en: Its bump can start now.
  zh: 现在即可开始更新。
ignoring-version:
  en: klaud will skip {version} for {family}, and still offer newer images.
  zh: klaud 将为 {family} 跳过 {version}，之后的新镜像不受影响。
control-anew:
  en: klaud opens a new pull request for this image, and runs the old image there too.
  zh: klaud 将为此镜像另开 PR，并在其中用旧镜像做对照运行。
bisect-anew:
  en: klaud opens a new pull request for this image. If it fails again, klaud searches for the first bad image there.
  zh: klaud 将为此镜像另开 PR；如果再次失败，就在其中二分查找第一个有问题的镜像。
not-testing:
  en: klaud is not testing this pull request now. `/klaud retry` starts the test again.
  zh: klaud 目前没有在测试此 PR。评论 `/klaud retry` 可重新开始。
