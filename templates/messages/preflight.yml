lead:
  en: 'Preflight:'
  zh: '预检：'
checked:
  en: Checked {count} flags and variables against the source of {new}.
  zh: 已对照 {new} 的源码检查 {count} 个参数和环境变量。
clean:
  en: No problem found.
  zh: 未发现问题。
counts:
  en: 'Fixed: {fixed}. Still fatal: {fatal}. Warnings: {warnings}.'
  zh: 已修复 {fixed} 项，{fatal} 项仍会导致启动失败，另有 {warnings} 项警告。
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
  en: Files
  zh: 文件数
result:
  en: Result
  zh: 结果
more:
  en: '{count} more are in the record on the state branch.'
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
  en: 'Flags were not checked: klaud reads only SGLang and vLLM, not {engine}.'
  zh: 未检查参数：klaud 只能解析 SGLang 和 vLLM，不支持 {engine}。
unreadable:
  en: The source of {source} could not be read ({why}).
  zh: 无法读取 {source} 的源码（{why}）。
not-checked:
  en: Flags were not checked.
  zh: 未检查参数。
no-settings:
  en: "Flags were not checked: klaud found none in the family's recipes."
  zh: 未检查参数：在该配置族的配方中没有找到任何参数。
external:
  en: 'Recipes outside this repository were not checked: {count}.'
  zh: 有 {count} 个配方不在本仓库中，未作检查。

changed:
  en: Changed to {fix}.
  zh: 已改为 {fix}。
idle:
  en: It already had no effect.
  zh: 它此前已不起作用。
guessed:
  en: The source gives no advice, so this is a guess that the runs must bear out. It can cost performance.
  zh: 源码没有给出迁移建议，因此该改动属于推测，需由后续运行验证，且可能降低性能。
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
  en: It has no effect any more.
  zh: 已不再生效。
use:
  en: Upstream says to use {replacement}.
  zh: 上游建议改用 {replacement}。
quote:
  en: 'Upstream: "{quote}"'
  zh: 上游说明：“{quote}”
converts:
  en: The value does not carry over as it is.
  zh: 原值不能直接沿用。
inverts:
  en: The new name has the opposite meaning.
  zh: 新名称的含义与原来相反。
unit:
  en: The new name has another unit.
  zh: 新名称使用的单位不同。
ambiguous:
  en: It no longer abbreviates only {flag}.
  zh: 该缩写不再只对应 {flag}。
captured:
  en: Its flag is gone, and the engine now reads it as short for {flag}.
  zh: 原参数已移除，引擎现在会把它当作 {flag} 的缩写。
needs-value:
  en: The flag needs a value.
  zh: 该参数需要一个值。
takes-no-value:
  en: The flag takes no value.
  zh: 该参数不接受值。
incomplete:
  en: Some flags of the new version are declared in a way that klaud cannot follow.
  zh: 新版本中有些参数的声明方式 klaud 无法解析。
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
refused-edit:
  en: klaud may not make this edit ({why}).
  zh: klaud 不能进行此项修改（{why}）。

refuses:
  en: The new engine does not take {item}.
  zh: 新引擎不接受 {item}。
stopped:
  en: 'No GPU was used: the new engine refuses {item} in {file}. {why} Change the recipe, or set preflight.on-fatal to continue.'
  zh: 未使用 GPU：新引擎不接受 {file} 中的 {item}。{why}请修改配方，或将 preflight.on-fatal 设为 continue。

companion-moved:
  en: Dynamo moves from {old} to {new}, which declares {engine}.
  zh: Dynamo 从 {old} 更新至 {new}，该版本声明支持 {engine}。
companion-nearest:
  en: No Dynamo build declares {engine}. It moves from {old} to {new}, the nearest lower, which declares {declared}.
  zh: 没有任何 Dynamo 版本声明支持 {engine}。已从 {old} 更新至最接近的较低版本 {new}，它声明支持 {declared}。
companion-fits:
  en: Dynamo stays at {old}, which declares {engine}.
  zh: Dynamo 保持为 {old}，该版本声明支持 {engine}。
companion-stays:
  en: No Dynamo build declares {engine}. It stays at {old}, which declares {declared}.
  zh: 没有任何 Dynamo 版本声明支持 {engine}。保持为 {old}，它声明支持 {declared}。
companion-none:
  en: 'Dynamo stays at {old}: no build declares {engine} or a lower version.'
  zh: Dynamo 保持为 {old}：没有版本声明支持 {engine} 或更低版本。
companion-no-release:
  en: 'Dynamo stays at {old}: the new image is no release of the engine, so no build declares it.'
  zh: Dynamo 保持为 {old}：新镜像不是引擎的正式发布版本，没有版本声明支持它。
companion-unreadable:
  en: 'Dynamo stays at {old}: its builds could not be read ({why}).'
  zh: Dynamo 保持为 {old}：无法读取其构建信息（{why}）。
companion-unmovable:
  en: Dynamo should move from {old} to {new}, but klaud cannot move this pin ({why}).
  zh: Dynamo 应从 {old} 更新至 {new}，但 klaud 无法修改这里固定的版本（{why}）。

why-unnamed:
  en: neither its tag nor a label names a release or a commit
  zh: 镜像的 tag 和 label 均未指明版本或提交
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
  en: it holds no {file}
  zh: 其中没有 {file}
why-syntax:
  en: this Python cannot parse {file}
  zh: 当前 Python 无法解析 {file}
why-endless:
  en: its definitions refer to each other without end
  zh: 其中的定义循环引用
why-no-flags:
  en: klaud finds no flags in its {file}
  zh: klaud 在 {file} 中没有找到任何参数
