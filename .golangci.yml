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
    misspell:
      ignore-rules: [cancelled]
    gosec:
      # Reading the files, asking the servers and running the programs that the user names is the job.
      # G115 and G118 misread bounded conversions, and cancel functions kept in a slice.
      excludes: [G104, G115, G118, G204, G304, G702, G703, G704, G705]
    # Data moves one way: each package imports only from the layers below its own.
    depguard:
      rules:
        tfstate-and-inventory:
          list-mode: lax
          files: ['**/tfstate/*.go', '**/inventory/*.go', '!$test']
          allow: [github.com/tf-inventory/tf-inventory/internal/natural]
          deny:
            - {pkg: github.com/tf-inventory/tf-inventory, desc: they are the lowest layer}
            - {pkg: os, desc: they do no I/O}
        below-mapping:
          files: ['**/internal/hosts/catalog/*.go', '**/internal/hosts/outputs/*.go', '**/internal/hosts/declared/*.go', '**/internal/ansible/expr/*.go', '!$test']
          deny:
            - {pkg: github.com/tf-inventory/tf-inventory/mapping, desc: mapping is above}
            - {pkg: github.com/tf-inventory/tf-inventory/internal/source, desc: sources are above}
            - {pkg: github.com/tf-inventory/tf-inventory/internal/config, desc: config is above}
        mapping:
          files: ['**/mapping/*.go', '!$test']
          deny:
            - {pkg: os, desc: it does no I/O}
            - {pkg: github.com/tf-inventory/tf-inventory/internal/source, desc: it does no I/O}
            - {pkg: github.com/tf-inventory/tf-inventory/internal/config, desc: config is above}
            - {pkg: github.com/tf-inventory/tf-inventory/internal/compat, desc: the main path has no branches for other tools}
        source:
          files: ['**/internal/source/**', '!$test']
          deny:
            - {pkg: github.com/tf-inventory/tf-inventory/mapping, desc: sources know nothing of hosts}
            - {pkg: github.com/tf-inventory/tf-inventory/inventory, desc: sources know nothing of hosts}
            - {pkg: github.com/tf-inventory/tf-inventory/internal/config, desc: config is above}
        jobs:
          files: ['**/internal/jobs/render/*.go', '**/internal/jobs/diff/*.go', '**/internal/jobs/probe/*.go', '**/internal/jobs/drift/*.go', '**/internal/config/compat/*.go', '**/internal/jobs/explain/*.go', '!$test']
          deny:
            - {pkg: github.com/tf-inventory/tf-inventory/internal/config, desc: config is above}
            - {pkg: github.com/tf-inventory/tf-inventory/internal/render, desc: they know nothing of each other}
            - {pkg: github.com/tf-inventory/tf-inventory/internal/diff, desc: they know nothing of each other}
            - {pkg: github.com/tf-inventory/tf-inventory/internal/probe, desc: they know nothing of each other}
            - {pkg: github.com/tf-inventory/tf-inventory/internal/drift, desc: they know nothing of each other}
            - {pkg: github.com/tf-inventory/tf-inventory/internal/compat, desc: they know nothing of each other}
        jinja:
          files: ['!**/internal/ansible/expr/*.go']
          deny:
            - {pkg: github.com/nikolalohinski/gonja, desc: only internal/ansible/expr wraps it}

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
