messages:
  'it has more than the limit of %d cookies: export one site''s only':
    'Cookie 数量超过了{1}个的上限：请只导出一个网站的'
  'it is larger than the limit of %d MiB: export one site''s cookies only':
    '文件超过了{1} MiB 的上限：请只导出一个网站的 Cookie'
  'it is not UTF-8 text: export the cookies as text, or save the file again with the encoding UTF-8':
    '内容不是 UTF-8 文本：请把 Cookie 导出为文本，或用 UTF-8 编码重新保存'
  'it has no cookies: log in to the site, then export them again':
    '其中没有 Cookie：请登录网站后重新导出，或使用在线登录'
  'local storage':
    '本地存储'
  'session storage':
    '会话存储'
  'database %d of origin %d needs a "name", a "version" from 1 and a list of "stores", each with a "name": export the file again':
    '第{2}个 origin 的第{1}个数据库必须有 "name"、不小于 1 的 "version" 和 "stores" 列表，且每项都有 "name"：请重新导出文件'
  'partitioned cookies':
    '分区 Cookie'
  '%q is no format: choose playwright, netscape, cookie-editor or header':
    '{1}不是支持的格式：可选的有 playwright、netscape、cookie-editor 和 header'
  'the domain is not a host: write one such as www.shop.example, or .shop.example for its subdomains too':
    '域名无效：请写成 www.shop.example；如需包含子域名，写成 .shop.example'
  'it is none of cookies.txt, Cookie-Editor''s JSON, Playwright''s storageState and a Cookie header (NAME=VALUE; NAME=VALUE)':
    '无法识别这种格式。支持 cookies.txt、Cookie-Editor 的 JSON、Playwright 的 storageState 和 Cookie 请求头（名称=值; 名称=值）'
  'part %d of the Cookie header is not NAME=VALUE: copy the header again, whole and on one line':
    'Cookie 请求头的第{1}段不是“名称=值”的形式：请重新完整复制，不要换行'
  'a Cookie header does not say which site it is for: give the domain, such as www.shop.example':
    'Cookie 请求头中没有网站信息：请填写域名，例如 www.shop.example'
  'this curl command has no cookies that can be read: choose "Copy as cURL (bash)", or copy the Cookie header alone':
    '这条 curl 命令中没有可读取的 Cookie：请选择“以 cURL (bash) 格式复制”，或只复制 Cookie 请求头'
  'this is a reply''s Set-Cookie header: copy the Cookie header of a request':
    '这是响应中的 Set-Cookie：请复制请求中的 Cookie 请求头'
  'the header was cut short at a …: copy it from the raw view of the request''s headers':
    '请求头在“…”处被截断了：请从请求头的原始视图中复制'
  'the header has full-width punctuation or curly quotes: type ; and = in ASCII, with no quotes around it':
    '请求头中有全角标点或中文引号：请使用半角的 ; 和 =，两端不要加引号'
  'a Cookie header is for one host: give the domain, such as www.shop.example':
    'Cookie 请求头只对应一个主机：请填写域名，例如 www.shop.example'
  'this JSON is neither a list of cookies nor an object with "cookies": export again as JSON, without encryption':
    '这段 JSON 既不是 Cookie 列表，也不是含有 "cookies" 的对象：请重新导出为不加密的 JSON'
  'cookie %d: %w':
    '第{1}个 Cookie：{2m}'
  'the JSON is cut short or broken at line %d: export it again, and copy all of it unchanged':
    'JSON 在第{1}行不完整或已损坏：请重新导出，并原样完整复制'
  'it must be an object with "name", "value" and "domain"':
    '它必须是含有 "name"、"value" 和 "domain" 的对象'
  'it needs a "name" and a "value"':
    '缺少 "name" 或 "value"'
  'it has no "domain": give the domain that it is for':
    '缺少 "domain"：请填写域名'
  'its "domain" is no host':
    '"domain" 不是有效的域名'
  'its "sameSite" must be strict, lax, no_restriction, unspecified or null':
    '"sameSite" 必须是 strict、lax、no_restriction、unspecified 或 null'
  'it has the storage of more than the limit of %d origins':
    '存储涉及的网站超过了{1}个的上限'
  'origin %d is no web address: write one such as https://shop.example':
    '第{1}个 origin 不是有效的网址：请写成 https://shop.example 这样的形式'
  'origin %d has more local or session storage than Chrome''s limit of %d characters':
    '第{1}个 origin 的本地存储或会话存储超过了 Chrome 的上限（{2}个字符）'
  'line %d: %w. A line of cookies.txt is domain, TRUE or FALSE, path, TRUE or FALSE, expiry, name and value, with a tab between each':
    '第{1}行：{2m}。cookies.txt 的每一行依次是域名、TRUE 或 FALSE、路径、TRUE 或 FALSE、过期时间、名称和值，以制表符分隔'
  'it has too many fields':
    '字段太多'
  'it has too few fields':
    '字段太少'
  'its second or fourth field is neither TRUE nor FALSE':
    '第二或第四个字段不是 TRUE 或 FALSE'
  'its expiry is no number of seconds':
    '过期时间不是秒数'
  'its domain is no host':
    '域名无效'

terms:
  'text in double quotes': '带双引号的文本'
  'a list': '列表'
