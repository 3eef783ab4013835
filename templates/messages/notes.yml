title:
  en: Patches and workarounds
  zh: 补丁与规避方法
head-start:
  en: If you take it from here
  zh: 接手时可参考
link:
  en: details
  zh: 详情
more:
  en: '{count} more like these {count:is|are} not shown.'
  zh: 另有 {count} 条同类内容未显示。

patch:
  en: '{place} patches the engine''s {file}. {change}'
  zh: '{place} 会给引擎的 {file} 打补丁。{change}'
patch-check:
  en: '{place} patches the engine''s {file}. {change} Check that the patch still applies and is still needed.'
  zh: '{place} 会给引擎的 {file} 打补丁。{change}请确认该补丁是否仍然适用、是否仍有必要。'
install:
  en: '{place} installs {package} into the image. {change}'
  zh: '{place} 会在镜像中安装 {package}。{change}'
script:
  en: '{place} runs {script} in the image, and klaud cannot tell what that changes.'
  zh: '{place} 会在镜像中运行 {script}，klaud 无法判断它改动了什么。'

file-same:
  en: That file is the same in both versions.
  zh: 该文件在新旧版本中完全相同。
file-changed:
  en: That file changed in the new version ({added} {added:line|lines} added, {removed} removed).
  zh: 该文件在新版本中有改动（新增 {added} 行，删除 {removed} 行）。
file-new:
  en: That file is new in this version.
  zh: 该文件是新版本新增的。
file-gone:
  en: The new version no longer has that file.
  zh: 新版本中已没有该文件。
file-unknown:
  en: klaud could not compare the two versions of that file.
  zh: klaud 未能比较该文件的新旧版本。

requires-same:
  en: The engine's own requirement for it did not change.
  zh: 引擎自身对它的版本要求没有变化。
requires-neither:
  en: Neither version of the engine requires it.
  zh: 新旧版本的引擎都不依赖它。
requires-changed:
  en: The engine's own requirement for it changed from {old} to {new}, so check that this line is still right.
  zh: 引擎自身对它的版本要求已从 {old} 变为 {new}，请确认这一行是否仍然合适。
requires-unknown:
  en: klaud could not read which version the engine requires.
  zh: klaud 未能读取引擎对它的版本要求。
not-required:
  en: none
  zh: 不依赖
any-version:
  en: any version
  zh: 任意版本

outgrown:
  en: '{setting} may no longer be needed. It is a known workaround for engine versions {versions}.'
  zh: '{setting} 可能已不再需要：它是针对引擎版本 {versions} 的已知规避方法。'
earlier-repair:
  en: 'The repair from #{pr} ({changes}) may no longer be needed. It was made for {image}, and can cost performance.'
  zh: '#{pr} 中的修复（{changes}）可能已不再需要：它是为 {image} 所做的，并且可能降低性能。'
commented:
  en: '{setting} may no longer be needed. The comment at {place} calls it a workaround or temporary.'
  zh: '{setting} 可能已不再需要：{place} 处的注释称它是规避方法或临时设置。'
slowdown:
  en: Others found this version slower on such a setup, and restored its speed with {changes}. klaud makes this change only if the sweep confirms a regression.
  zh: 有人发现此版本在类似配置下变慢，并通过 {changes} 恢复了性能。只有 sweep 确认出现性能回退时，klaud 才会做这项改动。

tried:
  en: 'Repair {number}: {reason}'
  zh: 第 {number} 次修复：{reason}
trace:
  en: The traceback passes through {file}. {change}
  zh: 调用栈经过 {file}。{change}
trace-patched:
  en: The traceback passes through {file}, which {place} patches. {change}
  zh: 调用栈经过 {file}，而 {place} 会给它打补丁。{change}
range:
  en: GitHub lists every upstream commit between the two images.
  zh: 可在 GitHub 上查看两个镜像之间的全部上游提交。
branch:
  en: The branch {branch} has the new image and klaud's edits. To continue from it, run `git fetch origin pull/{pr}/head && git switch -c pr-{pr} FETCH_HEAD`.
  zh: 分支 {branch} 包含新镜像和 klaud 所做的改动。如需在此基础上继续，请运行 `git fetch origin pull/{pr}/head && git switch -c pr-{pr} FETCH_HEAD`。
