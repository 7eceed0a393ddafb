# The console's own texts in Simplified Chinese, by the file that first uses each.
# The key is the English text. A test lists those that are missing here, or no longer used.

# templates/batches.html
Batches: 批量任务
File: 文件
Status: 状态
Progress: 进度
Time: 时间
Batch: 批量任务
No batches yet: 还没有批量任务
Upload a spreadsheet, and get it back with a result beside each row.: 上传一张表格，每一行的结果会写在它旁边。
Finished, not all rows succeeded: 已结束，部分行未成功
Stop: 停止
Download for Excel: 下载 Excel 表格
The batch has stopped.: 批量任务已停止。
The next row starts at: 下一行的开始时间：
Succeeded: 成功
Failed: 失败
Cancelled: 已取消
Still to run: 待运行
What went wrong: 出了什么问题
"Warnings: %d": 警告：%d 条
Go on: 继续
Run the remaining rows: 运行剩余的行
Run them, and retry the failed rows: 运行剩余的行，并重试失败的行
Retry the failed rows: 重试失败的行
A failed row may have done part of its work, and a retry does that again.: 失败的行可能已经做了一部分工作，重试会再做一遍。
Run them, and retry the cancelled rows: 运行剩余的行，并重试已取消的行
Retry the cancelled rows: 重试已取消的行
Show the next rows: 显示后面的行
Input, and each attempt's result: 输入及每次尝试的结果
Under way: 进行中
Attempt %d: 第 %d 次尝试
Show all rows: 显示全部行
Some values do not fit: 有些值放不下
Download it all the same: 仍然下载

# templates/channels.html
Notifications: 通知
Channels hear when a task or a batch ends, and when something needs you.: 任务或批量任务结束时，以及有事需要你处理时，通知渠道会收到消息。
Language of the messages: 消息的语言
Failures only: 仅通知失败
Failing: 发送失败
Send a test: 发送测试消息
Remove %s?: 删除 %s？
No channels yet: 还没有通知渠道
Add a bot to your group chat, and enter its webhook address below.: 在群聊里添加一个机器人，再把它的 Webhook 地址填在下面。
Add a channel: 添加通知渠道
Name: 名称
Kind: 类型
Address: 网址
The webhook address from the bot's settings.: 机器人设置里的 Webhook 地址。
Signing secret (optional): 签名密钥（可选）
Password: 密码
Only these scripts (tick none for all): 仅限这些脚本（不勾选表示全部）
Add: 添加
Latest notifications: 最近的通知

# templates/form.html
Edit as: 编辑方式
Form: 表单
The values, as JSON: 以 JSON 填写
What you leave out comes from the preset, or else from the script's defaults.: 没写的值取自常用配置，其次是脚本的默认值。
There are no fields.: 没有需要填写的字段。
"Also kept, and shown in the JSON: %s": 另有以下内容一并保留，可在 JSON 中查看：%s
Item %d: 第 %d 项
Remove item %d: 删除第 %d 项
Add an item: 添加一项
Not set: 不设置
Saved. Leave empty to keep it.: 已保存，留空则不变
One on each line.: 每行一个。
Written as JSON.: 以 JSON 填写。

# templates/frame.html
Skip to the content: 跳到正文
Menu: 菜单
Home: 首页
Scripts: 脚本
Tasks: 任务
Schedules: 定时任务
Presets: 常用配置
Profiles: 浏览器身份
Sign out: 退出登录
The console needs JavaScript.: 控制台需要启用 JavaScript。
Feedwright does not answer. Check that it is still running.: Feedwright 没有响应，请检查它是否仍在运行。
The file has changed or moved since you chose it. Choose it again.: 文件在选择之后被修改或移动过，请重新选择。
Language: 语言
Colours: 配色
Sign in to Feedwright: 登录 Feedwright
Token: 令牌
It is in the file api.token in the data folder, unless FEEDWRIGHT_TOKEN sets it. On Windows, double-click Feedwright again to be signed in without it.: 令牌在数据文件夹的 api.token 文件里，或由 FEEDWRIGHT_TOKEN 设定。在 Windows 上，再双击一次 Feedwright 即可免令牌登录。
Sign in: 登录
"Nothing was run. Rows to fix or remove: %d": 没有运行任何一行。需要修改或删除的行：%d
"Row %d:": 第 %d 行：
"Check these values:": 请检查以下内容：
Sign in in a new tab, then try again here.: 请在新标签页登录，再回到这里重试。
That did not work: 操作未成功
Go to the home page: 返回首页

