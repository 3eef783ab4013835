unmoved:
  en: '{place} still names {image}, and klaud cannot change it there.'
  zh: '{place} 仍然写有 {image}，klaud 无法修改该处。'
unmoved-external:
  en: '{file} is outside this repository, so klaud cannot tell whether it names the old image.'
  zh: '{file} 不在本仓库中，klaud 无法确认其中是否写有旧镜像。'
repeated:
  en: '{family} is written twice in {file}. Only the last entry counts, so remove one.'
  zh: '{family} 在 {file} 中写了两次。只有最后一条生效，请删除其中一条。'
skipped:
  en: 'Skipped {count} {count:file|files} that klaud cannot parse, such as a template. The first: {cause}'
  zh: 已跳过 {count} 个 klaud 无法解析的文件（例如模板）。第一个：{cause}
init-image:
  en: 'Found {image} in {count} {count:place|places}.'
  zh: 在 {count} 处找到 {image}。
init-outside:
  en: 'These files pin such an image outside your table of benchmarks, and stay as they are: {files}.'
  zh: 这些文件在基准测试表之外固定了此类镜像，将保持不变：{files}。
init-side-images:
  en: 'Left out as side images: {images}.'
  zh: 作为辅助镜像而未纳入：{images}。
init-floating:
  en: 'Left out {count} {count:place|places} with a tag such as `latest`. klaud moves only versions.'
  zh: 有 {count} 处使用 `latest` 之类的标签，未纳入。klaud 只更新带版本号的标签。
init-groups:
  en: 'Guessed: many files pin the same image, so they move in one pull request.'
  zh: 推测：许多文件固定了同一镜像，因此在同一个 PR 中更新。
init-build:
  en: 'Guessed: {file} builds your image.'
  zh: 推测：{file} 用于构建镜像。
init-smoke:
  en: 'Guessed: {file} runs one family briefly, as the smoke run.'
  zh: 推测：{file} 用于对单个配置族做 smoke 运行。
init-sweep:
  en: 'Guessed: {file} runs the full sweep.'
  zh: 推测：{file} 用于运行完整 sweep。
init-no-smoke:
  en: 'Guessed: no smoke run, since no workflow takes a family and shows an input in its run-name.'
  zh: 推测：不做 smoke 运行，因为没有工作流既接收配置族，又在 run-name 中显示输入。
init-checks:
  en: 'Guessed: the pull request''s ordinary checks decide. If none runs on it, it is never validated.'
  zh: 推测：由 PR 的常规检查决定结果。如果没有任何检查运行，则不会通过验证。
init-no-checks:
  en: 'No workflow here runs on pull requests. Add one that runs the image, or klaud cannot validate a bump.'
  zh: 本仓库没有在 PR 上运行的工作流。请添加一个运行该镜像的工作流，否则 klaud 无法验证更新。
in-family:
  en: '{family}: {what}'
  zh: '{family}：{what}'
split:
  en: 'Taken out of this bump and put on hold: {families}. {cause} The other families start again without them.'
  zh: '以下配置族已移出本次更新并暂缓：{families}。{cause} 其余配置族将重新开始验证。'
members:
  en: 'Families:'
  zh: 配置族：
no-groups:
  en: 'Other families take their image from {place} too, so all must move in one pull request. For that, send your workflows `{{families}}` in place of `{{family}}`.'
  zh: '其他配置族也从 {place} 读取镜像，因此必须在同一个 PR 中更新。为此，请向工作流传入 `{{families}}`，而不是 `{{family}}`。'
