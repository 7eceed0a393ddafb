messages:
  '@%s %q is unknown: use page, offscreen or driver':
    '@{1} 的值{2}无法识别：请使用 page、offscreen 或 driver'
  '%s must be a JSON object, such as {"field":"value"}':
    '{1t!}必须是 JSON 对象，例如 {"field":"value"}'
  '%s is larger than the limit of %d MiB: split the work into several tasks':
    '{1t!}超过了{2} MiB 的上限：请拆分成多个任务'
  'the entry URL cannot use %s: a placeholder takes a top-level field only, as in {input.productId}':
    '入口网址不能使用{1}：占位符只能引用顶层字段，例如 {input.productId}'
  'the entry URL uses %s, which no tool declares: check its spelling, or add it to inputSchema':
    '入口网址用到了{1}，但没有工具声明这个字段：请检查拼写，或把它加入 inputSchema'
  '%s in the entry URL is not replaced: write a placeholder as {input.FIELD}':
    '入口网址中的{1}不会被替换：占位符请写成 {input.字段名}'
  'the entry URL is not a whole address: start it with https:// or http://, or make it one placeholder alone':
    '入口网址不完整：请以 https:// 或 http:// 开头，或者只写一个占位符'
  'the script may not run at its own entry URL: fix the address, or add a @match that covers it':
    '脚本不能在自己的入口网址上运行：请修改网址，或添加能匹配它的 @match'
  'the script runs offscreen and opens no page: give it no address':
    '这个脚本以离屏模式运行，不会打开页面：请不要指定入口网址'
  'the script''s patterns name no one site to open: give the address of the page, or add @%s':
    '无法从脚本的匹配规则确定要打开哪个网站：请指定入口网址，或在脚本中添加 @{1}'
  'the entry URL %.200q is not a valid address: give a whole one, such as https://shop.example/':
    '入口网址{1}无效：请填写完整的网址，例如 https://shop.example/'
  'the entry URL %.500s is excluded by the script: open another page, or change its @exclude':
    '入口网址{1}已被脚本排除：请换一个页面，或修改脚本的 @exclude'
  'the entry URL %.500s is not among the script''s pages: open one that is, or add a @match for it':
    '入口网址{1}不在脚本的适用范围内：请换一个适用的页面，或为它添加 @match'
  'a field is nested deeper than the limit of %d levels: flatten it':
    '有字段的嵌套超过了{1}层的上限：请减少层级'
  'this is not a userscript: begin it with a block from // %s to // %s':
    '这不是用户脚本：开头须有从 // {1}到 // {2}的元数据块'
  'the metadata block never ends: close it with // %s':
    '元数据块没有结束：请用 // {1}收尾'
  'the code is nested too deeply: split the statement into smaller ones':
    '代码嵌套太深：请把这条语句拆小'
  'a "}" closes nothing: remove it, or add the missing "{" above it':
    '多了一个 "}"：请删除它，或在上方补上缺少的 "{"'
  'the script ends too early: close every bracket, comment and template':
    '脚本不完整：请补全所有括号、注释和模板字符串'
  'a userscript is not a module: remove import and export, and load libraries with @require':
    '用户脚本不是模块：请去掉 import 和 export，改用 @require 加载依赖库'
  '%s: fix the JavaScript here or just above':
    '{1m}：请修正此处或上方不远处的 JavaScript 代码'
  'give it a pattern, such as https://shop.example/*':
    '请填写匹配规则，例如 https://shop.example/*'
  'fix the regular expression (%w)':
    '请修正正则表达式（{1m}）'
  'write it as SCHEME://HOST/PATH, such as https://shop.example/*':
    '请写成“协议://主机/路径”，例如 https://shop.example/*'
  'add a path, as in %s/*':
    '请加上路径，例如{1}/*'
  'start it with https://, http:// or, for both, *://':
    '请以 https:// 或 http:// 开头，两者都要则用 *://'
  'write the port as a number up to 65535, or leave out the colon to cover every port':
    '端口须是不超过 65535 的数字；要匹配所有端口，请去掉冒号'
  'in a host, * can only stand alone or come first, as in *.shop.example; for more, use @include':
    '主机名中的 * 只能单独使用或放在最前面，例如 *.shop.example；更复杂的规则请用 @include'
  'name one host, such as shop.example, with nothing else before the path':
    '路径前只能写一个主机名，例如 shop.example'
  '@%s is unknown and has no effect: use @%s, @%s, @%s or @%s':
    '无法识别 @{1}，它不会生效：请使用 @{2}、@{3}、@{4}或 @{5}'
  '@%s is already set on line %d, which wins: remove one of the two':
    '@{1}已在第{2}行设置过，以那一行为准：请删除其中一处'
  '@%s cannot be used for updates: give an https:// address':
    '@{1}无法用于更新：请填写 https:// 网址'
  '@run-at %q is unknown, so the script runs at %s: use that, %s, %s or %s':
    '无法识别 @run-at {1}，脚本将在{2}时运行：请改用这个值，或{3}、{4}、{5}'
  '@inject-into %q is unknown and has no effect: use page or content':
    '无法识别 @inject-into {1}，它不会生效：请使用 page 或 content'
  '%s is used without its grant: add the line // @grant %s':
    '使用了 {1}，但没有声明：请添加一行 // @grant {2}'
  '@grant %s is not provided: remove it, and the code that needs it':
    '不支持 @grant {1}：请删除它以及依赖它的代码'
  '@%s %s covers nothing, since only web pages are opened: name an http or https site':
    '@{1} {2}匹配不到任何页面，因为只能打开网页：请填写 http 或 https 网站'
  '@%s %s is not a valid pattern: %v':
    '@{1} {2}不是有效的匹配规则：{3m}'
  'the script is larger than the limit of %d MiB: load its libraries with @require':
    '脚本超过了{1} MiB 的上限：请改用 @require 加载依赖库'
  'the script is not UTF-8 text: save it again with the encoding UTF-8':
    '脚本不是 UTF-8 文本：请用 UTF-8 编码重新保存'
  'syntax error: %s':
    '语法错误：{1m}'
  'the script has no name: add a line such as // @name Product lookup':
    '脚本没有名称：请添加一行，例如 // @name 商品查询'
  'the script names no site: add a line such as // @match https://shop.example/*':
    '脚本没有指定网站：请添加一行，例如 // @match https://shop.example/*'
  'the script declares no tool, so its input is not checked and MCP cannot call it: add a @%s line':
    '脚本没有声明工具，因此输入不会被校验，也无法通过 MCP 调用：请添加一行 @{1}'
  'the tool runs, but cannot be published over MCP: %s':
    '这个工具可以运行，但无法通过 MCP 发布：{1m}'
  'line %d: %s':
    '第{1}行：{2m}'
  'and %d more':
    '另有{1}项'
  'give it a "name" of 1 to 128 ASCII letters, digits, _ and -':
    '请为它填写 "name"，由 1 到 128 个英文字母、数字、_ 或 - 组成'
  'rename it, since get_report is the system''s own tool':
    'get_report 是系统自带的工具，请改名'
  'rename it, since another of the script''s tools is called %s, and only the first can be run':
    '脚本中已有名为{1}的工具，重名时只有第一个能运行，请改名'
  'give it a "description"':
    '请为它填写 "description"'
  'give it an "inputSchema" whose "type" is "object"':
    '请为它填写 "inputSchema"，其 "type" 须为 "object"'
  'give the parameter %s a "type"':
    '请为参数{1}填写 "type"'
  'give the parameter %s a "description"':
    '请为参数{1}填写 "description"'
  'give the array %s "items" with a "type"':
    '请为数组{1}填写带 "type" 的 "items"'
  'declare %s under "properties", or remove it from "required"':
    '请在 "properties" 中声明{1}，或把它从 "required" 中删除'
  '@%s has no effect: write a locale and one line of JSON, as in %s':
    '@{1}不会生效：请写明语言和一行 JSON，例如 {2}'
  '@%s is unknown and has no effect: use @%s or @%s':
    '@{1}无法识别，不会生效：请使用 @{2}或 @{3}'
  '@%s names nothing: list HTTP statuses, such as 404 410, or login':
    '@{1}后面没有内容：请列出 HTTP 状态码（例如 404 410）或 login'
  '@%s %q is unknown: list HTTP statuses, such as 404 410, or login':
    '@{1}的值{2}无法识别：请列出 HTTP 状态码（例如 404 410）或 login'
  '@%s %q is unknown: use accept or dismiss':
    '@{1}的值{2}无法识别：请使用 accept 或 dismiss'
  '@%s has no effect, since an offscreen script opens no page: remove the line':
    '@{1}不会生效，因为 offscreen 脚本不打开页面：请删除这一行'
  '@%s %s covers no real site, since .tld stands for other endings only in @include and @exclude: write a line for each ending, such as .com and .co.jp':
    '@{1} {2}匹配不到任何真实网站，因为 .tld 只在 @include 和 @exclude 中代表其他后缀：请为每个后缀（例如 .com、.co.jp）各写一行'
  'forEach does not wait for an async function, so the task may end before that work does: use for…of with await, or await Promise.all(list.map(…))':
    'forEach 不会等待 async 函数，任务可能在这些操作完成前就结束：请改用 for…of 加 await，或 await Promise.all(list.map(…))'
  '%s.%.100s does not exist: use one of %s':
    '{1}.{2} 不存在：可用的有 {3}'
  'Feedwright.%.100s does not exist in offscreen mode, which opens no page: use page mode or driver mode':
    'offscreen 模式不打开页面，没有 Feedwright.{1}：请改用 page 或 driver 模式'
  'Feedwright.nextPage is for page mode: remove it, since in driver mode the handler goes on after a navigation':
    'Feedwright.nextPage 只用于 page 模式：请删除它，driver 模式下页面跳转后处理函数会继续运行'
  '@require names no library: give an https:// address or a path, or remove the line':
    '@require 没有指定依赖库：请填写 https:// 网址或路径，或删除这一行'
  '@require cannot load from %s://: give an https:// address, or a path beside the script':
    '@require 不能从{1}:// 加载：请填写 https:// 网址，或脚本所在文件夹中的路径'
  '@require has a malformed hash: after #sha256= write 64 hexadecimal digits, or their base64':
    '@require 的哈希值格式不对：#sha256= 后面须是 64 位十六进制数字或其 base64 编码'
  '@require has a hash that is not checked: pin the library with #sha256=':
    '@require 的这种哈希值不会被校验：请用 #sha256= 锁定依赖库'
  'the result is larger than the limit of %d MiB: return less, or split the work into several tasks':
    '结果超过了{1} MiB 的上限：请减少返回的内容，或拆分成多个任务'
  'the result cannot be read as JSON: return plain values, nested less deeply':
    '结果无法按 JSON 读取：请返回普通的值，并减少嵌套层级'
  'the result''s other keys were left out (%.200s): put them under data':
    '结果中的其他键已被忽略（{1}）：请把它们放到 data 下'
  'data has a number too large to check against outputSchema: return it as a string':
    'data 中有数字过大，无法按 outputSchema 校验：请以字符串返回'
  'data breaks the tool''s outputSchema: %s':
    'data 不符合工具的 outputSchema：{1m}'
  'links was left out: make it an array of {title, url}':
    'links 已被忽略：它须是由 {title, url} 组成的数组'
  'links[%d] was left out: make it {title, url}, with a url that starts with https://':
    'links[{1}] 已被忽略：它须是 {title, url}，且 url 以 https:// 开头'
  '%d more links were left out for the same reason':
    '另有{1}个链接因同样的原因被忽略'
  'files must be an array of {name, format, content}':
    'files 必须是由 {name, format, content} 组成的数组'
  'the address is %v: give one that starts with https:// or http://':
    '这个地址{1t!}：请填写以 https:// 或 http:// 开头的网址'
  '%s is a local address, which a pattern for every host does not cover: to allow it, add // @connect %s':
    '{1}是本地地址，不在“所有网站”规则的范围内：如需允许，请添加 // @connect {2}'
  '%s://%s is not among the script''s sites: to allow it, add // @connect %s':
    '{1}://{2}不在脚本可访问的网站中：如需允许，请添加 // @connect {3}'
  'the script has no tool %q, since it declares none: leave out the tool''s name':
    '脚本没有声明任何工具，因此没有{1}：请不要指定工具名'
  'the script has several tools: choose one of %s':
    '脚本有多个工具，请选择其中一个：{1}'
  'the script has no tool %q: choose from %s':
    '脚本没有工具{1}，可选的有：{2}'
  '@%s has no "schema", so its form is empty: add one that lists the properties':
    '@{1}没有 "schema"，表单将是空的：请添加并列出各个字段'
  'the JSON of @%s is spread over several lines: put it all on one line':
    '@{1}的 JSON 分成了多行：请写在同一行'
  'the JSON of @%s %v, all on one line':
    '@{1w}的 JSON {2c!}，并写在同一行'
  'the value of @%s %v':
    '@{1w}的值{2c!}'
  'the value of @%s must be one JSON object: write it as {…}, and repeat the line for more':
    '@{1}的值必须是一个 JSON 对象：请写成 {…}，有多个时每个写一行'
  'the default at %s%s breaks its own schema and is not used: change or remove it':
    '{1}{2}处的默认值不符合它自己的规则，不会被使用：请修改或删除'

