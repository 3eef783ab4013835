# What `klaud doctor` finds. Each warning and failure KEY has its fix in KEY-fix.
fix:
  en: 'Fix: {fix}'
  zh: 解决办法：{fix}
passed:
  en: No check failed. {warnings} {warnings:warning|warnings}.
  zh: 没有检查失败。{warnings} 项警告。
failed:
  en: '{failures} {failures:check|checks} failed. {warnings} {warnings:warning|warnings}.'
  zh: '{failures} 项检查失败。{warnings} 项警告。'

# The checkout
families:
  en: The config is valid, and finds {count} {count:family|families}.
  zh: 配置有效，共找到 {count} 个配置族。
no-families:
  en: The config is valid, but finds no family.
  zh: 配置有效，但没有找到任何配置族。
no-families-fix:
  en: Check `benchmarks` (or `preset`) in .github/klaud.yml against the files that name your images.
  zh: 请对照写有镜像的文件，检查 .github/klaud.yml 中的 `benchmarks`（或 `preset`）。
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
no-smoke:
  en: Smoke runs are turned off, so each bump goes straight to the full sweep.
  zh: smoke 运行已关闭，每次更新将直接进入完整 sweep。
checks:
  en: 'A pull request''s ordinary checks serve as the sweep. These workflows can supply them: {files}.'
  zh: PR 的常规检查即为 sweep。可提供检查的工作流：{files}。
no-check-workflow:
  en: '`sweep.trigger` is `checks`, but no workflow here runs on a pull request. A bump on which no check runs is never validated.'
  zh: '`sweep.trigger` 为 `checks`，但本仓库没有在 PR 上运行的工作流。没有任何检查的更新永远不会通过验证。'
no-check-workflow-fix:
  en: Add `pull_request` to a workflow's `on`, unless another CI service reports checks on your pull requests.
  zh: 请在某个工作流的 `on` 中加入 `pull_request`；若已有其他 CI 服务为 PR 报告检查结果，则无需处理。
built-unsent:
  en: No input of {file} is given the image that `build` makes.
  zh: '{file} 的输入均未收到 `build` 构建出的镜像。'
built-unsent-fix:
  en: Pass `{{built}}` in a declared input under `{section}.inputs`, unless the workflow finds the image by itself.
  zh: 请在 `{section}.inputs` 中用已声明的输入传递 `{{built}}`；若工作流能自行找到该镜像，则无需处理。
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
  en: 'klaud can start {file} with these inputs: {inputs}.'
  zh: klaud 可以启动 {file}，输入为：{inputs}。
inputs-unsent:
  en: '{file} does not declare {inputs}, which klaud therefore leaves out.'
  zh: '{file} 未声明 {inputs}，因此 klaud 不会发送。'
no-dispatch:
  en: klaud cannot start {file}, because it has no `workflow_dispatch` trigger.
  zh: '{file} 没有 `workflow_dispatch` 触发器，klaud 无法启动它。'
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
  en: The title of a run of {file} does not hold klaud's run ID, so klaud cannot find a run again if GitHub's reply is lost.
  zh: '{file} 的运行标题不含 klaud 的运行标识，GitHub 的响应一旦丢失，klaud 就找不回该运行。'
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
old:
  en: '{path} uses `pull_request_target`, which GitHub blocks by default in public repositories. There, labels do not wake klaud and each pull request gets a failed run.'
  zh: '{path} 使用了 `pull_request_target`，GitHub 默认在公开仓库中禁止该事件。此时标签不会唤醒 klaud，每个 PR 还会留下失败的运行。'
old-fix:
  en: Delete {path}, and run `klaud init --action OWNER/REPO@REF` to write the current workflows.
  zh: 请删除 {path}，再运行 `klaud init --action OWNER/REPO@REF` 生成新版工作流。
no-wake:
  en: '{path} does not exist, so klaud notices a label only at its next scheduled pass.'
  zh: '{path} 不存在，klaud 要到下一次定时运行才会发现标签变化。'
no-wake-fix:
  en: Run `klaud init --action OWNER/REPO@REF`, which adds it.
  zh: 请运行 `klaud init --action OWNER/REPO@REF` 添加该文件。
