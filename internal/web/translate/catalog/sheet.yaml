messages:
  'no rows to run; add at least one below the header':
    '没有可运行的行，请在表头下方至少添加一行'
  'more than the limit of 100,000 rows; split it into smaller files':
    '超过了 100,000 行的上限，请拆分成较小的文件'
  'more than the limit of 16,384 columns; remove those that are not needed':
    '超过了 16,384 列的上限，请删除不需要的列'
  'more than the limit of 10,000,000 cells; remove columns or split it into smaller files':
    '超过了 10,000,000 个单元格的上限，请删除部分列，或拆分成较小的文件'
  'row %d has several cells, but a list for one field has one column; choose no field, and name the fields in a header':
    '第{1}行有多个单元格，而指定字段时只读取一列；请不要指定字段，改在表头中写明字段名'
  'row %d has two columns named %q; rename one':
    '第{1}行有两列都叫{2}，请给其中一列改名'
  'row %d looks like a total; remove it or, if it is a row to run, move it up':
    '第{1}行像是合计行，请删除；如果它确实需要运行，请把它往上移'
  '%w and no values':
    '{1t!}，也没有数据'
  '%w: no row names a field (%s); add one, or choose the field if this is a list with one value a line':
    '{1t!}：没有哪一行含有字段名（{2}）。请添加表头；如果文件是每行一个值的列表，也可以指定字段'
  'cannot export to %q: end the name in .xlsx, .csv or .jsonl':
    '无法导出到{1}：文件名须以 .xlsx、.csv 或 .jsonl 结尾'
  'cannot export as %q: choose xlsx, csv or jsonl':
    '无法导出为{1}：可选的有 xlsx、csv 和 jsonl'
  'a list that arrived during the export has no sheet; export again':
    '导出期间新产生的列表没有对应的工作表，请重新导出'
  'columns past Excel''s 16,384 are left out of sheet %s; an export to .jsonl keeps everything':
    '工作表{1}中超出 Excel 16,384 列上限的列已省略；导出为 .jsonl 可保留全部内容'
  'rows past Excel''s 1,048,576 are left out of sheet %s; an export to .jsonl keeps everything':
    '工作表{1}中超出 Excel 1,048,576 行上限的行已省略；导出为 .jsonl 可保留全部内容'
  'text is cut at Excel''s 32,767 characters a cell; an export to .jsonl keeps everything':
    '文本超出 Excel 每个单元格 32,767 个字符的上限，已截断；导出为 .jsonl 可保留全部内容'
  'characters that xlsx cannot hold are replaced by �; an export to .jsonl keeps everything':
    'xlsx 无法保存的字符已替换为 �；导出为 .jsonl 可保留全部内容'
  'values that arrived during the export have no column; export again':
    '导出期间新产生的值没有对应的列，请重新导出'
  'larger than the limit of %d MiB, unpacked; split it into smaller files':
    '解压后超过了{1} MiB 的上限，请拆分成较小的文件'
  'not a table or text; save it as .xlsx or as CSV UTF-8':
    '不是表格或文本文件，请另存为 .xlsx 或 CSV UTF-8'
  'an old .xls workbook, or one with a password; save it as .xlsx without a password':
    '这是旧版 .xls 工作簿，或设有密码，请另存为不带密码的 .xlsx'
  'not a workbook, so it has no sheet to choose':
    '这不是 Excel 工作簿，无法选择工作表'
  'the file is empty':
    '文件是空的'
  'unknown encoding %q; try gb18030, big5, shift_jis or windows-1252':
    '无法识别编码{1}，可以试试 gb18030、big5、shift_jis 或 windows-1252'
  '%w (UTF-16 without a byte-order mark needs the encoding utf-16le)':
    '{1m!}（如果是不带 BOM 的 UTF-16 文件，请把编码选为 utf-16le）'
  'not UTF-8 text; name its encoding, such as gb18030 for Chinese Excel, or save it as .xlsx or as CSV UTF-8':
    '文件不是 UTF-8 编码。请选择它的编码（中文版 Excel 保存的 CSV 一般是 GB18030），或另存为 .xlsx 或 CSV UTF-8'
  'not %s text; name another encoding, or save it as .xlsx or as CSV UTF-8':
    '文件不是{1}编码。请选择其他编码，或另存为 .xlsx 或 CSV UTF-8'
  'row %d has a %q, but the header has one column; put the value in quotes, name the other column, or choose the field':
    '第{1}行含有{2}，但表头只有一列；请给这个值加上双引号、为另一列补上表头，或指定字段'
  'row %d has a cell that opens with a quote (") and does not close; remove the quote or close it':
    '第{1}行有单元格以双引号（"）开头却没有闭合，请删除或补全引号'
  'line %d is not one whole JSON object; JSON Lines has one {...} a line, with no brackets around them or commas between':
    '第{1}行不是一个完整的 JSON 对象；JSON Lines 须每行一个 {...}，外面不加方括号，行间不加逗号'
  'no key names a field (%s); rename one':
    '没有哪个键是字段名（{1}），请修改键名'
  'no sheet is named %q; choose one of %q':
    '没有名为{1}的工作表，可选的有：{2}'
  'not a readable workbook (%w); open it and save it again as .xlsx':
    '无法读取工作簿（{1m}），请打开它并重新保存为 .xlsx'
  'row %d: cell %s holds the error %s; fix it or clear it':
    '第{1}行：单元格{2}是错误值{3}，请修正或清空'
  'row %d: the formula in cell %s has no saved result; open the file in Excel and save it':
    '第{1}行：单元格{2}的公式没有保存计算结果，请用 Excel 打开文件并保存一次'
  'a part is missing':
    '文件内容不完整'

terms:
  'no header': '没有表头'
  'the header': '表头'

unchanged:
  - '%s is missing'
