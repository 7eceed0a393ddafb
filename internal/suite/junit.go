package suite

import (
	"encoding/xml"
	"fmt"
	"io"
	"path"
	"path/filepath"
	"strings"
)

type junitCounts struct {
	Tests    int     `xml:"tests,attr"`
	Failures int     `xml:"failures,attr"`
	Errors   int     `xml:"errors,attr"`
	Skipped  int     `xml:"skipped,attr"`
	Time     float64 `xml:"time,attr"`
}

type junitReport struct {
	XMLName xml.Name `xml:"testsuites"`
	junitCounts
	Suites []*junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	Name      string `xml:"name,attr"`
	Timestamp string `xml:"timestamp,attr"`
	junitCounts
	Cases []junitCase `xml:"testcase"`
}

type junitCase struct {
	Name      string        `xml:"name,attr"`
	ClassName string        `xml:"classname,attr"`
	File      string        `xml:"file,attr"`
	Line      int           `xml:"line,attr"`
	Time      float64       `xml:"time,attr"`
	Failure   *junitProblem `xml:"failure"`
	Error     *junitProblem `xml:"error"`
	Skipped   *junitProblem `xml:"skipped"`
	// Flaky is as Maven's Surefire writes it, which is what CI servers read.
	Flaky  *junitProblem `xml:"flakyFailure"`
	Output string        `xml:"system-out,omitempty"`
}

type junitProblem struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// WriteJUnit writes the report as JUnit XML, with a broken case as an error.
func (r *Report) WriteJUnit(w io.Writer) error {
	all := junitReport{junitCounts: junitCounts{len(r.Cases), r.Counts[Failed], r.Counts[Broken], r.Counts[Skipped], seconds(r.DurationMs)}}
	for _, results := range r.byFile() {
		s := &junitSuite{Name: filepath.ToSlash(results[0].File), Timestamp: r.StartedAt.UTC().Format("2006-01-02T15:04:05")}
		var took int64
		for _, result := range results {
			s.add(result)
			took += result.DurationMs
		}
		s.Tests, s.Time = len(results), seconds(took)
		all.Suites = append(all.Suites, s)
	}
	text, err := xml.MarshalIndent(all, "", "  ")
	if err == nil {
		_, err = fmt.Fprintf(w, "%s%s\n", xml.Header, text)
	}
	return err
}

func (s *junitSuite) add(result Result) {
	c := junitCase{Name: result.Name, ClassName: className(s.Name), File: s.Name, Line: result.Line, Time: seconds(result.DurationMs)}
	attempt := result.Explanation()
	var text, output strings.Builder
	problem := &junitProblem{Message: result.SkipReason}
	for i, d := range attempt.Differences {
		if i == 0 {
			problem.Message = fmt.Sprintf("%s: expected %s, got %s", d.What, d.Expected, d.Actual)
		}
		fmt.Fprintf(&text, "%s\n  expected  %s\n  got       %s\n", d.What, d.Expected, d.Actual)
	}
	if attempt.ThrownAt != "" {
		fmt.Fprintf(&text, "thrown at %s\n", attempt.ThrownAt)
	}
	for _, step := range attempt.Steps {
		fmt.Fprintf(&output, "%6d ms  %-7s %s\n", step.AtMs, step.Kind, step.Text)
	}
	problem.Text, c.Output = text.String(), output.String()
	switch result.Verdict {
	case Failed:
		c.Failure, s.Failures = problem, s.Failures+1
	case Broken:
		c.Error, s.Errors = problem, s.Errors+1
	case Skipped:
		c.Skipped, s.Skipped = problem, s.Skipped+1
	case Flaky:
		c.Flaky = problem
	case Passed:
	}
	s.Cases = append(s.Cases, c)
}

// className writes a suite's path as Java names a class, because Jenkins shows what follows the last dot
// as the class and the rest as its package.
func className(file string) string {
	file = path.Clean(file)
	name := suiteSuffix.ReplaceAllString(file, "")
	if name == file || name == "" || strings.HasSuffix(name, "/") {
		name = strings.TrimSuffix(file, path.Ext(file))
	}
	var parts []string
	for part := range strings.SplitSeq(name, "/") {
		if part != "" && part != ".." {
			parts = append(parts, strings.ReplaceAll(part, ".", "_"))
		}
	}
	return strings.Join(parts, ".")
}

func (r *Report) byFile() (files [][]Result) {
	for i, result := range r.Cases {
		if i == 0 || result.File != r.Cases[i-1].File {
			files = append(files, nil)
		}
		files[len(files)-1] = append(files[len(files)-1], result)
	}
	return files
}

func seconds(ms int64) float64 { return float64(ms) / 1000 }
