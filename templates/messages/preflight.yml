lead:
  en: 'Preflight:'
  zh: '预检：'
checked:
  en: Checked {count} {count:setting|settings} against the source of {new}.
  zh: 已对照 {new} 的源码检查 {count} 项设置。
clean:
  en: No problem found.
  zh: 未发现问题。
counts:
  en: 'Fixed: {fixed}. Still fatal: {fatal}. Warnings: {warnings}.'
  zh: 已修复 {fixed} 项，{fatal} 项仍会导致启动失败，另有 {warnings} 项警告。
unknown:
  en: '{count} {count:setting|settings} could not be checked.'
  zh: 有 {count} 项设置无法检查。
source:
  en: source
  zh: 源码
range:
  en: commit range
  zh: 提交范围
setting:
  en: Setting
  zh: 设置项
files:
  en: Where
  zh: 位置
result:
  en: Result
  zh: 结果
more:
  en: The record on the state branch has {count} more.
  zh: 另有 {count} 项，见状态分支上的记录。
warnings:
  en: Warnings ({count})
  zh: 警告（{count} 项）
item:
  en: '{item}: {why}'
  zh: '{item}：{why}'
both:
  en: '{first} {second}'
  zh: '{first}{second}'

other:
  en: 'Not checked: klaud cannot read the source of {engine}.'
  zh: 未检查：klaud 无法解析 {engine} 的源码。
unreadable:
  en: The source of {source} could not be read ({why}).
  zh: 无法读取 {source} 的源码（{why}）。
not-checked:
  en: 'Not checked: klaud does not have the new engine''s source.'
  zh: 未检查：klaud 没有取得新引擎的源码。
no-settings:
  en: 'Not checked: klaud found no flags in the family''s files.'
  zh: 未检查：在该配置族的文件中没有找到任何参数。
nothing-known:
  en: 'Not checked: the engine''s source declares none of the family''s settings.'
  zh: 未检查：该配置族的设置均未在引擎源码中声明。
variables-unread:
  en: Environment variables were not checked, because klaud reads only a few files of {engine}.
  zh: 未检查环境变量，因为 klaud 只读取 {engine} 的少数文件。
external:
  en: klaud could not find {count} {count:recipe|recipes} outside this repository, and did not check what is set there.
  zh: 有 {count} 个配方不在本仓库中，klaud 未能找到，因此没有检查其中的设置。

changed:
  en: Changed to {fix}.
  zh: 已改为 {fix}。
idle:
  en: It already had no effect.
  zh: 它此前已不起作用。
guessed:
  en: This is klaud's guess, since the source gives no advice. The runs will test it. It can cost performance.
  zh: 源码没有给出迁移建议，该改动是 klaud 的推测，将由后续运行验证，且可能降低性能。
dropped:
  en: Dropped.
  zh: 已删除。
fatal:
  en: The engine would not start.
  zh: 会导致引擎无法启动。
accepted:
  en: Accepted.
  zh: 可以使用。
deprecated:
  en: It works, but is deprecated.
  zh: 仍可使用，但已弃用。
ignored:
  en: The new engine ignores it.
  zh: 新引擎会忽略它。
use:
  en: Upstream says to use {replacement}.
  zh: 上游建议改用 {replacement}。
quote:
  en: 'Upstream: "{quote}"'
  zh: 上游说明：“{quote}”
converts:
  en: The value cannot be carried over unchanged.
  zh: 原值不能直接沿用。
inverts:
  en: The new name has the opposite meaning.
  zh: 新名称的含义与原来相反。
unit:
  en: The new name has another unit.
  zh: 新名称使用的单位不同。
ambiguous:
  en: It was short for {flag}, and now matches other flags too.
  zh: 它原是 {flag} 的缩写，现在也能匹配其他参数。
captured:
  en: Its flag is gone, and the engine now reads it as short for {flag}.
  zh: 原参数已移除，引擎现在会把它当作 {flag} 的缩写。
reassigned:
  en: It used to mean {old}, and now means {new}.
  zh: 它原先表示 {old}，现在表示 {new}。