# templates/home.html
Run a script: 运行脚本
Welcome to Feedwright: 欢迎使用 Feedwright
Install a script: 安装脚本
Any SellerFeeds script runs here unchanged. You see what it may do before you agree.: SellerFeeds 脚本无需修改即可运行。安装前，你会先看到它能做什么。
Log in once: 登录一次
If the site needs a login, add a profile and log in there. Tasks then use that login.: 如果网站需要登录，请添加一个浏览器身份并在其中登录，之后的任务都会沿用。
Run it: 开始运行
Once, for every row of a spreadsheet, or every day at a set time.: 可以运行一次，按表格逐行运行，或每天定时运行。
Running: 运行中
Queued: 排队中
Succeeded today: 今日成功
Failed today: 今日失败
Running now: 正在运行
Nothing is running.: 当前没有任务在运行。
Failed this week: 近七天的失败
Nothing has failed.: 没有失败的任务。
Next scheduled runs: 即将运行的定时任务
Nothing is scheduled.: 没有定时任务。
Add a schedule: 添加定时任务
Workers: 工作进程
"%d of %d slots in use": 已用 %d / %d 个并发
No browser found yet: 尚未找到浏览器
Runs no tasks itself: 本身不运行任务
Online: 在线
No browser: 没有浏览器
"Its browser does not start, so it cannot open a live login.": 它的浏览器无法启动，因此不能进行在线登录。
"The browser on %s does not start, so tasks fail there.": "%s 上的浏览器无法启动，那里的任务会失败。"
Silent since: 最后联系于
No worker has reported yet.: 还没有工作进程上报。
Needs you: 需要你处理
"No worker is running, so tasks wait. Start a worker, or set the concurrency of this server above 0.": 没有工作进程在运行，任务只能等待。请启动一个工作进程，或把本服务的并发数设为大于 0。
"The server has a fault. Its log has the details.": 服务器出现故障，详情见服务器日志。
"The machine or Feedwright had a fault": 本机或 Feedwright 出现故障
"Check the server's log and its free disk space. The script may have done part of its work.": 请检查服务器日志和磁盘剩余空间。脚本可能已完成了部分工作。
The batch %s has stopped.: 批量任务 %s 已停止。
Look at it: 查看
The schedule %s cannot run.: 定时任务 %s 无法运行。
"%s did not get its last notification.": "%s 没有收到最近一条通知。"
Tasks a day: 每日任务数
"%d succeeded, %d failed": 成功 %d，失败 %d
Mean duration: 平均耗时

# templates/install.html
Nothing is installed until you have reviewed it.: 经你审核之后才会安装。
Install from: 安装来源
Paste: 粘贴
The script's .user.js file: 脚本的 .user.js 文件
An https:// address that ends in .user.js: 以 https:// 开头、以 .user.js 结尾的网址
Source: 源代码
Review: 审核
Examples for the demo shop: 演示商店的示例脚本
Review %s: 审核 %s
"This version asks for more:": 此版本要求更多权限：
"A new site:": 新的网站：
"A new library:": 新的依赖库：
"A library whose code has changed:": 代码有变化的依赖库：
Version: 版本
Installed from: 安装来源
Updates from: 更新来源
This version has no address to update from, so the script gets no more updates.: 这个版本没有更新网址，脚本以后不会再收到更新。
Tools: 工具
No longer asked for: 不再需要
On these sites the script can do all that you can, with the login of the profile that you give it.: 在这些网站上，脚本能用你指定的浏览器身份，做你本人能做的任何事。
Overwrite the changes that I made to this script: 覆盖我对这个脚本所做的修改
Approve and save: 同意并保存
Approve and install: 同意并安装
Cancel: 取消
What changes: 改动内容

# templates/mcp.html
Lets an AI client run the scripts that you publish. A tool is listed only while this switch and its script's are both on.: 让 AI 客户端运行你发布的脚本。只有总开关和脚本的开关都打开，工具才会列出。
Enable MCP: 启用 MCP
Published: 发布
Profile for its calls: 调用时使用的浏览器身份
Preset for its calls: 调用时使用的常用配置
Save: 保存
No scripts yet: 还没有脚本
Install a script, then publish it here.: 先安装脚本，再到这里发布。
Settings for a client on this machine: 本机客户端的设置
Replace each FILL_IN with the value that this service was started with. Those values are secret, so this page does not show them. The settings for a client elsewhere need none of them, and work on this machine too.: 请把每个 FILL_IN 替换为启动本服务时使用的值。这些值是机密，本页不会显示。“其他机器上客户端的设置”不需要这些值，在本机也可以使用。
Settings for a client elsewhere: 其他机器上客户端的设置
This token opens the published tools and nothing else.: 此令牌只能调用已发布的工具，不能访问其他内容。
Listed: 已列出
Not listed: 未列出
MCP as a whole is switched off.: MCP 总开关未打开。
This script is not published.: 这个脚本尚未发布。
This script is not enabled.: 这个脚本未启用。

