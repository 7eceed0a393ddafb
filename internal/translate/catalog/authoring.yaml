messages:
  'the page could not be inspected: %w':
    '无法分析该页面：{1m}'
  '%s records. Stopped at page %s, as maxPages asks.':
    '共 {1} 条记录。已按 maxPages 的设置在第 {2} 页停止。'
  'The column "%s" is gone.':
    '找不到“{1}”这一列。'
  'The list has more than %s pages. Set maxPages.':
    '列表超过 {1} 页。请设置 maxPages。'
  'The list is empty or gone: nothing matches %s':
    '列表为空或已不存在：没有元素匹配 {1}'
  'The page counts %s records, but only %s were found.':
    '页面显示共 {1} 条记录，但只找到 {2} 条。'
  'The paging stalled: no new rows came after page %s.':
    '翻页中断：第 {1} 页之后没有出现新的记录。'
  'The paging stalled: %s answered %s.':
    '翻页中断：{1} 的响应是 {2}。'
  'The site does not let its page be shown in a frame, which this script needs for paging.':
    '该网站不允许在框架中显示页面，而此脚本需要框架才能翻页。'
  'Page %s answered %s.':
    '第 {1} 页的响应是 {2}。'
  'The site asks for a login. Log in again.':
    '网站要求登录。请重新登录。'
  'The pager is gone: nothing matches %s':
    '找不到翻页按钮：没有元素匹配 {1}'
  'give a whole web address with no login in it, such as https://shop.example/':
    '请填写完整且不含账号密码的网址，例如 https://shop.example/'
  'this address does not suit a script: %s':
    '此网址不能用于脚本：{1m}'
  'no list was found on this page: give the address at which the list is shown':
    '此页面上没有找到列表：请填写显示列表的那个网址'
  'the page shows no list, and asks for a login: log in with a profile first':
    '页面没有显示列表，而是要求登录：请先用浏览器身份登录'
  'the page shows %d of its %d records, and no way to the rest was found: point at the pager in the console':
    '页面只显示了 {2} 条记录中的 {1} 条，且没有找到翻页方式：请在控制台中点选翻页按钮'
  'a script needs at least one column':
    '脚本至少需要一列'
  'each column needs a name':
    '每一列都需要名称'
  'two columns are named %q: rename one':
    '有两列都叫{1}：请重命名其中一列'

unchanged:
  - 'The frame at %s'
  - '… the rest is left out'
  - 'position: fixed; inset: 0; width: 100%; height: 100%; opacity: 0; pointer-events: none'
