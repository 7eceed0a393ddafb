# yaml-language-server: $schema=../suite.schema.json
script: bitable.user.js
cases:
  - name: appends the results
    input: {keyword: lamp}
    variables: &feishu
      appId: cli_example
      appSecret: not-a-real-secret
      tableUrl: https://example.feishu.cn/base/bas1?table=tbl1
    mock:
      - &token
        url: https://open.feishu.cn/*/tenant_access_token/internal
        body: {code: 0, tenant_access_token: t-example}
      - url: https://open.feishu.cn/*/apps/bas1/tables/tbl1/records/batch_create
        method: POST
        body: {code: 0, data: {records: [{record_id: rec1}, {record_id: rec2}]}}
    expect:
      data: {recordIds: [rec1, rec2]}

  - name: finds nothing
    input: {keyword: piano}
    variables: *feishu
    expect:
      data: {recordIds: []}

  - name: is not logged in
    input: {keyword: lamp}
    variables: *feishu
    mock:
      - {url: 'https://open.feishu.cn/*', body: {code: 10014, msg: app secret invalid}}
    expect: {status: failed, error: app secret invalid}

  - name: is rate limited
    input: {keyword: lamp}
    variables: *feishu
    mock:
      - *token
      - {url: 'https://open.feishu.cn/*', body: {code: 1254290, msg: TooManyRequest}}
    expect: {status: failed, error: rate_limited}

  - name: meets a captcha
    input: {keyword: lamp}
    variables: *feishu
    mock:
      - {url: /search, status: 403, file: mocks/captcha.html}
    expect: {status: failed, error: blocked}

  - name: times out
    input: {keyword: lamp}
    variables: *feishu
    timeout: 1s
    mock:
      - {url: 'https://open.feishu.cn/*', delay: 1m}
    expect: {status: failed, error: timeout}

  - name: reports an API error inside HTTP 200
    input: {keyword: lamp}
    variables: *feishu
    mock:
      - *token
      - {url: 'https://open.feishu.cn/*', body: {code: 1254045, msg: FieldNameNotFound}}
    expect: {status: failed, error: FieldNameNotFound}
