help:
  en: |-
    Start a line with one of these. They need write access.

    | On a pull request | |
    |---|---|
    | `/klaud retry` | Rerun failed jobs now; sweep a regression again; offer a closed bump again |
    | `/klaud rebase` | Bring the branch up to the default branch |
    | `/klaud stop`, `/klaud resume` | Cancel the runs and wait; go on |
    | `/klaud accept` | Accept a regression |
    | `/klaud ignore` | Close it and stop bumping this family |
    | `/klaud allow-push` | Let klaud push repairs and the changelog entry to your branch |

    | On the dashboard | |
    |---|---|
    | `/klaud bump FAMILY [IMAGE]` | Bump this family next |
    | `/klaud ignore FAMILY`, `/klaud release FAMILY` | Stop bumping it; lift every hold on it |
    | `/klaud pause`, `/klaud resume` | Start nothing new; go on |
  zh: |-
    请将以下指令写在行首。使用指令需要仓库的写权限。

    | 在 PR 中 | |
    |---|---|
    | `/klaud retry` | 立即重跑失败的任务；性能回退时重新扫描；已关闭的更新则重新发起 |
    | `/klaud rebase` | 将分支同步到最新的默认分支 |
    | `/klaud stop`、`/klaud resume` | 取消运行并等待；继续 |
    | `/klaud accept` | 接受性能回退 |
    | `/klaud ignore` | 关闭此 PR，且不再更新该配置族 |
    | `/klaud allow-push` | 允许 klaud 向你的分支推送修复和变更日志 |

    | 在看板中 | |
    |---|---|
    | `/klaud bump FAMILY [IMAGE]` | 优先更新该配置族 |
    | `/klaud ignore FAMILY`、`/klaud release FAMILY` | 不再更新该配置族；解除对它的所有暂缓 |
    | `/klaud pause`、`/klaud resume` | 暂停启动新任务；恢复 |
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
  en: One comment may hold {most} commands. Nothing was done.
  zh: 一条评论最多包含 {most} 条指令，因此未执行任何操作。
unknown:
  en: There is no command "{verb}".
  zh: 没有“{verb}”这条指令。
mistyped:
  en: There is no command "{verb}". Did you mean `/klaud {near}`?
  zh: 没有“{verb}”这条指令。你是想输入 `/klaud {near}` 吗？
not-here:
  en: '`/klaud {verb}` works on a pull request, not here.'
  zh: '`/klaud {verb}` 只能在 PR 中使用。'
on-dashboard:
  en: '`/klaud {verb}` does nothing here. Use the dashboard issue.'
  zh: '`/klaud {verb}` 在此处无效，请到看板 issue 中使用。'
arguments:
  en: The words after `/klaud {verb}` do not fit, so nothing was done. Put any remark on a line of its own.
  zh: '`/klaud {verb}` 的参数不正确，因此未执行任何操作。如需附加说明，请另起一行。'
stopping:
  en: Stopping. The runs are cancelled and finished jobs are kept. `/klaud resume` goes on.
  zh: 正在停止：运行将被取消，已完成的任务会保留。可用 `/klaud resume` 继续。
not-running:
  en: Nothing is running that could be stopped.
  zh: 当前没有可停止的运行。
resuming:
  en: Going on from where it stopped.
  zh: 将从停止处继续。
not-stopped:
  en: This bump is not stopped.
  zh: 此更新并未停止。
retrying:
  en: Failed jobs are rerun as soon as the run has ended and the cluster has room.
  zh: 运行结束且集群有空闲后，将立即重跑失败的任务。
sweeping-again:
  en: The full sweep runs again.
  zh: 将重新运行完整扫描。
nothing-to-retry:
  en: There is no failed run to retry.
  zh: 没有可重试的失败运行。
rebasing:
  en: The branch is brought up to the default branch as soon as that disturbs no run.
  zh: 将在不影响运行的前提下，尽快把分支同步到最新的默认分支。
rebase-later:
  en: The branch is brought up to the default branch on `/klaud resume`. An unfinished run then starts afresh.
  zh: 将在 `/klaud resume` 时把分支同步到最新的默认分支，未完成的运行届时会从头开始。
afresh:
  en: A rebase is due, so a run that was cut short starts afresh on the new head.
  zh: 由于分支需要同步，中断的运行将在新的提交上从头开始。
