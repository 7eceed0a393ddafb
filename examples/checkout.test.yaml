# yaml-language-server: $schema=../suite.schema.json
script: checkout.user.js
cases:
  - name: orders a product from the second page of results
    input: &order {password: open-sesame, keyword: 台灯, productId: A99}
    expect:
      message: Placed order
      data: {pagesRead: 2}
      schema: {properties: {orderId: {type: string, pattern: '^\d{16}$'}}}
      files: [order.png]
      consoleErrors: 0

  - name: finds nothing
    input: {<<: *order, keyword: piano}
    expect:
      data: {orderId: null, pagesRead: 1}

  - name: is not logged in
    input: {<<: *order, password: not-the-one}
    expect: {status: failed, error: blocked, message: password is wrong}

  - name: is rate limited
    input: *order
    mock:
      - {url: /login, status: 429, body: <p role=alert>Too many requests.</p>}
    expect: {status: failed, error: rate_limited}

  - name: meets a captcha
    input: *order
    mock:
      - {url: /login, status: 403, file: mocks/captcha.html}
    expect: {status: failed, error: blocked, message: a person}

  - name: times out
    input: *order
    timeout: 1s
    mock:
      - {url: /login, delay: 1m}
    expect: {status: failed, error: timeout}

  - name: reports the shop's error
    input: *order
    mock:
      - {url: /login, status: 500, body: <p role=alert>The shop is closed.</p>}
    expect: {status: failed, error: The shop is closed, pageStatus: 500}
