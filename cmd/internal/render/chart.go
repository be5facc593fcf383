package render

import (
	"fmt"
	"html"
	"strings"

	"github.com/symhist/symhist/history"
)

// The chart layout, in pixels. From top to bottom: the plot, the release labels and the legend.
const (
	rightMargin  = 16
	bottomMargin = 10

	plotLeft   = 56.0 // leaves space for the count labels
	plotTop    = 16.0
	plotHeight = 190.0

	countLabelMargin   = 8 // from a count label to the plot
	countLabelOffset   = 4 // from a grid line to its label's baseline, which centers the digits
	releaseLabelOffset = 18

	legendTop          = 252 // the baseline of its first row
	legendRowHeight    = 18
	legendSwatchOffset = 9  // from the baseline to the top of a color swatch
	legendTextIndent   = 16 // from the left edge of the swatch
)

// Limits that keep the chart legible.
const (
	maxGridSteps      = 5
	maxTooltipSymbols = 8
)

// chartSize is the width of a chart, and the number of legend columns and release labels that fit in it.
type chartSize struct {
	width, legendColumns, releaseLabels int
}

var (
	wideChart   = chartSize{width: 960, legendColumns: 4, releaseLabels: 8}
	narrowChart = chartSize{width: 360, legendColumns: 1, releaseLabels: 2}
)

func (s chartSize) getPlotRight() float64 { return float64(s.width - rightMargin) }
func (s chartSize) getPlotWidth() float64 { return s.getPlotRight() - plotLeft }

// chartForeground is a gray that is legible on light and dark backgrounds.
const chartForeground = "#808892"

var seriesColors = []string{"#3b82f6", "#e8833a", "#2ea44f", "#d1495b", "#9b6dd7", "#17a2b8"}

// chart builds an SVG image. Each release is a column of the plot, and each symbol a step line.
type chart struct {
	svg          strings.Builder
	size         chartSize
	symbols      [][]history.Release
	releaseCount int
	// gridStep is the count between two grid lines, and topCount the count at the top line.
	gridStep, topCount int
}

// DrawChart returns a self-contained SVG image of each symbol's count per release.
func DrawChart(symbols [][]history.Release) string { return drawChart(symbols, 0, wideChart) }

// DrawNarrowChart is DrawChart for a phone-width screen.
func DrawNarrowChart(symbols [][]history.Release) string { return drawChart(symbols, 0, narrowChart) }

// drawChart adds a final legend entry for omittedCount, the number of symbols not drawn, if it is nonzero.
func drawChart(symbols [][]history.Release, omittedCount int, size chartSize) string {
	c := &chart{symbols: symbols, size: size}
	maxCount := 1
	for _, series := range symbols {
		maxCount = max(maxCount, findMaxCount(series))
		c.releaseCount = len(series)
	}
	c.gridStep = computeGridStep(maxCount)
	c.topCount = divideUp(maxCount, c.gridStep) * c.gridStep

	c.drawHeader(len(symbols) + min(omittedCount, 1))
	c.drawGrid()
	for n, series := range symbols {
		color := seriesColors[n%len(seriesColors)]
		c.drawSeries(series, color)
		c.drawLegendEntry(n, series[0].Symbol, color)
	}
	if omittedCount > 0 {
		c.drawLegendEntry(len(symbols), "and "+FormatNumber(omittedCount)+" more, not drawn", "none")
	}
	for release := range c.releaseCount {
		c.drawColumn(release)
	}
	c.printf("</svg>\n")
	return c.svg.String()
}

// computeGridStep returns the smallest of 1, 2, 5, 10, 20, 50... that reaches maxCount within maxGridSteps.
func computeGridStep(maxCount int) int {
	for power := 1; ; power *= 10 {
		for _, factor := range []int{1, 2, 5} {
			if step := factor * power; maxCount <= maxGridSteps*step {
				return step
			}
		}
	}
}

func (c *chart) printf(format string, args ...any) { fmt.Fprintf(&c.svg, format, args...) }

// computeX returns the left edge of the column of release. Add 0.5 to release for its center.
func (c *chart) computeX(release float64) float64 {
	return plotLeft + c.size.getPlotWidth()*release/float64(max(1, c.releaseCount))
}

