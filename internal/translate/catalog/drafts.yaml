messages:
  'task %s has not failed':
    '任务 {1} 没有失败'
  'task %s belongs to another script':
    '任务 {1} 属于另一个脚本'
  '%q covers every host: name each site, such as https://*.shop.example/*':
    '{1}覆盖了所有主机：请逐个写出网站，例如 https://*.shop.example/*'
  '%q is no match pattern: write it as SCHEME://HOST/PATH, such as https://shop.example/*':
    '{1}不是匹配模式：请写成 SCHEME://HOST/PATH，例如 https://shop.example/*'
  '%s is outside the sites that the user has allowed, which are %s':
    '{1} 不在用户允许的网站之内，允许的是 {2}'
  'name at least one site, such as https://shop.example/*':
    '请至少指定一个网站，例如 https://shop.example/*'
  'the address is outside the sites that the user has allowed':
    '该地址不在用户允许的网站之内'
  'task %s is an AI client''s try of a script that you have not approved: install its draft, and run that':
    '任务 {1} 是 AI 客户端对未经你授权的脚本的试运行：请先安装它的草稿，再运行'
  '%d drafts are waiting, which is the limit: the user must install or discard one first':
    '已有 {1} 份草稿等待审核，达到上限：请先安装或丢弃一份'
  'the draft of %q %w':
    '{1}的草稿{2t!}'
  'this change needs your approval for %s: save it and approve that, and then try it':
    '这项修改需要你授权才能使用：{1t}。请先保存并授权，再试运行'
unchanged:
  - '## The request'
  - '(%d earlier lines are left out)'
