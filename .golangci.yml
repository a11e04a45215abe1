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
    # Data moves one way: each package imports only from the layers below its own.
    depguard:
      rules:
        public-types:
          list-mode: lax
          files: ['**/tfstate/*.go', '**/inventory/*.go', '**/mapping/*.go', '!$test']
          allow:
            - github.com/tf-inventory/tf-inventory/internal/jsonvar
            - github.com/tf-inventory/tf-inventory/internal/text/hint
            - github.com/tf-inventory/tf-inventory/internal/text/natural
            - github.com/tf-inventory/tf-inventory/inventory
          deny:
            - {pkg: github.com/tf-inventory/tf-inventory, desc: they are the lowest layer}
            - {pkg: os, desc: they do no I/O}
        below-mapper:
          files: ['**/internal/hosts/**', '**/internal/catalog/**', '**/internal/expr/**', '**/internal/text/**', '!$test']
          deny:
            - {pkg: github.com/tf-inventory/tf-inventory/internal/mapper, desc: the mapper is above}
            - {pkg: github.com/tf-inventory/tf-inventory/internal/config, desc: config is above}
            - {pkg: github.com/tf-inventory/tf-inventory/internal/jobs, desc: jobs are above}
        mapper:
          files: ['**/internal/mapper/**', '!$test']
          deny:
            - {pkg: os, desc: it does no I/O}
            - {pkg: github.com/tf-inventory/tf-inventory/internal/source, desc: it does no I/O}
            - {pkg: github.com/tf-inventory/tf-inventory/internal/config, desc: config is above}
            - {pkg: github.com/tf-inventory/tf-inventory/internal/jobs, desc: jobs are above}
        stages:
          files: ['**/internal/mapper/*/*.go', '!$test', '!**/sketch/*.go']
          deny:
            - {pkg: github.com/tf-inventory/tf-inventory/internal/mapper/find, desc: only the mapper calls a stage}
            - {pkg: github.com/tf-inventory/tf-inventory/internal/mapper/merge, desc: only the mapper calls a stage}
            - {pkg: github.com/tf-inventory/tf-inventory/internal/mapper/describe, desc: only the mapper calls a stage}
            - {pkg: github.com/tf-inventory/tf-inventory/internal/mapper/construct, desc: only the mapper calls a stage}
            - {pkg: github.com/tf-inventory/tf-inventory/internal/mapper/route, desc: only the mapper calls a stage}
            - {pkg: github.com/tf-inventory/tf-inventory/internal/mapper/audit, desc: only the mapper calls a stage}
        source:
          files: ['**/internal/source/**', '!$test']
          deny:
            - {pkg: github.com/tf-inventory/tf-inventory/mapping, desc: sources know nothing of hosts}
            - {pkg: github.com/tf-inventory/tf-inventory/inventory, desc: sources know nothing of hosts}
            - {pkg: github.com/tf-inventory/tf-inventory/internal/config, desc: config is above}
        below-jobs:
          files: ['**/internal/build/**', '**/internal/config/**', '**/internal/compat/**', '**/internal/ansible/**', '**/internal/plan/**', '**/internal/fingerprint/**', '**/internal/record/**', '!$test']
          deny:
            - {pkg: github.com/tf-inventory/tf-inventory/internal/jobs, desc: jobs are above}
        jobs:
          files: ['**/internal/jobs/**', '!$test']
          deny:
            - {pkg: github.com/spf13/pflag, desc: only the command reads flags}

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