deaf:
  en: '{path} does not start when these workflows end, so klaud notices only at its next scheduled pass: {names}.'
  zh: 这些工作流结束时不会启动 {path}，klaud 要到下一次定时运行才会发现：{names}。
deaf-fix:
  en: Add them to its `on.workflow_run.workflows`.
  zh: 请把它们加入其 `on.workflow_run.workflows`。
deaf-to-labels:
  en: '{path} ignores these labels, so klaud notices them only at its next scheduled pass: {labels}.'
  zh: '{path} 不响应这些标签，klaud 要到下一次定时运行才会发现：{labels}。'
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
not-github:
  en: Its replies are not those of GitHub's API
  zh: 其响应不是 GitHub API 的格式
no-answer:
  en: '{url} gave no usable answer. {why}.'
  zh: '{url} 没有给出可用的响应。{why}。'
no-answer-fix:
  en: Check GITHUB_API_URL and the network. Behind a proxy, set HTTPS_PROXY, and SSL_CERT_FILE for a private certificate authority.
  zh: 请检查 GITHUB_API_URL 和网络。使用代理时请设置 HTTPS_PROXY；使用私有证书机构时请设置 SSL_CERT_FILE。
default-token:
  en: This is the workflow's default token (github-actions[bot]). Its labels and pushes start no workflow, so no sweep would run.
  zh: 这是工作流的默认令牌（github-actions[bot]）。它添加的标签和推送不会启动工作流，因此完整 sweep 无法运行。
default-token-fix:
  en: Use an App (KLAUD_APP_ID and KLAUD_APP_PRIVATE_KEY) or a personal token (KLAUD_TOKEN).
  zh: 请改用 App（KLAUD_APP_ID 与 KLAUD_APP_PRIVATE_KEY）或个人令牌（KLAUD_TOKEN）。
default-token-dispatch:
  en: This is the workflow's default token (github-actions[bot]). It can dispatch sweeps, but your other checks will not start on klaud's pull requests.
  zh: 这是工作流的默认令牌（github-actions[bot]）。它能启动 sweep，但其他检查不会在 klaud 的 PR 上自动运行。
default-token-dispatch-fix:
  en: Use an App (KLAUD_APP_ID and KLAUD_APP_PRIVATE_KEY) or a personal token (KLAUD_TOKEN).
  zh: 请改用 App（KLAUD_APP_ID 与 KLAUD_APP_PRIVATE_KEY）或个人令牌（KLAUD_TOKEN）。
few-requests:
  en: The token has only {count} {count:request|requests} left this hour.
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
  en: The token can read this repository. GitHub does not tell klaud what a token of this kind may write.
  zh: 令牌可以读取本仓库，但 GitHub 不会告知 klaud 此类令牌有哪些写权限。
unlisted-rights-fix:
  en: Check on the token's settings page that it has {rights}.
  zh: 请在令牌的设置页面确认它具备 {rights}。
workflow-pins:
  en: The token may change the images pinned in {files}.
  zh: 令牌有权修改 {files} 中固定的镜像。
no-workflows-right:
  en: Images are pinned in {files}, and the token may not change workflow files.
  zh: '{files} 中固定了镜像，但令牌无权修改工作流文件。'
no-workflows-right-fix:
  en: 'Grant an App "Workflows: write", or a classic token the scope `workflow`. The default token cannot have either. Or set `ignore: true` for those families.'
  zh: '请为 App 授予“Workflows: write”，或为经典令牌勾选 `workflow`；默认令牌无法获得此权限。也可以为相关配置族设置 `ignore: true`。'
unlisted-workflows-right:
  en: Images are pinned in {files}. GitHub does not tell klaud whether this token may change workflow files.
  zh: '{files} 中固定了镜像，但 GitHub 不会告知 klaud 此令牌能否修改工作流文件。'
unlisted-workflows-right-fix:
  en: 'Check on the token''s settings page that it has "Workflows: write".'
  zh: '请在令牌的设置页面确认它具备“Workflows: write”。'
no-checks:
  en: A fine-grained token cannot read why a private repository's job was cancelled.
  zh: 细粒度令牌无法读取私有仓库中任务被取消的原因。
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
ruleset:
  en: 'A ruleset would refuse klaud''s writes to the branch {branch}. Its rules: {rules}.'
  zh: 规则集会拒绝 klaud 写入分支 {branch}。相关规则：{rules}。
