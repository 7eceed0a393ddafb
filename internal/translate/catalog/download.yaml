messages:
  '%s is not an HTTPS address, and anyone on the way could change the code: use https://':
    '{1}不是 HTTPS 网址，代码可能在传输途中被篡改：请使用 https://'
  'cannot download %s: %w':
    '无法下载{1w}：{2m}'
  'cannot download %s: it answered HTTP %d':
    '无法下载{1}：网站返回了 HTTP {2}'
  '%s is larger than the limit of %d MiB':
    '{1w}超过了{2} MiB 的上限'
  'it redirects to %s, which is not HTTPS':
    '它跳转到了{1}，那不是 HTTPS 网址'
  'it redirects in a loop':
    '网站不停地循环跳转'
  'the script''s libraries are larger than the limit of %d MiB':
    '脚本的依赖库超过了{1} MiB 的上限'
  '@require at line %d: %v':
    '第{1}行的 @require：{2m}'
  '%s is a local path, which only a script in a local file may name: use an HTTPS address':
    '{1}是本地路径，只有从本地文件运行的脚本才能使用：请改用 HTTPS 网址'
  'there is no %s beside the script':
    '脚本所在的文件夹中没有{1}'
  'cannot read %s (%w): keep libraries in or below the script''s folder':
    '无法读取{1}（{2m}）：请把依赖库放在脚本所在的文件夹或其子文件夹中'
  '%s %w: its hash is sha256=%x. If you trust the change, write that after the #':
    '{1}{2t!}：它的哈希值是 sha256={3}。如果你信任这次改动，请把这个值写在 # 后面'

terms:
  'is not the library that the script names':
    '与脚本指定的依赖库不一致'
