removed:
  en: '{name} removed'
  zh: 删除 {name}

lower-memory:
  en: GPU memory ran out, so klaud lowered the memory fraction ({changes}).
  zh: 显存不足，因此调低了显存占用比例（{changes}）。
raise-memory:
  en: The KV cache had too little room, so klaud raised the memory fraction ({changes}).
  zh: KV 缓存空间不足，因此调高了显存占用比例（{changes}）。
cap-graphs:
  en: GPU memory ran out, so CUDA graphs are captured only for smaller batches ({changes}).
  zh: 显存不足，因此只为较小的 batch 捕获 CUDA Graph（{changes}）。
cap-batch-tokens:
  en: GPU memory ran out, so klaud halved the tokens in one batch ({changes}).
  zh: 显存不足，因此将单个 batch 的 token 数减半（{changes}）。
switch-backend:
  en: The crash is inside {library}, so klaud chose another backend for that work ({changes}).
  zh: 崩溃发生在 {library} 内部，因此将这部分计算改用其他后端（{changes}）。
taken-back:
  en: '{reason} The last repair did not help, so it is taken back ({changes}).'
  zh: '{reason}上一次修复没有效果，已撤销（{changes}）。'
workaround:
  en: 'This failure has a known workaround ({changes}).'
  zh: 该故障有已知的规避方法（{changes}）。
restore-speed:
  en: 'The sweep was slower, and others restored the speed of such a setup with this change ({changes}).'
  zh: sweep 出现性能回退，而有人在类似配置下通过这项改动恢复了性能（{changes}）。
retired-variable:
  en: 'The new engine silently ignores a variable, so its replacement is set ({changes}).'
  zh: 新引擎会静默忽略一个环境变量，因此改为设置其替代项（{changes}）。
rename-flag:
  en: The engine no longer takes this flag by its old name ({changes}).
  zh: 引擎不再接受该参数的旧名称（{changes}）。
drop-flag:
  en: The engine no longer has this flag and names no successor, so its default applies ({changes}).
  zh: 引擎已移除该参数且未给出替代项，因此改用默认行为（{changes}）。
rename-value:
  en: The engine no longer takes this value by its old name ({changes}).
  zh: 引擎不再接受该取值的旧名称（{changes}）。
rename-variable:
  en: The engine refuses this variable and names its successor ({changes}).
  zh: 引擎拒绝该环境变量，并给出了替代名称（{changes}）。
drop-variable:
  en: The engine refuses to start while this variable is set ({changes}).
  zh: 只要设置了该环境变量，引擎就拒绝启动（{changes}）。
move-companion:
  en: The pinned Dynamo version cannot import or call the new engine, so klaud chose another ({changes}).
  zh: 当前固定的 Dynamo 版本无法导入或调用新引擎，因此改用其他版本（{changes}）。
bare-tag:
  en: The launcher refuses a digest, so the image is named by its tag alone. klaud still checks the digest before each run.
  zh: 启动器不接受镜像摘要，因此只写标签。klaud 仍会在每次运行前核对摘要。
previous-tag:
  en: '{failed} is broken here, so the bump starts over with {previous}, which is still newer than the pin.'
  zh: '{failed} 在此无法运行，因此本次更新改用 {previous} 重新开始，该版本仍比当前固定的版本新。'
configured:
  en: The repository's remedy {name} matches this failure ({changes}).
  zh: 仓库配置的修复方案 {name} 与该故障匹配（{changes}）。
lesson:
  en: 'The same repair passed for {family} in #{pr} ({changes}).'
  zh: '同样的修复已在 {family} 的 #{pr} 中通过（{changes}）。'
lesson-from-model:
  en: '{lesson} A language model first proposed it.'
  zh: '{lesson}该修复最初由语言模型提出。'
lesson-bare-tag:
  en: 'The launcher refused a digest for {family} in #{pr}, so the image is named by its tag alone.'
  zh: '启动器曾在 {family} 的 #{pr} 中拒绝镜像摘要，因此只写标签。'
model:
  en: 'The language model {model} proposed this ({changes}): {reason}'
  zh: '语言模型 {model} 提出了该修复（{changes}）：{reason}'
# The model writes its reason in both languages. A precision of 0 leaves the other one out.
model-reason:
  en: '{en}{zh:.0}'
  zh: '{zh}{en:.0}'

source-rule:
  en: From a built-in rule.
  zh: 来自内置规则。
