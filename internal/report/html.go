package report

import (
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"html"
	"io"
	"slices"
	"strings"

	"whorl.example/whorl/internal/result"
)

var (
	//go:embed page/body.html
	pageBody string
	//go:embed page/page.css
	pageCSS string
	//go:embed page/dom.js
	domScript string
	//go:embed page/timeline.js
	timelineScript string
	//go:embed page/source.js
	sourceScript string
	//go:embed page/chart.js
	chartScript string
	//go:embed page/run.js
	runScript string
	//go:embed page/main.js
	mainScript string
)

// mostPageSteps is the longest trace that a page steps through.
const mostPageSteps = 100_000

// A Page is a report as one HTML file that needs nothing else.
type Page struct {
	Report *result.Report
	// Sources are the model's files, the main one first.
	Sources []result.Source
	Defines []string
}

// pageData is what the script of a page reads.
type pageData struct {
	Report  result.Report   `json:"report"`
	Sources []result.Source `json:"sources"`
	Defines []string        `json:"defines"`
	Runs    []pageRun       `json:"runs"`
	Time    string          `json:"time"`
	// Colours is the number of classes that tell processes apart.
	Colours int `json:"colours"`
}

// A pageRun is a trace of the check at an index.
type pageRun struct {
	Check   int            `json:"check"`
	Extent  string         `json:"extent"`
	Trace   result.Trace   `json:"trace"`
	History result.History `json:"history"`
	// Charts has that of every step and, if there are any, that of the messages.
	Charts []*drawing `json:"charts"`
	// Omitted says why there are no steps and no charts.
	Omitted string `json:"omitted,omitempty"`
}

func newPageRun(index int, check result.Check) pageRun {
	run := pageRun{Check: index, Extent: extent(check.Trace), Trace: *check.Trace}
	if len(run.Trace.Steps) > mostPageSteps {
		run.Trace.Steps = nil
		run.Omitted = fmt.Sprintf("A page holds runs of up to %s steps. Save this one with --trace, and read it with whorl replay.", grouped(mostPageSteps))
		return run
	}
	run.History, run.Charts = check.Trace.History, []*drawing{newChart(check, nil, true).draw()}
	if hasMessages(check.Trace) {
		run.Charts = append(run.Charts, newChart(check, nil, false).draw())
	}
	return run
}

// Write writes the page. The model's text is there only as JSON, and the page's
// policy lets nothing run or load but its own script and style.
func (p Page) Write(w io.Writer) error {
	data := pageData{*p.Report, p.Sources, p.Defines, []pageRun{}, duration(p.Report.Seconds), laneColours}
	data.Report.Checks = slices.Clone(p.Report.Checks)
	for i, check := range p.Report.Checks {
		for _, trace := range check.Traces() {
			check.Trace = trace
			data.Runs = append(data.Runs, newPageRun(i, check))
		}
		data.Report.Checks[i].Trace, data.Report.Checks[i].More = nil, nil
	}
	style := chartCSS + pageCSS
	script := domScript + timelineScript + sourceScript + chartScript + runScript + mainScript
	_, err := fmt.Fprintf(w, `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src %s; script-src %s; base-uri 'none'; form-action 'none'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>%s: %s</title>
<style>%s</style>
%s<script type="application/json" id="data">`,
		allowed(style), allowed(script), html.EscapeString(escape(p.Sources[0].Name)), p.Report.Verdict(), style, pageBody)
	if err == nil {
		// The encoder spells out <, > and &, so nothing can end the element.
		err = json.NewEncoder(w).Encode(data)
	}
	if err == nil {
		_, err = fmt.Fprintf(w, "</script>\n<script type=\"module\">%s</script>\n</html>\n", script)
	}
	return err
}

// allowed names an inline element in a content security policy. Browsers hash it
// with LF line ends, whatever a checkout has given the files.
func allowed(text string) string {
	sum := sha256.Sum256([]byte(strings.ReplaceAll(text, "\r\n", "\n")))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}