ruleset-fix:
  en: Under Settings, Rules, Rulesets, exclude klaud's branches (by default `klaud/*`) from that ruleset's targets.
  zh: 请在 Settings → Rules → Rulesets 中，把 klaud 的分支（默认为 `klaud/*`）排除在该规则集之外。
undeletable:
  en: A ruleset forbids deleting branches such as {branch}, so klaud cannot clean up after a bump.
  zh: 规则集禁止删除 {branch} 这类分支，klaud 无法在更新结束后清理。
undeletable-fix:
  en: Under Settings, Rules, Rulesets, exclude klaud's branches (by default `klaud/*`) from that ruleset's targets.
  zh: 请在 Settings → Rules → Rulesets 中，把 klaud 的分支（默认为 `klaud/*`）排除在该规则集之外。
no-runner:
  en: Enterprise Server has no hosted runners, and klaud cannot see a variable KLAUD_RUNNER, so its jobs may wait for ever.
  zh: Enterprise Server 没有托管 runner，而 klaud 看不到变量 KLAUD_RUNNER，它的任务可能会一直排队。
no-runner-fix:
  en: Run `gh variable set KLAUD_RUNNER --body LABEL` with the label of a Linux runner. It needs no GPU.
  zh: 请运行 `gh variable set KLAUD_RUNNER --body LABEL`，填入一个 Linux runner 的标签。该 runner 不需要 GPU。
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
  en: klaud's records can be read. They hold {count} open {count:bump|bumps}.
  zh: klaud 的记录可以读取，其中有 {count} 个进行中的更新。
bad-record:
  en: '{why}'
  zh: '{why}'
bad-record-fix:
  en: If a newer klaud wrote it, update the action. Otherwise revert the edit on the branch klaud/state.
  zh: 如果它由更新版本的 klaud 写入，请升级 action；否则请在 klaud/state 分支上撤销该修改。

# Sources
registries:
  en: klaud can list the tags of {count} image {count:repository|repositories}.
  zh: klaud 可以列出 {count} 个镜像仓库的标签。
registry:
  en: 'The tags of {names} cannot be listed: {why}'
  zh: 无法列出 {names} 的标签：{why}
registry-fix:
  en: 'Check the network and the image''s name. For a private image, add a line `HOST USER PASSWORD` to the secret KLAUD_REGISTRY_LOGINS. You can also set `images.mirrors`, or `ignore: true` for those families.'
  zh: '请检查网络和镜像名称。私有镜像请在 secret KLAUD_REGISTRY_LOGINS 中添加一行 `HOST USER PASSWORD`。也可以设置 `images.mirrors`，或为相关配置族设置 `ignore: true`。'
no-images:
  en: No family's image is a registry reference.
  zh: 各配置族的镜像都不是有效的镜像仓库地址。
no-images-fix:
  en: Make the layout select values such as `vllm/vllm-openai:v0.11.0`.
  zh: 请让布局指向形如 `vllm/vllm-openai:v0.11.0` 的值。
baseline:
  en: The baseline source answers. It has {points} {points:point|points} for {family}.
  zh: 基线数据源可用，其中有 {family} 的 {points} 个测试点。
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
  en: No capacity source is set, so klaud never waits for free GPUs.
  zh: 未配置容量数据源，klaud 不会等待 GPU 空闲。
capacity:
  en: The capacity source answers, and lists every family's cluster.
  zh: 容量数据源可用，且包含所有配置族的集群。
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
  en: The capacity source does not list {clusters}, so their families would never start.
  zh: 容量数据源中没有 {clusters}，相关配置族将永远无法开始。
unlisted-clusters-fix:
  en: Give the source's names for them under `capacity.clusters`.
  zh: 请在 `capacity.clusters` 中填写它们在数据源中的名称。

# Replaying a past sweep
replaying:
  en: 'Reading run {run} of {date} as klaud would read a sweep: {url}'
  zh: 按 klaud 读取 sweep 的方式读取 {date} 的运行 {run}：{url}
no-sweep:
  en: No green run of {files} was found, so the settings for jobs and results are untried.
  zh: 没有找到 {files} 的成功运行，因此任务和结果的相关配置尚未得到检验。
