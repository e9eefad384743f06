# goreleaser release --snapshot --clean builds the archives into dist/, and publishes nothing.
version: 2
project_name: codemode

before:
  hooks:
    - bash .ci/notices THIRD-PARTY-NOTICES

builds:
  - main: ./cmd/codemode
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    # codemode version prints the tag or commit that -buildvcs records. GOFLAGS may have turned that off.
    flags: [-trimpath, -buildvcs=true]
    ldflags: [-s -w]
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files: [LICENSE, THIRD-PARTY-NOTICES, README.md, CHANGELOG.md, docs/*.md]

checksum:
  name_template: checksums.txt

# CHANGELOG.md has the release notes.
changelog:
  disable: true
