package sheet

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

const (
	// maxDepth is how deep data is flattened; what lies below stays JSON.
	maxDepth = 8
	// maxLists is how many lists get a sheet; further ones stay JSON.
	maxLists = 50
)

// group orders the columns of an export.
type group int

const (
	userGroup group = iota
	outcomeGroup
	dataGroup
	extraGroup
)

// key identifies a column. Names cannot: {"a.b":1} and {"a":{"b":1}} are both "a.b".
type key struct {
	group group
	id    string
}

// value is a cell that knows its column.
type value struct {
	key
	name string
	cell Cell
	// path leads to it in the data.
	path []string
}

type column struct {
	key
	name  string
	width int
	path  []string
}

// grid is the columns of one sheet.
type grid struct {
	columns []column
	index   map[key]int
}

// list is an array of records in a row's data.
type list struct {
	key
	path  []string
	items gjson.Result
}

// layout is what a first pass over the records learns.
type layout struct {
	Wording
	schema    schemaPart
	header    []string
	main      *grid
	hasSheets bool
	lists     []list // without items, in the order first seen
	listGrids map[key]*grid
	losses    losses
	// onlyData is set if the records are the items of one result's list. summary has that result's other values.
	onlyData    bool
	summary     []value
	summaryGrid *grid
}

func newLayout(format Format, header []string, wording Wording) *layout {
	if format == JSONLines {
		wording = Wording{}
	}
	return &layout{
		Wording: wording, schema: schemaOf(wording.Schema), header: header, hasSheets: format == XLSX,
		main: &grid{index: map[key]int{}}, listGrids: map[key]*grid{},
	}
}

func (l *layout) survey(records iter.Seq2[Record, error]) error {
	always, _ := l.split(Record{})
	l.main.learn(always)
	for record, err := range records {
		if err != nil {
			return err
		}
		values, lists := l.split(record)
		l.main.learn(values)
		for _, list := range lists {
			for _, item := range list.items.ForEach {
				l.listGrids[list.key].learn(l.itemValues(record, item))
			}
		}
	}
	l.main.settle(l.schema)
	for _, list := range l.lists {
		schema, _ := l.schema.at(list.path)
		l.listGrids[list.key].settle(schema.keyword("items"))
	}
	return nil
}

// split gives a record's values for the main sheet, and the lists that have sheets of their own.
func (l *layout) split(r Record) (values []value, lists []list) {
	for i := range l.header {
		values = append(values, l.userValue(r, i))
	}
	failure := r.ErrorCode + l.explain(r.Error)
	if r.ErrorCode != "" && r.Error != "" {
		failure = r.ErrorCode + ": " + l.explain(r.Error)
	}
	if !l.onlyData {
		values = append(values,
			l.textValue(outcomeGroup, "status", l.word(r.Status)), l.textValue(outcomeGroup, "message", r.Message), l.textValue(outcomeGroup, "error", failure))
	}
	if data := gjson.ParseBytes(r.Data); data.Type != gjson.Null && data.Raw != "{}" {
		flatten(data, nil, func(v value, source gjson.Result) {
			if count := countRecords(source); count > 0 && l.giveSheet(v) {
				lists = append(lists, list{v.key, v.path, source})
				v.cell = Cell{strconv.Itoa(count), Number}
			}
			values = append(values, v)
		})
	}
	for _, v := range []value{
		l.textValue(extraGroup, "files", strings.Join(r.Files, "\n")),
		l.textValue(extraGroup, "links", strings.Join(r.Links, "\n")),
		l.textValue(extraGroup, "warnings", l.explain(strings.Join(r.Warnings, "\n"))),
		l.textValue(extraGroup, "taskId", r.TaskID),
	} {
		if v.cell.Text != "" {
			values = append(values, v)
		}
	}
	return values, lists
}

// giveSheet says whether a list has a sheet, giving it one while there is room.
func (l *layout) giveSheet(v value) bool {
	if l.hasSheets && l.listGrids[v.key] == nil && len(l.lists) < maxLists {
		l.lists = append(l.lists, list{key: v.key, path: clonePath(v.path)})
		l.listGrids[v.key] = &grid{index: map[key]int{}}
	}
	return l.listGrids[v.key] != nil
}