# templates/parts.html
Remove: 删除
Show older ones: 查看更早的
"None": 不使用
Value: 值
(empty): （空）
Only a part is shown here.: 这里只显示了一部分。
The profile %s is paused, and its tasks wait for you.: 浏览器身份 %s 已暂停，它的任务在等你处理。
Live login: 在线登录

# templates/presets.html
"Values that you would otherwise type again and again: a table's address, a token, a shop number.": 保存需要反复填写的值，比如表格地址、令牌、店铺编号。
New preset: 新建常用配置
An empty one: 空白配置
"Template: %s": 配置模板：%s
Remove the preset %s?: 删除常用配置 %s？
"These use it, and cannot run without it: %s.": 以下内容正在使用它，删除后将无法运行：%s。
the schedule %q: 定时任务 %q
the batch %q: 批量任务 %q
the MCP tools of %q: 脚本 %q 的 MCP 工具
Keep it secret: 设为敏感值
No presets yet: 还没有常用配置
Make one from a script's template, or start with an empty one.: 可以用脚本的配置模板创建，也可以从空白配置开始。
Import: 导入
A file of exported presets: 导出的常用配置文件
Stored values: 脚本保存的数据
Clear the values: 清空数据
Clear the values of %s? It will forget what it has already handled.: 要清空 %s 保存的数据吗？脚本将不再记得已经处理过的内容。
The script has kept no values yet.: 脚本还没有保存任何数据。
The first %d of %d values are shown.: 仅显示前 %d 项，共 %d 项。
The script's values are cleared.: 已清空脚本保存的数据。
Overwrite presets of the same name: 覆盖同名的常用配置
Export: 导出
The file holds every preset, secrets included, unencrypted. Keep it safe.: 文件包含全部常用配置，敏感值也在其中，且未加密。请妥善保管。
The script offers this form for values that you would type again and again. Fill it in now to save them as a preset, or leave it for later.: 脚本提供了这份表单，用来填写需要反复输入的值。可以现在填好，存为常用配置，也可以以后再说。
Name of the preset: 常用配置的名称
Values: 配置内容
Another field's name: 新字段的名称
Add the field: 添加字段
"A value fills the input field of the same name. Secrets are stored encrypted, and never shown again: *** stands for one.": 每个值会填入同名的输入字段。敏感值加密保存，不再显示，以 *** 代替。
Later: 以后再说

