messages:
  '%q cannot be attached: choose xlsx or csv':
    '无法以{1}格式附上结果：请选择 xlsx 或 csv'
  '%q pairs the records, so it cannot be ignored':
    '{1}用于配对记录，不能忽略'
  'it never ran, since it was paused when its time came: run it now, or set a new time':
    '到点时它处于暂停状态，因此从未运行：请立即运行，或设置新的时间'
  'row %d: %s':
    '第{1}行：{2m}'
  'this batch cannot be resumed: it was interrupted before its rows were stored: start it again from its file':
    '这个批量任务无法继续，它在各行保存完之前就中断了：请用原文件重新开始'
  'there already is a channel %q: choose another name, or remove that one first':
    '已有名为{1}的通知渠道：请换一个名称，或先删除原来的'
  'the channel %q did not take the message: %s':
    '消息未能发送到通知渠道{1}：{2m}'
  'it is at its rate limit: try again in %s':
    '已达到发送频率上限：请在{1t}后重试'
  'a page holds from 1 to %d deliveries: ask for the next page with the last one''s id as ''before''':
    '每页可显示 1 到{1}条发送记录：获取下一页时，请把最后一条的 ID 作为 ''before'''
  '%q is no state of a delivery: choose pending, sending, delivered or failed':
    '{1}不是有效的发送状态：可选的有 pending、sending、delivered 和 failed'
  'the %s is no longer in the history':
    '这个{1t!}已不在历史记录中'
  'given up, as it could not be sent within %.0f hours: %s':
    '{1}小时内未能发出，已放弃：{2m}'
  'the script has changed in the meantime':
    '脚本在此期间已有变化'
  '%w: review it again':
    '{1m!}：请重新审核'
  '%q %w for %s':
    '{1}{2t!}才能使用：{3t}'
  'the script''s address is not valid: %w':
    '脚本的网址无效：{1m}'
  '%s does not end in .user.js: give the address of the script''s own file':
    '{1}不是以 .user.js 结尾的：请填写脚本文件本身的网址'
  '%s is a web page, not a script: give the address of the raw file, which must need no login':
    '{1}是网页，不是脚本：请填写无需登录即可访问的原始文件网址'
  '%w: look at it again before you save':
    '{1m!}：请重新查看后再保存'
  '@name, @namespace or @version has a control character: remove it':
    '@name、@namespace 或 @version 中含有控制字符，请删除'
  '@name %q with @namespace %q is another script than the installed %q with %q: keep both lines as they were, or install it as a new script':
    '@name {1}和 @namespace {2}与已安装的脚本（{3}、{4}）不一致：请保持这两行不变，或作为新脚本安装'
  '%q is installed at version %s, and version %s is not higher: raise its @version, or remove the installed script first':
    '已安装的{1}是版本{2t}，而版本{3t}并不比它新：请提高 @version，或先删除已安装的脚本'
  'this link is not valid: check that the whole of it was copied':
    '链接无效：请检查是否复制完整'
  'this link has expired: download the file from the task''s page in the console, while the task is in the history':
    '链接已过期：只要任务还在历史记录中，就可以在控制台的任务页面下载文件'
  'this link''s task is no longer in the history':
    '这个链接对应的任务已不在历史记录中'
  'a %s needs a name':
    '请填写{1t!}的名称'
  'a %s''s name must be UTF-8 text':
    '{1t!}的名称必须是 UTF-8 文本'
  'a %s''s name is longer than the limit of %d characters':
    '{1t!}的名称不能超过{2}个字符'
  'the %s name %q has a control or invisible character: remove it':
    '{1t!}的名称{2}中含有控制字符或不可见字符，请删除'
  'the %s name %q begins or ends with a space: remove it':
    '{1t!}的名称{2}开头或结尾有空格，请删除'
  'a preset''s value needs a key':
    '常用配置的每个值都要有字段名'
  'the preset has no key %q to mark as secret':
    '常用配置中没有{1}这一项，无法设为敏感值'
  'the preset %q was changed or removed after you opened it, so nothing was saved: open it again, and repeat your change':
    '常用配置{1}在你打开之后已被修改或删除，本次未保存：请重新打开后再修改'
  '%s holds the mask %s, and which secret that stands for cannot be told: give its real value':
    '{1}的内容是掩码{2}，无法确定它代表哪个敏感值：请填写真实的值'
  'the import would overwrite these presets: %s':
    '导入会覆盖这些常用配置：{1}'
  'this is not an export of presets, which looks like [{"name":"shop","values":{}}]. If these are one preset''s values, set them in that preset':
    '这不是常用配置的导出文件，正确的格式形如 [{"name":"shop","values":{}}]。如果只是一份常用配置的内容，请在常用配置页面中填写'
  'there are more presets than the limit of %d: split the file':
    '常用配置的数量超过了{1}份的上限：请拆分文件'
  '%q is there twice: remove one':
    '{1}出现了两次：请删除其中一个'
  '%q needs "values", a JSON object':
    '{1}缺少 "values"，它须是 JSON 对象'
  'nothing was imported, because of preset number %d: %w':
    '第{1}份常用配置有问题，因此没有导入任何内容：{2m}'
  'the preset has no key %q to unset':
    '常用配置中没有字段{1}，无法清除'
  'the address must begin with https:// or http://, as in https://shop.example/login':
    '网址必须以 https:// 或 http:// 开头，例如 https://shop.example/login'
  '%q of %s %s':
    '{2w}的 Cookie {1}：{3m!}'
  'cannot import the file: %w':
    '无法导入文件：{1m}'
  'no cookie is usable, so nothing was imported: log in to the site, then export them again':
    '没有可用的 Cookie，因此没有导入任何内容：请登录网站后重新导出，或使用在线登录'
  'the file has no cookies of %s, so nothing was imported: check the domain':
    '文件中没有{1}的 Cookie，因此没有导入任何内容：请检查域名'
  'the file has no cookies, so nothing was imported: log in to the site, then export them again':
    '文件中没有 Cookie，因此没有导入任何内容：请登录网站后重新导出，或使用在线登录'
  'expired on %s':
    '已于{1w}过期'
  'is rejected: it has a line break or another control character':
    '含有换行或其他控制字符，无法导入'
  'is in the file twice: the first is used':
    '在文件中出现了两次，以第一个为准'
  'is kept without its SameSite=None, which Chrome rejects unless a cookie is Secure':
    '已保留，但去掉了 SameSite=None，因为 Chrome 只允许带 Secure 的 Cookie 使用它'
  'the script %q is disabled: enable it first':
    '脚本{1}已停用：请先启用它'
  'the script %q has been removed, and with it the approval of its sites: install it again':
    '脚本{1}已被删除，对其网站的授权也随之失效：请重新安装'
  '%d scripts are called %q: name one by its id, %s':
    '有{1}个脚本都叫{2}，请用 ID 指定其中一个：{3}'
  'the script has been removed':
    '脚本已被删除'
  'its %s %q has been removed, or the secret key cannot open it: publish it with another':
    '它使用的{1t!}{2}已被删除，或无法用当前密钥解密：请在发布时另选一个'
  'its name conflicts with a tool of %q (%s): rename one, or unpublish one of the scripts':
    '与脚本{1}（{2}）的工具重名：请给其中一个改名，或取消发布其中一个脚本'
  'the tool is listed as %s, since AI clients refuse a name of more than %d characters: shorten it to choose the name yourself':
    'AI 客户端不接受超过{2}个字符的名称，因此这个工具以{1}的名称列出：如需自己命名，请缩短名称'
  'some AI clients refuse a tool whose name has more than %d characters: shorten it':
    '部分 AI 客户端不接受名称超过{1}个字符的工具：请缩短名称'
  'the parameter %s is listed as %s, since AI clients take only 1 to 64 ASCII letters, digits, _, . and -; the handler gets its own name':
    'AI 客户端只接受由 1 到 64 个英文字母、数字、_、. 和 - 组成的参数名，因此参数{1}以{2}的名称列出；脚本收到的仍是原来的名称'
  'AI clients cannot take %s at the top of this inputSchema, so the model reads that rule in the description; each call is still checked against it':
    'AI 客户端不接受这个 inputSchema 顶层的{1}，因此这条规则改为写在工具说明中；每次调用仍会按它校验'
  'MCP is off':
    'MCP 未开启'
  'the script is not published':
    '脚本尚未发布'
  'the script is disabled':
    '脚本已停用'
  'the script cannot be read: %s':
    '无法读取脚本：{1m}'
  'the script has no tool: add a @sellerfeeds-tool line':
    '脚本没有工具：请添加一行 @sellerfeeds-tool'
  'its "inputSchema" has a number too large for clients to read: keep it below 1e308':
    '它的 "inputSchema" 中有数字过大，客户端无法读取：请保持在 1e308 以下'
  'the tool %s is no longer published: list the tools again':
    '工具{1}已取消发布：请重新获取工具列表'
  '%s is filled by the user''s saved configuration, and cannot be given: leave it out':
    '{1}由常用配置填写，不能另外传入：请去掉它'
  '%s must be an object, since the user''s saved configuration fills a part of it':
    '{1}必须是对象，因为它的一部分由常用配置填写'
  'files or evidence could not be saved: %s':
    '文件或现场记录未能保存：{1m}'
  'another schedule has this name: choose a different one, or remove that schedule':
    '已有同名的定时任务：请换一个名称，或删除原来的'
  'a schedule needs either a rule that repeats or one time':
    '定时任务需要一条重复规则或一个运行时间，两者只能填一个'
  '%q has passed, since it is %s in %s: choose a later time':
    '{1}已经过去了（{3}现在是{2}）：请选择更晚的时间'
  'a preview shows from 1 to %d runs':
    '可预览 1 到{1}次运行'
  'this schedule''s last task is still queued or running: wait for it, or cancel it':
    '这个定时任务的上一个任务仍在排队或运行：请等它结束，或取消它'
  'it is stopping':
    '服务正在停止'
  '%q %w: give it an @updateURL, or install its newer file':
    '{1}{2t!}：请为它添加 @updateURL，或安装新版本的文件'
  '%q %w, since its author has turned updates off: install its newer file':
    '{1}{2t!}，因为作者关闭了更新：请安装新版本的文件'
  '%q %w, at version %s':
    '{1}{2t!}（版本{3}）'
  'there is no @version at the script''s @updateURL: ask its author for the new address':
    '脚本的 @updateURL 指向的内容中没有 @version：请向作者索取新的地址'

complaints:
  'has been edited here, and the update would overwrite that':
    '在这里修改过，更新会覆盖这些修改'

terms:
  'queued': '排队'
  'running': '运行'
  'the site %s': '网站{1w}'
  'the library %s': '依赖库{1w}'
  'the page''s main world': '页面的主环境（main world）'
  'needs your approval': '需要你授权'
  'is up to date': '已是最新'
  'has no address to update from': '没有更新地址'
  ': it is longer than 4,096 bytes':
    '长度超过了 4,096 字节'
  ': it has a semicolon': '其中含有分号'
  ': a __Host- cookie must be Secure, for the path / and for one host only':
    '__Host- 开头的 Cookie 必须带 Secure、路径为 /，且只用于一个主机'
  ': a __Secure- cookie must be Secure':
    '__Secure- 开头的 Cookie 必须带 Secure'
  '(none)': '（无）'

unchanged:
  - '%s is %s'
  - '%s is given twice, since %s is the same parameter: leave one out'
  - 'The arguments, together with the user''s saved values, must also satisfy this JSON Schema: %s%s'
  - 'Feedwright test'
  - 'The channel %q works.'
  - '%s (Leave it out to use the user''s saved value.)'
