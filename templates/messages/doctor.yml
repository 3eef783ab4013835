# What `klaud doctor` finds. Each warning and failure KEY has its fix in KEY-fix.
fix:
  en: 'Fix: {fix}'
  zh: 解决办法：{fix}
passed:
  en: 'No check failed. Warnings: {warnings}.'
  zh: 所有检查均已通过。警告：{warnings} 项。
failed:
  en: 'Failed checks: {failures}. Warnings: {warnings}.'
  zh: 未通过：{failures} 项。警告：{warnings} 项。

# The checkout
families:
  en: 'The config is valid. Families: {count}.'
  zh: 配置有效，共 {count} 个配置族。
no-families:
  en: The config is valid, but finds no family.
  zh: 配置有效，但没有找到任何配置族。
no-families-fix:
  en: Check `layout` in .github/klaud.yml against the files that hold your images.
  zh: 请对照存放镜像的文件，检查 .github/klaud.yml 中的 `layout`。
unreadable:
  en: '{error}'
  zh: '{error}'
unreadable-fix:
  en: Correct that file, or the key in .github/klaud.yml that names it.
  zh: 请修正该文件，或修正 .github/klaud.yml 中指向它的配置项。
odd-family:
  en: '{family} cannot be read, so it is never bumped: {why}'
  zh: 无法读取 {family}，因此不会更新它：{why}
odd-family-fix:
  en: 'Correct its entry in {file}, or set `ignore: true` for it under `families`.'
  zh: '请修正它在 {file} 中的条目，或在 `families` 下为它设置 `ignore: true`。'
unused-rules:
  en: 'These keys of `families` match no family: {globs}.'
  zh: '`families` 下的这些键没有匹配到任何配置族：{globs}。'
unused-rules-fix:
  en: Correct or remove them. `klaud plan` lists the families.
  zh: 请修正或删除它们。`klaud plan` 可列出所有配置族。
no-metrics:
  en: The config names no metric, so reports will show no numbers and catch no regression.
  zh: 配置中没有任何指标，报告将不显示数据，也无法发现性能回退。
no-metrics-fix:
  en: Describe your result files under `results.metrics`.
  zh: 请在 `results.metrics` 中描述结果文件里的指标。
no-workflow:
  en: '{path} does not exist.'
  zh: '{path} 不存在。'
no-workflow-fix:
  en: Set `{section}.workflow` to the file name of the workflow that runs the benchmarks.
  zh: 请把 `{section}.workflow` 设为运行基准测试的工作流文件名。
labelled:
  en: The label {label} starts {file}.
  zh: 标签 {label} 会启动 {file}。
not-labelled:
  en: '{file} does not start when a pull request is labelled.'
  zh: 给 PR 添加标签不会启动 {file}。
not-labelled-fix:
  en: 'Add `labeled` to its `on.pull_request.types`, or set `sweep.trigger: dispatch`.'
  zh: '请在它的 `on.pull_request.types` 中加入 `labeled`，或设置 `sweep.trigger: dispatch`。'
dispatched:
  en: '{file} can be dispatched with {inputs}.'
  zh: 可以触发 {file}，输入为 {inputs}。
inputs-unsent:
  en: '{file} does not declare {inputs}, which klaud therefore leaves out.'
  zh: '{file} 未声明 {inputs}，因此 klaud 不会发送。'
no-dispatch:
  en: '{file} cannot be dispatched.'
  zh: '{file} 不支持手动触发。'
no-dispatch-fix:
  en: Add `workflow_dispatch` to its `on`, or correct `{section}.workflow`.
  zh: 请在它的 `on` 中加入 `workflow_dispatch`，或修正 `{section}.workflow`。
inputs-missing:
  en: '{file} requires inputs that klaud would not send: {inputs}.'
  zh: '{file} 有些必填输入 klaud 不会提供：{inputs}。'
inputs-missing-fix:
  en: Give each a value under `{section}.inputs`.
  zh: 请在 `{section}.inputs` 中为它们逐一赋值。
no-commit:
  en: '{file} would run on the default branch, and no input names the commit to test.'
  zh: '{file} 将在默认分支上运行，但没有任何输入指明待测的提交。'
no-commit-fix:
  en: 'Pass `{{sha}}` in a declared input under `{section}.inputs`, or set `{section}.ref: branch`.'
  zh: '请在 `{section}.inputs` 中用已声明的输入传递 `{{sha}}`，或设置 `{section}.ref: branch`。'
no-run-name:
  en: The runs of {file} do not show klaud's token, so a dispatch whose reply is lost cannot be found again.
  zh: '{file} 的运行名称不含 klaud 的标识，触发请求的响应一旦丢失就无法找回该运行。'