# templates/profiles.html
A profile stands in for your own logged-in browser. Make one for each account.: 浏览器身份相当于你已经登录的浏览器。请为每个账号各建一个。
It holds no login yet.: 还没有登录状态。
"Cookies: %d": Cookie：%d 个
No profiles yet: 还没有浏览器身份
Add one below. Then log in to the site in it, or import your cookies.: 先在下面添加一个，再在其中登录网站，或导入你的 Cookie。
Add a profile: 添加浏览器身份
Such as the shop's name: 比如店铺的名称
Whoever has this file is logged in as you.: 拿到这个文件的人就能以你的身份登录。
Export the login: 导出登录状态
Remove %s, and the login that it holds?: 删除 %s 及其登录状态？
Go on without logging in: 不登录，直接继续
Login: 登录状态
Site: 网站
Expires: 过期时间
When the site says so: 由网站决定
Login check: 登录检查
Check page: 检查页面
Save and check now: 保存并立即检查
Logged in: 登录有效
Login expired: 登录已过期
Could not be checked: 无法检查
Not checked yet: 尚未检查
"Last seen working:": 最近确认有效：
A page that only a logged-in visitor sees. It is opened every four hours and before schedules. An expired login pauses the profile and notifies you.: 填写登录后才能看到的页面。每四小时以及定时任务运行前会自动打开检查；登录过期时会暂停任务并通知你。
"IndexedDB databases of %s: %d": "%s 的 IndexedDB 数据库：%d 个"
"Session storage of %s: %d": "%s 的会话存储：%d 项"
"Local storage of %s: %d": "%s 的本地存储：%d 项"
It holds no login yet. Use the live login, or import cookies below.: 还没有登录状态。请使用在线登录，或在下面导入 Cookie。
Import cookies: 导入 Cookie
Cookies: Cookie 内容
An export of Cookie-Editor, EditThisCookie or Playwright, a cookies.txt, or a Cookie header.: 支持 Cookie-Editor、EditThisCookie 或 Playwright 导出的内容，以及 cookies.txt 和 Cookie 请求头。
Only this site: 仅限此网站
Needed for a Cookie header, which names no site.: Cookie 请求头不含网站信息，导入时必须填写。
Browser settings: 浏览器设置
Time zone: 时区
Page size: 页面大小
Proxy: 代理
Hide the common signs of automation: 隐藏常见的自动化特征
This is the profile's real browser. Log in or answer the site's check as you would in your own, then press Done.: 这是该身份真实的浏览器。像平时一样登录或完成网站的验证，然后点“完成”。
New script from a page: 从网页新建脚本
Open the page that has your data, and point at what you want. Feedwright writes the script.: 打开有你所需数据的网页，点选想要的内容，Feedwright 会写好脚本。
Enter the address of the page, and press Open. If the site asks you to log in, do it here.: 输入网页地址，然后点击“打开”。如果网站要求登录，就在这里登录。
Installed %s. Run it now, or put it on a schedule.: 已安装 %s。可以立即运行，也可以设为定时任务。
Point at the site's page: 在网站页面上点选
The site does not get these clicks. With the keyboard, the arrow keys move over the page and Enter picks.: 这些点击不会传给网站。使用键盘时，用方向键在页面上移动，按 Enter 选取。
Profile that keeps the login: 用于保存登录的浏览器身份
A new profile: 新建浏览器身份
Its name: 身份名称
The site's name: 默认为网站域名
What the script will collect: 脚本将采集的内容
The script starts at this address. What you clicked or typed on the page is not repeated.: 脚本从这个网址开始，不会重复你在页面上的点击和输入。
"For more records, it follows the control with the purple frame:": 脚本通过紫色框中的按钮翻页：
No pager was found, so it scrolls down for more records.: 没有找到翻页按钮，脚本会向下滚动以加载更多记录。
Only this page: 只采集这一页
The part of the address that changes: 网址中会变化的部分
"None: always this page": 无：始终是这个页面
It becomes an input field, which a column of a sheet can fill.: 它会成为一个输入字段，可以由表格中的一列来填写。
Name of that field: 该字段的名称
Name of the script: 脚本名称
Try the script: 试运行脚本
Trying it, on three pages at most…: 正在试运行，最多三页…
Name of the column: 列名
Drop the column: 删除此列
Log in if you need to, and go to the first page of your list. It is found by itself.: 如有需要请先登录，再打开列表的第一页。列表会被自动识别。
Click any record of the list that you want.: 点击所需列表中的任意一条记录。
Click a value inside a record. Click a link again to get its address too.: 点击记录中的某个值。再次点击链接，还可以取得它的网址。
Click the control that leads to the next page.: 点击通往下一页的按钮。
Click each value that you want. Click a link again to get its address too.: 逐个点击想要的值。再次点击链接，还可以取得它的网址。
"Records on this page:": 本页记录数：
"Columns:": 列数：
Check the table below, or try the script at once.: 请核对下方的表格，或直接试运行脚本。
Found by its label: 按标签查找
Found by its place: 按位置查找
That is not in a list. Click one of several records that look alike.: 这里不是列表。请点击多条相似记录中的一条。
What you picked is not on this page: 所选内容不在当前页面上
This address seems not to be the list's first page. Go back to it, or the earlier records will be missing.: 这个网址似乎不是列表的第一页。请回到第一页，否则会漏掉前面的记录。
Pick a list first.: 请先选取列表。
That is not inside a record. Click inside one of the green frames.: 这里不在记录之内。请在绿色框内点击。
There is nothing there that you do not have already.: 这里没有尚未选取的内容。
That is not a pager. Click the link or button that leads to the next page.: 这不是翻页按钮。请点击通往下一页的链接或按钮。
"That part comes from another site. Its address is now in the address bar: press Open to pick from it.": 这部分内容来自另一个网站。它的网址已填入地址栏：点击“打开”后即可选取。
The page did not answer. Wait until it has loaded, and point again.: 页面没有响应。请等它加载完毕后再点选。
What a click in the page does: 在页面中点击的作用
Use the page: 操作页面
Pick a list: 选取列表
Add a column: 添加一列
Pick the pager: 选取翻页按钮
Pick single values: 选取单个值
The try: 试运行结果
Review and install: 审核并安装
Change what you picked, and try again.: 请修改选取的内容，然后重试。
See what the script saw, in a new tab.: 在新标签页中查看脚本看到的页面。
This would replace the installed script of the same name. To keep both, change the name and try again.: 这会替换已安装的同名脚本。要保留两者，请改名后重新试运行。
A try reads three pages of a list at most. A run reads them all.: 试运行最多读取列表的三页，正式运行会读取全部。
Done, save the login: 完成，保存登录状态
The connection was lost. The login so far is saved.: 连接已断开。此前的登录状态已保存。
The view could not connect. Reload this page, which may ask you to sign in. A proxy must let WebSockets through.: 无法连接。请刷新本页，可能需要重新登录。如果使用了反向代理，须允许 WebSocket 通过。
Opening the page…: 正在打开网页…
Back: 后退
Reload: 刷新
Open: 打开
Nothing is open yet: 还没有打开网页
Enter the address of the site's login page, and press Open.: 输入网站登录页的网址，然后点“打开”。
The site's page: 网站的页面
Type into the site's page: 向网站的页面输入
Keys, pasted text and input methods go to the page. Shift+Esc gives the keyboard back. The view closes after five idle minutes.: 按键、粘贴和输入法都会传给页面。按 Shift+Esc 收回键盘。五分钟无操作会自动关闭。
Keyboard: 键盘
Swipe to scroll. To drag a slider, hold it first.: 滑动可滚动页面；拖动滑块请先按住。
Scroll up: 向上滚动
Scroll down: 向下滚动
The site says: 网站提示
"OK": 确定

