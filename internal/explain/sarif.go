package explain

import (
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"fullrestrict/internal/diagnostic"
)

// The parts of SARIF 2.1.0 that a report needs.
type (
	sarifLog struct {
		Schema  string     `json:"$schema"`
		Version string     `json:"version"`
		Runs    []sarifRun `json:"runs"`
	}
	sarifRun struct {
		Tool struct {
			Driver struct {
				Name    string      `json:"name"`
				Version string      `json:"version"`
				Rules   []sarifRule `json:"rules"`
			} `json:"driver"`
		} `json:"tool"`
		Invocations []sarifInvocation `json:"invocations"`
		ColumnKind  string            `json:"columnKind"`
		Results     []sarifResult     `json:"results"`
	}
	sarifRule struct {
		ID          string       `json:"id"`
		Description sarifMessage `json:"shortDescription"`
	}
	sarifInvocation struct {
		Successful    bool          `json:"executionSuccessful"`
		Notifications []sarifResult `json:"toolExecutionNotifications,omitempty"`
	}
	sarifResult struct {
		Rule      string          `json:"ruleId,omitempty"`
		Level     string          `json:"level"`
		Message   sarifMessage    `json:"message"`
		Locations []sarifLocation `json:"locations,omitempty"`
		Related   []sarifLocation `json:"relatedLocations,omitempty"`
	}
	sarifLocation struct {
		ID       int `json:"id,omitempty"`
		Physical struct {
			Artifact struct {
				URI string `json:"uri"`
			} `json:"artifactLocation"`
			Region struct {
				Line   int `json:"startLine"`
				Column int `json:"startColumn"`
			} `json:"region"`
		} `json:"physicalLocation"`
		Message sarifMessage `json:"message,omitzero"`
	}
	sarifMessage struct {
		Text string `json:"text"`
	}
)

// sarifText escapes what a viewer would take for a link or a placeholder.
func sarifText(text string) sarifMessage {
	return sarifMessage{strings.NewReplacer("](", `\](`, "{", "{{", "}", "}}").Replace(text)}
}

// SARIF returns the report's diagnostics as a SARIF 2.1.0 log from the given version of the tool.
func (r *Report) SARIF(version string, all bool) ([]byte, error) {
	run := sarifRun{ColumnKind: "unicodeCodePoints", Results: []sarifResult{}}
	run.Tool.Driver.Name, run.Tool.Driver.Version = "fullrestrict", version
	for _, rule := range rules {
		run.Tool.Driver.Rules = append(run.Tool.Driver.Rules, sarifRule{rule.id, sarifMessage{rule.meaning}})
	}
	invocation := sarifInvocation{Successful: len(r.Failures) == 0}
	for _, failure := range r.Failures {
		invocation.Notifications = append(invocation.Notifications, sarifResult{Level: "error", Message: sarifText(failure.File + ": " + failure.Error)})
	}
	run.Invocations = []sarifInvocation{invocation}
	for _, d := range r.diagnostics(all) {
		result := sarifResult{
			Rule: d.Rule, Level: "note", Message: sarifText(strings.Join(slices.Concat([]string{d.Message}, d.Help), ". Help: ") + "."),
			Locations: []sarifLocation{r.sarifLocation(d.Place)},
		}
		if d.Severity == diagnostic.Warning {
			result.Level = "warning"
		}
		for i, note := range d.Notes {
			if note.Place.Line > 0 {
				related := r.sarifLocation(note.Place)
				related.ID, related.Message = i+1, sarifText(note.Message)
				result.Related = append(result.Related, related)
			}
		}
		run.Results = append(run.Results, result)
	}
	return marshal(sarifLog{"https://json.schemastore.org/sarif-2.1.0.json", "2.1.0", []sarifRun{run}})
}

func (r *Report) sarifLocation(p diagnostic.Place) (l sarifLocation) {
	uri := url.URL{Path: p.File}
	if filepath.IsAbs(p.File) {
		uri.Scheme = "file"
	}
	line := r.sources.Line(p)
	before := strings.TrimPrefix(line[:min(max(p.Column-1, 0), len(line))], "\uFEFF")
	l.Physical.Artifact.URI = uri.String()
	l.Physical.Region.Line, l.Physical.Region.Column = p.Line, utf8.RuneCountInString(before)+1
	return l
}
