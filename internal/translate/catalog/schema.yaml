messages:
  '%s takes too long to check, since the schema''s references branch again and again: simplify the schema':
    '规则中的引用分支过多，校验{1}耗时太长：请简化规则'
  '%s takes too long to check against the pattern %s: shorten the value, or simplify the pattern':
    '按规则{2}校验{1}耗时太长：请缩短内容，或简化规则'
  'and more':
    '等等'

complaints:
  'must be a JSON object, such as {"type":"object"}':
    '必须是 JSON 对象，例如 {"type":"object"}'
  'is not valid JSON Schema: %s':
    '不是有效的 JSON Schema：{1m}'
  'is not valid JSON Schema: fix this: %s':
    '不是有效的 JSON Schema，请修正：{1}'
  'refers to %s, which is outside it: copy that part under "$defs", and name only a standard draft in "$schema"':
    '引用了外部的{1}：请把那部分复制到 "$defs" 下，"$schema" 中只能写标准草案'
  'may have the day or the month first: write the date with its year first, such as 2026-01-31':
    '分不清日和月哪个在前：请把年份写在最前面，例如 2026-01-31'
  'is required when %s is given':
    '在填写了{1}时为必填项'
  'is not a known field: check its spelling, or leave it out':
    '不是已知的字段：请检查拼写，或删除它'
  'must be %s, not %s':
    '必须是{1t!}，不能是{2t!}'
  'must be one of %s':
    '必须是以下之一：{1}'
  'must be %s':
    '必须是{1t!}'
  'must be at least %s':
    '不能小于{1w}'
  'must be at most %s':
    '不能大于{1w}'
  'must be more than %s':
    '必须大于{1w}'
  'must be less than %s':
    '必须小于{1w}'
  'must be a multiple of %s':
    '必须是{1w}的倍数'
  'must have at least %s':
    '至少要有{1t!}'
  'must have at most %s':
    '最多只能有{1t!}'
  'must not repeat an item':
    '不能有重复项'
  'must match the pattern %s':
    '格式不对，须符合规则{1}'
  'is a plain number, and not a date: format the cell as a date, or write it such as 2026-01-31':
    '是普通数字而不是日期：请把单元格设为日期格式，或写成 2026-01-31 这样的形式'
  'must be a real date, written as year-month-day, such as 2026-01-31':
    '必须是真实存在的日期，按“年-月-日”填写，例如 2026-01-31'
  'must be a real date and time with its offset from UTC, such as 2026-01-31T09:30:00+08:00 or 2026-01-31T01:30:00Z':
    '必须是真实存在的日期和时间，并带上时区，例如 2026-01-31T09:30:00+08:00 或 2026-01-31T01:30:00Z'
  'must be a valid %s':
    '必须是有效的{1t!}'
  'is not allowed: leave it out':
    '不允许填写：请删除它'
  'cannot be checked: remove the "$ref" that leads back to itself':
    '无法校验：请删除指回自身的 "$ref"'
  'must satisfy the schema''s %q rule':
    '不符合{1}规则'
  'must fit only one of the schema''s alternatives':
    '只能符合备选规则中的一条'
  'fits none of the schema''s alternatives (%s)':
    '不符合任何一条备选规则（{1t!}）'

terms:
  'and more': '其他'
  'true or false': '布尔值（true 或 false）'