no-run-name-fix:
  en: 'Declare an input `{input}`, show it with `run-name: ${{{{ inputs.{input} }}}}`, and set `{section}.inputs.{input}` to "{{token}}".'
  zh: '请声明输入 `{input}`，用 `run-name: ${{{{ inputs.{input} }}}}` 显示它，并把 `{section}.inputs.{input}` 设为 "{{token}}"。'
own:
  en: '{path} is complete.'
  zh: '{path} 已填写完整。'
no-own:
  en: '{path} does not exist, so nothing on GitHub wakes klaud.'
  zh: '{path} 不存在，GitHub 上没有任何事件会唤醒 klaud。'
no-own-fix:
  en: Run `klaud init --action OWNER/REPO@REF`.
  zh: 请运行 `klaud init --action OWNER/REPO@REF`。
unpublished:
  en: '{path} does not say where the action is published.'
  zh: '{path} 没有写明 action 的发布位置。'
unpublished-fix:
  en: Replace OWNER/klaud@REF with the repository and the commit or tag of your copy of klaud.
  zh: 请把 OWNER/klaud@REF 换成你的 klaud 副本所在的仓库及提交或标签。
deaf:
  en: '{path} does not wake when these finish, so klaud waits for its schedule: {names}.'
  zh: 这些工作流结束时不会唤醒 {path}，klaud 只能等待定时任务：{names}。
deaf-fix:
  en: Add them to its `on.workflow_run.workflows`.
  zh: 请把它们加入其 `on.workflow_run.workflows`。
deaf-to-labels:
  en: '{path} does not wake on these labels, so klaud waits for its schedule: {labels}.'
  zh: 这些标签不会唤醒 {path}，klaud 只能等待定时任务：{labels}。
deaf-to-labels-fix:
  en: Add them to the list in the job's `if`.
  zh: 请把它们加入任务 `if` 条件中的列表。
model:
  en: The model {name} is set up. It was not called.
  zh: 模型 {name} 已配置，本次未调用。
no-extra:
  en: The config names a model, but the package that calls it is not installed.
  zh: 配置指定了模型，但调用模型所需的软件包尚未安装。
no-extra-fix:
  en: Set the secret KLAUD_MODEL_KEY, which makes the action install it. Elsewhere, run `pip install '.[llm]'` in klaud's clone.
  zh: 请设置 secret KLAUD_MODEL_KEY，action 会随之安装。在其他环境中，请在 klaud 的克隆目录运行 `pip install '.[llm]'`。
no-model-key:
  en: The config names a model, but there is no key for it.
  zh: 配置指定了模型，但没有对应的密钥。
no-model-key-fix:
  en: Set KLAUD_MODEL_KEY.
  zh: 请设置 KLAUD_MODEL_KEY。

# The token
login:
  en: klaud acts as {login} ({kind}).
  zh: klaud 以 {login} 的身份操作（{kind}）。
kind-app:
  en: an App
  zh: GitHub App
kind-installation:
  en: an App's installation token
  zh: App 安装令牌
kind-classic:
  en: a classic personal token
  zh: 经典个人令牌
kind-fine-grained:
  en: a fine-grained personal token
  zh: 细粒度个人令牌
bad-token:
  en: GitHub does not accept the token, so nothing else on GitHub was checked.
  zh: GitHub 不接受该令牌，因此未检查 GitHub 上的其他项目。
bad-token-fix:
  en: It is mistyped, expired or revoked. Put a new one in the secret KLAUD_TOKEN, or in GITHUB_TOKEN outside Actions.
  zh: 令牌有误、已过期或已被撤销。请把新令牌存入 secret KLAUD_TOKEN；在 Actions 之外则存入 GITHUB_TOKEN。
bad-app:
  en: GitHub does not accept the key for the App {id}.
  zh: GitHub 不接受 App {id} 的私钥。
bad-app-fix:
  en: Check KLAUD_APP_ID against the App's page, generate a new key for KLAUD_APP_PRIVATE_KEY, and check this machine's clock.
  zh: 请对照 App 页面核对 KLAUD_APP_ID，为 KLAUD_APP_PRIVATE_KEY 生成新私钥，并检查本机时钟。
not-installed:
  en: The App {app} is not installed on {name}.
  zh: App {app} 尚未安装到 {name}。
not-installed-fix:
  en: Choose "Install App" in the App's settings, and select this repository.
  zh: 请在 App 设置中选择“Install App”，并勾选本仓库。
no-repository:
  en: The token sees no repository {name}.
  zh: 该令牌看不到仓库 {name}。
no-repository-fix:
  en: Correct GITHUB_REPOSITORY, or give the token access to that repository.
  zh: 请修正 GITHUB_REPOSITORY，或授予令牌访问该仓库的权限。
refused:
  en: 'A request to GitHub failed: {why}'
  zh: 对 GitHub 的请求失败：{why}
