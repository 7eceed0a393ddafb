package sheet

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/feedwright/feedwright/internal/kit/language"
)

// Wording is how an export speaks to people. JSON Lines is for programs, and ignores it.
type Wording struct {
	Language language.Language
	// Schema is the JSON Schema of the data. Its titles become headings.
	Schema []byte
	// Explain, if set, puts an error or a warning into the language.
	Explain func(message string) string
}

var chineseWords = map[string]string{
	"status": "运行状态", "message": "运行消息", "error": "错误原因",
	"files": "文件", "links": "链接", "warnings": "警告", "taskId": "任务编号", "row": "行号",
	resultsSheet: "结果", summarySheet: "汇总",
	"pending": "未运行", "active": "运行中", "succeeded": "成功", "failed": "失败", "cancelled": "已取消",
}

// word translates one of the export's own words.
func (w Wording) word(english string) string {
	if w.Language != language.Chinese {
		return english
	}
	return cmp.Or(chineseWords[english], english)
}

func (w Wording) explain(message string) string {
	if w.Explain == nil || message == "" {
		return message
	}
	return w.Explain(message)
}

// schemaPart is the part of a JSON Schema that describes one value.
type schemaPart struct{ root, part gjson.Result }

func schemaOf(schema []byte) schemaPart {
	root := gjson.ParseBytes(schema)
	return schemaPart{root, root}
}

// keyword looks in the part, and then in the definition to which it refers.
func (s schemaPart) keyword(name string) schemaPart {
	found := s.part.Get(name)
	if pointer, local := strings.CutPrefix(s.part.Get(gjson.Escape("$ref")).Str, "#/"); local && !found.Exists() {
		definition := s.root
		for step := range strings.SplitSeq(pointer, "/") {
			definition = definition.Get(gjson.Escape(step))
		}
		found = definition.Get(name)
	}
	return schemaPart{s.root, found}
}

// at returns the part for the value at a path, and its heading: each key's title, or else the key.
func (s schemaPart) at(path []string) (part schemaPart, heading string) {
	titles := make([]string, len(path))
	for i, name := range path {
		s.part = s.keyword("properties").part.Get(gjson.Escape(name))
		titles[i] = cmp.Or(trim(s.keyword("title").part.Str), name)
	}
	return s, cmp.Or(strings.Join(titles, "."), "data")
}
