# yaml-language-server: $schema=../suite.schema.json
script: search.user.js
cases:
  - name: reads every page
    input: {keyword: 台灯}
    expect:
      data: {total: 52, complete: true}
      files:
        - {name: products.csv, contains: Desk lamp}

  - name: finds nothing
    input: {keyword: piano}
    expect:
      message: Nothing matches
      data: {total: 0, products: []}
      files: []

  - name: does not pass half of the pages off as all
    input: {keyword: lamp}
    mock:
      - {url: '/search?page=2&*', status: 429}
    expect: {status: failed, error: rate_limited, message: page 2}

  - name: is not logged in
    input: {keyword: lamp}
    mock:
      - {url: /search, status: 401, file: mocks/login.html}
    expect: {status: failed, error: blocked}

  - name: is rate limited
    input: {keyword: lamp}
    mock:
      - {url: /search, status: 429, body: <p role=alert>Too many requests.</p>}
    expect: {status: failed, error: rate_limited}

  - name: meets a captcha
    input: {keyword: lamp}
    mock:
      - {url: /search, status: 403, file: mocks/captcha.html}
    expect: {status: failed, error: blocked, message: a person}

  - name: times out
    input: {keyword: lamp}
    timeout: 1s
    mock:
      - {url: /search, delay: 1m}
    expect: {status: failed, error: timeout}

  - name: reports the shop's error
    input: {keyword: lamp}
    mock:
      - {url: /search, status: 500, body: <p role=alert>The shop is closed.</p>}
    expect: {status: failed, error: The shop is closed, pageStatus: 500}
