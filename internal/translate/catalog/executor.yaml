messages:
  'GM_setValue was given a value that JSON cannot hold':
    'GM_setValue 收到的值无法用 JSON 保存'
  'a script may keep %d values, of %d MiB in all: remove old ones with GM_deleteValue, or clear the script''s values':
    '一个脚本最多保存{1}项数据，总共{2} MiB：请用 GM_deleteValue 删除旧数据，或清空脚本保存的数据'
  'the script''s values could not be saved: %v':
    '无法保存脚本的数据：{1t}'
  '<%s> is no frame':
    '<{1}>不是框架'
  'for its frame: %w':
    '查找所在框架时：{1t}'
  'for its frame: %s':
    '查找所在框架时：{1t}'
  'it is on a page of %s that no @match of the script covers':
    '它位于{1}的页面上，脚本的 @match 不包含该页面'
  'no page has loaded there':
    '那里还没有加载页面'
  'the page is being replaced':
    '页面正在切换'
  '%s cannot be a %s':
    '{1}不能是{2}类型'
  'the call needs a locator':
    '这个调用需要定位器'
  'the page opens only when the script''s top level has run: use it in the handler':
    '脚本的顶层代码运行完后页面才会打开：请在处理函数中使用它'
  'the pop-up has closed':
    '弹出窗口已关闭'
  'unknown call %q':
    '未知的调用{1}'
  'the browser no longer has this response: read it before the page goes elsewhere':
    '浏览器已不再保存这个响应：请在页面跳转之前读取'
  'the dialog has been answered already':
    '这个对话框已经回答过了'
  'the response is still arriving':
    '响应还在传输中'
  'this file chooser belongs to no input':
    '这个文件选择窗口不属于任何输入框'
  'this response has no body, or is too old':
    '这个响应没有内容，或者已经太旧'
  '%q is no button: choose left, right or middle':
    '{1}不是鼠标按键：请选择 left、right 或 middle'
  'for where it goes: %w':
    '查找拖放目标时：{1t}'
  '%.500s is not among the script''s pages: add a @match for it':
    '{1}不在脚本的页面范围内：请为它添加 @match'
  'it is a download, not a page':
    '这是下载文件，不是页面'
  'the page did not load':
    '页面没有加载出来'
  'this would end a script in page mode':
    '在页面模式下，这会使脚本终止'
  'it works only in a test suite, which keeps the expected picture':
    '只能在测试套件中使用，预期的图片保存在套件旁'
  'the page keeps changing':
    '页面一直在变化'
  'the page went elsewhere while the code was running':
    '代码运行期间页面跳转了'
  '%q is no modifier: choose from Alt, Control, ControlOrMeta, Meta and Shift':
    '{1}不是修饰键：请从 Alt、Control、ControlOrMeta、Meta 和 Shift 中选择'
  'a call came from a script that has no Feedwright global':
    '收到了来自没有 Feedwright 全局对象的脚本的调用'
  'the profile does not keep a value (%s) in the database %.100q of %s, since the browser lets nobody copy it. If the login needs it, run tasks in a browser that stays open':
    '浏览器身份没有保存{3}的数据库{2}中的一个值（{1}），因为浏览器不允许复制它。如果登录依赖这个值，请改用一直开着的浏览器来运行任务'
  'the profile does not keep the database %.100q of %s, since that site''s storage is larger than the limit of %d MiB':
    '浏览器身份没有保存{2}的数据库{1}，因为该网站的存储超过了{3} MiB 的上限'
  'cannot read the IndexedDB of %s: %w':
    '无法读取{1}的 IndexedDB：{2m}'
  'cannot restore the IndexedDB of %s: %w':
    '无法恢复{1}的 IndexedDB：{2m}'
  'after the handler had returned, %s failed: %s':
    '处理函数返回后，请求{1}失败了：{2}'
  'after the handler had returned, %s was answered with HTTP %d':
    '处理函数返回后，请求{1}得到了 HTTP {2}'
  'the page asked a question that the script does not answer, so it was declined. To answer it, add // @feedwright-dialogs accept (or dismiss) to the script. The question: %s':
    '页面弹出了询问框，而脚本没有说明如何回答，因此已取消。要回答它，请在脚本中加上 // @feedwright-dialogs accept（或 dismiss）。询问内容：{1}'
  'the handler returned, but what it had begun did not end within %s, or before the page went away: %s. Check on the site whether it was done, and make the script await it':
    '处理函数已返回，但它发起的操作在{1}内（或页面离开前）没有结束：{2}。请到网站上确认是否已完成，并让脚本用 await 等待它'
  'the page asked for a download, which went to the browser that was already running':
    '页面发起了下载，文件保存在那个已在运行的浏览器那边'
  'the task dropped what the handler had left running: %s':
    '任务放弃了处理函数留下的未完成请求：{1}'
  'the machine was asleep, or changed its network, while the page was loading':
    '页面加载期间，电脑休眠过或切换了网络'
  '%s answered HTTP %d. Check the input and the address, or try again later. A script that expects this page says // @feedwright-accept %d':
    '{1w}返回了 HTTP {2}。请检查输入和网址，或稍后重试。如果脚本本来就要处理这种页面，请加上 // @feedwright-accept {3}'
  '%s answered HTTP %d. Run with a profile that is logged in and may see this page':
    '{1w}返回了 HTTP {2}。请使用已登录、且有权查看该页面的浏览器身份'
  '%s answered HTTP %d. Wait, and run fewer tasks at a time':
    '{1w}返回了 HTTP {2}。请稍后再试，并减少同时运行的任务'
  'the site sent the tab to its login page, %s. Run with a profile that is logged in, or log that profile in again. A script that is meant to end there says // @feedwright-accept login':
    '网站跳转到了登录页{1}。请使用已登录的浏览器身份，或重新登录。如果脚本本来就该停在登录页，请加上 // @feedwright-accept login'
  'the screenshot %q is cut at %d pixels':
    '截图{1}只保留了前{2}像素'
  'the task''s screenshots and downloads are larger than the limit of %d MiB':
    '任务的截图和下载文件超过了{1} MiB 的上限'
  'only a handler can go to the next page':
    '只有在处理函数中才能转到下一页'
  'the task has reached the limit of %d pages for Feedwright.nextPage: check that the script notices its last page, or split the work into a batch':
    '任务已达到 Feedwright.nextPage 最多{1}页的上限：请检查脚本能否识别最后一页，或改用批量任务'
  'page %d answered HTTP %d':
    '第{1}页返回了 HTTP {2}'
  'the action of Feedwright.nextPage loaded no new page within %s. Where a page changes without loading, use Feedwright.waitFor':
    'Feedwright.nextPage 的操作在{1t}内没有加载新页面。如果页面不经加载就更新内容，请改用 Feedwright.waitFor'
  'it stopped answering: %w':
    '浏览器不再响应：{1m}'
  '%s did not start: %s':
    '{1}未能启动：{2t!}'
  'cannot reach a browser at %s: %s. Start one with remote debugging on and a data folder of its own, or clear the setting cdp-url':
    '无法连接{1}上的浏览器：{2m}。请开启远程调试并使用单独的数据文件夹来启动浏览器，或清除 cdp-url 设置'
  'cannot block %q: choose from image, font and media':
    '无法屏蔽{1}：可选的有 image、font 和 media'
  'a host map cannot change a browser that is already running: give that browser its own host resolver rules, or clear the setting cdp-url':
    '域名映射对已在运行的浏览器无效：请为那个浏览器设置域名解析规则，或清除 cdp-url 设置'
  'cannot map %q to %q: write HOST=ADDRESS:PORT, such as shop.example=127.0.0.1:8080':
    '无法把{1}映射到{2}：请写成“主机=地址:端口”，例如 shop.example=127.0.0.1:8080'
  'the download %s cannot be kept: %v':
    '无法保存下载的文件{1}：{2m}'
  'the download %s failed or was cut off':
    '文件{1}下载失败或中途断开'
  'a new window had no answer within %s: if it is a download, wait for it in the handler':
    '新窗口在{1t}内没有响应：如果它是一次下载，请在处理函数中等它完成'
  '%s did not load: %s':
    '无法打开{1w}：{2m}'
  '%s redirected or reloaded itself more than %d times, last to %s':
    '{1t!}跳转或刷新超过了{2}次，最后一次是到{3}'
  '%s led to %s, which did not load':
    '{1t!}跳转到了{2}，但该页面无法打开'
  'the script did not call SellerFeeds.onTask(handler) within %s: call it at the script''s top level':
    '脚本在{1t}内没有调用 SellerFeeds.onTask(handler)：请在脚本的顶层调用它'
  'the executor is closed: %w':
    '执行器已关闭：{1m}'
  'the task ran out of time':
    '任务超时'
  'the entry page took too long':
    '入口页面加载超时'
  'the page moved on before the handler was called':
    '处理函数还没开始运行，页面就跳转了'
  'the handler has gone on to the next page':
    '处理函数已转到下一页'
  'a reused tab would not leave its page':
    '复用的标签页无法离开原来的页面'
  'the proxy wants another user name and password (HTTP 407): check the profile''s proxy, or the machine''s':
    '代理的用户名或密码不对（HTTP 407）：请检查浏览器身份或本机的代理设置'
  'the browser at %s did not allow the connection: if it asks whether to allow remote debugging, choose Allow within %s':
    '位于{1}的浏览器没有允许连接：如果它询问是否允许远程调试，请在{2}内选择“允许”'
  'cannot reach %s: it accepts none of the TLS versions and ciphers that were offered. If its pages open, use the page''s own fetch: %w':
    '无法连接{1}：它不接受我们提供的任何 TLS 版本和加密套件。如果它的页面能打开，请改用页面自己的 fetch：{2}'
  'cannot give the browser the system''s PAC file: %w':
    '无法把系统的 PAC 文件交给浏览器：{1m}'
  'the browser is %s, and Feedwright needs version %d or later: update it, or use another':
    '当前浏览器是{1}，而 Feedwright 需要{2}或更高版本：请更新浏览器，或换一个'
  'in %s a page''s Content Security Policy also binds the script: update the browser to version %d or later':
    '在{1}中，页面的内容安全策略（CSP）也会限制脚本：请把浏览器更新到{2}或更高版本'
  '%s. The cause may be that %s':
    '{1}。可能的原因：{2m!}'
  'the page''s %s rule seems to have stopped the script (%s)':
    '页面的{1}规则似乎阻止了脚本（{2m}）'
  'page %d did not load within %s: try again, or raise the time limit for loading':
    '第{1}页在{2t}内没有加载完成：请重试，或延长加载时限'
  '%s did not load within %s: try again, or raise the time limit for loading':
    '{1t}在{2t}内没有加载完成：请重试，或延长加载时限'
  'the tab crashed, as it does when the page or the script runs out of memory':
    '标签页崩溃了，通常是页面或脚本耗尽了内存'
  'the task reached its limit of %s %s: raise its time limit if it needs longer':
    '任务达到了{1t!}的时限，当时{2t!}：如需更长时间，请延长任务时限'
  'the script tried to leave the offscreen sandbox: use SellerFeeds.fetch, or page mode':
    '脚本试图离开离屏沙箱：请改用 SellerFeeds.fetch 或页面模式'
  'the page went to %s while the handler was running, which ends a script. The handler was not called again; to go on there, return Feedwright.nextPage':
    '处理函数运行期间页面跳转到了{1}，脚本因此终止，处理函数不会再次运行；如需在新页面上继续，请返回 Feedwright.nextPage'
  '%s is the browser''s debugging endpoint, where no script may run':
    '{1}是浏览器的调试接口，不允许运行脚本'
  '%s led to %s, which no @match of the script covers. If that is a login page, run with a profile that is logged in':
    '{1t!}跳转到了{2}，它不在脚本的 @match 范围内。如果那是登录页，请选用已登录的浏览器身份再运行'
  'it is a download, not a page. SellerFeeds.fetch can read it':
    '这是下载文件，不是网页。可以用 SellerFeeds.fetch 读取'
  'it answered HTTP %d, which has no page':
    '网站返回了 HTTP {1}，没有页面内容'
  'the host''s name is unknown. Check the address and this machine''s DNS':
    '找不到这个域名，请检查网址和本机的 DNS'
  'nothing listens at that address':
    '该地址拒绝连接'
  'its certificate is not trusted. For a test server, the setting insecure accepts it':
    '网站的证书不受信任。如果是测试服务器，可用 insecure 设置跳过检查'
  'no secure connection could be made. Check that the port speaks HTTPS':
    '无法建立安全连接，请确认该端口支持 HTTPS'
  'it redirects in a loop, as sites do when a login has expired':
    '网站不停地循环跳转，通常是登录状态已过期'
  'the proxy cannot be used. Check its address':
    '代理不可用，请检查代理地址'
  'the proxy would not connect to it. Check the proxy''s user name and password':
    '代理拒绝连接该网站，请检查代理的用户名和密码'
  'the proxy would not connect to it':
    '代理拒绝连接该网站'
  'browsers refuse that port':
    '浏览器禁止访问这个端口'
  'the setting cdp-url must look like http://127.0.0.1:9222 or ws://host:9222/devtools/browser/ID':
    'cdp-url 设置须写成 http://127.0.0.1:9222 或 ws://host:9222/devtools/browser/ID 这样的形式'
  '/json/version answered %s, and not as a browser does':
    '/json/version 返回了{1}，不像是浏览器的响应'
  'cannot use the browser %q: %w. Change the setting browser to the program of Chrome, Chromium or Edge, or clear it':
    '无法使用浏览器{1}：{2m}。请把 browser 设置改为 Chrome、Chromium 或 Edge 的程序，或清除这项设置'
  '%s cannot show a window. Change the setting browser to a full Chrome, Chromium or Edge':
    '{1}无法显示窗口。请把 browser 设置改为完整版的 Chrome、Chromium 或 Edge'
  'found no Chrome, Chromium or Edge. %s, or name yours in the setting browser':
    '没有找到 Chrome、Chromium 或 Edge。{1t!}，或在 browser 设置中指定已有的浏览器'
  'a browser window needs a display, and neither DISPLAY nor WAYLAND_DISPLAY is set. Turn the setting headed off, or provide a display, such as Xvfb':
    '显示浏览器窗口需要图形界面，但 DISPLAY 和 WAYLAND_DISPLAY 都没有设置。请关闭 headed 设置，或提供图形界面（如 Xvfb）'
  'cannot start %s: %w':
    '无法启动{1}：{2m}'
  'Chrome''s sandbox needs unprivileged user namespaces, or Debian''s chromium-sandbox package. Where neither can be had, the setting no-sandbox turns it off: then open only sites that you trust.':
    'Chrome 的沙箱需要非特权用户命名空间，或 Debian 的 chromium-sandbox 软件包。两者都无法满足时，可用 no-sandbox 设置 关闭沙箱，此后请只打开你信任的网站。'
  'Chrome''s sandbox needs system calls that a container may forbid: start the container with seccomp=unconfined. Otherwise the setting no-sandbox turns it off: then open only sites that you trust.':
    'Chrome 的沙箱需要的系统调用可能被容器禁止：请用 seccomp=unconfined 启动容器。否则可用 no-sandbox 设置关闭沙箱，此后请只打开你信任的网站。'
  'Install the library that it names, or a browser from your distribution''s packages.':
    '请安装上面提到的库，或改用系统软件源中的浏览器。'
  'A window needs a working display: turn the setting headed off, or provide one, such as Xvfb.':
    '显示窗口需要可用的图形界面：请关闭 headed 设置，或提供图形界面（如 Xvfb）。'
  'A policy of this machine (RemoteDebuggingAllowed) forbids automation: ask its administrator, or name another one in the setting browser.':
    '本机的策略（RemoteDebuggingAllowed）禁止自动化操作：请联系管理员，或在 browser 设置中指定其他浏览器。'
  'Check that this program is Chrome, Chromium or Edge and starts by hand, or name another in the setting browser.':
    '请确认这个程序是 Chrome、Chromium 或 Edge，且能手动启动；也可以在 browser 设置中指定其他浏览器。'
  'cannot make the browser''s temporary folder: %w. Point TMPDIR at a folder that can be written':
    '无法创建浏览器的临时文件夹：{1m}。请把 TMPDIR 指向可写入的文件夹'
  'preparing the browser''s temporary folder: %w':
    '准备浏览器的临时文件夹时出错：{1m}'
  'the browser exited or its connection broke':
    '浏览器已退出或连接已断开'
  'the tab crashed':
    '标签页崩溃了'
  'the tab was closed':
    '标签页已被关闭'
  'a redirect was not followed: %w':
    '没有跟随跳转：{1m}'
  '%s redirects in a loop: gave up after %d redirects':
    '{1}不停地循环跳转，已在{2}次后放弃'
  'the certificate of %s is not trusted (for a test server, the setting insecure accepts it): %w':
    '{1}的证书不受信任（如果是测试服务器，可用 insecure 设置跳过检查）：{2m}'
  'cannot reach %s: %w':
    '无法连接{1w}：{2m}'
  'cannot reach %s: the proxy refused its user name and password':
    '无法连接{1}：代理的用户名或密码不对'
  '%s is the browser''s debugging endpoint, which no script may reach':
    '{1}是浏览器的调试接口，不允许脚本访问'
  '%s is at %s, a loopback, private or link-local address, which a pattern for every host does not cover. To allow it, add: // @connect %s':
    '{1}的地址是{2}，属于本机、内网或链路本地地址，不在“所有网站”规则的范围内。如需允许，请添加 // @connect {3}'
  'the reply from %s is larger than the limit of %d MiB: ask for less at a time':
    '{1}的响应超过了{2} MiB 的上限：请减少每次请求的数据量'
  'cannot read the reply from %s to its end: %w':
    '无法完整读取{1}的响应：{2m}'
  'it is compressed more than four times over':
    '内容被压缩了四层以上'
  'a %s request cannot have a body: add method: ''POST''':
    '{1}请求不能带请求体：请加上 method: ''POST'''
  'the body is larger than the limit of %d MiB':
    '请求体超过了{1} MiB 的上限'
  '%q is not a valid header name':
    '{1}不是有效的请求头名称'
  'the header %s has a line break or a character outside Latin-1: encode its value with encodeURIComponent':
    '请求头{1}含有换行或 Latin-1 以外的字符：请用 encodeURIComponent 编码它的值'
  '%s redirects to %q, which is not a URL':
    '{1}跳转到了{2}，但那不是有效的网址'
  '… %d lines are left out …':
    '… 此处省略{1}行 …'
  '%q is no key: write one character, or a name such as Enter, Tab, Escape, ArrowDown or Control+A':
    '{1}不是有效的按键：请写一个字符，或 Enter、Tab、Escape、ArrowDown、Control+A 这样的名称'
  'cannot load the profile %q: %w':
    '无法加载浏览器身份{1}：{2m}'
  '%s the page''s %s dialog: %s':
    '{1t!}页面的{2}对话框：{3}'
  'the script sent more than the limit of %d MiB':
    '脚本发送的数据超过了{1} MiB 的上限'
  'the page or the script has changed built-ins that the runner needs: %v':
    '页面或脚本改动了运行所需的内置对象：{1m}'
  'a result came before the handler was called':
    '处理函数还没开始运行就收到了结果'
  'the script threw after it had registered its handler: %s':
    '脚本在注册处理函数之后抛出了错误：{1m}'
  'the handler''s result cannot be kept as JSON: %s':
    '处理函数的结果无法保存为 JSON：{1m}'
  'the browser made no frame for the offscreen sandbox':
    '浏览器未能创建离屏沙箱'
  'cannot restore the local storage of %s: %w':
    '无法恢复{1}的本地存储：{2m}'
  'cannot read the local storage of %s: %w':
    '无法读取{1}的本地存储：{2m}'
  'Chrome''s sandbox is off, as set: open only sites that you trust':
    '已按设置关闭 Chrome 的沙箱：请只打开你信任的网站'
  'Chrome''s sandbox is off, since Chrome refuses it to root: run as another user to have it':
    'Chrome 不允许 root 用户使用沙箱，沙箱已关闭：如需启用，请换一个用户运行'
  'TLS certificates are not checked, since the setting insecure is on':
    '已开启 insecure 设置，不检查 TLS 证书'
  'the task is offline, and nothing answered the request':
    '任务处于离线模式，这个请求没有对应的响应'
  'profile %q: %v':
    '浏览器身份{1}：{2m}'
  'changes to the login of profile %q were not saved: %v':
    '浏览器身份{1}的登录状态有变化，但未能保存：{2m}'
  '%q is no web address: write one such as https://shop.example/login':
    '{1}不是有效的网址：请写成 https://shop.example/login 这样的形式'
  'the login of profile %q was not saved in full: %w':
    '浏览器身份{1}的登录状态未能完整保存：{2m}'
  'the page does not let the script in: %s':
    '页面阻止了脚本运行：{1m}'

