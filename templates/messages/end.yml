failure:
  en: '{category}: {quote}'
  zh: '{category}：{quote}'
validated:
  en: The new image passed at {points} of {points} {points:point|points}, on commit {commit}.
  zh: 新镜像在提交 {commit} 上通过了全部 {points} 个测试点。
accepted:
  en: '{login} accepted the regression. The new image has results at {points} of {points} {points:point|points}, on commit {commit}.'
  zh: '{login} 已接受性能回退。新镜像在提交 {commit} 上跑出了全部 {points} 个测试点的结果。'
checks-passed:
  en: Every check passed at commit {commit}.
  zh: 提交 {commit} 的所有检查均已通过。
regressed:
  en: '{worst}'
  zh: '{worst}'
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
  en: The default branch changed or dropped this family's image.
  zh: 默认分支已修改或移除该配置族的镜像。
redefined:
  en: The default branch (now at {commit}) has changed this family since the pull request branched off. Merge it into this branch, and klaud will test the result.
  zh: 此 PR 创建分支之后，默认分支（当前为 {commit}）修改了该配置族。请将默认分支合入此分支，klaud 会重新测试。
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
  en: '{failure} The new image fails, and klaud knows no fix for this.'
  zh: '{failure}新镜像无法运行，且 klaud 没有可用的修复方法。'
inconclusive:
  en: '{failure} The same failure keeps coming, but klaud could not show that the image causes it.'
  zh: '{failure}同一故障反复出现，但 klaud 无法证明它由镜像引起。'
unconfirmed:
  en: '{failure} klaud could not confirm that the image causes it.'
  zh: '{failure}klaud 未能确认该故障由镜像引起。'
unproven:
  en: The run is green, but its results do not show that the new image works. {gap}
  zh: 运行虽然成功，但结果不足以证明新镜像可用。{gap}
repairs-exhausted:
  en: '{failure} The new image still fails after {repairs} {repairs:repair|repairs}, which is the limit.'
  zh: '{failure}经过 {repairs} 次修复（已达上限），新镜像仍然失败。'
infra-failed:
  en: '{failure} It still fails after {retries} {retries:retry|retries}, so the image was not tested.'
  zh: '{failure}重试 {retries} 次后依然如此，因此镜像未能得到测试。'
blocked:
  en: '{failure} The image was not tested, and only the cluster''s operators can fix the cause.'
  zh: '{failure}镜像未能得到测试，此问题只能由集群运维人员解决。'
preempted:
  en: The run was pre-empted again after {count} {count:rerun|reruns}.
  zh: 重新运行 {count} 次后，运行仍被抢占。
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
no-gpu-job:
  en: The run is green, but no job's name matches `jobs.benchmark` ({pattern}). Its jobs are named {names}. Correct that setting; `klaud doctor` tries it on a past run.
  zh: 运行虽然成功，但没有任务名与 `jobs.benchmark`（{pattern}）匹配。实际任务名为 {names}。请修正该设置，`klaud doctor` 可用历史运行验证。
no-dispatched-run:
  en: The run that klaud dispatched never appeared. The workflow's `run-name` must show the input that holds `{{token}}`. `klaud doctor` checks this.
  zh: klaud 触发的运行始终没有出现。工作流的 `run-name` 必须包含值为 `{{token}}` 的输入，可用 `klaud doctor` 检查。
no-labelled-run:
  en: The sweep label started no run. A workflow's default token cannot start one, so give klaud an App or a personal access token.
  zh: sweep 标签没有触发任何运行。工作流的默认令牌无法触发运行，请为 klaud 配置 App 或个人访问令牌。
no-checks:
  en: No check ran on this pull request, so nothing shows that the new image works. Check the workflows' path filters, and give klaud an App or a personal access token, since a workflow's default token starts no checks.
  zh: 此 PR 上没有运行任何检查，因此无法证明新镜像可用。请检查工作流的路径过滤条件，并为 klaud 配置 App 或个人访问令牌（工作流的默认令牌无法触发检查）。
check-failed:
  en: The check {name} failed. It runs outside GitHub Actions, so klaud can neither read its log nor run it again. See {url}
  zh: 检查 {name} 失败。它不在 GitHub Actions 中运行，klaud 无法读取其日志或重新运行。详见 {url}
check-late:
  en: The check {name} did not end in time.
  zh: 检查 {name} 未能在时限内结束。
no-digest:
  en: Build {run} is green, but neither its log nor an artifact that matches `build.artifact` names the digest of the image.
  zh: 构建 {run} 虽然成功，但其日志和匹配 `build.artifact` 的产物中都没有镜像摘要。
tag-gone:
  en: The registry no longer has {image}.
  zh: 镜像仓库中已不存在 {image}。
tag-moved:
  en: '{image} was overwritten after klaud read its digest.'
  zh: klaud 读取 {image} 的摘要之后，该标签被覆盖了。
edit:
  en: 'klaud cannot make the edits: {why}'
  zh: klaud 无法完成改动：{why}
service:
  en: 'A service stayed down: {error}'
  zh: 服务持续不可用：{error}
workflows-permission:
  en: GitHub refused klaud's commit, because it changes a workflow file. Give klaud's App or token the Workflows permission.
  zh: klaud 的提交涉及工作流文件，被 GitHub 拒绝。请为 klaud 的 App 或令牌授予 Workflows 权限。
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
  en: The old image fails in the same way, so this says nothing about the new one. {failure}
  zh: 旧镜像也出现同样的失败，因此不能说明新镜像有问题。{failure}
state-gone:
  en: 'The branch {branch} is gone, although klaud has worked here before (see #{number}). It held every pause, hold and rejection, so klaud opens nothing. To restore it, use the repository''s Activity page or push it from a clone. To start afresh, run `git switch --orphan {branch} && git commit --allow-empty -m Start && git push origin {branch}`.'
  zh: '分支 {branch} 已不存在，但 klaud 曾在此仓库工作过（见 #{number}）。所有暂停、暂缓和拒绝记录都保存在该分支上，因此 klaud 不会创建任何 PR。如需恢复，请使用仓库的 Activity 页面或从克隆中推送该分支。如需重新开始，请运行 `git switch --orphan {branch} && git commit --allow-empty -m Start && git push origin {branch}`。'
