PYTHON ?= python3
BIN := .venv/bin
NODE_BIN := node_modules/.bin

.PHONY: run test lint lint-js bench browser

run: .venv/installed
	$(BIN)/fairviz $(ARGS)

test: .venv/installed-dev browser
	$(BIN)/pytest $(ARGS)

lint: .venv/installed-dev lint-js
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# The canvas scripts share one scope, so unused and undeclared names show only when they are joined.
lint-js: node_modules/installed
	$(NODE_BIN)/biome ci --error-on-warnings
	$(NODE_BIN)/tsc
	mkdir -p .lint_cache
	(cat fairviz/views/siting/canvas/*.js; echo 'export default mount;') > .lint_cache/canvas.js
	$(NODE_BIN)/biome lint --error-on-warnings --vcs-enabled=false .lint_cache/canvas.js \
		--only=noUnusedVariables --only=noUndeclaredVariables --only=noRedeclare

bench: .venv/installed-dev browser
	$(BIN)/python -m benchmarks $(ARGS)

.venv/installed: requirements.txt pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/installed-dev: .venv/installed
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	touch $@

node_modules/installed: package.json
	@if command -v npm >/dev/null; then :; \
	elif [ "$$(id -u)" = 0 ] && grep -qs '^ID=debian' /etc/os-release; then \
		apt-get update -qq && apt-get install -y -qq --no-install-recommends nodejs npm; \
	else echo "Checking the JavaScript needs Node.js 18 or later, with npm. Install it and try again." >&2; exit 1; fi
	npm install --no-package-lock --ignore-scripts --no-audit --no-fund
	touch $@

browser: .venv/installed-dev
	@if command -v chromium >/dev/null || command -v chromium-browser >/dev/null; then :; \
	elif [ "$$(id -u)" = 0 ] && grep -qs '^ID=debian' /etc/os-release; then \
		apt-get update -qq && apt-get install -y -qq chromium; \
	else $(BIN)/playwright install chromium; fi
