failure:
  en: "{category}: {quote}"
  zh: "{category}：{quote}"
validated:
  en: Every point ({points} in all) has a result from the new image at {commit}.
  zh: 新镜像在提交 {commit} 上跑出了全部 {points} 个测试点的结果。
regressed:
  en: The full sweep is worse than the baseline. {worst}
  zh: 完整扫描的结果不如基线。{worst}
merged:
  en: A maintainer merged the pull request.
  zh: 维护者已合并此 PR。
closed:
  en: A maintainer closed the pull request.
  zh: 维护者已关闭此 PR。
branch-deleted:
  en: A maintainer deleted the branch.
  zh: 维护者已删除该分支。
superseded:
  en: The default branch changed or dropped this family's pin.
  zh: 默认分支已修改或移除该配置族的镜像。
base-changed:
  en: 'The edits no longer fit the default branch: {why}'
  zh: 改动已不再适用于默认分支：{why}
handoff-label:
  en: A maintainer added {label}.
  zh: 维护者添加了 {label} 标签。
pushed:
  en: Someone else moved the branch to {commit}.
  zh: 其他人已将分支更新至 {commit}。
cancelled:
  en: A person cancelled run {run}.
  zh: 运行 {run} 被人工取消。
incompatible:
  en: The new image fails and no remedy is left. {failure}
  zh: 新镜像运行失败，且已无可用的修复方法。{failure}
inconclusive:
  en: The same unexplained failure came twice, and no remedy fits. {failure}
  zh: 同一个原因不明的故障出现了两次，且没有适用的修复方法。{failure}
unproven:
  en: The run is green, but its results do not prove the bump. {gap}
  zh: 运行虽然成功，但结果不足以证明此更新可用。{gap}
repairs-exhausted:
  en: It still fails, and the repair budget ({repairs}) is spent. {failure}
  zh: 经过 {repairs} 次修复后仍然失败。{failure}
infra-failed:
  en: It still fails and the retries ({retries}) are spent, with no evidence against the image. {failure}
  zh: 重试 {retries} 次后仍然失败，但没有证据表明是镜像的问题。{failure}
blocked:
  en: Only operators can fix this. {failure}
  zh: 此问题只能由运维人员解决。{failure}
preempted:
  en: The run was pre-empted again after {count} reruns.
  zh: 重跑 {count} 次后，运行仍被抢占。
no-runner:
  en: No runner took the queued jobs of run {run} in time.
  zh: 运行 {run} 的排队任务始终没有 runner 接手。
run-too-long:
  en: Run {run} did not end in time.
  zh: 运行 {run} 未能在时限内结束。
no-rerun:
  en: GitHub accepted a rerun of run {run} but never started it.
  zh: GitHub 接受了运行 {run} 的重跑请求，但始终没有启动。
no-jobs:
  en: Run {run} ended as {conclusion} with no failed job. Check the workflow file.
  zh: 运行 {run} 以 {conclusion} 结束，但没有失败的任务。请检查工作流文件。
no-dispatched-run:
  en: The dispatched run never appeared. The workflow's run-name must show klaud's token.
  zh: 已触发的运行始终没有出现。工作流的 run-name 必须包含 klaud 的标识。
no-labelled-run:
  en: The sweep label started no run. A workflow's default token cannot start one; use an App or a PAT.
  zh: 扫描标签没有触发任何运行。工作流的默认令牌无法触发运行，请改用 App 或 PAT。
tag-gone:
  en: The registry no longer has {image}.
  zh: 镜像仓库中已不存在 {image}。
tag-moved:
  en: "{image} was overwritten after klaud pinned it."
  zh: klaud 固定 {image} 之后，该标签被覆盖了。
edit:
  en: 'The edits were refused: {why}'
  zh: 改动被拒绝：{why}
service:
  en: 'A service stayed down: {error}'
  zh: 服务持续不可用：{error}
accepted:
  en: Every point ({points} in all) has a result from the new image at {commit}. {login} accepted the regression.
  zh: 新镜像在提交 {commit} 上跑出了全部 {points} 个测试点的结果。{login} 已接受其中的指标回退。
ignored:
  en: '{login} asked klaud to ignore this bump.'
  zh: '{login} 要求 klaud 忽略此更新。'
withdrawn:
  en: A maintainer removed {label}.
  zh: 维护者移除了 {label} 标签。
no-capacity:
  en: There was no room to run in time. {why}
  zh: 在时限内始终没有可用的资源。{why}
results-lost:
  en: The run is green, but its results are lost. {problem}
  zh: 运行虽然成功，但结果已丢失。{problem}
already-failing:
  en: The default branch fails in the same way, so this says nothing about the new image. {failure}
  zh: 默认分支上也有同样的失败，因此不能说明新镜像有问题。{failure}
