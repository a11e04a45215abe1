version: "2"

run:
  build-tags: [schemas]

linters:
  default: standard
  enable: [bodyclose, depguard, errorlint, gocritic, gosec, misspell, nilerr, nolintlint, revive, unconvert]
  exclusions:
    presets: [std-error-handling]
    rules:
      - {path: '_test\.go|internal/dev/', linters: [gosec]}
  settings:
    errcheck:
      # It keeps its first error for Flush.
      exclude-functions: [(*bufio.Writer).Write, (*bufio.Writer).WriteString, (*bufio.Writer).WriteByte]
    misspell:
      ignore-rules: [cancelled]
    gosec:
      # Reading the files, asking the servers and running the programs that the user names is the job.
      # G115 and G118 misread bounded conversions, and cancel functions kept in a slice.
      excludes: [G104, G115, G118, G204, G304, G702, G703, G704, G705]
    # Each package imports only from its own layer and those below. CONTRIBUTING.md draws them.
    depguard:
      rules:
        public-types:
          list-mode: lax
          files: ['**/tfstate/*.go', '**/inventory/*.go', '**/mapping/*.go', '!$test']
          allow:
            - github.com/tf-inventory/tf-inventory/internal/hint
            - github.com/tf-inventory/tf-inventory/internal/jsonvar
            - github.com/tf-inventory/tf-inventory/internal/lists
            - github.com/tf-inventory/tf-inventory/inventory
          deny:
            - {pkg: github.com/tf-inventory/tf-inventory, desc: they are the lowest layer}
            - {pkg: os, desc: they do no I/O}
        plumbing:
          list-mode: lax
          files: ['**/internal/address/**', '**/internal/child/**', '**/internal/decode/**', '**/internal/files/**', '**/internal/fnmatch/**', '**/internal/hint/**', '**/internal/jsonvar/**', '**/internal/lists/**', '**/internal/secret/**', '**/internal/shell/**', '**/internal/stack/**', '**/internal/words/**', '**/internal/yamlfile/**', '!$test']
          deny:
            - {pkg: github.com/tf-inventory/tf-inventory/internal/ansible, desc: it is above}
            - {pkg: github.com/tf-inventory/tf-inventory/internal/catalog, desc: it is above}
            - {pkg: github.com/tf-inventory/tf-inventory/internal/expr, desc: it is above}
            - {pkg: github.com/tf-inventory/tf-inventory/internal/outputs, desc: it is above}
            - {pkg: github.com/tf-inventory/tf-inventory/internal/reference, desc: it is above}
            - {pkg: github.com/tf-inventory/tf-inventory/internal/sensitive, desc: it is above}
            - {pkg: github.com/tf-inventory/tf-inventory/internal/source, desc: it is above}
            - {pkg: github.com/tf-inventory/tf-inventory/internal/mapper, desc: it is above}
            - {pkg: github.com/tf-inventory/tf-inventory/internal/compat, desc: it is above}
            - {pkg: github.com/tf-inventory/tf-inventory/internal/config, desc: it is above}
            - {pkg: github.com/tf-inventory/tf-inventory/internal/build, desc: it is above}
            - {pkg: github.com/tf-inventory/tf-inventory/internal/adopt, desc: it is above}
            - {pkg: github.com/tf-inventory/tf-inventory/internal/diff, desc: it is above}
            - {pkg: github.com/tf-inventory/tf-inventory/internal/finding, desc: it is above}
            - {pkg: github.com/tf-inventory/tf-inventory/internal/fingerprint, desc: it is above}
            - {pkg: github.com/tf-inventory/tf-inventory/internal/plan, desc: it is above}
            - {pkg: github.com/tf-inventory/tf-inventory/internal/record, desc: it is above}
            - {pkg: github.com/tf-inventory/tf-inventory/internal/runner, desc: it is above}
            - {pkg: github.com/tf-inventory/tf-inventory/internal/wait, desc: it is above}
            - {pkg: github.com/tf-inventory/tf-inventory/internal/jobs, desc: it is above}
        readers:
          list-mode: lax
          files: ['**/internal/ansible/**', '**/internal/catalog/**', '**/internal/expr/**', '**/internal/outputs/**', '**/internal/reference/**', '**/internal/sensitive/**', '**/internal/source/**', '!$test']
          deny:
            - {pkg: github.com/tf-inventory/tf-inventory/internal/mapper, desc: it is above}
            - {pkg: github.com/tf-inventory/tf-inventory/internal/compat, desc: it is above}
            - {pkg: github.com/tf-inventory/tf-inventory/internal/config, desc: it is above}
            - {pkg: github.com/tf-inventory/tf-inventory/internal/build, desc: it is above}
            - {pkg: github.com/tf-inventory/tf-inventory/internal/adopt, desc: it is above}
            - {pkg: github.com/tf-inventory/tf-inventory/internal/diff, desc: it is above}
            - {pkg: github.com/tf-inventory/tf-inventory/internal/finding, desc: it is above}
            - {pkg: github.com/tf-inventory/tf-inventory/internal/fingerprint, desc: it is above}
            - {pkg: github.com/tf-inventory/tf-inventory/internal/plan, desc: it is above}
            - {pkg: github.com/tf-inventory/tf-inventory/internal/record, desc: it is above}
            - {pkg: github.com/tf-inventory/tf-inventory/internal/runner, desc: it is above}
            - {pkg: github.com/tf-inventory/tf-inventory/internal/wait, desc: it is above}
            - {pkg: github.com/tf-inventory/tf-inventory/internal/jobs, desc: it is above}
        mapper:
          list-mode: lax
          files: ['**/internal/mapper/**', '!$test']
          deny:
            - {pkg: github.com/tf-inventory/tf-inventory/internal/compat, desc: it is above}
            - {pkg: github.com/tf-inventory/tf-inventory/internal/config, desc: it is above}
            - {pkg: github.com/tf-inventory/tf-inventory/internal/build, desc: it is above}
            - {pkg: github.com/tf-inventory/tf-inventory/internal/adopt, desc: it is above}
            - {pkg: github.com/tf-inventory/tf-inventory/internal/diff, desc: it is above}
            - {pkg: github.com/tf-inventory/tf-inventory/internal/finding, desc: it is above}
            - {pkg: github.com/tf-inventory/tf-inventory/internal/fingerprint, desc: it is above}
            - {pkg: github.com/tf-inventory/tf-inventory/internal/plan, desc: it is above}
            - {pkg: github.com/tf-inventory/tf-inventory/internal/record, desc: it is above}
            - {pkg: github.com/tf-inventory/tf-inventory/internal/runner, desc: it is above}
            - {pkg: github.com/tf-inventory/tf-inventory/internal/wait, desc: it is above}
            - {pkg: github.com/tf-inventory/tf-inventory/internal/jobs, desc: it is above}
        settings:
          list-mode: lax
          files: ['**/internal/compat/**', '!$test']
          deny:
            - {pkg: github.com/tf-inventory/tf-inventory/internal/config, desc: it is above}
            - {pkg: github.com/tf-inventory/tf-inventory/internal/build, desc: it is above}
            - {pkg: github.com/tf-inventory/tf-inventory/internal/adopt, desc: it is above}
            - {pkg: github.com/tf-inventory/tf-inventory/internal/diff, desc: it is above}
            - {pkg: github.com/tf-inventory/tf-inventory/internal/finding, desc: it is above}
            - {pkg: github.com/tf-inventory/tf-inventory/internal/fingerprint, desc: it is above}
            - {pkg: github.com/tf-inventory/tf-inventory/internal/plan, desc: it is above}
            - {pkg: github.com/tf-inventory/tf-inventory/internal/record, desc: it is above}
            - {pkg: github.com/tf-inventory/tf-inventory/internal/runner, desc: it is above}
            - {pkg: github.com/tf-inventory/tf-inventory/internal/wait, desc: it is above}
            - {pkg: github.com/tf-inventory/tf-inventory/internal/jobs, desc: it is above}
        config:
          list-mode: lax
          files: ['**/internal/config/**', '!$test']
          deny:
            - {pkg: github.com/tf-inventory/tf-inventory/internal/build, desc: it is above}
            - {pkg: github.com/tf-inventory/tf-inventory/internal/adopt, desc: it is above}
            - {pkg: github.com/tf-inventory/tf-inventory/internal/diff, desc: it is above}
            - {pkg: github.com/tf-inventory/tf-inventory/internal/finding, desc: it is above}
            - {pkg: github.com/tf-inventory/tf-inventory/internal/fingerprint, desc: it is above}
            - {pkg: github.com/tf-inventory/tf-inventory/internal/plan, desc: it is above}
            - {pkg: github.com/tf-inventory/tf-inventory/internal/record, desc: it is above}
            - {pkg: github.com/tf-inventory/tf-inventory/internal/runner, desc: it is above}
            - {pkg: github.com/tf-inventory/tf-inventory/internal/wait, desc: it is above}
            - {pkg: github.com/tf-inventory/tf-inventory/internal/jobs, desc: it is above}
        build:
          list-mode: lax
          files: ['**/internal/build/**', '!$test']
          deny:
            - {pkg: github.com/tf-inventory/tf-inventory/internal/adopt, desc: it is above}
            - {pkg: github.com/tf-inventory/tf-inventory/internal/diff, desc: it is above}
            - {pkg: github.com/tf-inventory/tf-inventory/internal/finding, desc: it is above}
            - {pkg: github.com/tf-inventory/tf-inventory/internal/fingerprint, desc: it is above}
            - {pkg: github.com/tf-inventory/tf-inventory/internal/plan, desc: it is above}
            - {pkg: github.com/tf-inventory/tf-inventory/internal/record, desc: it is above}
            - {pkg: github.com/tf-inventory/tf-inventory/internal/runner, desc: it is above}
            - {pkg: github.com/tf-inventory/tf-inventory/internal/wait, desc: it is above}
            - {pkg: github.com/tf-inventory/tf-inventory/internal/jobs, desc: it is above}
        shared:
          list-mode: lax
          files: ['**/internal/adopt/**', '**/internal/diff/**', '**/internal/finding/**', '**/internal/fingerprint/**', '**/internal/plan/**', '**/internal/record/**', '**/internal/runner/**', '**/internal/wait/**', '!$test']
          deny:
            - {pkg: github.com/tf-inventory/tf-inventory/internal/jobs, desc: it is above}
        no-io:
          files: ['**/internal/mapper/**', '!$test']
          deny:
            - {pkg: os, desc: the mapper does no I/O}
            - {pkg: github.com/tf-inventory/tf-inventory/internal/source, desc: the mapper does no I/O}
        steps:
          files: ['**/internal/mapper/*/*.go', '!$test']
          deny:
            - {pkg: github.com/tf-inventory/tf-inventory/internal/mapper/merge, desc: only the mapper calls a step}
            - {pkg: github.com/tf-inventory/tf-inventory/internal/mapper/describe, desc: only the mapper calls a step}
            - {pkg: github.com/tf-inventory/tf-inventory/internal/mapper/rules, desc: only the mapper calls a step}
            - {pkg: github.com/tf-inventory/tf-inventory/internal/mapper/route, desc: only the mapper calls a step}
        source:
          files: ['**/internal/source/**', '!$test']
          deny:
            - {pkg: github.com/tf-inventory/tf-inventory/mapping, desc: sources know nothing of hosts}
            - {pkg: github.com/tf-inventory/tf-inventory/inventory, desc: sources know nothing of hosts}
        jobs:
          list-mode: lax
          files: ['**/internal/jobs/**', '!$test']
          allow: [github.com/tf-inventory/tf-inventory/internal/jobs/initialize/convert]
          deny:
            - {pkg: github.com/tf-inventory/tf-inventory/internal/jobs, desc: what jobs share is below them}
            - {pkg: github.com/spf13/pflag, desc: only the command reads flags}

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
