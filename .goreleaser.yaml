# `make release` builds a snapshot into dist/. Nothing is published.
version: 2
project_name: feedwright

builds:
  - main: ./cmd/feedwright
    env: [CGO_ENABLED=0]
    targets: [linux_amd64_v1, linux_arm64_v8.0, darwin_amd64_v1, darwin_arm64_v8.0, windows_amd64_v1]
    flags: [-trimpath]
    ldflags: ["-s -X main.stampedVersion=v{{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"
    hooks:
      pre: go run ./packaging/notices {{ .Os }} {{ .Arch }} dist/notices/{{ .Os }}_{{ .Arch }}/THIRD-PARTY-NOTICES.txt

# The manual keeps its place beside the examples, so that its links work.
archives:
  - formats: [tar.gz]
    format_overrides:
      - {goos: windows, formats: [zip]}
    wrap_in_directory: true
    files:
      - LICENSE
      - "*.md"
      - sellerfeeds.d.ts
      - suite.schema.json
      - docs/*.md
      - docs/images/*
      - examples/*.{js,yaml,csv}
      - examples/mocks/*
      - {src: "dist/notices/{{ .Os }}_{{ .Arch }}/THIRD-PARTY-NOTICES.txt", strip_parent: true}

nfpms:
  - formats: [deb]
    maintainer: The Feedwright authors
    license: MIT
    section: web
    description: |-
      Runs SellerFeeds userscripts in Chrome, with no extension
      Runs a userscript once, over a spreadsheet, on a schedule or as a test,
      from the command line, a web console, a REST API or an MCP client.
    dependencies: [ca-certificates, passwd]
    recommends:
      - chromium | google-chrome-stable | microsoft-edge-stable
      - chromium-headless-shell
      - fonts-noto-cjk
    scripts:
      postinstall: packaging/deb/postinst
      preremove: packaging/deb/prerm
      postremove: packaging/deb/postrm
    contents:
      - {src: packaging/deb/feedwright.service, dst: /usr/lib/systemd/system/feedwright.service}
      - {src: LICENSE, dst: /usr/share/doc/feedwright/copyright}
      - {src: "./{LICENSE,*.md,sellerfeeds.d.ts,suite.schema.json}", dst: /usr/share/doc/feedwright/}
      - {src: docs/*.md, dst: /usr/share/doc/feedwright/docs/}
      - {src: docs/images/*, dst: /usr/share/doc/feedwright/docs/images/}
      - {src: "examples/*.{js,yaml,csv}", dst: /usr/share/doc/feedwright/examples/}
      - {src: examples/mocks/*, dst: /usr/share/doc/feedwright/examples/mocks/}
      - {src: "dist/notices/{{ .Os }}_{{ .Arch }}/THIRD-PARTY-NOTICES.txt", dst: /usr/share/doc/feedwright/}

checksum:
  name_template: checksums.txt

snapshot:
  version_template: "{{ incpatch .Version }}-snapshot.{{ .ShortCommit }}"

changelog:
  disable: true

release:
  disable: true
