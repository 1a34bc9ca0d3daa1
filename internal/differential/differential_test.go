package differential

import (
	"testing"

	"fullrestrict/internal/harness"
)

func TestCsmith(t *testing.T) {
	toolchain, err := harness.Under("", false)
	if err != nil {
		t.Fatal(err)
	}
	result, err := Comparison{toolchain, []string{harness.Newest}}.Csmith(0)
	if err != nil || len(result.Findings) > 0 || result.Counts["programs that agree"] < CsmithBatchSize/2 {
		t.Errorf("got %v, %v", result.Counts, err)
	}
	for _, f := range result.Findings {
		t.Errorf("%s: %s", f.Name, f.Summary)
	}
}
