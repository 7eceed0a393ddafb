# yaml-language-server: $schema=../suite.schema.json
script: api-search.user.js
cases:
  - name: finds the cheapest
    input: {keyword: 台灯, limit: 1}
    expect:
      data:
        inStock: 48
        products: [{id: A1, price: 129.9}]

  - name: finds nothing
    input: {keyword: piano}
    expect:
      data: {inStock: 0, products: []}

  - name: is not logged in
    input: {keyword: lamp}
    mock:
      - {url: /api/products, status: 401}
    expect: {status: failed, error: blocked}

  - name: is rate limited
    input: {keyword: lamp}
    mock:
      - {url: /api/products, status: 429, headers: {Retry-After: 30}}
    expect: {status: failed, error: rate_limited}

  - name: meets a captcha
    input: {keyword: lamp}
    mock:
      - {url: /api/products, status: 403, file: mocks/captcha.html}
    expect: {status: failed, error: blocked}

  - name: times out
    input: {keyword: lamp}
    timeout: 1s
    mock:
      - {url: /api/products, delay: 1m}
    expect: {status: failed, error: timeout}

  - name: reports an API error
    input: {keyword: lamp}
    mock:
      - {url: /api/products, status: 500}
    expect: {status: failed, error: HTTP 500, failedRequests: 1}

  - name: reports a lost connection
    input: {keyword: lamp}
    mock:
      - {url: /api/products, fail: true}
    expect: {status: failed, error: script_error, failedRequests: 1}