# templates/repair.html
Try it before you save: 保存前先试运行
Input, as JSON: 输入（JSON）
These values come from an earlier task.: 这些值来自之前的一个任务。
A field that you leave as it is keeps its secret.: 未改动的字段会沿用原来的密钥。
"A try is a real run: whatever the script writes elsewhere, it writes.": 试运行也是真实运行：脚本向其他系统写入的内容都会生效。
Try the change: 试运行修改
The change is not saved yet.: 修改尚未保存。
Open the whole report: 打开完整报告
Fix the script: 修复脚本
Copied.: 已复制。
Copy for an AI: 复制给 AI
Edit and try: 编辑并试运行
"The text has the guide, the script, its input, the error, the log and the page's outline. Secrets that Feedwright can recognise are masked. Other data, such as customers' names, is not: read it before you share it.": 文本包含编写指南、脚本、输入、错误、日志和页面大纲。Feedwright 能识别的密钥已被遮盖，客户姓名等其他数据不会遮盖，请在分享前先看一遍。
Show the text: 查看文本
Drafts from an AI client: AI 客户端保存的草稿
A draft cannot run until you have reviewed and installed it.: 草稿经你审核并安装后才能运行。
Discard the draft of %s?: 要丢弃 %s 的草稿吗？
Discard: 丢弃
Discarded the draft of %s.: 已丢弃 %s 的草稿。
An AI client wrote this script. Read it before you approve it.: 这个脚本由 AI 客户端编写，请先阅读再批准。
It replaces the installed one, also in its schedules and MCP tools.: 它会替换已安装的脚本，定时任务和 MCP 工具也将使用它。

# templates/run.html
This script is switched off. Enable it on its own page first.: 这个脚本已停用。请先在它的页面上启用。
How to run it: 运行方式
Once: 单次
Schedule: 定时任务
Preset: 常用配置
Saved values, which fill the form.: 已保存的值，会自动填入表单。
Profile: 浏览器身份
The login that the task uses.: 任务使用的登录状态。
Input: 输入
These values hold for every row. Leave empty what the rows fill in.: 这些值适用于每一行。由各行填写的字段请留空。
Run: 运行
Start the batch: 开始批量任务
Add the schedule: 添加定时任务
Keep its network traffic as evidence: 保留网络请求作为现场记录
Rows: 数据行
Upload a sheet: 上传表格
Paste lines: 逐行粘贴
Run a script for each record: 为每条记录运行脚本
A task's list: 任务返回的列表
The list: 列表
Each record is a row, and a key with a field's name fills that field.: 每条记录为一行，与字段同名的键会填入该字段。
Another field to fill (optional): 另外要填入的字段（可选）
The key that fills it: 用哪个键填入
Profile column (optional): 浏览器身份列（可选）
"For several shops: the heading of the column that names each row's profile. It replaces the profile above.": "用于多店铺：填写列标题，该列写明每行使用的浏览器身份。填写后不再使用上方选择的浏览器身份。"
An Excel (.xlsx), CSV, TSV or JSON file: Excel（.xlsx）、CSV、TSV 或 JSON 文件
Its header names the fields. Other columns come back unchanged beside the results.: 表头写字段名。其他列会原样保留在结果旁边。
"Fields:": 字段：
Encoding of a text file: 文本文件的编码
GBK / GB18030 (Chinese Excel): GBK / GB18030（中文版 Excel）
Worksheet: 工作表
The only one with rows to run: 唯一有可运行数据的工作表
Default (UTF-8, or the encoding setting): 默认（UTF-8，或 encoding 设置的编码）
Hidden or filtered rows: 隐藏或被筛选掉的行
Tell me if there are any: 如果有，先提醒我
Skip them: 跳过
Run them too: 一并运行
"Worksheet read: %s": "读取的工作表：%s"
"Rows skipped as headings or hints: %s": "作为表头或填写提示而跳过的行：%s"
"Hidden rows skipped: %s": "已跳过的隐藏行数：%s"
The field that each line fills: 每一行要填入的字段
Its values, one on each line: 字段的值，每行一个
Preview the rows: 预览数据行
Rows at once: 同时运行的行数
Many sites block more than one.: 超过 1 时，很多网站会拦截。
Pause between rows, in seconds: 每行间隔（秒）
"Rows to run: %s. All of them are valid.": 将运行 %s 行，全部检查通过。
"%s (not used, kept as it is)": "%s（未使用，原样保留）"
When: 运行时间
Daily: 每天
Weekly: 每周
Interval: 固定间隔
One time: 仅一次
Days of the week: 星期
Time of day: 时刻
Every: 每隔
Unit: 单位
minutes: 分钟
hours: 小时
Date and time: 日期和时间
Cron rule: Cron 规则
Minute, hour, day, month, weekday.: 依次为分、时、日、月、星期。
Name (optional): 名称（可选）
Next runs, in %s: 接下来的运行时间（%s）

