output:
  en: output throughput
  zh: 输出吞吐
total:
  en: total throughput
  zh: 总吞吐
interactivity:
  en: median interactivity
  zh: 交互速度中位数
ttft:
  en: mean TTFT
  zh: 平均 TTFT
tpot:
  en: mean TPOT
  zh: 平均 TPOT
p99-ttft:
  en: p99 TTFT
  zh: p99 TTFT
p99-tpot:
  en: p99 TPOT
  zh: p99 TPOT
power:
  en: power
  zh: 功耗
throughput:
  en: throughput
  zh: 吞吐
requests:
  en: request throughput
  zh: 请求吞吐
median-ttft:
  en: median TTFT
  zh: TTFT 中位数
median-tpot:
  en: median TPOT
  zh: TPOT 中位数
unitless-ttft:
  en: TTFT
  zh: TTFT
unitless-tpot:
  en: TPOT
  zh: TPOT
itl:
  en: mean ITL
  zh: 平均 ITL
median-itl:
  en: median ITL
  zh: ITL 中位数
latency:
  en: mean request latency
  zh: 平均请求延迟
median-latency:
  en: median request latency
  zh: 请求延迟中位数
clips:
  en: video throughput
  zh: 视频吞吐
clip-latency:
  en: median time per clip
  zh: 单个视频耗时中位数
column:
  en: '{metric} ({unit})'
  zh: '{metric}（{unit}）'
named:
  en: '{name}'
  zh: '{name}'

output-column:
  en: Output tok/s/GPU
  zh: 输出吞吐 tok/s/GPU
total-column:
  en: Total tok/s/GPU
  zh: 总吞吐 tok/s/GPU
interactivity-column:
  en: Median tok/s/user
  zh: 交互速度中位数 tok/s/user
ttft-column:
  en: Mean TTFT s
  zh: 平均 TTFT s
tpot-column:
  en: Mean TPOT ms
  zh: 平均 TPOT ms
p99-ttft-column:
  en: p99 TTFT ms
  zh: p99 TTFT ms
p99-tpot-column:
  en: p99 TPOT ms
  zh: p99 TPOT ms
power-column:
  en: Power W/GPU
  zh: 功耗 W/GPU

no-source:
  en: No baseline is configured. Set `baseline.source` to compare performance.
  zh: 未配置基线。如需对比性能，请设置 `baseline.source`。
no-file:
  en: The default branch has no {file}.
  zh: 默认分支上没有 {file}。
no-sweep:
  en: No recent green sweep on {branch} has results of the old image.
  zh: '{branch} 分支近期成功的 sweep 中，没有旧镜像的结果。'
no-model:
  en: The config's `baseline.models` gives no dashboard name for {model}.
  zh: 配置项 `baseline.models` 中没有 {model} 在结果网站上的名称。
unknown-model:
  en: The results dashboard does not know the model {model}. If it does under another name, add that to `baseline.models`.
  zh: 结果网站上没有模型 {model}。如果它在那里另有名称，请写入 `baseline.models`。
unpublished:
  en: The baseline has no result for it.
  zh: 基线中没有对应的结果。
published-other:
  en: The baseline was measured on {image}, not the old image.
  zh: 基线测的是 {image}，而不是旧镜像。
unnamed:
  en: The baseline's row names no image.
  zh: 基线记录未注明镜像。
ambiguous:
  en: The baseline has several results for it, and klaud cannot tell which to use.
  zh: 匹配到多条基线记录，无法确定应采用哪一条。
no-old-numbers:
  en: The baseline's row has no usable number.
  zh: 基线记录中没有有效数值。
no-old-metric:
  en: The baseline has no usable {metric}.
  zh: 基线缺少有效的指标：{metric}。
no-old-score:
  en: The baseline has no score for it.
  zh: 基线中没有对应的评测分数。
other-dataset:
  en: 'The datasets differ: {old} then, {new} now.'
  zh: 数据集不同：基线为 {old}，本次为 {new}。
unstated:
  en: The result gives no {metric}.
  zh: 结果缺少指标：{metric}。
unchecked:
  en: The result gives no {metric}, so its ceiling was not checked.
  zh: 结果缺少指标：{metric}，因此未检查其上限。

gap:
  en: '{point}: {why}'
  zh: '{point}：{why}'
missing:
  en: The run has no result for it.
  zh: 本次运行没有对应的结果。
duplicate:
  en: It has more than one result.
  zh: 存在多条重复的结果。
other-image:
  en: It ran {image}, not the new image.
  zh: 实际运行的是 {image}，而不是新镜像。
no-image:
  en: The result names no image.
  zh: 结果未注明镜像。
other-commit:
  en: The result is from commit {commit}, not the one under test.
  zh: 结果来自提交 {commit}，而不是待测提交。
other-recipe:
  en: The result's recipe is not one that the run planned.
  zh: 结果所用的配方不在本次运行的计划内。
no-numbers:
  en: The result has no usable number.
  zh: 结果中没有有效数值。
