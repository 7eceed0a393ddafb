# What Go, the system, Chrome, esbuild, the JSON Schema validator and the cron parser say.
messages:
  'the PAC file %s failed for %s: %w':
    'PAC 文件{1}处理{2}时出错：{3}'
  'context canceled':
    '操作已取消'
  'context deadline exceeded':
    '操作超时'
  'unexpected EOF':
    '内容意外中断'
  'no such host':
    '找不到这个域名'
  'connection refused':
    '连接被拒绝'
  'connection reset by peer':
    '连接被对方重置'
  'i/o timeout':
    '连接超时'
  'network is unreachable':
    '网络不可达'
  'no such file or directory':
    '文件或文件夹不存在'
  'permission denied':
    '没有权限'
  'no space left on device':
    '磁盘空间不足'
  'executable file not found in $PATH':
    '在 PATH 中找不到这个程序'
  'certificate signed by unknown authority':
    '证书的签发机构不受信任'
  'not a valid zip file':
    '不是有效的压缩文件'
  'No connection could be made because the target machine actively refused it.':
    '连接被拒绝'
  'Access is denied.':
    '没有权限'
  'net::ERR_INTERNET_DISCONNECTED':
    '网络已断开（net::ERR_INTERNET_DISCONNECTED）'
  'net::ERR_CONNECTION_TIMED_OUT':
    '连接超时（net::ERR_CONNECTION_TIMED_OUT）'
  'net::ERR_CONNECTION_RESET':
    '连接被重置（net::ERR_CONNECTION_RESET）'
  'net::ERR_CONNECTION_CLOSED':
    '连接被关闭（net::ERR_CONNECTION_CLOSED）'
  'net::ERR_EMPTY_RESPONSE':
    '网站没有返回任何内容（net::ERR_EMPTY_RESPONSE）'
  'error parsing regexp: missing closing ) in %s':
    '{1}缺少右括号'
  'Unexpected %q':
    '此处不应出现{1}'
  'Expected %q but found %q':
    '此处应为{1}，实际是{2}'
  'Expected identifier but found %q':
    '此处应为标识符，实际是{1}'
  'Unterminated string literal':
    '字符串缺少结尾的引号'
  'empty spec string':
    '规则是空的'
  'expected exactly %d fields, found %d: %s':
    '应有{1}个字段，实际有{2}个：{3}'
  'too many hyphens: %q':
    '{1}中的连字符太多'
  'too many slashes: %q':
    '{1}中的斜杠太多'
  'beginning of range (%d) below minimum (%d): %q':
    '{3}中的{1}小于最小值{2}'
  'end of range (%d) above maximum (%d): %q':
    '{3}中的{1}大于最大值{2}'
  'beginning of range (%d) beyond end of range (%d): %q':
    '{3}的起点{1}大于终点{2}'
  'step of range must be a positive number: %q':
    '{1}的步长必须是正数'
  'step (%d) must be less than range size (%d): %q':
    '{3}的步长{1}必须小于范围的长度{2}'
  'failed to parse int from %q: %w':
    '{1}不是有效的数字或名称{2-}'
  'negative number (%d) not allowed: %q':
    '{2}中不能使用负数{1}'
  'failed to parse duration %q: %w':
    '无法识别{1}中的时长{2-}'
  '@every duration must be at least %v: %q':
    '{2}的间隔不能短于{1t}'
  'unrecognized descriptor: %q':
    '无法识别{1}'
  'occurrence must be 1-5, got %d in %q':
    '{2}中 # 后面的数字须在 1 到 5 之间，不能是{1}'

terms:
  '%dms': '{1}毫秒'
  '%ds': '{1}秒'
  '%dm0s': '{1}分钟'
  '%dm%ds': '{1}分{2}秒'
  '%dh0m0s': '{1}小时'
  '%dh%dm0s': '{1}小时{2}分钟'
  '%dh%dm%ds': '{1}小时{2}分{3}秒'
  'date': '日期（例如 2026-01-31）'
  'time': '时间（例如 09:00:00+08:00）'
  'date-time': '日期和时间（例如 2026-01-31T09:00:00+08:00）'
  'duration': '时长（例如 PT30M）'
  'email': '邮箱地址'
  'hostname': '主机名'
  'ipv4': 'IPv4 地址'
  'ipv6': 'IPv6 地址'
  'uri': '网址'
  'uri-reference': '网址或相对路径'
  'uuid': 'UUID'
  'regex': '正则表达式'
