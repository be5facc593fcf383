package web

import (
	"context"
	"html/template"
	"slices"

	"github.com/symhist/symhist/cmd/internal/render"
	"github.com/symhist/symhist/history"
)

// maxChartSeries is the number of symbols that are distinguishable in one chart.
const maxChartSeries = 8

// releasesSection is a chart and its table.
type releasesSection struct {
	// Series has the releases of each matching symbol. OmittedTags describes the tags that it excludes.
	Series             [][]history.Release
	OmittedTags        string
	Chart, NarrowChart template.HTML
	// HasTooManySeries indicates that more than maxChartSeries symbols match. Series is then empty.
	HasTooManySeries bool
	Rows             section[releaseRow]
}

// releaseRow is one release, with its count of each symbol.
type releaseRow struct {
	Counts []history.Release
	// PreviousRef is the preceding release, if any.
	PreviousRef string
}

// loadReleases summarizes the releases like the command line. It matches by name only, which the index can count.
func (r *request) loadReleases(ctx context.Context, p *symbolPage) error {
	q := history.ReleasesQuery{Selection: r.buildSelection(p), Tags: r.getParamList("tags")}
	q.Of = ""
	var releases []history.Release
	symbolCount := 0
	err := r.visitRecords(p.View.repo().Releases(ctx, q), func(release history.Release) error {
		if symbolCount == 0 || release.Symbol != releases[len(releases)-1].Symbol {
			symbolCount++
		}
		if symbolCount > maxChartSeries {
			p.Releases.HasTooManySeries = true
			return errStopVisiting
		}
		releases = append(releases, release)
		return nil
	})
	if err == nil && !p.Releases.HasTooManySeries {
		p.Releases.setReleases(releases)
	}
	return err
}

func (s *releasesSection) setReleases(releases []history.Release) {
	s.Series = render.GroupBySymbol(render.SelectReleases(releases))
	s.OmittedTags = render.FormatOmittedTags(releases)
	if len(s.Series) == 0 {
		return
	}
	// Both functions escape their text.
	s.Chart = template.HTML(render.DrawChart(s.Series))
	s.NarrowChart = template.HTML(render.DrawNarrowChart(s.Series))
	for n := range slices.Backward(s.Series[0]) {
		var row releaseRow
		for _, series := range s.Series {
			row.Counts = append(row.Counts, series[n])
		}
		if n > 0 {
			row.PreviousRef = s.Series[0][n-1].Ref
		}
		s.Rows.addRecord(row)
	}
}
