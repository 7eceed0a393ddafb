# yaml-language-server: $schema=../suite.schema.json
script: desk.user.js
cases:
  - name: answers the question, and keeps both downloads
    input: {deleteSale: '7615917337495251231'}
    mock:
      - {url: /api/sales, file: mocks/sales.json}
      - {url: /api/sales/*, status: 204}
      - {url: /api/sales.csv, body: id}
      - {url: /desk/statement, body: id, headers: {Content-Disposition: attachment; filename=statement.csv}}
    expect:
      data: {ids: ['7615917337495251231']}
      files: [sales.csv, statement.csv]

  - name: is not logged in
    expect: {status: failed, error: blocked}

  - name: is rate limited
    mock:
      - {url: /desk, status: 429, body: <p role=alert>Too many requests.</p>}
    expect: {status: failed, error: rate_limited}
