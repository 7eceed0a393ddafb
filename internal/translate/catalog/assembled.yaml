# Sentences that the source builds from pieces, so that no one string there is the key.
messages:
  '%s: %w':
    '{1}：{2m!}'
  '%s %s':
    '{1}{2c!}'
  'the input %s':
    '输入{1c!}'
  'the input takes too long to check against the pattern %s: shorten the value, or simplify the pattern':
    '按规则{1}校验输入耗时太长：请缩短内容，或简化规则'
  'the input takes too long to check, since the schema''s references branch again and again: simplify the schema':
    '规则中的引用分支过多，校验输入耗时太长：请简化规则'
  'the preset (variables) %s':
    '常用配置（variables）{1c!}'
  '%s is not valid JSON Schema: %s':
    '{1w}不是有效的 JSON Schema：{2m}'
  'it %s':
    '它{1c!}'
  '%s is required':
    '{1w}为必填项'
  '%s (net::%s)':
    '{1m!}（net::{2}）'
  '%s (%s)':
    '{1}（{2m!}）'
  '%d scripts are called %q: name one by its id, %s or %s':
    '有{1}个脚本都叫{2}，请用 ID 指定其中一个：{3}或{4}'
  'the file: %w':
    '文件：{1m}'
  'the header: %s':
    '表头：{1m!}'
  'the header and %d more: %s':
    '表头及另外{1}处：{2m!}'
  'row %d and %d more: %s':
    '第{1}行及另外{2}处：{3m!}'
  'is rejected by Chrome':
    '被 Chrome 拒绝'
  'is rejected by Chrome%s':
    '被 Chrome 拒绝：{1t!}'
  'it was stopped by hand':
    '已手动停止'

complaints:
  'must be one of %s, and more':
    '必须是以下之一：{1}等'

terms:
  'a string': '文本'
  'a number': '数字'
  'an integer': '整数'
  'an array': '列表'
  'an object': '对象'
  'a function': '函数'
  'a symbol': 'Symbol 值'
  'null': '空值（null）'
  'true': 'true'
  'false': 'false'
  '%d': '{1}'
  '%q': '{1}'
  '[%s]': '[{1}]'
  '{%s}': '{{1}}'
  '%s or %s': '{1t!}或{2t!}'
  '%s, written in plain digits, such as %d':
    '{1t!}，请直接写数字，例如{2}'
  '%s, written as JSON, such as ["a","b"] or [1,2]':
    '{1t!}，请写成 JSON，例如 ["a","b"] 或 [1,2]'
  '%s, written as JSON, such as {"a":1}':
    '{1t!}，请写成 JSON，例如 {"a":1}'
  '1 character': '1 个字符'
  '%d characters': '{1}个字符'
  '1 item': '1 项'
  '%d items': '{1}项'
  '1 field': '1 个字段'
  '%d fields': '{1}个字段'
  '%s; or %s': '{1t!}；或{2t!}'
  '%s': '{1c!}'
  '%s %s': '{1w}{2c!}'
  '%s is required': '{1w}为必填项'
  'the site %s, %s': '网站{1w}、{2t!}'
  'the library %s, %s': '依赖库{1w}、{2t!}'
  '%s and said:': '{1t!}，并输出了：'
  '%s is covered by something else':
    '{1}被其他内容挡住了'

# The pieces, listed so that a change to one fails a test.
unchanged:
  - 'and said:'
  - '%s is not UTF-8 text: give it in that encoding'
  - '%q must be %s'
  - '; an export to .jsonl keeps everything'
  - 'the file'
  - ', written as JSON, such as ["a","b"] or [1,2]'
  - ', written as JSON, such as {"a":1}'
  - ', written in plain digits, such as 1200'
  - ', written in plain digits, such as 1200.5'
  - 'must be %s%s'
  - 'is required'
