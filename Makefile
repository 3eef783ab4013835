PYTHON ?= python3
BIN := .venv/bin
# Twice quiet shows errors only. pip warns once for each package that an extra index lacks.
PIP := $(BIN)/pip -qq --disable-pip-version-check
OPENAPI := 24.0.0

.PHONY: install demo fleet test test-slow proof bench ranker tools lint format generate lock

install: .venv/installed

# Unlike an ordinary install, an editable one compiles nothing.
.venv/installed: pyproject.toml constraints.txt
	@echo "Installing klaud and its development tools into .venv"
	$(PYTHON) -m venv .venv
	$(PIP) install -c constraints.txt -e '.[dev]'
	$(BIN)/python -m compileall -q klaud
	touch $@

demo: install
	$(BIN)/klaud demo

fleet: install
	$(BIN)/klaud demo --scenario fleet

test: install
	$(BIN)/pytest -q -rsfE -n auto -m "not slow"
	@echo "Skipped: the tests marked slow, which are heavy or need act, actionlint, gh,"
	@echo "docker-registry or GitHub's OpenAPI description. 'make tools test-slow' runs them."

test-slow: install .tools/wheels/fetched
	$(BIN)/pytest -q -rsfE -n auto --dist worksteal -m slow

proof: install
	$(BIN)/pytest -q -rsfE -n auto --dist worksteal tests/proof

# ONLY names benchmarks, and WHEELS real wheels for preflight. See docs/benchmarks.md.
bench: install
	@$(BIN)/python -m tests.bench $(ONLY) --wheels $(WHEELS)

# LOGS names folders of labelled jobs. FLAGS can be --fresh or --validate. See docs/triage.md.
ranker: install
	$(BIN)/python -m klaud.triage.rank.train $(LOGS) $(FLAGS)

# The action installs from these under act, so that the tests themselves need no network.
.tools/wheels/fetched: .venv/installed action/pass.txt
	$(PIP) download -c constraints.txt --dest $(@D) . setuptools
	$(PIP) download --no-deps --dest $(@D) -r action/pass.txt
	touch $@

tools: .tools/bin/act .tools/bin/docker-registry .tools/openapi/api.github.com.json

.tools/bin/act:
	micromamba create --quiet --yes --prefix $(CURDIR)/.tools/conda --override-channels \
		--channel conda-forge act actionlint gh shellcheck
	mkdir -p $(@D)
	ln -sf $(addprefix ../conda/bin/,act actionlint gh shellcheck) $(@D)

# Unpacked, not installed: the package would start a server that listens on every interface.
.tools/bin/docker-registry:
	mkdir -p $(@D) .tools/debian
	cd .tools/debian && { apt-get download -qq docker-registry || \
		{ apt-get update -qq && apt-get download -qq docker-registry; }; }
	dpkg -x .tools/debian/docker-registry_*.deb .tools/debian
	ln -sf ../debian/usr/bin/docker-registry $@

.tools/openapi/api.github.com.json:
	mkdir -p $(@D)
	cd $(@D) && npm pack --silent @octokit/openapi@$(OPENAPI)
	tar -xzmf $(@D)/*.tgz -C $(@D) --strip-components=2 package/generated/$(@F)
	rm $(@D)/*.tgz

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/zizmor --offline --quiet --config .github/zizmor.yml action.yml .github templates/workflows/*.yml

format: install
	$(BIN)/ruff check --fix-only .
	$(BIN)/ruff format .

# klaud.schema.json, docs/configuration.md, the triage rules' keywords.json and this repository's
# own klaud workflows.
generate: install
	$(BIN)/python -m klaud.install.generate

LOCK := .tools/uv/bin/uv pip compile --quiet pyproject.toml --constraints constraints.txt \
	--excludes action/unused.txt --python-version 3.11 --python-platform linux \
	--only-binary :all: --generate-hashes --no-header --no-annotate

# The pins and hashes that the action installs. Run it after a change to the dependencies.
lock: .tools/uv/bin/uv
	$(LOCK) --output-file action/pass.txt
	$(LOCK) --output-file action/llm.txt --extra llm \
		$$(sed -n 's/^\(.*\)==.*/--no-emit-package \1/p' action/pass.txt)

.tools/uv/bin/uv:
	$(PYTHON) -m venv .tools/uv
	.tools/uv/bin/pip -qq --disable-pip-version-check install uv