# templates/schedules.html
Run now: 立即运行
Resume: 恢复
Pause: 暂停
Remove this schedule? Its past tasks stay.: 删除这个定时任务？它过去的任务会保留。
Next run: 下次运行
Last run: 上次运行
Missed: 错过
"%d, while Feedwright was not running": "%d 次，当时 Feedwright 没有运行"
Skipped: 跳过
"%d, since the run before had not ended": "%d 次，当时上一次还没结束"
Script: 脚本
Saved the schedule.: 已保存定时任务。
Changes: 变化
Batch on a schedule: 定时批量
The schedule keeps %s unless you give it other rows.: 如果不提供新的行，定时任务会继续使用 %s。
What the notification holds: 通知内容
Tell me only of changes and failures: 只在有变化或失败时通知我
Field that names a record (optional): 标识记录的字段（可选）
For a result that is a list, such as id. A sheet's rows are paired by their input.: 用于列表形式的结果，例如 id。表格的各行按其输入配对。
Fields to ignore (optional): 忽略的字段（可选）
Those that differ each time, with commas between them.: 每次都不同的字段，用逗号分隔。
Attach the results: 附上结果
No file: 不附文件
An Excel workbook: Excel 工作簿
Notifies of: 通知范围
Changes and failures only: 仅变化和失败
Over time: 走势
Number to chart: 要绘制的数值
Show the chart: 显示图表
Lowest %s, highest %s, latest %s: 最低 %s，最高 %s，最新 %s
Runs: 运行记录
The baseline for later runs: 作为之后运行的比较基准
All %s changes: 全部 %s 项变化
Nothing changed: 没有变化
Older: 更早
No runs yet: 还没有运行过
More changes: 更多变化
New record: 新增
Record gone: 已消失
No schedules yet: 还没有定时任务
Have a script run every day, every week, or by any rule.: 让脚本每天、每周或按任意规则自动运行。
Schedules run only while Feedwright does: Feedwright 运行时，定时任务才会执行
Start Feedwright when I log in: 登录电脑时自动启动
It starts when you log in to the computer that runs it, with the settings in the data folder's feedwright.yaml.: 登录运行 Feedwright 的那台电脑时，它会自动启动，并使用数据目录中 feedwright.yaml 里的设置。
Another copy of Feedwright, or another data folder, is set to start. The switch puts this one in its place.: 目前自动启动的是另一份 Feedwright 或另一个数据目录。打开开关即可改为当前这一份。

# templates/scripts.html
Install one from its address, from a .user.js file, or by pasting it.: 可以通过网址、.user.js 文件或粘贴源代码来安装。
Enabled: 启用
Remove %s? Its past tasks and your presets stay.: 删除 %s？它过去的任务和你的常用配置会保留。
Sites that you have approved: 你已授权的网站
", ": 、
Check for an update: 检查更新
Edit: 编辑
It declares no tool, and takes any input.: 它没有声明工具，接受任意输入。
Fill in: 填写
For AI clients (MCP): 供 AI 客户端使用（MCP）
MCP settings: MCP 设置
About: 概况
Its tasks: 它的任务
Edited here: 已在本地修改
Updated: 更新时间
Mode: 运行模式
Sites: 网站
Libraries: 依赖库
No hash given: 未指定哈希值
Risks: 风险
Line %d: 第 %d 行
None found. A script can hide what it does, so install only what you trust.: 未发现。脚本可以隐藏自己的行为，请只安装你信任的脚本。
Warnings: 警告
Edit the script: 编辑脚本
An update will not overwrite your changes without asking. A new site or library needs your approval.: 更新不会擅自覆盖你的修改。新增网站或依赖库需要你同意。

