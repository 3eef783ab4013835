PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/pip --quiet --disable-pip-version-check
OPENAPI := 24.0.0

.PHONY: install demo fleet test test-slow proof bench tools lint format generate

install: .venv/installed

# Unlike an ordinary install, an editable one compiles nothing.
.venv/installed: pyproject.toml constraints.txt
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

# The action installs from these under act, so that the tests themselves need no network.
.tools/wheels/fetched: .venv/installed
	$(PIP) download -c constraints.txt --dest $(@D) . setuptools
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

# klaud.schema.json, docs/configuration.md and this repository's own klaud workflows.
generate: install
	$(BIN)/python -m klaud.install.generate