no-sweep-fix:
  en: Run one sweep by hand and then `klaud doctor` again, or name any finished run with `klaud doctor --run ID`.
  zh: 请先手动运行一次 sweep，再运行 `klaud doctor`；或用 `klaud doctor --run ID` 指定任意已结束的运行。
run-unfinished:
  en: Run {run} has not ended, so it was not read.
  zh: 运行 {run} 尚未结束，因此未读取。
run-unfinished-fix:
  en: Wait for it to end, or name another run.
  zh: 请等待它结束，或指定其他运行。
job:
  en: '"{name}": {kind} of {family}; {points}; {hours} node-hours.'
  zh: “{name}”：{family} 的{kind}；{points}；{hours} 节点小时。
job-benchmark:
  en: benchmark
  zh: 基准测试
job-canary:
  en: canary
  zh: 金丝雀任务
job-eval:
  en: eval
  zh: 评测
job-both:
  en: benchmark and eval
  zh: 基准测试和评测
no-named-point:
  en: its name gives no point
  zh: 名称中没有测试点
no-named-family:
  en: an unknown family
  zh: 未知配置族
other-jobs:
  en: 'Taken to use no GPU: {names}.'
  zh: 视为不使用 GPU 的任务：{names}。
jobs:
  en: '{jobs} GPU {jobs:job|jobs}, {evals} with an eval, used {hours} node-hours.'
  zh: '{jobs} 个 GPU 任务（其中 {evals} 个含评测）共用 {hours} 节点小时。'
list-jobs:
  en: '`klaud doctor --run {run}` lists each job with its points.'
  zh: '`klaud doctor --run {run}` 可列出每个任务及其测试点。'
no-gpu-job:
  en: No job matches `jobs.benchmark` ({pattern}), so klaud would validate nothing. The jobs are named {names}.
  zh: 没有任务与 `jobs.benchmark`（{pattern}）匹配，klaud 将无法验证任何更新。任务名称为 {names}。
no-gpu-job-fix:
  en: Set `jobs.benchmark` to a pattern that matches your GPU jobs. If this run had none, name a real sweep with `klaud doctor --run ID`.
  zh: 请把 `jobs.benchmark` 设为能匹配 GPU 任务的模式。若该运行本就没有 GPU 任务，请用 `klaud doctor --run ID` 指定一次真正的 sweep。
missed-jobs:
  en: 'These jobs ran on the same runners as the GPU jobs, but klaud does not take them for GPU jobs: {names}.'
  zh: 这些任务与 GPU 任务使用相同的 runner，但 klaud 没有把它们视为 GPU 任务：{names}。
missed-jobs-fix:
  en: Widen `jobs.benchmark` to match them.
  zh: 请放宽 `jobs.benchmark`，使其匹配这些任务。
long-jobs:
  en: 'These jobs ran for five minutes or more on your own runners, and klaud does not take them for GPU jobs: {names}.'
  zh: 这些任务在自有 runner 上运行了五分钟以上，但 klaud 没有把它们视为 GPU 任务：{names}。
long-jobs-fix:
  en: If they use GPUs, widen `jobs.benchmark` to match them.
  zh: 如果它们使用 GPU，请放宽 `jobs.benchmark`，使其匹配这些任务。
hosted-jobs:
  en: 'klaud takes these for GPU jobs, but they ran on GitHub''s standard runners: {names}.'
  zh: klaud 把这些任务视为 GPU 任务，但它们运行在 GitHub 的标准 runner 上：{names}。
hosted-jobs-fix:
  en: Narrow `jobs.benchmark`, so that they count towards no node-hours and prove no bump.
  zh: 请收窄 `jobs.benchmark`，以免它们被计入节点小时或被当作更新的证据。
jobs-without-points:
  en: 'klaud cannot tell which points these jobs ran: {names}.'
  zh: klaud 无法判断这些任务运行了哪些测试点：{names}。
jobs-without-points-fix:
  en: Set `jobs.concurrency` to a pattern whose first group is the concurrency in a job's name, and check the family's `points` in `klaud plan --json`.
  zh: 请设置 `jobs.concurrency`，使其第一个分组匹配任务名称中的并发数，并用 `klaud plan --json` 核对配置族的 `points`。
no-eval-job:
  en: The run has eval scores, but no job matches `jobs.evals` ({pattern}).
  zh: 该运行有评测分数，但没有任务与 `jobs.evals`（{pattern}）匹配。