# templates/tasks.html
Search: 搜索
Input, message or ID: 输入、消息或 ID
Cause: 原因
No profile: 不使用浏览器身份
All: 全部
Started by: 发起方式
Period: 时间范围
Today: 今天
The last 7 days: 最近 7 天
Filter: 筛选
No task matches: 没有符合条件的任务
Try fewer filters.: 试试减少筛选条件。
Show all tasks: 显示全部任务
No tasks yet: 还没有任务
Run a script, and its result is kept here.: 运行脚本后，结果会保存在这里。
Row: 行
Result: 结果
Duration: 耗时
Row %d: 第 %d 行
Cancel the task: 取消任务
Run it again? Whatever the script writes elsewhere, it may write a second time.: 再运行一次？脚本写到别处的内容，可能会再写一遍。
Run again: 再次运行
Retry: 重试
Data: 数据
Files and links: 文件和链接
Tool: 工具
Page: 页面
Log: 日志
"Earlier lines, shown when the task ends: %d": 更早的 %d 行将在任务结束后显示
Evidence: 现场记录
The page when the task failed: 任务失败时的页面

# batches.go
New batch: 新建批量任务
"-results": "-结果"

# channels.go
Added %s. Send a test to see that it works.: 已添加 %s。发一条测试消息试试吧。
"%s took the test message.": "%s 已接收测试消息。"
Removed %s.: 已删除 %s。

# form_read.go
"%s is not valid JSON: check its quotes, commas and brackets.": "%s 不是有效的 JSON：请检查引号、逗号和括号。"
"%s comes from the preset and holds a secret, so it cannot be changed in part here. Change it in the preset.": "%s 来自常用配置且含有敏感值，不能在这里只改一部分。请到常用配置里修改。"

# install.go
This review is no longer open. Install or update the script again.: 这次审核已失效。请重新安装或更新脚本。
Saved %s.: 已保存 %s。
Installed %s.: 已安装 %s。
This is the latest version.: 已是最新版本。
Edit %s: 编辑 %s

# live.go
Too many live logins are open. Finish one of them first.: 同时打开的在线登录太多，请先完成其中一个。
Saved the login of %s. Its waiting tasks go on.: 已保存 %s 的登录状态，等待中的任务将继续运行。
The view was closed because nothing happened in it. The login so far is saved.: 长时间无操作，画面已关闭。此前的登录状态已保存。
The page has closed. The login so far is saved.: 页面已关闭。此前的登录状态已保存。

# presets.go
Fill in %s.: 请填写 %s。
The name %q is taken. Choose another.: 名称 %q 已被使用，请换一个。
Imported %s.: 已导入 %s。

# profiles.go
"Sites whose storage was imported: %d. Databases: %d.": 已导入 %d 个网站的存储，含 %d 个数据库。
"Cookies imported: %d. Left out: %d.": 已导入 %d 个 Cookie，跳过 %d 个。
"No browser could try the cookies: %s": 没有浏览器可以检验这些 Cookie：%s
The waiting tasks of %s go on.: "%s 等待中的任务将继续运行。"

# render.go
"%d ms": "%d 毫秒"
"%.1f s": "%.1f 秒"
"%.0f min": "%.0f 分钟"
"%.1f h": "%.1f 小时"

# request.go
This request came from another site, and was refused.: 这个请求来自其他网站，已被拒绝。
"%q is not a number.": "%q 不是数字。"
Choose a file first.: 请先选择文件。
"Which day: %s": 哪一天：%s
A fixed date: 固定日期
The day of the run: 今天（运行当天）
The day before the run: 昨天（运行的前一天）
7 days before the run: 7 天前
30 days before the run: 30 天前
The first day of the month: 本月第一天
The first day of last month: 上月第一天
The last day of last month: 上月最后一天
The files that the values name: 上面填写的文件
The files that the rows name: 各行用到的文件
A row holds a file's name, without its folder.: 每行只填写文件名，不带文件夹。
The schedule keeps its files as they are now.: 定时任务会保存文件现在的内容，之后的修改不会生效。
There is no such page.: 没有这个页面。
"%q does not exist, or has been removed.": "%q 不存在，或已被删除。"
This form has too many fields to be sent. Switch it to JSON, and try again.: 表单的字段太多，无法提交。请切换到 JSON 后重试。
This is larger than the limit of %s.: 内容超过了 %s 的上限。

# run.go
Run %s: 运行 %s
Choose whether to run once, as a batch or on a schedule.: 请选择单次运行、批量运行还是定时运行。

# run_batch.go
Name the field, and paste its values, one on each line.: 请指定字段，并粘贴它的值，每行一个。
Pasted lines: 粘贴的内容