namesake:
  en: The flag {flag} has the same name, and has probably replaced it.
  zh: 参数 {flag} 与它同名，很可能已取代它。
needs-value:
  en: The flag needs a value.
  zh: 该参数需要一个值。
takes-no-value:
  en: The flag takes no value.
  zh: 该参数不接受值。
incomplete:
  en: Some flags of the new version are declared in a way that klaud cannot follow.
  zh: 新版本中有些参数的声明方式 klaud 无法解析。
unseen-keys:
  en: klaud cannot see which keys or values it takes.
  zh: klaud 无法得知它接受哪些键或值。
unseen-value:
  en: Its value is not written out as JSON, so klaud could not check its keys.
  zh: 它的值没有以 JSON 形式写出，klaud 无法检查其中的键。
unseen-variables:
  en: klaud reads too few files of this engine to know its variables.
  zh: klaud 只读取该引擎的少数文件，无法得知其环境变量。
plugin-value:
  en: With {key}, a plugin can supply this value, and klaud cannot check it.
  zh: 设置 {key} 后该值可由插件提供，klaud 无法检查。
undeclared:
  en: No version that klaud read declares it. It may belong to a wrapper or a plugin.
  zh: klaud 读取的各版本均未声明该参数，它可能属于封装层或插件。
unread:
  en: No version that klaud read uses it.
  zh: klaud 读取的各版本均未使用该变量。
refused-before:
  en: The old source refuses it too, so a plugin or a patch may supply it.
  zh: 旧版源码同样不接受它，可能由插件或补丁提供支持。
unconfirmed:
  en: The new source does not list this value, and no earlier one was found that does.
  zh: 新版源码未列出该值，也没有找到列出它的早期版本。
conflict:
  en: The recipe already gives {name} another value.
  zh: 配方中已为 {name} 设置了不同的值。
shared:
  en: '{file} is shared with another family, so klaud does not edit it.'
  zh: '{file} 与其他配置族共用，klaud 不会修改它。'
not-a-recipe:
  en: klaud edits only the family's own recipes, and this file is not one.
  zh: klaud 只修改该配置族自己的配方，此文件不在其中。
in-json:
  en: klaud does not edit inside a JSON value.
  zh: klaud 不会修改 JSON 值的内部。
in-branch:
  en: The variable is set for only some runs, so klaud does not turn it into a flag.
  zh: 该变量只对部分运行生效，因此 klaud 不会把它改为参数。
refused-edit:
  en: klaud may not make this edit ({why}).
  zh: klaud 不能进行此项修改（{why}）。

refuses:
  en: The new engine does not take {item}.
  zh: 新引擎不接受 {item}。
stopped:
  en: 'The new engine refuses {item} in {file}, so klaud used no GPU. {why} Change that line, or set `preflight.on-fatal: continue` to run anyway.'
  zh: '新引擎不接受 {file} 中的 {item}，因此 klaud 没有使用 GPU。{why}请修改该行，或设置 `preflight.on-fatal: continue` 以照常运行。'

companion-moved:
  en: Dynamo moves from {old} to {new}, which is built for {engine}.
  zh: Dynamo 从 {old} 更新至 {new}，该版本适配 {engine}。
companion-nightly:
  en: Dynamo moves from {old} to {new}, which is built for {engine}, the last release before the new image.
  zh: Dynamo 从 {old} 更新至 {new}，该版本适配 {engine}，即新镜像之前的最后一个正式版本。
companion-outgrown:
  en: Dynamo moves from commit {old}, which is built for {declared}, to {new}, which is built for {engine}. Check that it has any fix that the commit was pinned for.
  zh: Dynamo 从提交 {old}（适配 {declared}）更新至 {new}（适配 {engine}）。如果当初固定该提交是为了某项修复，请确认新版本包含它。
companion-nearest:
  en: No Dynamo version is built for {engine}. Dynamo moves from {old} to {new}, which is built for {declared}, the nearest earlier one.
  zh: 没有适配 {engine} 的 Dynamo 版本。Dynamo 从 {old} 更新至 {new}，它适配最接近的较早版本 {declared}。
