messages:
  'the answer is not %s''s, so check the channel''s URL: %s':
    '收到的不是{1t}的响应，请检查通知渠道的网址：{2}'
  '%s answered %d: %s':
    '{1t!}返回了错误{2}：{3m}'
  'check the channel''s secret, this machine''s clock and the bot''s security settings':
    '请检查通知渠道的密钥、本机时间和机器人的安全设置'
  'the organisation''s allowance of bot messages is used up: ask its DingTalk administrator':
    '本组织的机器人消息额度已用完：请联系钉钉管理员'
  'check the channel''s secret and this machine''s clock':
    '请检查通知渠道的密钥和本机时间'
  'add this machine''s address to the bot''s allowed ones':
    '请把本机的 IP 地址加入机器人的白名单'
  'the message has none of the bot''s keywords: use a signature instead':
    '消息中没有机器人要求的关键词：请改用签名校验'
  'HTTP %d: redirects are not followed, so give the channel the final URL':
    'HTTP {1}：发送通知时不会跟随跳转，请为通知渠道填写最终的网址'
  'an email channel needs a URL like smtps://USER@smtp.example.com?from=bot@example.com&to=ops@example.com, with the password as its secret':
    '邮件通知渠道的网址须形如 smtps://USER@smtp.example.com?from=bot@example.com&to=ops@example.com，密码请填在密钥中'
  'the mail server''s port must be from 1 to 65535':
    '邮件服务器的端口须在 1 到 65535 之间'
  'the URL''s query cannot be read: separate addresses with commas, and write % as %25':
    '无法读取网址中的参数：多个邮箱请用英文逗号分隔，% 须写成 %25'
  'an email channel''s URL takes only from, to and starttls, as in smtps://USER@smtp.example.com?from=bot@example.com&to=ops@example.com':
    '邮件通知渠道的网址只支持 from、to 和 starttls 参数，例如 smtps://USER@smtp.example.com?from=bot@example.com&to=ops@example.com'
  'the URL needs the sender''s address: add from=bot@example.com':
    '网址中缺少发件人：请加上 from=bot@example.com'
  'the URL needs the recipients'' addresses: add to=ops@example.com,owner@example.com':
    '网址中缺少收件人：请加上 to=ops@example.com,owner@example.com'
  'starttls is on or off':
    'starttls 只能是 on 或 off'
  'port 465 speaks TLS from the start: begin the URL with smtps://':
    '465 端口全程使用 TLS：网址请以 smtps:// 开头'
  'the URL names a user: give the password as the channel''s secret':
    '网址中有用户名：请把密码填在通知渠道的密钥中'
  'with starttls=off the password would cross the network unencrypted: remove one of them':
    'starttls=off 时密码会以明文在网络上传输：请去掉这个参数或密码'
  '%q is no kind of channel: choose webhook, feishu, dingtalk, wecom, slack or email':
    '{1}不是支持的通知渠道类型：可选的有 webhook、feishu、dingtalk、wecom、slack 和 email'
  'a channel''s URL and secret are each at most %d bytes':
    '通知渠道的网址和密钥都不能超过{1}字节'
  'a %s channel has no secret beside its URL: leave the secret out':
    '{1t}通知渠道只需要网址：请不要填写密钥'
  'a %s channel needs a URL that begins with https:// or http:// and has no space: copy the whole of it, in quotes':
    '{1t}通知渠道的网址须以 https:// 或 http:// 开头，且不能有空格：请完整复制'
  'no answer within %s':
    '{1t!}内没有响应'
  'the answer is not Slack''s "ok": %s':
    '收到的不是 Slack 的 "ok" 响应：{1}'
  'copy the bot''s URL again; the bot may have been removed':
    '请重新复制机器人的网址，机器人也可能已被删除'
  'the upload of %s got no media_id: %s':
    '上传{1}后没有得到 media_id：{2}'
  'DingTalk''s filter refuses a link or a word in this message: change the script''s text, or use another kind of channel':
    '消息中的链接或文字被钉钉拦截：请修改脚本输出的内容，或改用其他类型的通知渠道'
  'the bot''s group has been dissolved: add a channel for another group':
    '机器人所在的群已解散：请为其他群添加通知渠道'
  'the bot is turned off: ask the group''s administrator to turn it on':
    '机器人已停用：请联系群管理员启用'
  'the mail server refused the login with %d: %s (%s)':
    '邮件服务器拒绝登录，错误码{1}：{2}（{3m!}）'
  'add the channel again with the right password: QQ Mail and 163 Mail need an authorisation code, and Gmail an app password':
    '请用正确的密码重新添加通知渠道：QQ 邮箱和 163 邮箱须填写授权码，Gmail 须填写应用专用密码'
  'Microsoft takes no password for this mailbox: send from another provider''s':
    '微软不允许这个邮箱用密码登录：请改用其他服务商的邮箱发信'

terms:
  'Feishu': '飞书'
  'feishu': '飞书'
  'DingTalk': '钉钉'
  'dingtalk': '钉钉'
  'WeCom': '企业微信'
  'wecom': '企业微信'
