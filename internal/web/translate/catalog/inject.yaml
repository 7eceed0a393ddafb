messages:
  'the reply from %s was read as %s, and some characters are lost. If the site uses another encoding, decode it yourself: new TextDecoder(''gbk'').decode(await reply.arrayBuffer())':
    '来自{1}的响应按{2}解码后有字符丢失。如果网站使用其他编码，请自行解码：new TextDecoder(''gbk'').decode(await reply.arrayBuffer())'
  'declined the script''s own %s dialog: %s':
    '已取消脚本自己弹出的{1}对话框：{2}'
  'a promise was rejected, and nothing handles it yet':
    '有一个 Promise 被拒绝，目前还没有代码处理它'
  'the result''s %s is the number %s, which is too long to be exact: keep such an id as a string':
    '结果中的{1}是数字{2}，位数太多，已不精确：这类编号请用文本保存'
  'gave up after %s ms: %s':
    '等待{1}毫秒后放弃：{2t}'
  'the text is %s: give a string':
    '要输入的文字是{1}：请传入字符串'
  'an input of type number takes only a number, such as 1200.5':
    '数字输入框只能填数字，例如 1200.5'
  'Feedwright.nextPage takes a function, so that the page leaves only when the runner is ready: () => Feedwright.click(…)':
    'Feedwright.nextPage 的参数须是函数，以便准备就绪后才离开页面：() => Feedwright.click(…)'
  'Feedwright.nextPage: the state is larger than the limit of %s MiB':
    'Feedwright.nextPage：状态数据超过了{1} MiB 的上限'
  'the handler called Feedwright.nextPage and did not return it: write "return Feedwright.nextPage(…)"':
    '处理函数调用了 Feedwright.nextPage，但没有返回它：请写成 "return Feedwright.nextPage(…)"'
  'an input of type %s does not take that value':
    '{1}类型的输入框不接受这个值'
  'SellerFeeds.fetch: body must be a string, not %s. Use JSON.stringify(body), or String(body) for URLSearchParams':
    'SellerFeeds.fetch：body 必须是字符串，不能是{1}。请使用 JSON.stringify(body)，URLSearchParams 则用 String(body)'
  'SellerFeeds.fetch: the body is larger than the limit of %s MiB':
    'SellerFeeds.fetch：请求体超过了{1} MiB 的上限'
  'SellerFeeds.fetch: headers must be a plain object, such as {Accept: "text/html"}':
    'SellerFeeds.fetch：headers 必须是普通对象，例如 {Accept: "text/html"}'
  'SellerFeeds.fetch: %s':
    'SellerFeeds.fetch：{1m!}'
  'the reply from %s (HTTP %s) is not JSON: it begins %s':
    '{1}的响应（HTTP {2}）不是 JSON，开头是{3}'
  'SellerFeeds.onTask takes a function: SellerFeeds.onTask(async (task) => { … })':
    'SellerFeeds.onTask 的参数须是函数：SellerFeeds.onTask(async (task) => { … })'
  'uncaught error':
    '未捕获的错误'
  'the script threw a value that cannot be read':
    '脚本抛出了一个无法读取的值'
  'it is %s':
    '它是{1t!}'
  'the result''s %s is %s, which JSON cannot hold: return text, numbers, arrays and plain objects':
    '结果中的{1}是{2t!}，无法保存为 JSON：请只返回文本、数字、数组和普通对象'
  'it is larger than the limit of %s MiB':
    '大小超过了{1w} MiB 的上限'

terms:
  'no element matches': '找不到匹配的元素'
  'it keeps moving': '元素一直在移动'
  'it does not keep the focus': '元素无法保持焦点'
  'it has no such option': '没有这个选项'
  '%s is not visible': '{1}不可见'
  '%s is disabled': '{1}已被禁用'
  '%s takes no text': '{1}不能输入文字'
  '%s is read-only': '{1}是只读的'
  '%s cannot be scrolled into view':
    '{1}无法滚动到可见区域'
  '%s is a frame, and scripts act in the top frame only':
    '{1}是内嵌框架，而脚本只能操作顶层页面'
  '%s is covered by %s': '{1}被{2t}挡住了'
  'a Promise (is an await missing?)':
    'Promise（是否漏写了 await？）'
  'an object of type %s': '{1}类型的对象'

unchanged:
  - 'the tab shows another origin'
  - 'iframe, frame'
  - '%s part %s'