# schedules.go
Choose a time of day.: 请选择时刻。
Choose at least one day of the week.: 请至少选择一周中的一天。
Every %s: 每隔 %s
Once, at %s: 仅一次：%s
Every day at %s: 每天 %s
"%s at %s": 每%s %s
Added the schedule. It runs while Feedwright does.: 已添加定时任务。Feedwright 运行期间，它会按时运行。
New schedule: 新建定时任务

# signin.go
You are signed out.: 你已退出登录。
That is not the token.: 令牌不正确。
Too many attempts. Try again in %d s.: 尝试次数过多，请 %d 秒后再试。
This link has been used or has expired. Sign in with the token.: 这个链接已用过或已过期。请用令牌登录。

# words.go
Stopped: 已停止
Finished: 已结束
Active: 生效中
Paused: 已暂停
Cannot run: 无法运行
Waiting: 等待中
Sending: 发送中
Delivered: 已送达
By hand: 手动
MCP: MCP
Task: 任务
Opens the page: 打开网页运行
Opens no page: 不打开网页
Opens a tab, and drives it from page to page: 打开标签页，跨页面操作
Entered: 手动填写
From the preset: 来自常用配置
Default: 默认值
Feishu / Lark: 飞书 / Lark
DingTalk: 钉钉
WeCom: 企业微信
Slack: Slack
E-mail: 电子邮件
Webhook: Webhook
Mon: 周一
Tue: 周二
Wed: 周三
Thu: 周四
Fri: 周五
Sat: 周六
Sun: 周日
Same as the system: 跟随系统
Light: 浅色
Dark: 深色
Runs code among the page's own scripts, which can see that code's input and change its result: 有代码与网页自己的脚本一起运行，网页能看到这些代码的输入、改动其结果
Runs text as code (eval), which this review cannot show: 把文本当作代码运行（eval），审核时无法看到
Runs text as code (new Function), which this review cannot show: 把文本当作代码运行（new Function），审核时无法看到
Reads or writes the site's cookies: 读写网站的 Cookie
Reads or writes the site's local storage: 读写网站的本地存储
Goes to another page: 跳转到其他页面
Sends a request to an address outside its sites: 向未声明的网站发送请求
The script has a mistake: 脚本有错误
The input is not valid: 输入无效
The page is not one of the script's sites: 页面不属于脚本声明的网站
The page did not load: 页面未能加载
The site turned the task away: 网站拒绝了访问
The site asked for fewer requests: 网站要求降低请求频率
The script takes no tasks: 脚本不接收任务
The script reported an error: 脚本报告了错误
The result cannot be kept: 结果无法保存
The page left while the script ran: 脚本运行时页面发生了跳转
The site answered with an error page: 网站返回了错误页面
The page asked a question that the script did not answer: 页面弹出了对话框，但脚本没有回答
The script left work unfinished: 脚本还有操作没有完成
Check the input. If the site is out of order, retry later.: 请检查输入。如果是网站故障，请稍后重试。
The answer was Cancel. To answer OK, the script needs the line @feedwright-dialogs accept.: 已按“取消”处理。如需按“确定”，请在脚本中添加一行 @feedwright-dialogs accept。
The task ran out of time: 任务超时
The browser crashed: 浏览器崩溃
The process that ran the task was lost: 运行任务的进程已丢失
There is no browser: 没有可用的浏览器
The files could not be saved: 文件未能保存
The database could not be used: 数据库不可用
Edit the script, or ask its author for an update.: 请编辑脚本，或向作者索取更新。
Check the input and the preset, and run it again.: 请检查输入和常用配置，再重新运行。
This is usually a login page. Log in with a profile, and run the task with that profile.: 通常是被带到了登录页。请在浏览器身份中登录，并用该身份运行任务。
Check the network, and the profile's proxy if it has one.: 请检查网络；如果浏览器身份设了代理，也请检查代理。
The login has probably expired, or the site wants a person. Log in with a profile, then retry.: 可能是登录已过期，或网站要求人机验证。请在浏览器身份中登录后重试。
Wait a while. For a batch, set a pause between rows.: 请稍后再试。批量任务可以设置每行间隔。
The screenshot and the log show what the script saw. If the site has changed, the script needs an update.: 截图和日志记录了脚本看到的内容。如果网站改版了，脚本需要更新。
"The script may have done part of its work: check before you retry.": 脚本可能已经做了一部分工作，重试前请先确认。
Install Chrome, Edge or Chromium on the machine that runs Feedwright, then retry.: 请在运行 Feedwright 的机器上安装 Chrome、Edge 或 Chromium，然后重试。
The script finished. Its files can be downloaded here.: 脚本已运行完毕，文件可以在这里下载。
Check the database and the secret key, then retry.: 请检查数据库和密钥，然后重试。
