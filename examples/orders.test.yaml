# yaml-language-server: $schema=../suite.schema.json
script: orders.user.js
cases:
  - name: lists the shipped orders
    input: {status: shipped}
    mock:
      - {url: /orders, file: mocks/orders.html}
    expect:
      data:
        orders: [{id: '2026031500000003', date: 2026-03-29, total: 249}]

  - name: finds nothing
    mock:
      - {url: /orders, body: <table id=orders></table>}
    expect:
      data: {orders: []}

  - name: is not logged in
    expect: {status: failed, error: blocked, message: Not logged in}

  - name: is rate limited
    mock:
      - {url: /orders, status: 429, body: <p role=alert>Too many requests.</p>}
    expect: {status: failed, error: rate_limited}

  - name: meets a captcha
    mock:
      - {url: /orders, status: 403, file: mocks/captcha.html}
    expect: {status: failed, error: blocked, message: a person}

  - name: times out
    timeout: 1s
    mock:
      - {url: /orders, delay: 1m}
    expect: {status: failed, error: timeout}

  - name: reports the shop's error
    mock:
      - {url: /orders, status: 500, body: <p role=alert>The shop is closed.</p>}
    expect: {status: failed, error: The shop is closed, pageStatus: 500}