func (c *chart) computeY(count int) float64 {
	return plotTop + plotHeight*float64(c.topCount-count)/float64(c.topCount)
}

func (c *chart) drawHeader(legendEntries int) {
	lastLegendRow := (legendEntries - 1) / c.size.legendColumns
	height := legendTop + legendRowHeight*lastLegendRow + bottomMargin
	c.printf(`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %d %d"`, c.size.width, height)
	c.printf(` width="%d" height="%d" role="img"`, c.size.width, height)
	c.printf(` font-family="system-ui, sans-serif" font-size="12" fill="%s">`+"\n", chartForeground)
	c.printf("<title>Occurrences in each release</title>\n")
}

func (c *chart) drawGrid() {
	right := c.size.getPlotRight()
	for count := 0; count <= c.topCount; count += c.gridStep {
		y := c.computeY(count)
		c.printf(`<path d="M%.0f %.1fH%.0f" stroke="%s" stroke-opacity=".25"/>`, plotLeft, y, right, chartForeground)
		c.printf(`<text x="%.0f" y="%.1f" text-anchor="end">%s</text>`+"\n",
			plotLeft-countLabelMargin, y+countLabelOffset, FormatNumber(count))
	}
}

// drawSeries draws a symbol's line, and fills the area under it.
func (c *chart) drawSeries(series []history.Release, color string) {
	// In a path, M moves to a point, V and H draw vertically and horizontally, and Z goes back to the start.
	var line strings.Builder
	fmt.Fprintf(&line, "M%.0f %.1f", plotLeft, c.computeY(series[0].Count))
	for n, r := range series {
		fmt.Fprintf(&line, "V%.1fH%.1f", c.computeY(r.Count), c.computeX(float64(n+1)))
	}
	c.printf(`<path d="%sV%.1fH%.0fZ" fill="%s" fill-opacity=".1"/>`+"\n", &line, c.computeY(0), plotLeft, color)
	c.printf(`<path d="%s" fill="none" stroke="%s" stroke-width="2" stroke-linejoin="round"/>`+"\n", &line, color)
}

func (c *chart) drawLegendEntry(n int, symbol, color string) {
	row, column := n/c.size.legendColumns, n%c.size.legendColumns
	left := plotLeft + float64(column)*c.size.getPlotWidth()/float64(c.size.legendColumns)
	baseline := legendTop + legendRowHeight*row
	top := baseline - legendSwatchOffset
	c.printf(`<rect x="%.0f" y="%d" width="10" height="10" rx="2" fill="%s"/>`, left, top, color)
	c.printf(`<text x="%.0f" y="%d">%s</text>`+"\n", left+legendTextIndent, baseline, escapeSVG(symbol))
}

// drawColumn draws a transparent rectangle with a tooltip of the release's counts and, for some releases, a label.
func (c *chart) drawColumn(release int) {
	name := c.symbols[0][release].Ref
	tooltip := name
	for _, series := range c.symbols[:min(len(c.symbols), maxTooltipSymbols)] {
		tooltip += fmt.Sprintf(" · %s: %d", series[release].Symbol, series[release].Count)
	}
	left := c.computeX(float64(release))
	width := c.computeX(1) - c.computeX(0)
	c.printf(`<rect x="%.1f" y="%.0f" width="%.2f" height="%.0f" fill-opacity="0">`, left, plotTop, width, plotHeight)
	c.printf("<title>%s</title></rect>\n", escapeSVG(tooltip))

	// The releases are divided into groups, and the middle release of each group is labeled.
	groupSize := divideUp(c.releaseCount, c.size.releaseLabels)
	if release%groupSize == groupSize/2 {
		middle := c.computeX(float64(release) + 0.5)
		baseline := c.computeY(0) + releaseLabelOffset
		c.printf(`<text x="%.1f" y="%.0f" text-anchor="middle">%s</text>`+"\n", middle, baseline, escapeSVG(name))
	}
}

// invalidXMLRemover removes the two non-control characters that XML cannot contain, even escaped.
var invalidXMLRemover = strings.NewReplacer("\ufffe", "", "\uffff", "")

func escapeSVG(text string) string {
	return html.EscapeString(invalidXMLRemover.Replace(Sanitize(text)))
}
