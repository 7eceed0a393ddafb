# yaml-language-server: $schema=../suite.schema.json
script: office-list.user.js
cases:
  - name: reads every page, and keeps the export
    expect:
      message: Found 34 orders
      files: [orders.csv]

  - name: reports the office's error
    mock:
      - {url: /api/parcels*, status: 500, body: '{"error": {"message": "The office is closed."}}'}
    expect: {status: failed, error: The office is closed}
