messages:
  'a task''s input files are limited to %d MiB in all: give smaller files, or split the work into several tasks':
    '一个任务的输入文件合计不能超过{1} MiB：请换用较小的文件，或拆成多个任务'
  'there is no file %s: check its name and its folder':
    '找不到文件{1}：请检查文件名和所在文件夹'
  '%s is not an ordinary file: name one':
    '{1}不是普通文件：请指定一个文件'
  'two uploaded files are called %q: rename one':
    '上传的文件中有两个都叫{1}：请给其中一个改名'
  'no file called %q was uploaded: send the file with the request, and give only its name. The server reads no path':
    '没有上传名为{1}的文件：请一并上传该文件，并且只填写文件名。服务器不会按路径读取文件'
  'no file was kept for %q, since the field took none at the time: start again, and give the file':
    '没有保存{1}对应的文件，因为该字段当时还不接受文件：请重新开始，并提供文件'
  'the file %q was uploaded, but no field names it: give its name as the value of a field that takes a file':
    '文件{1}已上传，但没有字段用到它：请把文件名填入接受文件的字段'
  '%s is one file in the working folder, and another beside the sheet: give its full path':
    '{1}在当前文件夹和表格所在文件夹中是两个不同的文件：请给出完整路径'
  '%s changed while the batch was being stored: start the batch again':
    '保存批量任务期间{1}发生了变化：请重新开始批量任务'
  '%s must be a list of {name, content}, with the encoding "base64" for content that is not text':
    '{1}必须是由 name 和 content 组成的对象列表，非文本内容的 encoding 须为 "base64"'
  'the content of %q is not valid base64: encode it again':
    '{1}的内容不是有效的 base64：请重新编码'

complaints:
  'names no file: give one, or leave the field out':
    '没有指定文件：请提供文件，或不填该字段'
  'takes a file, which neither a preset nor a default can give: give the file with the input':
    '需要一个文件，而常用配置和默认值都不能提供文件：请在输入中提供文件'

terms:
  'input file %s': '输入文件{1}'

unchanged:
  - '{"type":"array","description":"The content of each file. A field with format \"file\" holds the name of one of these, and never a path.","items":{"type":"object","required":["name","content"],"properties":{"name":{"type":"string"},"content":{"type":"string"},"encoding":{"type":"string","enum":["base64"],"description":"Leave it out for text."}}}}'