complaints:
  'is part of the entry URL, so it must be a string, a number, or true or false':
    '是入口网址的一部分，只能是文本、数字、true 或 false'
  'cannot be . or .., which would lead the entry URL to another page: give another value':
    '不能是“.”或“..”，否则入口网址会指向别的页面：请换一个值'
  'is not UTF-8 text: give it in that encoding':
    '不是 UTF-8 文本：请改用 UTF-8 编码'
  'is not a field''s path: write it like filter.min':
    '不是有效的字段路径：请写成 filter.min 这样的形式'
  'cannot be set, since %s is not an object: give %[1]s as a whole':
    '无法设置，因为{1}不是对象：请整体填写{2}'
  'must have a string as its content: use JSON.stringify for data, or base64 with encoding: "base64" for bytes':
    '的 content 必须是字符串：数据请用 JSON.stringify，二进制内容请用 base64 并注明 encoding: "base64"'
  'has content that is not base64: encode it with btoa, and leave out any "data:" prefix':
    '的 content 不是 base64：请用 btoa 编码，并去掉 "data:" 前缀'
  'has an unknown encoding: use "base64", or leave it out for text':
    '的 encoding 无法识别：请用 "base64"，文本则不必填写'
  'ends too early: close every quote, bracket and brace':
    '不完整：请补全所有引号和括号'
  'is not UTF-8 text: save it again with the encoding UTF-8':
    '不是 UTF-8 文本：请用 UTF-8 编码重新保存'
  'is not valid JSON near character %d: use straight double quotes, write \\ for a backslash, and leave out comments and trailing commas':
    '在第{1}个字符附近不符合 JSON 格式：请使用英文双引号，反斜杠写成 \\，并去掉注释和末尾多余的逗号'
  'is nested deeper than the limit of %d levels: flatten it':
    '嵌套超过了{1}层的上限：请减少层级'
  'has a number beyond the limit of %d digits: write it as a string':
    '中有数字超过了{1}位的上限：请写成字符串'

terms:
  'the input, with its preset and defaults,':
    '输入（含常用配置和默认值）'
  'the input': '输入'
  'the preset (variables)': '常用配置（variables）'
  'not a whole URL': '不完整'
  'not an http or https URL': '不是 http 或 https 网址'

unchanged:
  - 'exceeded max depth'
  - 'unexpected end'
  - 'async function f(){%s'
