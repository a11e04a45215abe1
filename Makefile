PREFIX  ?= /usr/local
VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo devel)

export PATH := $(PATH):$(CURDIR)/.tools/env/bin
export CHECKPOINT_DISABLE := 1

.PHONY: build demo test lint tools install uninstall dist extras docs bench mutate fuzz check-schemas clean

build:
	CGO_ENABLED=0 go build -trimpath -ldflags '-s -w -X main.version=$(VERSION)' -o bin/tf-inventory ./cmd/tf-inventory

demo: build
	bin/tf-inventory --format table testdata/tfstate/aws.tfstate

# TESTFLAGS=-race adds the race detector.
test:
	@skipped=$$(mktemp); TEST_SKIP_LOG=$$skipped go test -count=1 -timeout 60m $(TESTFLAGS) ./...; status=$$?; \
	if [ -s $$skipped ]; then echo "Skipped because a tool is missing (make tools installs it):"; sort -u $$skipped; fi; \
	rm -f $$skipped; exit $$status

lint:
	go build ./...
	go vet ./...
	GOOS=windows go vet ./cmd/...
	GOOS=darwin go vet ./cmd/...
	golangci-lint run ./...
	ruff check --no-cache .
	mypy --cache-dir=/dev/null
	actionlint .github/workflows/*.yml
	pre-commit validate-manifest .pre-commit-hooks.yaml

tools:
	scripts/install-tools

# The manual page, the completions and the Ansible plugin, which packages and make install carry.
extras: build
	mkdir -p bin/extras
	for shell in bash zsh fish; do bin/tf-inventory completion $$shell >bin/extras/tf-inventory.$$shell || exit; done
	scripts/man-page bin/tf-inventory >bin/extras/tf-inventory.1
	gzip -9nkf bin/extras/tf-inventory.1
	rm -rf bin/extras/ansible && bin/tf-inventory install-plugin bin/extras/ansible >/dev/null

DEST := $(DESTDIR)$(PREFIX)
# Where Ansible looks for the plugins of that prefix's users. For another prefix it is empty.
ANSIBLE_DIR ?= $(if $(filter /usr /usr/local,$(PREFIX)),/usr/share/ansible,$(if $(filter $(HOME) $(HOME)/%,$(PREFIX)),$(HOME)/.ansible))
install: extras
	mkdir -p "$(DEST)/bin" "$(DEST)/share/man/man1" "$(DEST)/share/bash-completion/completions" \
		"$(DEST)/share/zsh/site-functions" "$(DEST)/share/fish/vendor_completions.d"
	install -m 755 bin/tf-inventory "$(DEST)/bin/tf-inventory"
	install -m 644 bin/extras/tf-inventory.1 "$(DEST)/share/man/man1/tf-inventory.1"
	install -m 644 bin/extras/tf-inventory.bash "$(DEST)/share/bash-completion/completions/tf-inventory"
	install -m 644 bin/extras/tf-inventory.zsh "$(DEST)/share/zsh/site-functions/_tf-inventory"
	install -m 644 bin/extras/tf-inventory.fish "$(DEST)/share/fish/vendor_completions.d/tf-inventory.fish"
	@$(if $(ANSIBLE_DIR),bin/tf-inventory install-plugin "$(DESTDIR)$(ANSIBLE_DIR)" || ,)echo "For the Ansible plugin, run: tf-inventory install-plugin"

uninstall:
	cd "$(DEST)" && rm -f bin/tf-inventory share/man/man1/tf-inventory.1 share/bash-completion/completions/tf-inventory \
		share/zsh/site-functions/_tf-inventory share/fish/vendor_completions.d/tf-inventory.fish
	$(if $(ANSIBLE_DIR),rm -rf "$(DESTDIR)$(ANSIBLE_DIR)/collections/ansible_collections/tf_inventory/core" "$(DESTDIR)$(ANSIBLE_DIR)/plugins/inventory/tf-inventory.py")

# A snapshot publishes nothing. It takes its version from the commit's tag, if it has one.
dist: extras
	DIST_VERSION=$$(git describe --tags --exact-match 2>/dev/null | sed 's/^v//') goreleaser release --snapshot --clean
	scripts/package_for_ansible.py

# Rewrites the generated parts of the docs.
docs:
	go test ./internal/catalog ./cmd/tf-inventory -run 'TestDocs' -update
	go test ./e2e -run TestManual -update

# PEER=path/to/terraform-inventory adds that tool to the table.
bench: build
	go run ./internal/dev/bench -binary bin/tf-inventory -peer '$(PEER)' $(BENCHFLAGS)

mutate:
	scripts/mutate

FUZZTIME ?= 10m
fuzz:
	@grep -rE '^func Fuzz' --include='*_test.go' --exclude-dir=.tools . | sed -E 's|/[^/]*:func (Fuzz[A-Za-z]*).*| \1|' | \
	while read -r package name; do go test $$package -run '^$$' -fuzz "^$$name$$" -fuzztime $(FUZZTIME) -fuzzminimizetime 20x || exit; done

check-schemas:
	scripts/check-schemas

clean:
	rm -rf bin dist