companion-fits:
  en: Dynamo stays at {old}, which is built for {engine}.
  zh: Dynamo 保持为 {old}，该版本适配 {engine}。
companion-ahead:
  en: Dynamo stays at {old}, which is built for {declared}. The new image comes after {engine}.
  zh: Dynamo 保持为 {old}，该版本适配 {declared}。新镜像构建于 {engine} 之后。
companion-commit:
  en: Dynamo stays at commit {old}, which is built for {declared}. klaud moves it only if a run fails in Dynamo with {engine}.
  zh: Dynamo 保持为提交 {old}，它适配 {declared}。只有搭配 {engine} 的运行在 Dynamo 中失败时，klaud 才会更新它。
companion-commit-unread:
  en: Dynamo stays at commit {old}. klaud could not read which engine it is built for, and moves it only if a run fails in Dynamo.
  zh: Dynamo 保持为提交 {old}。klaud 无法得知它适配的引擎版本，只有运行在 Dynamo 中失败时才会更新它。
companion-stays:
  en: No Dynamo version is built for {engine}. Dynamo stays at {old}, which is built for {declared}.
  zh: 没有适配 {engine} 的 Dynamo 版本。Dynamo 保持为 {old}，它适配 {declared}。
companion-newer:
  en: Dynamo stays at {old}, which the package index does not list. The best version there for {engine} is {new}, which is older.
  zh: Dynamo 保持为 {old}，软件包索引中没有该版本。索引中最适合 {engine} 的是更旧的 {new}。
companion-none:
  en: 'Dynamo stays at {old}: no version of it is built for {engine} or an earlier one.'
  zh: Dynamo 保持为 {old}：没有适配 {engine} 或更早版本的 Dynamo。
companion-no-release:
  en: 'Dynamo stays at {old}: klaud cannot tell which version of the engine the new image carries.'
  zh: Dynamo 保持为 {old}：klaud 无法确定新镜像中的引擎版本。
companion-unreadable:
  en: 'Dynamo stays at {old}: its list of versions could not be read ({why}).'
  zh: Dynamo 保持为 {old}：无法读取其版本列表（{why}）。
companion-unmovable:
  en: Dynamo should move from {old} to {new}, but klaud cannot move this pin ({why}).
  zh: Dynamo 应从 {old} 更新至 {new}，但 klaud 无法修改这里固定的版本（{why}）。

why-unnamed:
  en: neither its tag nor a label names a release or a commit
  zh: 镜像的标签和元数据均未指明版本或提交
why-unlisted:
  en: the package index is down or has no wheel of {package}
  zh: 软件包索引不可用，或其中没有 {package} 的 wheel
why-pip:
  en: pip cannot list its settings
  zh: pip 无法列出其配置
why-download:
  en: the download failed with {error}
  zh: 下载失败：{error}
why-large-download:
  en: the download is over 2 GB
  zh: 下载内容超过 2 GB
why-large-source:
  en: it has a Python file over 16 MB, or over 1 GB of them
  zh: 单个 Python 文件超过 16 MB，或总计超过 1 GB
why-no-zip:
  en: it is not a whole wheel or zip archive
  zh: 不是完整的 wheel 或 zip 压缩包
why-no-file:
  en: it has no {file}
  zh: 其中没有 {file}
why-syntax:
  en: this Python cannot parse {file}
  zh: 当前 Python 无法解析 {file}
why-endless:
  en: its definitions refer to each other in a loop
  zh: 其中的定义循环引用
why-no-flags:
  en: klaud finds no flags in its {file}
  zh: klaud 在 {file} 中没有找到任何参数
count-fixed:
  en: klaud fixed {count}.
  zh: klaud 已修复 {count} 项。
count-fatal:
  en: '{count} would keep the engine from starting.'
  zh: '{count} 项会导致引擎无法启动。'
count-warnings:
  en: '{count} {count:has|have} a warning.'
  zh: '{count} 项有警告。'