up-to-date:
  en: The branch is up to date.
  zh: 分支已是最新。
their-branch:
  en: klaud does not rebase or merge into your branch. Once you have, it tests the new head.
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
  en: '{family} gets no more bumps until it is released on the dashboard.'
  zh: 在看板中解除之前，不再更新 {family}。
goes-on:
  en: 'Pull request #{pr} goes on unless you close it.'
  zh: 'PR #{pr} 仍会继续，除非将其关闭。'
ignored:
  en: Ignored by {login} until released.
  zh: 已被 {login} 忽略，直至手动解除。
handed-off:
  en: This pull request was handed off. `/klaud resume` gives it back to klaud.
  zh: 此 PR 已交由维护者处理。可用 `/klaud resume` 交还给 klaud。
moved:
  en: Someone has pushed to this branch. With the {label} label on, klaud tests the new head.
  zh: 有人向此分支推送了提交。加上 {label} 标签后，klaud 会测试新的提交。
ended:
  en: This bump has ended. `/klaud retry` offers it again.
  zh: 此更新已结束。可用 `/klaud retry` 重新发起。
merged:
  en: This pull request is merged, so nothing was done.
  zh: 此 PR 已合并，因此未执行任何操作。
still-ending:
  en: klaud is finishing with this pull request. Ask again once its report is complete.
  zh: klaud 正在收尾。请在报告完成后再试。
pin-changed:
  en: The default branch has since changed or dropped this family's pin.
  zh: 此后默认分支已修改或移除该配置族的镜像。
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
  en: klaud tests a pull request that changes one family's image, and this one changes {count}. The {label} label still explains failed runs.
  zh: klaud 只测试修改单个配置族镜像的 PR，而此 PR 修改了 {count} 个。仍可通过 {label} 标签分析失败的运行。
half-bumped:
  en: '{file} still names the old image, so a run would not test the new one. klaud looks again after your next push.'
  zh: '{file} 中仍是旧镜像，此时运行无法测试新镜像。你再次推送后，klaud 会重新检查。'
more-changes:
  en: This pull request changes more than the image ({count} of its files, such as {file}). klaud tests it as a whole, so a failure or a difference from the baseline may not be the image's doing.
  zh: 此 PR 除镜像外还有其他改动（涉及 {count} 个文件，如 {file}）。klaud 测试的是整个 PR，因此失败或与基线的差异未必由镜像引起。
how-to-ask:
  en: To ask, comment `/klaud retry` here.
  zh: 届时在此评论 `/klaud retry` 即可。
unreadable:
  en: 'klaud cannot read this branch''s config: {error}'
  zh: klaud 无法读取此分支的配置：{error}
paused:
  en: Paused. Runs under way are still followed, and nothing new starts until `/klaud resume`.
  zh: 已暂停。进行中的运行仍会跟踪；在 `/klaud resume` 之前不会启动新任务。
unpaused:
  en: klaud starts work again.
  zh: klaud 已恢复工作。
no-family:
  en: The default branch has no family {family}.
  zh: 默认分支中没有配置族 {family}。
mistyped-family:
  en: The default branch has no family {family}. Did you mean {near}?
  zh: 默认分支中没有配置族 {family}。你是指 {near} 吗？
released:
  en: Every hold on {family} is lifted.
  zh: 已解除对 {family} 的所有暂缓。
no-target:
  en: 'klaud has no image to offer for {family}; name one. {why}'
  zh: klaud 没有可供 {family} 更新的镜像，请手动指定。{why}
not-an-image:
  en: '{image} is not an image reference with a tag.'
  zh: '{image} 不是带标签的镜像引用。'
no-image:
  en: The registry has no {image}.
  zh: 镜像仓库中没有 {image}。
same-image:
  en: '{family} has that image already.'
  zh: '{family} 已在使用该镜像。'
requested:
  en: '{family} is next in line, for {image}.'
  zh: '{family} 已排到队首，将更新至 {image}。'
busy:
  en: 'klaud is working on {family} in #{pr}. Close that first, then ask again.'
  zh: 'klaud 正在 #{pr} 中处理 {family}。请先关闭该 PR，然后再试。'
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
  en: klaud will run the old image, {image}, to compare it with the new one on today's cluster.
  zh: klaud 将用旧镜像 {image} 做对照运行，在当前集群上与新镜像比较。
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