// itemValues gives one row of a list's sheet: the number and first cell of the row it came from, then the item.
func (l *layout) itemValues(r Record, item gjson.Result) []value {
	values := []value{{key: key{outcomeGroup, "row"}, name: l.word("row"), cell: Cell{strconv.Itoa(r.Number), Number}}}
	if len(l.header) > 0 {
		first := l.userValue(r, 0)
		first.group = outcomeGroup
		values = append(values, first)
	}
	flatten(item, nil, func(v value, _ gjson.Result) { values = append(values, v) })
	return values
}

func (l *layout) userValue(r Record, i int) value {
	v := value{key: key{userGroup, strconv.Itoa(i)}, name: l.header[i]}
	if i < len(r.Cells) {
		v.cell = r.Cells[i]
	}
	return v
}

func (l *layout) textValue(g group, name, text string) value {
	return value{key: key{g, name}, name: l.word(name), cell: Cell{Text: text}}
}

func dataValue(path []string, cell Cell) value {
	return value{key: key{dataGroup, fmt.Sprintf("%q", path)}, cell: cell, path: slices.Clone(path)}
}

// clonePath copies the keys too, or each would keep its row's whole data alive.
func clonePath(path []string) []string {
	clone := make([]string, len(path))
	for i, name := range path {
		clone[i] = strings.Clone(name)
	}
	return clone
}

// place puts values under their columns.
func (l *layout) place(g *grid, values []value, row int) []Cell {
	cells := make([]Cell, len(g.columns))
	for _, v := range values {
		if i, ok := g.index[v.key]; ok {
			cells[i] = v.cell
		} else {
			l.losses.add("values that arrived during the export have no column; export again", row)
		}
	}
	return cells
}

// flatten visits the leaves of data in the order written.
func flatten(data gjson.Result, path []string, visit func(value, gjson.Result)) {
	isLeaf := true
	if data.IsObject() && len(path) < maxDepth {
		for name, member := range data.ForEach {
			isLeaf = false
			flatten(member, append(path, name.Str), visit)
		}
	}
	if isLeaf {
		visit(dataValue(path, cellOf(data)), data)
	}
}

// countRecords is the length of an array of objects, and 0 for anything else.
func countRecords(data gjson.Result) (count int) {
	if !data.IsArray() {
		return 0
	}
	for _, item := range data.ForEach {
		if !item.IsObject() {
			return 0
		}
		count++
	}
	return count
}

func (g *grid) learn(values []value) {
	for _, v := range values {
		i, known := g.index[v.key]
		if !known {
			i = len(g.columns)
			g.index[v.key], g.columns = i, append(g.columns, column{key: v.key, name: v.name, path: clonePath(v.path)})
		}
		g.columns[i].width = max(g.columns[i].width, textWidth(v.cell.Text))
	}
}

// settle orders the columns, and gives each of ours a name that no other has.
func (g *grid) settle(schema schemaPart) {
	slices.SortStableFunc(g.columns, func(a, b column) int { return cmp.Compare(a.group, b.group) })
	taken := names{}
	for i := range g.columns {
		c := &g.columns[i]
		if c.group == dataGroup {
			_, c.name = schema.at(c.path)
		}
		if c.group == dataGroup && taken.has(c.name) {
			c.name = "data." + c.name
		}
		if name := taken.claim(c.name); c.group != userGroup {
			c.name = name
		}
		g.index[c.key] = i
	}
}

// names counts the uses of each name, in any letter case.
type names map[string]int

func (n names) has(name string) bool { return n[strings.ToLower(trim(name))] > 0 }

// claim returns name or, if that is taken, "name (2)" and so on.
func (n names) claim(name string) string {
	free, base := name, strings.ToLower(trim(name))
	for n.has(free) {
		n[base]++
		free = fmt.Sprintf("%s (%d)", name, n[base])
	}
	n[strings.ToLower(trim(free))] = 1
	return free
}

// losses counts what did not fit, by cause.
type losses []loss

type loss struct {
	cause           string
	firstRow, count int
}

func (l *losses) add(cause string, row int) {
	i := slices.IndexFunc(*l, func(known loss) bool { return known.cause == cause })
	if i < 0 {
		i, *l = len(*l), append(*l, loss{cause: cause, firstRow: row})
	}
	(*l)[i].count++
}

func (l *losses) notes() (notes []string) {
	for _, loss := range *l {
		where := "the header"
		if loss.firstRow > 0 {
			where = fmt.Sprintf("row %d", loss.firstRow)
		}
		if loss.count > 1 {
			where += fmt.Sprintf(" and %d more", loss.count-1)
		}
		notes = append(notes, where+": "+loss.cause)
	}
	return notes
}