source-config:
  en: From the repository's config.
  zh: 来自仓库配置。
source-lesson:
  en: Learned from another bump.
  zh: 借鉴自另一次更新。
source-model:
  en: From a language model. Review it with care.
  zh: 来自语言模型，请仔细评审。
costs-performance:
  en: This change can cost performance.
  zh: 该改动可能降低性能。

patch-failed:
  en: The failure is in the family's own run-time patch, or in a file that it patches. Check whether the patch still fits this image. {failure}
  zh: 故障发生在该配置族自带的运行时补丁或被它修改的文件中，请检查该补丁是否仍适用于此镜像。{failure}
budget-spent:
  en: klaud has used up the {repairs} {repairs:repair|repairs} that a bump may have.
  zh: 本次更新的 {repairs} 次修复机会已全部用完。
refused-gate:
  en: 'The repair {remedy} was refused: {why}'
  zh: 修复 {remedy} 被拒绝：{why}
refused-tried:
  en: 'The repair {remedy} was not made: it would repeat or undo an earlier change to {name}.'
  zh: 未采用修复 {remedy}：它会重复或撤销此前对 {name} 的改动。
refused-empty:
  en: 'The repair {remedy} was not made: it would change nothing.'
  zh: 未采用修复 {remedy}：它不会带来任何改动。
refused-preflight:
  en: 'The repair {remedy} did not pass preflight: {why}'
  zh: 修复 {remedy} 未通过预检：{why}
refused-image:
  en: 'The bump did not fall back on {image}: {why}'
  zh: 本次更新未改用 {image}：{why}

model-asked:
  en: The language model {model} was asked, and no answer was recorded.
  zh: 已询问语言模型 {model}，但没有记录到回答。
model-failed:
  en: The language model {model} gave no usable answer ({why}), so the rules' answer stands.
  zh: 语言模型 {model} 没有给出可用的回答（{why}），因此沿用规则的结论。
model-slow:
  en: it took too long
  zh: 响应超时
model-status:
  en: its server answered {status}
  zh: 服务器返回 {status}
model-bad-reply:
  en: it refused, or its reply had the wrong form
  zh: 模型拒绝回答，或回复格式有误
model-error:
  en: the request failed with {error}
  zh: 请求失败：{error}
model-spent:
  en: The language model {model} was not asked, because this bump has used up its calls, tokens or time.
  zh: 本次更新的调用次数、token 或时间额度已用完，因此没有询问语言模型 {model}。
model-missing:
  en: The language model {model} was not asked, because klaud was installed without its llm extra.
  zh: 安装 klaud 时未包含 llm 扩展，因此没有询问语言模型 {model}。
model-unfounded:
  en: The language model {model} quoted a line that is not in the logs, so its answer was ignored.
  zh: 语言模型 {model} 的引文与日志不符，因此未采纳其回答。
model-no-advice:
  en: The language model {model} had nothing to add.
  zh: 语言模型 {model} 没有补充意见。
model-verdict:
  en: 'The rules could not explain this failure. The language model {model} calls it {verdict}, quoting {quote}: {reason}'
  zh: '规则无法解释该故障。语言模型 {model} 判定为 {verdict}，依据是 {quote}：{reason}'
model-proposed:
  en: The language model {model} proposed a repair.
  zh: 语言模型 {model} 提出了一项修复。
model-infra:
  en: The rules could not explain this failure, and a language model blames the infrastructure. {failure}
  zh: 规则无法解释该故障，语言模型认为问题出在基础设施。{failure}
model-only:
  en: Only a language model blames the image, and no remedy is left. {failure}
  zh: 只有语言模型认为问题出在镜像，且已没有可用的修复方案。{failure}

held-crashed:
  en: '{image} failed on {hardware} for {family} (#{pr}), so it is held until {until}. The log says: “{quote}”'
  zh: '{image} 已在 {hardware} 上运行 {family} 时失败（#{pr}），因此暂缓至 {until}。日志原文：“{quote}”'
held-canary:
  en: '{family} is trying {image} on {hardware} first.'
  zh: '{family} 正在 {hardware} 上先行试用 {image}。'
held-paused:
  en: '{cluster} is paused until {until}: {count} {count:bump|bumps} met the same {category} failure there ({signature}).'
  zh: '{cluster} 暂停至 {until}：已有 {count} 次更新在该集群遇到同一个 {category} 故障（{signature}）。'
