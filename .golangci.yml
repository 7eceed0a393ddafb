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
    # a test may reach upwards to build its fixture. Each rule below names one row.
    #
    #   cmd/feedwright
    #   internal/{api,console,mcpserver,suite}
    #   internal/web
    #   internal/app
    #   internal/app/{authoring,publishing,schedules,channels}
    #   internal/app/runner
    #   internal/app/{presets,logins,sessions}
    #   internal/app/scripts
    #   internal/queue
    #   internal/store
    #   internal/{task,har,sheet}
    #   executor
    #   script
    #   profiles, inject
    #   internal/kit
    depguard:
      rules:
        chrome:
          files: ["$all", "!**/executor/**"]
          deny:
            - {pkg: github.com/chromedp, desc: only executor drives Chrome}
        river:
          files: ["$all", "!**/internal/queue/**"]
          deny:
            - {pkg: github.com/riverqueue, desc: only queue knows River}
        settings:
          files: ["$all", "!**/cmd/feedwright/**", "!**/config/*.go"]
          deny:
            - {pkg: github.com/feedwright/feedwright/config, desc: only cmd reads settings; take plain values}
            - {pkg: github.com/spf13/viper, desc: only config reads settings}
        front-ends:
          files: ["$all", "!$test", "!**/{cmd,bench,test}/**"]
          deny:
            - {pkg: github.com/feedwright/feedwright/internal/api$, desc: &layer it is not in a lower layer}
            - {pkg: github.com/feedwright/feedwright/internal/console$, desc: *layer}
            - {pkg: github.com/feedwright/feedwright/internal/mcpserver$, desc: *layer}
            - {pkg: github.com/feedwright/feedwright/internal/suite$, desc: *layer}
        web:
          files: ["$all", "!$test", "!**/{cmd,bench,test,api,console,mcpserver,suite}/**"]
          deny:
            - {pkg: github.com/feedwright/feedwright/internal/web$, desc: *layer}
        app:
          files: ["$all", "!$test", "!**/{cmd,bench,test,api,console,mcpserver,suite,web}/**"]
          deny:
            - {pkg: github.com/feedwright/feedwright/internal/app$, desc: *layer}
        features:
          files: ["$all", "!$test", "!**/{cmd,bench,test,api,console,mcpserver,suite,web}/**", "!**/internal/app/*.go"]
          deny:
            - {pkg: github.com/feedwright/feedwright/internal/app/authoring$, desc: *layer}
            - {pkg: github.com/feedwright/feedwright/internal/app/publishing$, desc: *layer}
            - {pkg: github.com/feedwright/feedwright/internal/app/schedules$, desc: *layer}
            - {pkg: github.com/feedwright/feedwright/internal/app/channels$, desc: *layer}
        runner:
          files: ["$all", "!$test", "!**/{cmd,bench,test,api,console,mcpserver,suite,web,authoring,publishing,schedules,channels}/**", "!**/internal/app/*.go"]
          deny:
            - {pkg: github.com/feedwright/feedwright/internal/app/runner$, desc: *layer}
        presets-and-logins:
          files: ["$all", "!$test", "!**/{cmd,bench,test,api,console,mcpserver,suite,web,authoring,publishing,schedules,channels,runner}/**", "!**/internal/app/*.go"]
          deny:
            - {pkg: github.com/feedwright/feedwright/internal/app/presets$, desc: *layer}
            - {pkg: github.com/feedwright/feedwright/internal/app/logins$, desc: *layer}
            - {pkg: github.com/feedwright/feedwright/internal/app/sessions$, desc: *layer}
        scripts:
          files: ["$all", "!$test", "!**/{cmd,bench,test,api,console,mcpserver,suite,web,authoring,publishing,schedules,channels,runner,presets,logins,sessions}/**", "!**/internal/app/*.go"]
          deny:
            - {pkg: github.com/feedwright/feedwright/internal/app/scripts$, desc: *layer}
        queue:
          files: ["$all", "!$test", "!**/{cmd,bench,test,api,console,mcpserver,suite,web,authoring,publishing,schedules,channels,runner,presets,logins,sessions,internal/app/scripts}/**", "!**/internal/app/*.go"]
          deny:
            - {pkg: github.com/feedwright/feedwright/internal/queue$, desc: *layer}
        store:
          files: ["$all", "!$test", "!**/{cmd,bench,test,api,console,mcpserver,suite,web,authoring,publishing,schedules,channels,runner,presets,logins,sessions,internal/app/scripts,queue}/**", "!**/internal/app/*.go", "!**/storetest/**"]
          deny:
            - {pkg: github.com/feedwright/feedwright/internal/store$, desc: *layer}
        task:
          files: ["$all", "!$test", "!**/{cmd,bench,test,api,console,mcpserver,suite,web,authoring,publishing,schedules,channels,runner,presets,logins,sessions,internal/app/scripts,queue,store}/**", "!**/internal/app/*.go"]
          deny:
            - {pkg: github.com/feedwright/feedwright/internal/task$, desc: *layer}
            - {pkg: github.com/feedwright/feedwright/internal/har$, desc: *layer}
            - {pkg: github.com/feedwright/feedwright/internal/sheet$, desc: *layer}
        executor:
          files: ["$all", "!$test", "!**/{cmd,bench,test,api,console,mcpserver,suite,web,authoring,publishing,schedules,channels,runner,presets,logins,sessions,internal/app/scripts,queue,store,task,har,sheet}/**", "!**/internal/app/*.go"]
          deny:
            - {pkg: github.com/feedwright/feedwright/executor$, desc: *layer}
        script:
          files: ["$all", "!$test", "!**/{cmd,bench,test,api,console,mcpserver,suite,web,authoring,publishing,schedules,channels,runner,presets,logins,sessions,internal/app/scripts,queue,store,task,har,sheet,executor}/**", "!**/internal/app/*.go"]
          deny:
            - {pkg: github.com/feedwright/feedwright/script$, desc: *layer}
        profiles:
          files: ["$all", "!$test", "!**/{cmd,bench,test,api,console,mcpserver,suite,web,authoring,publishing,schedules,channels,runner,presets,logins,sessions,internal/app/scripts,queue,store,task,har,sheet,executor,script}/**", "!**/internal/app/*.go"]
          deny:
            - {pkg: github.com/feedwright/feedwright/profiles$, desc: *layer}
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
  build-tags: [wine]
  allow-parallel-runners: true
