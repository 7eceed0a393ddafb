.PHONY: build browser demo test test-long test-old-browser accessibility oracle wine containers lint cross-compile generate release

build:
	go build -o bin/ ./cmd/feedwright

browser: build
	@scripts/ensure-browser.sh bin/feedwright

demo: browser
	bin/feedwright demo

# The race detector leaves out libraries that only compute, which it makes several times slower.
# SQLite's driver must stay in: it has copies of sync's generic code, and without the detector those
# would cause false reports everywhere.
UNWATCHED := modernc.org/sqlite/lib modernc.org/libc modernc.org/memory regexp/... compress/flate github.com/tdewolff/parse/... \
	github.com/go-json-experiment/json/jsontext github.com/go-json-experiment/json/internal/jsonwire

# The detector also makes garbage collection slow. By default it sleeps a second as each process ends, and the tests start hundreds.
RACE_TEST := GOGC=400 GORACE=atexit_sleep_ms=0 scripts/with-postgres.sh go test -race -p 3 \
	$(foreach package,$(UNWATCHED),-gcflags=$(package)=-race=false)

# The slow packages go first, so that the quick ones fill the time in which these wait.
SLOW := ./executor ./cmd/feedwright ./internal/app/runner ./internal/app/authoring

# 'make test' skips these tests and 'make test-long' runs them, so one that is renamed still runs.
LONG := TestExampleSuitesPass|TestReadmeCommandsWork|TestServeWorksAndStopsWhileNobodyReadsItsLog|TestProfileImportTakesOnlyDatabases
LONG := $(LONG)|TestAPagesListIsFound|TestEveryRecordIsTakenOnce|TestAScriptFailsRatherThanReturnLess|TestAnInspectionIsShort

test: browser
	@scripts/ensure-xvfb.sh
	$(RACE_TEST) -short -skip '$(LONG)' $(SLOW) ./...

# The first line has the packages whose harness skips under -short.
test-long: browser
	$(RACE_TEST) ./internal/console ./test/cluster ./examples
	$(RACE_TEST) -run '$(LONG)' ./internal/app/authoring ./cmd/feedwright

# Runs the executor's tests on the oldest Chromium that Debian offers, which is unpacked beside the installed one.
test-old-browser:
	scripts/with-old-chromium.sh go test -count=1 ./executor ./examples

# Runs axe-core on each of the console's pages. It stands apart since it needs Node.js, as the linters do.
accessibility: browser node_modules
	go test ./internal/console -run TestEveryPage -axe '$(CURDIR)/node_modules/axe-core/axe.min.js'

# Runs the same code under Playwright and Feedwright, on pages of real component libraries.
oracle: browser node_modules
	node --test-reporter=spec test/oracle/oracle.test.mjs

# Builds the image, and runs it alone and from compose.yaml. For example: make containers FLAGS='-engine podman -local-bases'
containers:
	go run ./test/containers $(FLAGS)

# Runs the Windows program under Wine. It needs Debian's wine, wine64, gcc-mingw-w64-x86-64-win32 and chromium.
wine:
	go test -tags wine -count 1 -timeout 20m ./test/wine

# Each checkout has its own cache. A shared one holds the paths of the checkout that filled it, and
# once that is deleted, the exclusions no longer apply.
lint: node_modules
	go vet ./...
	GOLANGCI_LINT_CACHE='$(CURDIR)/.cache/golangci-lint' golangci-lint run
	npm run --silent lint
	npm run --silent types
	npm run --silent vendored

# vet compiles the tests too, and checks the files that only these systems build.
cross-compile:
	CGO_ENABLED=0 GOOS=windows GOARCH=amd64 go vet ./...
	CGO_ENABLED=0 GOOS=windows GOARCH=amd64 go build -o bin/windows-amd64/ ./cmd/feedwright
	CGO_ENABLED=0 GOOS=darwin GOARCH=arm64 go vet ./...
	CGO_ENABLED=0 GOOS=darwin GOARCH=arm64 go build -o bin/darwin-arm64/ ./cmd/feedwright

generate:
	go generate ./...

release:
	goreleaser release --snapshot --clean --parallelism 1

node_modules: package-lock.json
	npm ci
	@touch $@