refused-fix:
  en: After a rate limit or a 5xx, try again later. Otherwise give the token the access that the message names.
  zh: 如果是速率限制或 5xx，请稍后重试；否则请按提示为令牌授权。
no-answer:
  en: '{url} gave no usable answer: {why}.'
  zh: '{url} 没有给出可用的响应：{why}。'
no-answer-fix:
  en: Check GITHUB_API_URL and the network.
  zh: 请检查 GITHUB_API_URL 和网络。
default-token:
  en: This is the workflow's default token (github-actions[bot]). Its labels and pushes start no workflow, so no sweep would run.
  zh: 这是工作流的默认令牌（github-actions[bot]）。它添加的标签和推送不会启动工作流，因此完整扫描无法运行。
default-token-fix:
  en: Use an App (KLAUD_APP_ID and KLAUD_APP_PRIVATE_KEY) or a personal token (KLAUD_TOKEN).
  zh: 请改用 App（KLAUD_APP_ID 与 KLAUD_APP_PRIVATE_KEY）或个人令牌（KLAUD_TOKEN）。
default-token-dispatch:
  en: This is the workflow's default token (github-actions[bot]). It can dispatch sweeps, but your other checks will not start on klaud's pull requests.
  zh: 这是工作流的默认令牌（github-actions[bot]）。它能触发扫描，但其他检查不会在 klaud 的 PR 上自动运行。
default-token-dispatch-fix:
  en: Use an App (KLAUD_APP_ID and KLAUD_APP_PRIVATE_KEY) or a personal token (KLAUD_TOKEN).
  zh: 请改用 App（KLAUD_APP_ID 与 KLAUD_APP_PRIVATE_KEY）或个人令牌（KLAUD_TOKEN）。
few-requests:
  en: The token has only {count} requests left this hour.
  zh: 该令牌本小时只剩 {count} 次请求额度。
few-requests-fix:
  en: Give klaud an App or an account that nothing else uses.
  zh: 请为 klaud 配置专用的 App 或账号。
permitted:
  en: The token has every permission that klaud needs.
  zh: 令牌具备 klaud 所需的全部权限。
lacking:
  en: 'The token lacks these permissions: {rights}.'
  zh: 令牌缺少以下权限：{rights}。
lacking-fix:
  en: Grant them under "Repository permissions". For an App, an owner must then accept the change on the installation.
  zh: 请在“Repository permissions”中授予。若使用 App，还需所有者在安装页面确认变更。
reader:
  en: '{login} cannot write to {name}.'
  zh: '{login} 没有 {name} 的写权限。'
reader-fix:
  en: Give {login} the Write role in the repository's settings.
  zh: 请在仓库设置中授予 {login} Write 角色。
no-scope:
  en: The token lacks the scope `repo`.
  zh: 令牌缺少 `repo` 权限范围。
no-scope-fix:
  en: Tick `repo` in the token's settings.
  zh: 请在令牌设置中勾选 `repo`。
unlisted-rights:
  en: The token can read. GitHub does not say what a token of this kind may write.
  zh: 令牌可以读取，但 GitHub 不会告知此类令牌有哪些写权限。
unlisted-rights-fix:
  en: 'See for yourself that it has {rights}.'
  zh: 请自行确认它具备 {rights}。
no-checks:
  en: A fine-grained token cannot read why a private repository's job was cancelled.
  zh: 细粒度令牌无法读取私有仓库中作业被取消的原因。
no-checks-fix:
  en: Use an App or a classic token.
  zh: 请改用 App 或经典令牌。
one-hour:
  en: An installation token ends after an hour, and so would `run --watch`.
  zh: 安装令牌一小时后失效，`run --watch` 也会随之中断。
one-hour-fix:
  en: Give klaud the App's id and private key instead. It then renews the token itself.
  zh: 请改为提供 App 的 ID 和私钥，klaud 会自行续期。

# The repository
archived:
  en: '{name} is archived, so nothing can be written to it.'
  zh: '{name} 已归档，无法写入。'
archived-fix:
  en: Unarchive it in the repository's settings.
  zh: 请在仓库设置中取消归档。
no-issues:
  en: Issues are turned off, so there can be no dashboard.
  zh: 仓库关闭了 Issues，无法创建看板。
no-issues-fix:
  en: 'Turn on Issues in the repository''s settings, or set `dashboard.enabled: false`.'
  zh: '请在仓库设置中开启 Issues，或设置 `dashboard.enabled: false`。'
pushed:
  en: This config is the one on {branch}.
  zh: 本地配置与 {branch} 上的一致。
config-unpushed:
  en: This config is not the one on {branch}, which the workflow uses.
  zh: 本地配置与工作流所用的 {branch} 上的配置不一致。