bad-number:
  en: Its {metric} is missing, zero or not a number.
  zh: 指标缺失、为零或不是数值：{metric}。
no-score:
  en: The eval has no usable score.
  zh: 评测没有有效分数。
no-eval:
  en: The planned eval has no result.
  zh: 计划中的评测没有结果。
no-evals:
  en: The baseline has evals, and this run has none.
  zh: 基线包含评测，但本次运行没有任何评测结果。
other-head:
  en: The run's manifest names commit {commit}, not {head}.
  zh: 运行清单记录的提交是 {commit}，而不是 {head}。
empty:
  en: The run has no results.
  zh: 本次运行没有任何结果。

too-large:
  en: '{file} is over the limit of {limit} MB and was not read.'
  zh: '{file} 超过 {limit} MB 的上限，未读取。'
expired:
  en: '{file} has expired.'
  zh: '{file} 已过期。'
bad-file:
  en: '{file} could not be read.'
  zh: 无法读取 {file}。
broken-json:
  en: '{file} is not valid JSON.'
  zh: '{file} 不是有效的 JSON。'
broken-csv:
  en: '{file} is not a CSV table with a header and at least one row.'
  zh: '{file} 不是带表头且至少有一行数据的 CSV 表格。'
too-many:
  en: '{file} holds too many values to be a benchmark result, and was not read in full.'
  zh: '{file} 中的数据过多，不像是基准测试结果，未完整读取。'
unknown-file:
  en: '{file} is not a result file that klaud knows. If it holds results, name their fields in `results.metrics`.'
  zh: klaud 无法识别 {file} 的格式。如果其中是测试结果，请在 `results.metrics` 中指定对应字段。
unmapped-file:
  en: '{file} has no row that fits `results.point` and `results.metrics`.'
  zh: '{file} 中没有符合 `results.point` 和 `results.metrics` 的记录。'
no-artifact:
  en: 'No artifact matches `results.artifacts`. The run has: {names}.'
  zh: 没有产物与 `results.artifacts` 匹配。本次运行的产物有：{names}。
fewer-requests:
  en: Only {new} requests completed, against {old} in the baseline, and the result does not say how many failed.
  zh: 仅完成 {new} 个请求，而基线完成了 {old} 个，且结果未注明失败数量。
image-assumed:
  en: The baseline file names no image, and is assumed to be the old image's.
  zh: 基线文件未注明镜像，对比时假定它来自旧镜像。
no-video:
  en: klaud does not read video results from the results dashboard.
  zh: klaud 不从结果网站读取视频测试结果。
bad-rows:
  en: '{file} has {count} {count:row that names|rows that name} no point.'
  zh: '{file} 中有 {count} 条记录无法对应到测试点。'

worse:
  en: '{point}: {metric} {change}.'
  zh: '{point}：{metric} {change}。'
over-ceiling:
  en: '{point}: {metric} is {value}, above the ceiling of {ceiling}.'
  zh: '{point}：{metric} {value}，超过上限 {ceiling}。'
eval-worse:
  en: "{point}: {task} {change}, more than the {margin} that chance explains."
  zh: "{point}：{task} {change}，超出随机误差范围（{margin}）。"
eval-untested:
  en: '{point}: {task} {change}, with no sample count to judge it by.'
  zh: '{point}：{task} {change}，缺少样本数，无法判断是否显著。'
errors:
  en: "⚠️ {count} {count:request|requests} failed."
  zh: ⚠️ 有 {count} 个请求失败。
and:
  en: '{one} {other}'
  zh: '{one}{other}'
smoke-same:
  en: Smoke saw the same ({figure}).
  zh: smoke 运行中同样出现（{figure}）。
smoke-differs:
  en: Smoke did not see this ({figure}).
  zh: smoke 运行中未出现此问题（{figure}）。
smoke-elsewhere:
  en: Smoke did not run this point, but saw the same at another.
  zh: smoke 运行未覆盖该测试点，但在其他测试点上出现了同样的问题。
smoke-absent:
  en: Smoke did not measure this.
  zh: smoke 运行未覆盖此项。

assumed:
  en: The baseline's dataset could not be checked, and is assumed to be the same.
  zh: 无法核实基线所用的数据集，对比时假定两者相同。
same-image:
  en: Some points name {image} in both the baseline and the results.
  zh: 部分测试点的基线和结果都来自 {image}。
per-all-gpus:
  en: AgentX output throughput is per GPU of the whole deployment.
  zh: AgentX 的单卡输出吞吐按整个部署的 GPU 总数折算。
per-decode-gpus:
  en: Fixed-sequence output throughput is per decode GPU.
  zh: 固定序列长度场景的单卡输出吞吐只按 decode GPU 数折算。

failed-requests:
  en: failed requests
  zh: 失败请求
by-control:
  en: klaud runs the old image after the full sweep to get a baseline.
  zh: klaud 会在完整 sweep 之后运行旧镜像来取得基线。
zero-score:
  en: The eval scored zero, and there is no baseline to compare it with.
  zh: 评测得分为零，且没有可供对比的基线。
