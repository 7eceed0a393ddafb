messages:
  'GM_xmlhttpRequest needs a url':
    'GM_xmlhttpRequest 缺少 url'
  'GM_xmlhttpRequest: anonymous is not provided, since a request always has the cookies of its site':
    'GM_xmlhttpRequest：不支持 anonymous，请求总会带上该网站的 Cookie'
  'GM_setValue: JSON cannot hold a %s. Store text, numbers, arrays and plain objects':
    'GM_setValue：JSON 无法保存 {1}。请保存文本、数字、数组和普通对象'
  '%s takes a value, and not a locator or a promise: await the call that reads it':
    '{1}需要一个值，不能是定位器或 Promise：请先 await 读取它的调用'
  '%s does not fit this subject: toHaveURL and toHaveTitle take a page, and the others a locator':
    '{1}不适用于这个对象：toHaveURL 和 toHaveTitle 用于页面，其余用于定位器'
  'a dialog listener did not answer at once. In page mode, call accept or dismiss before any await':
    '对话框监听函数没有立即回答。在页面模式下，请在任何 await 之前调用 accept 或 dismiss'
  'no response matched, and the last was from %s. A glob must match the whole address':
    '没有匹配的响应，最后一个响应来自{1}。通配模式必须匹配完整的地址'
  '%s. A new tab has opened, at %s: get it with waitForEvent(''popup'')':
    '{1t}。新标签页已打开，地址是{2}：请用 waitForEvent(''popup'') 获取它'
  '%s. Before that, the page''s question was declined: %s':
    '{1t}。在此之前，页面的询问被取消了：{2}'
  '%s. It is inside the frame %s: use frameLocator':
    '{1t}。它在框架{2}中：请使用 frameLocator'
  '%s is visible':
    '{1}可见'
  'strict mode violation: %s elements match (%s). Narrow the locator with filter, or choose one with first or nth':
    '有{1}个元素匹配（{2}），但只能有一个。请用 filter 缩小范围，或用 first、nth 选定一个'
  'the pointer does not reach the frame':
    '鼠标无法到达该框架'
  '%s has left the page':
    '{1}已从页面移除'
  '%s is a frame, and is in the way: reach into it with frameLocator':
    '{1}是框架，挡住了目标：请用 frameLocator 进入框架'
  '%s keeps moving':
    '{1}一直在移动'
  '%s does not keep the focus':
    '{1}无法保持焦点'
  '%s has no such option':
    '{1}没有这个选项'
  '%s has no value: it is no input, text area or select':
    '{1}没有值：它不是输入框、文本框或下拉列表'
  '%s is no file input':
    '{1}不是文件输入框'
  '%s is no select. A list that the page draws itself is opened and chosen with two clicks':
    '{1}不是原生下拉列表。页面自绘的列表要点击两次：先打开，再选择'
  '%s takes only one file':
    '{1}只接受一个文件'
  'that option is disabled':
    '该选项已禁用'
  'the field cut the text short: it kept %s of %s characters':
    '输入框截断了文字：{2}个字符只保留了{1}个'
  'the field would cut the text short: its maxlength is %s, and the text has %s characters':
    '输入框会截断文字：它最多接受{1}个字符，而文字有{2}个'
  '%s is no checkbox or radio button':
    '{1}不是复选框或单选按钮'
  '%s takes no text: it is no input, text area or editable element':
    '{1}不能输入文字：它不是输入框、文本框或可编辑元素'
  'an input of type %s takes no text':
    '{1}类型的输入框不能输入文字'
  '%s is not implemented in Feedwright: the manual lists what is':
    'Feedwright 没有实现{1}：已实现的功能见手册'
  'the option %s is not implemented. These are: %s':
    '选项{1}没有实现。可用的有：{2}'
  'the options must be an object, not %s':
    '选项必须是对象，不能是{1}'
  '%s and %s must both be numbers':
    '{1}和{2}都必须是数字'
  '%s is no text':
    '{1}不是文本'
  '%s.%s(%s) does not hold':
    '{1}.{2}({3})不成立'
  'it has %s':
    '实际是{1}'
  'not.toHaveScreenshot is not implemented':
    'not.toHaveScreenshot 没有实现'
  'Feedwright.nextPage is for page mode. In driver mode the handler goes on after a navigation':
    'Feedwright.nextPage 用于页面模式。在驱动模式下，页面跳转后处理函数会继续运行'
  '%s is no locator':
    '{1}不是定位器'
  '%s is no state: choose from %s':
    '{1}不是有效的状态：请从{2}中选择'
  '%s is no text or regular expression':
    '{1}不是文本或正则表达式'
  'give a File, or {name, mimeType, buffer} with a Uint8Array. A script cannot read a path':
    '请传入 File，或 buffer 为 Uint8Array 的 {name, mimeType, buffer}。脚本不能读取文件路径'
  'give a function, or an expression as text':
    '请传入函数，或文本形式的表达式'
  'the click did not change its state':
    '点击后它的状态没有改变'
  '%s is no glob, regular expression or function':
    '{1}不是通配模式、正则表达式或函数'
  'no such %s came':
    '没有等到这样的{1}事件'
  'the address is %s':
    '当前地址是{1}'
  'the event %s is not implemented. These are: %s':
    '事件{1}没有实现。可用的有：{2}'
  'the load state %s is not implemented. These are: %s':
    '加载状态{1}没有实现。可用的有：{2}'
  'the page has not reached the state %s':
    '页面还没有达到{1}状态'
  'the site did not answer':
    '网站没有响应'
  'this would end a script in page mode: use driver mode, or Feedwright.nextPage':
    '在页面模式下，这会使脚本终止：请使用驱动模式或 Feedwright.nextPage'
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
  '%s is not visible': '{1}不可见'
  '%s is disabled': '{1}已被禁用'
  '%s is read-only': '{1}是只读的'
  '%s cannot be scrolled into view':
    '{1}无法滚动到可见区域'
  '%s is covered by %s': '{1}被{2t}挡住了'
  'a Promise (is an await missing?)':
    'Promise（是否漏写了 await？）'
  'an object of type %s': '{1}类型的对象'

unchanged:
  - 'input, textarea, [contenteditable]'
  - '[role], a[href], button, input, select, textarea, option'
  - 'input, textarea'
  - 'the tab shows another origin'
  - 'iframe, frame'
  - '%s part %s'
  - '%s size %s'