no-eval-job-fix:
  en: Set `jobs.evals` to a pattern that matches the jobs that run an eval.
  zh: 请把 `jobs.evals` 设为能匹配评测任务的模式。
results:
  en: klaud can read results for {points} {points:point|points}, and {scores} eval {scores:score|scores}.
  zh: klaud 可以读取 {points} 个测试点的结果和 {scores} 个评测分数。
checks-only:
  en: The run has no results that klaud can read. Green checks will validate a bump, and its report will say that performance was not measured.
  zh: 该运行没有 klaud 能读取的结果。检查通过即视为更新通过验证，报告中会注明未测量性能。
results-expired:
  en: The artifacts of run {run} have expired, so the settings under `results` are untried.
  zh: 运行 {run} 的产物已过期，因此 `results` 下的配置尚未得到检验。
results-expired-fix:
  en: Name a newer sweep with `klaud doctor --run ID`.
  zh: 请用 `klaud doctor --run ID` 指定一次较新的 sweep。
no-results:
  en: 'klaud finds no results. The run''s artifacts: {artifacts}.'
  zh: klaud 没有找到任何结果。该运行的产物：{artifacts}。
no-results-fix:
  en: Set `results.artifacts` to a pattern that matches the artifacts with results, and check `results.format`.
  zh: 请把 `results.artifacts` 设为能匹配结果产物的模式，并检查 `results.format`。
no-artifacts:
  en: none
  zh: 无
unread-results:
  en: '{why}'
  zh: '{why}'
unread-results-fix:
  en: If that file holds results, describe it under `results`. If not, narrow `results.artifacts`.
  zh: 如果该文件包含结果，请在 `results` 下描述其格式；否则请收窄 `results.artifacts`。
stray-results:
  en: 'These results fit no point of any family: {points}.'
  zh: 这些结果不属于任何配置族的测试点：{points}。
stray-results-fix:
  en: Check that `results.point` names the fields that tell a family's points apart.
  zh: 请确认 `results.point` 列出的字段能够区分配置族的各个测试点。
jobs-without-results:
  en: 'These jobs passed, but klaud finds no result for their points: {names}.'
  zh: 这些任务已通过，但 klaud 找不到其测试点的结果：{names}。
jobs-without-results-fix:
  en: Check `results.artifacts` and `results.point`. If the jobs only run an eval, make `jobs.eval-only` match them.
  zh: 请检查 `results.artifacts` 和 `results.point`。若这些任务只做评测，请让 `jobs.eval-only` 匹配它们。
no-scores:
  en: 'klaud takes these for eval jobs, but can read no eval score: {names}.'
  zh: klaud 把这些任务视为评测任务，但读不到任何评测分数：{names}。
no-scores-fix:
  en: Describe the scores under `results.evals`, or narrow `jobs.evals`.
  zh: 请在 `results.evals` 下描述分数的格式，或收窄 `jobs.evals`。
family-results:
  en: '{family}: klaud would accept the results of {points} {points:point|points}.'
  zh: '{family}：klaud 会接受 {points} 个测试点的结果。'
refused-results:
  en: '{family}: klaud would not accept these results. {why}'
  zh: '{family}：klaud 不会接受这些结果。{why}'
refused-results-fix:
  en: Check `results.image`, `results.family`, `results.commit`, `results.point` and `results.metrics` against one of the result files.
  zh: 请对照一个结果文件，检查 `results.image`、`results.family`、`results.commit`、`results.point` 和 `results.metrics`。
baseline-matches:
  en: '{family}: the baseline ({image}, {date}) has numbers for {matched} of {points} {points:point|points}.'
  zh: '{family}：基线（{image}，{date}）覆盖 {points} 个测试点中的 {matched} 个。'
undated:
  en: undated
  zh: 日期不详
baseline-unmatched:
  en: '{family}: no result would be compared with a baseline. {why}'
  zh: '{family}：没有任何结果可与基线比较。{why}'
baseline-unmatched-fix:
  en: Check the keys under `baseline` and `results.point`, and that the family's current image has results there.
  zh: 请检查 `baseline` 下的配置和 `results.point`，并确认数据源中有该配置族当前镜像的结果。
