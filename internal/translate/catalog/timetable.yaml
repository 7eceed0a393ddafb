messages:
  '%w: name one, such as Asia/Shanghai':
    '{1m}：请指定时区，例如 Asia/Shanghai'
  '%q is no time zone: write an IANA name, such as Asia/Shanghai, America/New_York or UTC':
    '{1}不是有效的时区：请填写 IANA 时区名，例如 Asia/Shanghai、America/New_York 或 UTC'
  'write five fields (minute, hour, day, month, weekday) such as "30 9 * * mon-fri", or "@daily", or "@every 90s"':
    '请依次写出五个字段（分、时、日、月、星期），例如 "30 9 * * mon-fri"，也可以写 "@daily" 或 "@every 90s"'
  'the rule is longer than the limit of %d bytes':
    '规则不能超过{1}字节'
  'the rule %q: %w':
    '规则{1}有误：{2m}'
  'give the time zone separately, not in the rule':
    '时区请单独填写，不要写在规则中'
  'an interval is a whole number of seconds':
    '间隔必须是整数秒'
  'it never fires: name a time of day and a date that exist':
    '它永远不会触发，请填写实际存在的日期和时间'
  '%q is no time: write a date with its year first and a time of day, such as "2030-01-31 09:00"':
    '{1}不是有效的时间：请写出日期（年份在前）和时刻，例如 "2030-01-31 09:00"'
