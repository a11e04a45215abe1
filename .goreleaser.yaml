version: 2
project_name: tf-inventory

snapshot:
  version_template: '{{ if .Env.DIST_VERSION }}{{ .Env.DIST_VERSION }}{{ else }}{{ incpatch .Version }}-dev.{{ .ShortCommit }}{{ end }}'

builds:
  - main: ./cmd/tf-inventory
    env: [CGO_ENABLED=0]
    flags: [-trimpath]
    ldflags: ['-s -w -X main.version={{ .Version }}']
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]

archives:
  - format_overrides: [{goos: windows, formats: [zip]}]
    files:
      - LICENSE
      - README.md
      - CHANGELOG.md
      - tf-inventory.schema.json
      - docs/*.md
      - docs/guides/*.md
      - {src: bin/extras/tf-inventory.1, dst: man, strip_parent: true}
      - {src: 'bin/extras/*sh', dst: completions, strip_parent: true}

checksum:
  name_template: checksums.txt

nfpms:
  - description: Turns Terraform and OpenTofu state or outputs into an Ansible inventory.
    maintainer: The tf-inventory authors
    license: MIT
    section: admin
    formats: [deb, rpm]
    contents:
      - {src: LICENSE, dst: /usr/share/doc/tf-inventory/copyright}
      - {src: docs, dst: /usr/share/doc/tf-inventory/docs, type: tree}
      - {src: bin/extras/ansible, dst: /usr/share/ansible, type: tree}
      - {src: bin/extras/tf-inventory.1.gz, dst: /usr/share/man/man1/tf-inventory.1.gz}
      - {src: bin/extras/tf-inventory.bash, dst: /usr/share/bash-completion/completions/tf-inventory}
      - {src: bin/extras/tf-inventory.fish, dst: /usr/share/fish/vendor_completions.d/tf-inventory.fish}
      - {src: bin/extras/tf-inventory.zsh, dst: /usr/share/zsh/vendor-completions/_tf-inventory, packager: deb}
      - {src: bin/extras/tf-inventory.zsh, dst: /usr/share/zsh/site-functions/_tf-inventory, packager: rpm}

changelog:
  disable: true
