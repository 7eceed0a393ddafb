package changes

import (
	"encoding/json"
	"maps"
	"slices"
)

// MaxNumbers is how many of a run's numbers are kept for charts.
const MaxNumbers = 5000

// Number is a numeric field of a row or a record, which are named as in a [Change].
type Number struct {
	Key   string  `json:"key"`
	Field string  `json:"field"`
	Value float64 `json:"value"`
}

// Numbers lists a run's first numeric fields. It leaves out records without a key, which cannot be followed over time.
func (r Rules) Numbers(run []Result) (numbers []Number, err error) {
	r.Ignore = nil // a field that is worth no message may be worth a chart
	for _, result := range run {
		if len(result.Data) == 0 || len(numbers) == MaxNumbers {
			continue
		}
		value, err := r.Decode(result.Data)
		if err != nil {
			return nil, err
		}
		numbers = r.appendNumbers(numbers, result.Label, "", value)
	}
	return numbers, nil
}

func (r Rules) appendNumbers(numbers []Number, key, field string, value any) []Number {
	if len(numbers) == MaxNumbers {
		return numbers
	}
	switch value := value.(type) {
	case json.Number:
		if n, err := value.Float64(); err == nil && (r.Key == "" || field != r.Key) {
			numbers = append(numbers, Number{key, field, n})
		}
	case map[string]any:
		for _, name := range slices.Sorted(maps.Keys(value)) {
			numbers = r.appendNumbers(numbers, key, join(field, ".", name), value[name])
		}
	case []any:
		for _, item := range value {
			if own := r.keyOf(item); own != "" {
				numbers = r.appendNumbers(numbers, join(key, " / ", own), "", item)
			}
		}
	}
	return numbers
}
