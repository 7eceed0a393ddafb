messages:
  'The value "%s" is gone, or is not in one place only.':
    '找不到“{1}”这个值，或者它出现在不止一处。'
  'the address has no such part: choose another':
    '网址中没有这一部分：请另选一个'
  '%q cannot name an input field: use letters, digits and _, and begin with a letter':
    '{1}不能用作输入字段的名称：请使用文字、数字和 _，并以文字开头'
  'nothing is picked yet: open a page, and point at a list or at single values':
    '尚未选取任何内容：请打开网页，然后点选列表或单个值'
