# yaml-language-server: $schema=../suite.schema.json
script: office-ship.user.js
cases:
  - name: does not ship an order twice
    input: {password: open-sesame, orderId: SO-1004}
    expect:
      data: {shipped: false}

  - name: reports the office's refusal
    input: {password: open-sesame, orderId: SO-1002}
    mock:
      - {url: /api/ship/*, status: 409, body: '{"error": {"message": "The carrier is full."}}'}
    expect: {status: failed, error: The carrier is full}
