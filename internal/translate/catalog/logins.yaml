messages:
  'the check page must be a web address without a password, such as https://shop.example/account':
    '检查页面必须是不含密码的网址，例如 https://shop.example/account'
  'the profile %q has no check page: set one that only a logged-in visitor sees':
    '浏览器身份{1}没有检查页面：请设置一个登录后才能看到的页面'
  'the login could not be checked: %s answered HTTP %d':
    '无法检查登录：{1w}返回了 HTTP {2}'
  'the login could not be checked: %s':
    '无法检查登录：{1m}'
  'the login could not be checked: the check page led to another site, %s':
    '无法检查登录：检查页面跳转到了其他网站{1w}'
  'the login has expired':
    '登录已过期'
  'the login has expired, or the site wants a person: %s answered HTTP %d':
    '登录已过期，或网站要求人工验证：{1w}返回了 HTTP {2}'
  'the login has expired: the site sent the check to its login page, %s':
    '登录已过期：检查时网站跳转到了登录页{1w}'
  'xxxxx only stands for a hidden password, and this profile has none: type the proxy''s real password':
    'xxxxx 只是隐藏密码的占位符，而这个浏览器身份没有保存密码：请填写代理的真实密码'
  'the storage of %s would be larger than the limit of %d MiB, so nothing was imported: remove its largest database from the file':
    '{1}的存储将超过{2} MiB 的上限，因此没有导入任何内容：请从文件中删除它最大的数据库'
  'Chrome rejects the database %.100q of %s, so nothing was imported: export the file again, or remove that database from it':
    'Chrome 不接受{2}的数据库{1}，因此没有导入任何内容：请重新导出文件，或从中删除这个数据库'
unchanged:
  - '// @name Login check'
  - 'all: initial !important; display: contents !important'
  - 'optgroup, option'
  - 'padding: 6px 10px; white-space: nowrap; overflow: hidden; text-overflow: ellipsis; color: %s'
