messages:
  'each row names its own profile, so do not choose one for the whole batch':
    '每行已写明各自的浏览器身份，请不要再为整个批量任务选择浏览器身份'
  'cannot tell which column is %q: choose from %s':
    '无法确定哪一列是{1}：可选的有 {2}'
  'the column %q is empty: enter a profile''s name':
    '{1}列为空：请填写浏览器身份的名称'
  'no profile is named %q: correct the name, or add the profile':
    '没有名为{1}的浏览器身份：请更正名称，或添加该浏览器身份'
  'the column %q holds the names of profiles: choose it as the profile column, or give none to only copy it':
    '{1}列中是浏览器身份的名称：请将它设为浏览器身份列；如果只需原样保留，请填写 none'
  'the rows that are left have a paused profile (%s): log in again, and then resume the batch':
    '剩余各行的浏览器身份（{1}）已暂停：请重新登录，再继续批量任务'
  'task %s has not succeeded, so it has no list to run: choose one that has':
    '任务 {1} 没有成功，没有可运行的列表：请选择已成功的任务'
  'the data of task %s has no list with items: choose a task that returned one':
    '任务 {1} 的数据中没有非空列表：请选择返回了列表的任务'
  'choose one of the task''s lists: %s':
    '请从该任务的列表中选择一个：{1}'
  'choose the field that the list''s values fill':
    '请选择列表中的值要填入的字段'
  'choose the key of each record that fills the field %s':
    '请指定用每条记录的哪个键填入字段 {1}'
  'record %d has no key %q: choose one that every record has':
    '第{1}条记录没有{2}这个键：请选择每条记录都有的键'
  'batch %s stopped because its database failed. Resume it when that is fixed: %w':
    '批量任务{1}因数据库故障而停止，请在修复后继续运行：{2m}'
  'the database cannot be written to: its disk may be full':
    '数据库无法写入：磁盘可能已满'
  'waiting up to ten minutes for the database, which is away or full: %w':
    '数据库无法连接或磁盘已满，最多等待十分钟：{1m}'
  'a strict run allows no warnings: %s':
    '严格模式不允许出现警告：{1m}'
  'the concurrency must be from 1 to %d':
    '并发数须在 1 到{1}之间'
  'the delay must be from 0 to 24h':
    '间隔须在 0 到 24 小时之间'
  'it was interrupted before its rows were stored: start it again from its file':
    '各行还没保存完就中断了：请用原文件重新开始'
  'it was interrupted':
    '运行被中断'
  '%s is %s: Excel has dropped this number''s last digits. Use the original .xlsx, or format the column as text and enter it again':
    '{1}的值是{2}：Excel 已丢掉这个数字的末几位。请使用原始的 .xlsx 文件，或把该列设为文本格式后重新输入'
  'nothing was run, since %d of the rows cannot be. Fix or remove them:':
    '有{1}行无法运行，因此所有行都没有运行。请修改或删除这些行：'
  '%d rows failed in a row, the last with %s: %s':
    '连续{1}行失败，最后一次的错误是{2w}：{3m}'
  'the site asked for a wait of %s (rate_limited): resume after that':
    '网站限制了访问频率，要求等待{1t}：请到时再继续运行'
  'the command that ran it has ended':
    '运行它的命令已结束'
  'this batch''s script was run from a file, and the service runs only installed scripts: resume it where it was started':
    '这个批量任务的脚本是从文件运行的，而服务只能运行已安装的脚本：请在当初启动它的地方继续运行'
  'a command took it over':
    '已由命令行接管'
  'nothing was started, because the batch has changed since you saw it: load it again, and check its rows':
    '没有运行任何行，因为批量任务在你查看之后有了变化：请重新加载，并核对各行'
  'row %d has been run again since, as task %s: look at that task, and retry it if you need to':
    '第{1}行后来已经再次运行，任务是{2}：请查看那个任务，需要时再重试它'
  '%q is no status of a row: choose pending, active, succeeded, failed or cancelled':
    '{1}不是有效的行状态：可选的有 pending、active、succeeded、failed 和 cancelled'
  'row %d has *** under %q, where an export has masked a secret: enter it again, or delete the column and give the value for all rows':
    '第{1}行的{2}列是 ***，这是导出时被遮盖的机密值：请重新填写，或删除该列并为所有行统一提供这个值'
  'the batch cannot go on: %w':
    '批量任务无法继续：{1m}'
  'a page holds from 1 to %d tasks: ask for the next page with the last task''s id as ''before''':
    '每页可显示 1 到{1}个任务：获取下一页时，请把最后一个任务的 ID 作为 ''before'''
  '%q is no status: choose queued, running, succeeded, failed or cancelled':
    '{1}不是有效的状态：可选的有 queued、running、succeeded、failed 和 cancelled'
  '%q is no source: choose manual, batch, scheduled or mcp':
    '{1}不是有效的来源：可选的有 manual、batch、scheduled 和 mcp'
  'it was run with a host map, which the service would not repeat: run it again where it was started':
    '它运行时使用了主机映射，服务无法沿用：请在当初启动它的地方重新运行'
  'task %s is still %s: wait for it, or cancel it first':
    '任务{1}仍在{2t}中：请等它结束，或先取消'
  'this idempotency key was used for a different request: give each request its own':
    '这个幂等键已用于另一个请求：请为每个请求使用不同的键'
  'an idempotency key is at most %d bytes long':
    '幂等键不能超过{1}字节'
  '%d tasks in a row were blocked on %s: %s':
    '连续{1}个任务被{2}拦截：{3m}'
  'task %s may still be queued, and can be cancelled by hand: %w':
    '任务{1}可能仍在排队，可以手动取消：{2m}'
  'the result of task %s is not in the history: %w':
    '历史记录中没有任务{1}的结果：{2m}'
  'the script finished, but its files could not be saved: %v. The history keeps them with task %s':
    '脚本已运行完成，但文件未能保存：{1m}。这些文件仍保存在任务{2}的历史记录中'
  'the task had been given up as worker_lost, and a verdict is never changed':
    '任务此前已因工作进程失联（worker_lost）被判为失败，结果不会再更改'
  'the browser does not start, so tasks fail: the log says why':
    '浏览器无法启动，任务会失败：原因见日志'
  'the database does not answer':
    '数据库没有响应'
  'the queue is full: try again when some tasks have run, or raise the setting queue-limit':
    '队列已满：请等部分任务运行完再试，或调高 queue-limit 设置'
  'this task''s script was run from a file, and the service runs only installed scripts: install it, or run it again where it was started':
    '这个任务的脚本是从文件运行的，而服务只能运行已安装的脚本：请先安装它，或在当初启动它的地方重新运行'
  '%d more lines were left out':
    '另有{1}行已省略'
  'task %s has no trace: run it again with tracing on':
    '任务{1}没有跟踪记录：请开启跟踪后重新运行'

unchanged:
  - 'pruning the history: %w'
  - 'looking for tasks to run: %w'
  - 'starting task %s: %w'
  - 'The page wrote nothing to its console.'