terms:
  'the entry page': '入口页面'
  'the next page': '下一页'
  'while its page was loading': '页面还在加载'
  'while its handler was running': '脚本还在运行'
  'before the script had registered its handler':
    '脚本还没有注册处理函数'
  'it does not answer': '它没有响应'
  'it exited': '它已退出'
  'it ended with %s': '它已退出（{1}）'
  'Install one (winget install Google.Chrome)':
    '请安装一个（winget install Google.Chrome）'
  'Install one (brew install --cask google-chrome)':
    '请安装一个（brew install --cask google-chrome）'
  'Install one (Debian: sudo apt-get install chromium chromium-headless-shell; Fedora: sudo dnf install chromium)':
    '请安装一个（Debian：sudo apt-get install chromium chromium-headless-shell；Fedora：sudo dnf install chromium）'
  'the offscreen sandbox': '离屏沙箱'
  'closed': '已关闭'
  'accepted': '已确认'
  'declined': '已取消'

unchanged:
  - 'the browser did not allow the connection'
  - 'protocol version'
  - 'tls: handshake failure'
  - 'Failed to fetch|Failed to execute ''send'''
  # Only the terminal shows these.
  - ', unless the network offers a PAC file'
  - 'as the PAC file %s says'
  - 'the system''s PAC file is not used, since the headless shell cannot run one: install the full Chrome, Chromium or Edge, and name no shell in the setting browser'
  - 'function () { return this.held(%d) }'
  - 'function (args) { return this.call(...args) }'
  - 'function (_, input) { return this.hold(input) }'
  - 'function () { return this.endPage() }'
  - 'the page moved on while the handler was running'
  - 'name = ''''; sessionStorage.clear(); localStorage.clear()'
  - 'the context may hold more than can be removed'
  - 'time-outs and RecycleAfter cannot be negative'
  - 'remote debugging is disallowed'
  - 'shared libraries'
  - 'decoding the reply to %s: %w'
  - 'unknown message %q'
  - 'sandbox allow-scripts; default-src ''none''; script-src ''unsafe-eval''; style-src ''unsafe-inline''; img-src data: blob:; worker-src ''none''; form-action ''none'''
  - 'a profile needs a name and a store: make it with profiles.New'
  - 'the script has %d @require lines, and Options.Libraries holds %d'
  - 'a visit needs a window: set Config.Headed'
  - 'default-src * data: blob: ''unsafe-inline'' ''unsafe-eval'''
  - 'function (args) { ''use strict''; this.%s(args[0], args[1], args[2]) }'
  - 'the shim''s %s: %s'
