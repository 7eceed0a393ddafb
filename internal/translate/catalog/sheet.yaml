messages:
  'no rows to run; add at least one below the header':
    '没有可运行的行，请在表头下方至少添加一行'
  'more than the limit of 100,000 rows; split it into smaller files':
    '超过了 100,000 行的上限，请拆分成较小的文件'
  'more than the limit of 16,384 columns; remove those that are not needed':
    '超过了 16,384 列的上限，请删除不需要的列'
  'more than the limit of 6,000,000 cells; remove columns or split it into smaller files':
    '超过了 6,000,000 个单元格的上限，请删除部分列，或拆分成较小的文件'
  'row %d has several cells, but a list for one field has one column; choose no field, and name the fields in a header':
    '第{1}行有多个单元格，而指定字段时只读取一列；请不要指定字段，改在表头中写明字段名'
  'row %d has two columns named %q; rename one':
    '第{1}行有两列都叫{2}，请给其中一列改名'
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
  'the values beside the list are left out; an export to .xlsx keeps them':
    '列表以外的值已省略；导出为 .xlsx 可保留这些值'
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
  'no key names a field (%s); rename one':
    '没有哪个键是字段名（{1}），请修改键名'
  'no sheet is named %q; choose one of %q':
    '没有名为{1}的工作表，可选的有：{2}'
  'not a readable workbook (%w); open it and save it again as .xlsx':
    '无法读取工作簿（{1m}），请打开它并重新保存为 .xlsx'
  'a part is missing':
    '文件内容不完整'
  'the tool has no field %q: choose from %s':
    '工具没有字段{1}，可选的有：{2}'
  'the columns %q and %q are both the field %s: rename the one that is not input':
    '列{1}和列{2}都对应字段{3}：请给不作为输入的那一列改名'
  'the column %q could be %s or %s: give it the field''s exact name':
    '列{1}既可能是{2}，也可能是{3}：请把列名改成准确的字段名'
  'row %d looks like a total, and would run as a task; remove it':
    '第{1}行像是合计行，会被当作任务运行，请删除'
  'row %d looks like a footer, and would run as a task; remove it or, if it is a row to run, move it up':
    '第{1}行像是表尾说明，会被当作任务运行，请删除；如果它确实需要运行，请把它往上移'
  'row %d looks like a template''s hints; remove it or, if it is a row to run, move it down':
    '第{1}行像是模板的填写提示，请删除；如果它确实需要运行，请把它往下移'
  'row %d looks like a second header; keep one row of headings, with only the rows to run below it':
    '第{1}行像是另一个表头；请只保留一行表头，其下只放要运行的行'
  'row %d has no value in any field''s column; remove it, or fill it in':
    '第{1}行在所有字段列中都没有值，请删除或补全'
  'row %d has only the merged values of the row above, and would run the same task again; remove it, or unmerge the cells':
    '第{1}行只有与上一行合并的值，会重复运行同一个任务；请删除该行，或取消合并单元格'
  'row %d has a cell that is merged across several columns; remove the row if it is a note, or unmerge the cell':
    '第{1}行有跨多列合并的单元格；如果是说明文字请删除该行，否则请取消合并'
  'row %d is hidden, by a filter or by hand; choose whether to skip hidden rows or to run them':
    '第{1}行被筛选掉或被隐藏了，请选择跳过还是运行隐藏的行'
  'every row is hidden; show those that are to run':
    '所有行都被隐藏了，请取消隐藏要运行的行'
  'the choice for hidden rows must be skip or run':
    '隐藏行的处理方式只能是 skip 或 run'
  'row %d: the column %q holds the error %s; fix it or clear it':
    '第{1}行：列{2}是错误值{3}，请修正或清空'
  'row %d: the formula in the column %q has no saved result; open the file in Excel and save it':
    '第{1}行：列{2}的公式没有保存计算结果，请用 Excel 打开文件并保存一次'
  'row %d: the column %q holds a number of more than 15 digits, whose last digits Excel has dropped; format the column as text and enter it again':
    '第{1}行：列{2}的数字超过 15 位，Excel 已丢掉它的末几位；请把该列设为文本格式后重新输入'
  'row %d has more cells than the header, so its values may be in the wrong columns; put quotes around a value that holds a %q, or give every column a heading':
    '第{1}行的单元格比表头多，值可能已经错列；请给含有{2}的值加上双引号，或为每一列补上表头'
  'row %d: the comma in the column %q may mark thousands or decimals; write the number like 1299 or 1.299':
    '第{1}行：列{2}中的逗号既可能是千位分隔符，也可能是小数点；请写成 1299 或 1.299 这样的形式'
  'the column %q may be in another unit than the field %s: check its values, and give it the field''s exact name':
    '列{1}的单位可能与字段{2}不同：请核对数值，再把列名改成准确的字段名'
  'an HTML or XML page, and not a workbook; open it in Excel and save it as .xlsx':
    '这是 HTML 或 XML 网页，不是工作簿；请用 Excel 打开后另存为 .xlsx'
  'a JSON file, and not a list with one value a line; choose no field':
    '这是 JSON 文件，不是每行一个值的列表；请不要指定字段'
  'not one whole JSON array; close every bracket, and put commas between the rows but not after the last':
    '不是完整的 JSON 数组；请补全括号，并在行与行之间加逗号，最后一行之后不加'
  'row %d is not one whole JSON object; write one {...} a line, or an array of them':
    '第{1}行不是一个完整的 JSON 对象；请每行写一个 {...}，或写成由它们组成的数组'
  'several sheets have rows that could run; choose one of %q':
    '有多张工作表含有可运行的行，请选择其中一张：{1}'
  'more than the limit of 1,000 sheets or 50,000 parts; copy the sheet into a new workbook':
    '超过了 1,000 张工作表或 50,000 个部件的上限，请把工作表复制到新的工作簿'
  'more than the limit of 1,000,000 styles or 2,000 number formats; paste the values into a new workbook':
    '超过了 1,000,000 个样式或 2,000 个数字格式的上限，请把数值粘贴到新的工作簿'
  'its XML is broken or cut short':
    '其中的 XML 已损坏或不完整'
  'a cell is out of place, or refers to text that is missing':
    '有单元格位置错误，或引用的文本不存在'
  'more than the limit of 300,000 different times of day and formatted codes; save it as CSV UTF-8':
    '不同的时刻和带格式的编号超过了 300,000 个的上限，请另存为 CSV UTF-8'

terms:
  'no header': '没有表头'
  'the header': '表头'

unchanged:
  - 'unknown kind of cell %q'
