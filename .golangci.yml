version: "2"

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errorlint
    - exhaustive
    - gocheckcompilerdirectives
    - gochecknoinits
    - gocognit
    - gocritic
    - intrange
    - modernize
    - nilerr
    - nilnesserr
    - nilnil
    - noctx
    - nolintlint
    - nosprintfhostport
    - reassign
    - revive
    - rowserrcheck
    - sqlclosecheck
    - unconvert
    - unparam
    - usestdlibvars
    - usetesting
    - wastedassign

  settings:
    errcheck:
      check-type-assertions: true
    exhaustive:
      default-signifies-exhaustive: true
    gocognit:
      min-complexity: 30
    nolintlint:
      require-explanation: true
      require-specific: true
    revive:
      rules:
        - name: context-as-argument
          arguments: [{allow-types-before: "*testing.T,testing.TB"}]
        - name: context-keys-type
        - name: dot-imports
        - name: error-return
        - name: exported
        - name: file-length-limit
          arguments: [{max: 400}]
        - name: indent-error-flow
        - name: package-comments
        - name: receiver-naming
        - name: superfluous-else
        - name: unexported-return
        - name: unreachable-code
        - name: var-declaration
        - name: var-naming

    # The layers, from the top. A package imports only from the rows below its own;
    # a test may reach upwards to build its fixture.
    #
    #   cmd/feedwright
    #   internal/api  internal/console  internal/mcpserver  internal/suite
    #   internal/app
    #   internal/worker
    #   internal/store  internal/notify
    #   internal/task
    #   executor  internal/library
    #   script  internal/cookiefile
    #   profiles
    #   inject
    #   config, and every other package under internal
    depguard:
      rules:
        chrome:
          files: ["$all", "!**/executor/**"]
          deny:
            - {pkg: github.com/chromedp, desc: only executor drives Chrome}
        settings:
          files: ["$all", "!**/cmd/feedwright/**", "!**/config/*.go"]
          deny:
            - {pkg: github.com/feedwright/feedwright/config, desc: only cmd reads settings; take plain values}
            - {pkg: github.com/spf13/viper, desc: only config reads settings}
        front-ends:
          files:
            - "$all"
            - "!$test"
            - "!**/{cmd,bench}/**"
          deny:
            - {pkg: github.com/feedwright/feedwright/internal/api$, desc: &layer it is not in a lower layer}
            - {pkg: github.com/feedwright/feedwright/internal/console$, desc: *layer}
            - {pkg: github.com/feedwright/feedwright/internal/mcpserver$, desc: *layer}
            - {pkg: github.com/feedwright/feedwright/internal/suite$, desc: *layer}
        app:
          files:
            - "$all"
            - "!$test"
            - "!**/{cmd,bench,internal/{api,console,mcpserver,suite}}/**"
          deny:
            - {pkg: github.com/feedwright/feedwright/internal/app$, desc: *layer}
        worker:
          files:
            - "$all"
            - "!$test"
            - "!**/{cmd,bench,internal/{api,console,mcpserver,suite,app}}/**"
          deny:
            - {pkg: github.com/feedwright/feedwright/internal/worker$, desc: *layer}
        store-and-notify:
          files:
            - "$all"
            - "!$test"
            - "!**/{cmd,bench,internal/{api,console,mcpserver,suite,app,worker,store/storetest}}/**"
          deny:
            - {pkg: github.com/feedwright/feedwright/internal/store$, desc: *layer}
            - {pkg: github.com/feedwright/feedwright/internal/notify$, desc: *layer}
        task:
          files:
            - "$all"
            - "!$test"
            - "!**/{cmd,bench,internal/{api,console,mcpserver,suite,app,worker,store,notify}}/**"
          deny:
            - {pkg: github.com/feedwright/feedwright/internal/task$, desc: *layer}
        executor:
          files:
            - "$all"
            - "!$test"
            - "!**/{cmd,bench,internal/{api,console,mcpserver,suite,app,worker,store,notify,task}}/**"
          deny:
            - {pkg: github.com/feedwright/feedwright/executor$, desc: *layer}
        script:
          files:
            - "$all"
            - "!$test"
            - "!**/{cmd,bench,internal/{api,console,mcpserver,suite,app,worker,store,notify,task,library},executor}/**"
          deny:
            - {pkg: github.com/feedwright/feedwright/script$, desc: *layer}
        profiles:
          files:
            - "$all"
            - "!$test"
            - "!**/{cmd,bench,internal/{api,console,mcpserver,suite,app,worker,store,notify,task,cookiefile},executor,script}/**"
          deny:
            - {pkg: github.com/feedwright/feedwright/profiles$, desc: *layer}
        inject:
          files:
            - "$all"
            - "!$test"
            - "!**/{cmd,bench,internal/{api,console,mcpserver,suite,app,worker,store,notify,task},executor,script,profiles}/**"
          deny:
            - {pkg: github.com/feedwright/feedwright/inject$, desc: *layer}

  exclusions:
    presets: [std-error-handling]
    paths: [node_modules]
    rules:
      # Doc comments are required of the public API; inside, names explain themselves.
      - {path: (^|/)internal/, linters: [revive], text: "^exported: "}
      # In a test, a wrong type panics and so fails, and a stand-in server has nobody to tell.
      - {path: _test\.go$, linters: [errcheck], source: '\.\([^)]+\)|\b(w\.Write|io\.WriteString)\('}

formatters:
  enable: [gofmt, goimports]
  exclusions:
    paths: [node_modules]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

run:
  allow-parallel-runners: true
