messages:
  'the viewport %q is not a size: write WIDTHxHEIGHT, such as 1280x720':
    '窗口尺寸{1}格式不对：请写成“宽x高”，例如 1280x720'
  'the viewport %s is out of range: each side is from 100 to 8192':
    '窗口尺寸{1}超出范围：宽和高都须在 100 到 8192 之间'
  'the user agent has a line break or another control character: remove it':
    'User-Agent 中含有换行或其他控制字符，请删除'
  'the locale %q is no language tag: write one such as zh-CN or en-US':
    '{1}不是有效的语言代码：请填写 zh-CN、en-US 这样的代码'
  'the time zone %q is unknown: write an IANA name, such as Asia/Shanghai':
    '无法识别时区{1}：请填写 IANA 时区名，例如 Asia/Shanghai'
  'the proxy must be http://[USER:PASSWORD@]HOST:PORT or socks5://HOST:PORT; percent-encode @ : / # in a password':
    '代理须写成 http://[用户名:密码@]主机:端口 或 socks5://主机:端口；密码中的 @ : / # 须用百分号编码'
  'a SOCKS5 proxy cannot have a password, since Chrome sends none: use the proxy''s HTTP port':
    'Chrome 不支持带密码的 SOCKS5 代理：请改用该代理的 HTTP 端口'
