package main

import (
	"fmt"
	"slices"
	"strings"
)

// samples are one figure from each round.
type samples []float64

func sample(laps []lap, figure func(lap) float64) samples {
	var s samples
	for _, l := range laps {
		s = append(s, figure(l))
	}
	return s
}

func (s samples) median() float64 {
	sorted := slices.Sorted(slices.Values(s))
	return (sorted[(len(s)-1)/2] + sorted[len(s)/2]) / 2
}

func (s samples) format(decimals int) string {
	return fmt.Sprintf("%.[1]*[2]f (%.[1]*[3]f–%.[1]*[4]f)", decimals, s.median(), slices.Min(s), slices.Max(s))
}

// relativeTo is the ratio of the medians.
func (s samples) relativeTo(other samples) string {
	return fmt.Sprintf("%.2f×", s.median()/other.median())
}

// printHeader begins a Markdown table, ready for docs/performance.md.
func printHeader(columns ...string) {
	printRow(columns...)
	printRow(slices.Repeat([]string{"---"}, len(columns))...)
}

func printRow(cells ...string) {
	fmt.Printf("| %s |\n", strings.Join(cells, " | "))
}