config-unpushed-fix:
  en: Merge .github/klaud.yml into {branch}, or update this checkout.
  zh: 请把 .github/klaud.yml 合入 {branch}，或更新本地检出。
unpushed:
  en: '{path} is not on {branch} yet, so GitHub does not run it.'
  zh: '{path} 还不在 {branch} 上，GitHub 不会运行它。'
unpushed-fix:
  en: Commit it and merge it into {branch}.
  zh: 请提交并合入 {branch}。
disabled:
  en: GitHub has turned {file} off ({state}).
  zh: '{file} 在 GitHub 上已停用（{state}）。'
disabled-fix:
  en: Run `gh workflow enable {file}`.
  zh: 请运行 `gh workflow enable {file}`。
labels:
  en: 'The labels exist: {labels}.'
  zh: 标签均已存在：{labels}。
no-labels:
  en: 'These labels do not exist, so nobody can pick them: {labels}.'
  zh: 这些标签不存在，无法选用：{labels}。
no-labels-fix:
  en: Run `{commands}`.
  zh: 请运行 `{commands}`。
state:
  en: 'klaud''s records can be read. Live bumps: {count}.'
  zh: klaud 的记录可以读取，当前有 {count} 个进行中的更新。
bad-record:
  en: '{why}'
  zh: '{why}'
bad-record-fix:
  en: If a newer klaud wrote it, update the action. Otherwise revert the edit on the branch klaud/state.
  zh: 如果它由更新版本的 klaud 写入，请升级 action；否则请在 klaud/state 分支上撤销该修改。

# Sources
registries:
  en: 'Image repositories that list their tags: {count}.'
  zh: 可列出标签的镜像仓库：{count} 个。
registry:
  en: 'The tags of {names} cannot be listed: {why}'
  zh: 无法列出 {names} 的标签：{why}
registry-fix:
  en: 'Check the network and the image''s name, name a mirror under `images.mirrors`, or set `ignore: true` for those families.'
  zh: '请检查网络和镜像名称，在 `images.mirrors` 中指定加速源，或为相关配置族设置 `ignore: true`。'
no-images:
  en: No family's image is a registry reference.
  zh: 各配置族的镜像都不是有效的镜像仓库地址。
no-images-fix:
  en: Point the layout at values such as `vllm/vllm-openai:v0.11.0`.
  zh: 请让布局指向形如 `vllm/vllm-openai:v0.11.0` 的值。
baseline:
  en: 'The source answers. Points for {family}: {points}.'
  zh: 数据源可用，{family} 有 {points} 个测试点。
no-baseline:
  en: There is no baseline source, so results are compared with nothing.
  zh: 未配置基线数据源，结果将无从比较。
no-baseline-fix:
  en: Set `baseline.source`.
  zh: 请设置 `baseline.source`。
baseline-down:
  en: 'The baseline source cannot be read: {why}'
  zh: 无法读取基线数据源：{why}
baseline-down-fix:
  en: 'Check the keys under `baseline` (its source is `{source}`), or set `baseline.source: none`.'
  zh: '请检查 `baseline` 下的配置（当前数据源为 `{source}`），或设置 `baseline.source: none`。'
baseline-empty:
  en: 'None of the families tried has a baseline ({families}). {note}'
  zh: 抽查的配置族都没有基线（{families}）。{note}
baseline-empty-fix:
  en: Check the keys under `baseline`, and that the current images have results there.
  zh: 请检查 `baseline` 下的配置，并确认其中有当前镜像的结果。
no-capacity:
  en: No capacity source is set, so klaud never waits for room.
  zh: 未配置容量数据源，klaud 不会等待空闲资源。
capacity:
  en: The source answers, and lists every family's cluster.
  zh: 数据源可用，且包含所有配置族的集群。
status-down:
  en: 'The capacity service cannot be read: {why}.'
  zh: 无法读取容量服务：{why}。
status-down-fix:
  en: Check `capacity.url` and the secret KLAUD_CAPACITY_KEY.
  zh: 请检查 `capacity.url` 和 secret KLAUD_CAPACITY_KEY。
runners-down:
  en: 'The runners cannot be listed: {why}.'
  zh: 无法列出 runner：{why}。
runners-down-fix:
  en: 'Grant the token "Administration: read". A classic token needs an administrator''s account.'
  zh: '请授予令牌“Administration: read”权限。经典令牌则须属于仓库管理员。'
unlisted-clusters:
  en: The capacity source does not list {clusters}, so their families would wait for good.
  zh: 容量数据源中没有 {clusters}，相关配置族会一直等待。
unlisted-clusters-fix:
  en: Give the source's names for them under `capacity.clusters`.
  zh: 请在 `capacity.clusters` 中填写它们在数据源中的名称。
