selected:
  en: Selected {image}.
  zh: 已选定 {image}。
pinned:
  en: The image's digest is {digest}…
  zh: 镜像摘要为 {digest}…
planned:
  en: Planned {edits} {edits:edit|edits}.
  zh: 计划进行 {edits} 处改动。
checked:
  en: The edits to {files} {files:file|files} are allowed.
  zh: '{files} 个文件的改动已通过校验。'
baseline:
  en: Found a baseline of {points} {points:point|points}.
  zh: 已找到 {points} 个测试点的基线。
room:
  en: The cluster has room.
  zh: 集群有空闲容量。
gates-passed:
  en: Every check that needs no GPU has passed.
  zh: 所有无需 GPU 的检查均已通过。
opened:
  en: 'The pull request is #{pr}.'
  zh: 'PR 为 #{pr}。'
definition:
  en: Noted how the default branch defines the family.
  zh: 已记录默认分支对该配置族的定义。
redefined:
  en: The default branch changed this family's config or recipes (it is now at {commit}). Earlier runs prove nothing for the changed family, so klaud checks and runs it again.
  zh: 默认分支修改了该配置族的配置或配方（当前为 {commit}）。此前的运行不能证明修改后的配置族可用，klaud 将重新检查并运行。
base-moved:
  en: The default branch has just moved.
  zh: 默认分支刚刚有更新。
new-edits:
  en: The planned edits are not on the branch yet.
  zh: 计划的改动尚未提交到分支。
derived:
  en: Made commit {commit} from the default branch.
  zh: 已基于默认分支生成提交 {commit}。
push:
  en: The branch moves to {commit}.
  zh: 分支更新至 {commit}。
start-build:
  en: Starting the build.
  zh: 开始构建。
start-smoke:
  en: Starting the smoke run.
  zh: 开始 smoke 运行。
start-sweep:
  en: Starting the full sweep.
  zh: 开始完整 sweep。
start-checks:
  en: The pull request's checks will judge the bump.
  zh: 将由 PR 的检查来判定此更新。
start-confirm:
  en: Measuring the suspect points again.
  zh: 重新测量可疑的测试点。
start-control:
  en: Running the old image, {image}, as a control.
  zh: 用旧镜像 {image} 做对照运行。
start-probe:
  en: Probing {image}.
  zh: 探测 {image}。
built:
  en: The build made {image}.
  zh: 构建产出了 {image}。
smoke-passed:
  en: The smoke run has passed.
  zh: smoke 运行已通过。
changelog:
  en: The changelog entry is ready.
  zh: 变更日志条目已就绪。
conflict:
  en: The pull request conflicts with the default branch.
  zh: 此 PR 与默认分支存在冲突。
no-draft-sweeps:
  en: This repository does not sweep drafts.
  zh: 此仓库不对草稿 PR 运行 sweep。
label-present:
  en: A sweep label is already on the pull request.
  zh: PR 上已有 sweep 标签。
listed:
  en: GitHub lists {count} new {count:run|runs} for the commit.
  zh: GitHub 列出了该提交的 {count} 个新运行。
follow:
  en: Following run {run}.
  zh: 正在跟踪运行 {run}。
examine:
  en: Reading run {run} again.
  zh: 重新读取运行 {run}。
triaged:
  en: Run {run} has {failed} failed {failed:job|jobs}.
  zh: 运行 {run} 有 {failed} 个失败的任务。
read:
  en: Read the output of run {run}.
  zh: 已读取运行 {run} 的产出。
collected:
  en: Read the results of {points} {points:point|points} from run {run}.
  zh: 已从运行 {run} 读取 {points} 个测试点的结果。
passed:
  en: Run {run} has passed.
  zh: 运行 {run} 已通过。
checks-passed:
  en: Every check has passed.
  zh: 所有检查均已通过。
retry:
  en: The infrastructure failed, so a retry may help. {failure}
  zh: 基础设施出现故障，重试可能解决。{failure}
