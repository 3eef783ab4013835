ignored:
  en: Ignored in the config.
  zh: 已在配置中忽略。
not-an-image:
  en: The pin is not an image reference with a tag.
  zh: 当前配置的值不是带标签的镜像地址。
current:
  en: No newer release of this variant.
  zh: 该变体没有更新的版本。
requested:
  en: Named in the config.
  zh: 由配置指定。
newer:
  en: A newer release of the same variant.
  zh: 同一变体有更新的版本。
login:
  en: '{error}. Correct the login, and `klaud doctor` will test it.'
  zh: '{error}。请更正登录凭据，并用 `klaud doctor` 测试。'
registry:
  en: 'The registry could not be read: {error}'
  zh: 无法读取镜像仓库：{error}
queued:
  en: The limit on bumps in flight ({limit}) is reached.
  zh: 进行中的更新已达上限（{limit} 个）。
held:
  en: Held after {outcome}. {cause}
  zh: 已暂缓（{outcome}）。{cause}
at-target:
  en: Already at the image that the config names.
  zh: 已是配置指定的镜像。
newer-build:
  en: A newer dated build of the same variant.
  zh: 同一变体有日期更新的构建。
newer-nightly:
  en: A newer nightly.
  zh: 有更新的 nightly 构建。
after-nightly:
  en: A release that came after the pinned nightly.
  zh: 已有晚于当前 nightly 的正式版本。
successor:
  en: A newer version in the variant that the config names as successor.
  zh: 配置指定的后继变体有更新的版本。
special:
  en: The pinned tag names a model or a feature, or floats like `latest`, so it has no next version. Set `target` to move it.
  zh: 当前固定的是模型专用、功能专用或浮动标签，没有后续版本。如需更新，请设置 `target`。
unknown-word:
  en: The word "{word}" marks a model or feature build, which has no next version. Set `target` to move it, or list the word in `images.variant-words` if it names a variant.
  zh: 标签中的“{word}”表示模型或功能构建，没有后续版本。如需更新，请设置 `target`；如果它表示一种变体，请将其加入 `images.variant-words`。
retired:
  en: '{tag} is out, but that version has no build in the pinned variant. To switch, set `successors` or `target` for this family.'
  zh: 已发布 {tag}，但该版本没有当前变体的构建。如需切换，请为此配置族设置 `successors` 或 `target`。
retired-variant:
  en: '{tag} is out, but that version has no {old} build. To switch, set `successors: {{{old}: {new}}}` for this family.'
  zh: '已发布 {tag}，但该版本没有 {old} 构建。如需切换，请为此配置族设置 `successors: {{{old}: {new}}}`。'
limited:
  en: '{tag} is outside the version limits {limits}.'
  zh: '{tag} 超出版本限制 {limits}。'
young:
  en: '{tag} is too new. It reaches `min-age` at {until}.'
  zh: '{tag} 发布时间太短，要到 {until} 才满足 `min-age`。'
before-nightly:
  en: The newest release of this variant, {tag}, is no newer than the pinned nightly.
  zh: 该变体最新的正式版本 {tag} 并不晚于当前的 nightly。
lacks-commit:
  en: '{tag} does not contain commit {commit} of the pinned nightly.'
  zh: '{tag} 不包含当前 nightly 的提交 {commit}。'
undated:
  en: Neither dates nor upstream show that {tag} is newer than the pinned nightly. Set `target` to move it.
  zh: 无法从日期或上游确认 {tag} 晚于当前的 nightly。如需更新，请设置 `target`。
architecture:
  en: '{tag} has no build for {architecture}.'
  zh: '{tag} 没有 {architecture} 架构的构建。'
toolkit:
  en: '{tag} moves from {old} to {new}. Set `same-toolkit: false` if the runners can take it.'
  zh: '{tag} 从 {old} 升级到了 {new}。如果运行节点支持，请设置 `same-toolkit: false`。'
upstream:
  en: 'The upstream repository could not be read: {error}'
  zh: 无法读取上游仓库：{error}
unreadable:
  en: 'Its entry in {file} cannot be read: {problem}'
  zh: 无法读取它在 {file} 中的条目：{problem}
ignored-by-comment:
  en: 'A `# klaud: ignore` comment in {file} holds it back.'
  zh: '{file} 中的 `# klaud: ignore` 注释使其保持不变。'
refused:
  en: 'The image cannot be changed: {why}'
  zh: 无法修改镜像：{why}
shared-pin:
  en: 'Another family takes its image from {file} too, and that family is not moving to this image.'
  zh: '另一个配置族也从 {file} 读取镜像，而该配置族不会更新到此镜像。'
shared:
  en: 'It shares {count} {count:recipe|recipes} with other families, such as {file}. klaud edits a shared recipe only when all its families move together.'
  zh: '它与其他配置族共用 {count} 个配方（如 {file}）。只有这些配置族一起更新时，klaud 才会修改共用的配方。'
external:
  en: 'It uses {count} {count:recipe|recipes} outside this repository, such as {file}. klaud cannot check or change pins and flags there.'
  zh: '它使用了 {count} 个不在本仓库中的配方（如 {file}）。klaud 无法检查或修改其中的版本和参数。'
in-flight:
  en: A bump to {image} is under way.
  zh: 正在更新到 {image}。
on-hold:
  en: 'On hold until {until}. {cause}'
  zh: 暂缓至 {until}。{cause}
on-hold-until-released:
  en: 'On hold until `/klaud release`. {cause}'
  zh: 暂缓至有人评论 `/klaud release`。{cause}
closed:
  en: 'On hold: a maintainer closed #{pr}.'
  zh: '已暂缓：维护者关闭了 #{pr}。'
version-ignored:
  en: '{login} told klaud to skip {version}.'
  zh: '{login} 已要求 klaud 跳过 {version}。'
damaged:
  en: Its record on `klaud/state` cannot be read.
  zh: 无法读取它在 `klaud/state` 分支上的记录。
off-hours:
  en: The config's `schedule` lets no bump start before {at}.
  zh: 按配置中的 `schedule`，{at} 之前不会开始新的更新。
replaced:
  en: klaud tries {image} instead.
  zh: klaud 将改试 {image}。
asked:
  en: A maintainer asked for it.
  zh: 由维护者指定。
