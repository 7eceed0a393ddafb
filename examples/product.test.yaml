# yaml-language-server: $schema=../suite.schema.json
script: product.user.js
cases:
  - name: reads the price
    input: {productId: A1}
    expect:
      data: {title: Desk lamp, price: 129.9}
      schema: {properties: {stock: {minimum: 1}}}
      consoleErrors: 0
      failedRequests: 0

  - name: finds nothing
    input: {productId: nope}
    expect: {status: failed, error: not found, pageStatus: 404}

  - name: is not logged in
    input: {productId: A1}
    mock:
      - {url: /product/*, status: 401, file: mocks/login.html}
    expect: {status: failed, error: blocked}

  - name: is rate limited
    input: {productId: A1}
    mock:
      - {url: /product/*, status: 429, body: <p role=alert>Too many requests.</p>}
    expect: {status: failed, error: rate_limited}

  - name: meets a captcha
    input: {productId: A1}
    mock:
      - {url: /product/*, status: 403, file: mocks/captcha.html}
    expect: {status: failed, error: blocked, message: a person}

  - name: times out
    input: {productId: A1}
    timeout: 1s
    mock:
      - {url: /product/*, delay: 1m}
    expect: {status: failed, error: timeout}

  - name: reports the shop's error
    input: {productId: A1}
    mock:
      - {url: /product/*, status: 500, body: <p role=alert>The shop is closed.</p>}
    expect: {status: failed, error: The shop is closed, pageStatus: 500}