confirm:
  en: Running it again, to see whether the failure repeats. {failure}
  zh: 再运行一次，看故障是否重现。{failure}
again:
  en: Run {run} failed for a reason that has nothing to do with the image.
  zh: 运行 {run} 的失败与镜像无关。
lost:
  en: The run is green, but an upload is missing. {gap}
  zh: 运行虽然成功，但缺少上传的结果。{gap}
resume:
  en: Run {run} was pre-empted.
  zh: 运行 {run} 曾被抢占。
queue-again:
  en: GitHub dropped the jobs of run {run} after a day in the queue.
  zh: 运行 {run} 的任务排队满一天，已被 GitHub 取消。
code-failure:
  en: Running it again cannot help, so klaud looks for a repair.
  zh: 重新运行无济于事，klaud 开始寻找修复方法。
no-remedy:
  en: No repair is left to try.
  zh: 已没有可尝试的修复。
needs-confirming:
  en: '{count} {count:point looks|points look} slower, and will be measured again.'
  zh: '{count} 个测试点看起来变慢了，将重新测量。'
needs-control:
  en: A run of the old image will show whether the cluster is the cause.
  zh: 将运行旧镜像，以判断问题是否出在集群。
experiment-failed:
  en: Run {run} has failed.
  zh: 运行 {run} 失败。
bisect:
  en: Searching for the first bad image.
  zh: 开始查找第一个有问题的镜像。
between:
  en: '{count} {count:image was|images were} published between the old one and the new one.'
  zh: 新旧镜像之间共发布了 {count} 个镜像。
needs-probe:
  en: The next image to try is {image}.
  zh: 下一个要尝试的镜像是 {image}。
probe-branch:
  en: The probe runs on {branch}.
  zh: 探测运行使用分支 {branch}。
probe-over:
  en: The probe on {branch} is over.
  zh: 分支 {branch} 上的探测运行已结束。
probe-good:
  en: '{image} is good.'
  zh: '{image} 没有问题。'
probe-bad:
  en: '{image} is bad.'
  zh: '{image} 有问题。'
probe-skipped:
  en: '{image} could not be judged, and is skipped.'
  zh: 无法判定 {image}，已跳过。
cancel:
  en: Run {run} is no longer needed.
  zh: 已不再需要运行 {run}。
cannot-cancel:
  en: GitHub would not cancel run {run}. Please check that it holds no nodes.
  zh: GitHub 未能取消运行 {run}。请确认它没有占用节点。
count-hours:
  en: Counted the node-hours.
  zh: 已统计节点小时。
stop-sweeps:
  en: No further sweep should start.
  zh: 不应再启动 sweep。
not-ready:
  en: The pull request is not ready for review.
  zh: 此 PR 尚不能评审。
report:
  en: Reported the verdict.
  zh: 已报告结论。
merged:
  en: The pull request conflicts, so klaud made {commit} from the default branch.
  zh: PR 存在冲突，klaud 已基于默认分支生成提交 {commit}。
verified:
  en: The runs show that the bump is sound.
  zh: 运行结果表明此更新可用。
status:
  en: The label {label} shows the stage.
  zh: 用 {label} 标签显示当前阶段。
two-labels:
  en: A maintainer chose another sweep label, and two at once would fail.
  zh: 维护者选择了另一个 sweep 标签，而两个标签不能同时使用。
stalled:
  en: klaud cancelled the run because a job had stalled.
  zh: 因任务卡住，klaud 取消了该运行。
asked:
  en: A maintainer asked for this.
  zh: 应维护者的要求。
authors-edits:
  en: The edits are the author's.
  zh: 改动由 PR 作者提供。
adopted:
  en: Testing someone else's pull request.
  zh: 正在测试他人的 PR。
committed:
  en: Made commit {commit} on the author's branch.
  zh: 已在作者的分支上生成提交 {commit}。