slower:
  en: '{point}: {metric} {change} (limit {limit}).'
  zh: '{point}：{metric} {change}（限值 {limit}）。'
overall:
  en: 'The whole sweep is slower: {metric} {change}, the median of {count} points (limit {limit}).'
  zh: 整个 sweep 变慢：{count} 个测试点的{metric}变化中位数为 {change}（限值 {limit}）。
outlier:
  en: "{point}: the sweep's {metric} is an outlier, which did not repeat."
  zh: '{point}：sweep 测得的{metric}是离群值，未能复现。'
too-good:
  en: '{point}: {metric} {change} is hard to believe. Check that the benchmark still does the same work.'
  zh: '{point}：{metric} {change}，提升大得可疑。请确认基准测试的工作量没有变化。'
failing:
  en: '{point}: {share} of the requests failed (limit {limit}).'
  zh: '{point}：{share} 的请求失败（限值 {limit}）。'
not-judged:
  en: The baseline has no {metric} for {count} of {total} {total:point|points}, so it was not checked there.
  zh: 基线在 {count}/{total} 个测试点上缺少{metric}，因此这些点未检查该指标。
comma:
  en: '{one}, {other}'
  zh: '{one}，{other}'
measured:
  en: 'Measured: {each}.'
  zh: 各次测量：{each}。
in-sweep:
  en: sweep {figure}
  zh: sweep {figure}
in-smoke:
  en: smoke {figure}
  zh: smoke {figure}
in-confirm:
  en: confirming run {figure}
  zh: 确认运行 {figure}

changes:
  en: 'Against the old image: {each}.'
  zh: 与旧镜像相比：{each}。
change:
  en: '{metric} {change}'
  zh: '{metric} {change}'
change-range:
  en: '{metric} {change} ({low} to {high})'
  zh: '{metric} {change}（{low} 至 {high}）'
eval-changes:
  en: 'Evals: {each}.'
  zh: 评测：{each}。
task-same:
  en: '{task} no worse'
  zh: '{task} 未变差'
task-alone:
  en: '{task} {score} (no baseline)'
  zh: '{task} {score}（无基线）'
not-compared:
  en: There is no baseline, so performance was not compared.
  zh: 没有基线，因此未对比性能。
not-measured:
  en: Performance was not measured.
  zh: 未测量性能。
baseline-aged:
  en: The baseline is {days} days old.
  zh: 基线测于 {days} 天前。
baseline-recent:
  en: The baseline is less than two days old.
  zh: 基线测于两天之内。
baseline-undated:
  en: The baseline's age is unknown.
  zh: 基线的测量日期不明。
repeated:
  en: klaud measured {count} of {total} {total:point|points} again, and judged each by its median.
  zh: klaud 复测了 {count}/{total} 个测试点，并按各自的中位数判定。
unconfirmed:
  en: 'Still in doubt until measured again: {count} of {total} {total:point|points}.'
  zh: 仍有 {count}/{total} 个测试点存疑，需要复测。
no-control:
  en: The old image was not run again, so a change in the cluster is not ruled out.
  zh: 未重新运行旧镜像，因此不能排除集群自身的变化。
control-ran:
  en: The old image ran at {count} of {total} {total:point|points} to give the baseline.
  zh: 基线来自旧镜像在 {count}/{total} 个测试点上的对照运行。
control-against:
  en: The old image ran again at {count} of {total} {total:point|points}, with {metric} {change} against its baseline, and those numbers were used instead.
  zh: 旧镜像在 {count}/{total} 个测试点上做了对照运行，{metric}较其基线 {change}，判定以对照结果为准。
scaled:
  en: The other points' baselines were scaled to match.
  zh: 其余测试点的基线已按同一比例调整。

other-engine:
  en: 'The run did not use the new image: {file} shows {engine} {version}, not {tag}.'
  zh: 本次运行没有使用新镜像：{file} 显示的是 {engine} {version}，而不是 {tag}。
engine-unproven:
  en: 'It is unproven that the new image ran: no server log or result shows its engine version. {pin} If you know that it did, set `results.check-version: false`.'
  zh: '未能证实运行的是新镜像：服务端日志和结果都没有显示它的引擎版本。{pin}如果你确认无误，可设置 `results.check-version: false`。'
engine-ran:
  en: The server reported {engine} {version}, the new image's version, for {count} of {total} {total:recipe|recipes}.
  zh: '{count}/{total} 个配方的服务端报告的版本为 {engine} {version}，与新镜像一致。'
engine-wrong:
  en: The servers reported {engine} {version}, which does not match the new image.
  zh: 服务端报告的版本为 {engine} {version}，与新镜像不符。
engine-unchecked:
  en: The server reported {engine} {version}, which could not be checked against the image's tag.
  zh: 服务端报告的版本为 {engine} {version}，无法与镜像标签核对。
engine-unstated:
  en: No server log or result states the engine's version.
  zh: 服务端日志和结果均未注明引擎版本。
