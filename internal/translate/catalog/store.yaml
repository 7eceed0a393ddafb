messages:
  'the database has lost the %s %q':
    '数据库中丢失了{1t!}{2}'
  'there is no %s %q':
    '找不到{1t!}{2}'
  'there is no key for stored secrets, and no data folder to keep one in: set FEEDWRIGHT_SECRET_KEY':
    '没有用于加密敏感值的密钥，也没有可存放密钥的数据文件夹：请设置 FEEDWRIGHT_SECRET_KEY'
  'the key for this database''s secrets is missing: set FEEDWRIGHT_SECRET_KEY to it, or restore %s. Nothing was changed':
    '找不到这个数据库的敏感值密钥：请把 FEEDWRIGHT_SECRET_KEY 设为该密钥，或恢复{1}。数据没有任何改动'
  '%s is the wrong key for this database''s secrets: set FEEDWRIGHT_SECRET_KEY to the key that they were stored with. Nothing was changed':
    '{1}不是这个数据库的敏感值密钥：请把 FEEDWRIGHT_SECRET_KEY 设为当初保存时所用的密钥。数据没有任何改动'
  'cannot read the %s: %w':
    '无法读取{1t!}：{2m}'
  'the process that ran this task died or stopped answering. The script may have done some or all of its work, so it was not run again':
    '运行这个任务的工作进程已退出或不再响应。脚本可能已完成部分或全部操作，因此没有自动重新运行'
  'a newer Feedwright has brought it to format %d, and this one reads up to %d. Nothing was changed: upgrade Feedwright':
    '更新版本的 Feedwright 已把数据升级到格式{1}，当前版本最高只支持格式{2}。数据没有任何改动，请升级 Feedwright'
  'cannot open %s: %w':
    '无法打开{1t}：{2m}'
  'this account has no data directory':
    '当前系统账户没有数据目录'
  'cannot use the data folder: %v':
    '无法使用数据文件夹：{1m}'
  'its address is that of a connection pooler in transaction or statement mode, and Feedwright needs whole sessions: give PostgreSQL''s own address, or set pool_mode = session for this database in PgBouncer':
    '这个地址是事务模式或语句模式的连接池，而 Feedwright 需要完整的会话：请改用 PostgreSQL 本身的地址，或在 PgBouncer 中为这个数据库设置 pool_mode = session'
  'the database must be a postgres:// URL; leave it out to use SQLite in the data folder':
    '数据库必须是 postgres:// 网址；不填则使用数据文件夹中的 SQLite'
  'the database''s address must look like postgres://USER:PASSWORD@HOST:5432/NAME; percent-encode @ : / # in the password':
    '数据库地址须写成 postgres://用户名:密码@主机:5432/库名；密码中的 @ : / # 须用百分号编码'
  '%s is a file, not a folder':
    '{1}是文件，不是文件夹'
  'cannot write in %s: %w':
    '无法写入{1}：{2m}'
  'it was encrypted with another key, or has been altered':
    '它是用另一个密钥加密的，或已被改动'
  'cannot open the queue in %s: %w':
    '无法打开{1t}中的队列：{2m}'
  'cannot add to the queue: %w':
    '无法加入队列：{1m}'
  'cannot start the queue: %w':
    '无法启动队列：{1m}'

terms:
  'the PostgreSQL database %s on %s':
    '{2}上的 PostgreSQL 数据库{1}'
  'a database in memory': '内存数据库'
  'script': '脚本'
  'task': '任务'
  'batch': '批量任务'
  'schedule': '定时任务'
  'preset': '常用配置'
  'profile': '浏览器身份'
  'channel': '通知渠道'
  'file': '文件'
  'link': '链接'
  'batch %s': '批量任务{1}'
  'channel %s': '通知渠道{1}'
  'preset %s': '常用配置{1}'
  'profile %s': '浏览器身份{1}'
  'login %s': '{1}的登录状态'
  'schedule %s': '定时任务{1}'
  'task %s': '任务{1w}'

unchanged:
  - '%sORDER BY id'
  - 'schedule name %s'
  - 'the run was not started'
  - 'nothing is at rest'
  - '%s is empty'
  - 'feedwright vault 1'
