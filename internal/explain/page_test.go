package explain_test

import (
	"bytes"
	"context"
	"image/color"
	"image/png"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"fullrestrict/internal/clang/clangtest"
)

// browse opens a page in headless Chromium, and returns its DOM and a screenshot.
func browse(t *testing.T, page []byte) (dom string, screenshot []byte) {
	t.Helper()
	dir := t.TempDir()
	path, picture := filepath.Join(dir, "page.html"), filepath.Join(dir, "page.png")
	if err := os.WriteFile(path, page, 0o666); err != nil {
		t.Fatal(err)
	}
	args := strings.Fields(`--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
		--disable-component-update --disable-sync --window-size=1280,900 --dump-dom`)
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox")
	}
	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
	defer cancel()
	address := url.URL{Scheme: "file", Path: path}
	out, err := exec.CommandContext(ctx, "chromium", append(args, "--user-data-dir="+filepath.Join(dir, "profile"), "--screenshot="+picture, address.String())...).Output()
	if err == nil {
		screenshot, err = os.ReadFile(picture)
	}
	if err != nil {
		t.Fatalf("chromium: %v (make test installs what the tests need)", err)
	}
	return string(out), screenshot
}

func TestPage(t *testing.T) {
	t.Parallel()
	page, err := run(t, clangtest.Newest(t), "testdata/views.cpp").HTML()
	if err != nil {
		t.Fatal(err)
	}
	dom, screenshot := browse(t, page)
	for _, want := range []string{
		`<span class="restrict">__restrict</span>`, `class="finding restrict-partly-used"`, `class="finding loop-held-back"`,
		`<td class="apart"`, `<td class="may-alias" title="'x' and 'y' may be the same struct"`,
		"<h3>clang", "<h3>annotate", "<h3>convert", "<h3>lower", "ptr_provenance", "!alias.scope",
	} {
		if !strings.Contains(dom, want) {
			t.Errorf("the page lacks %s", want)
		}
	}
	for _, link := range regexp.MustCompile(`(?:href|src)="([^"]*)"|url\(|@import`).FindAllStringSubmatch(dom, -1) {
		if id, local := strings.CutPrefix(link[1], "#"); !local || !strings.Contains(dom, `id="`+id+`"`) {
			t.Errorf("%s leads out of the page", link[0])
		}
	}
	picture, err := png.Decode(bytes.NewReader(screenshot))
	if err != nil {
		t.Fatal(err)
	}
	painted := map[color.Color]int{}
	for y := range picture.Bounds().Dy() {
		for x := range picture.Bounds().Dx() {
			painted[color.RGBAModel.Convert(picture.At(x, y))]++
		}
	}
	for name, fill := range map[string]color.RGBA{"green": {0xda, 0xfb, 0xe1, 0xff}, "yellow": {0xff, 0xf8, 0xc5, 0xff}, "red": {0xff, 0xeb, 0xe9, 0xff}} {
		if painted[fill] < 1000 {
			t.Errorf("only %d pixels are %s", painted[fill], name)
		}
	}
}

func TestPageKeepsSourceAsText(t *testing.T) {
	t.Parallel()
	page, err := run(t, clangtest.Newest(t), awkward(t)).HTML()
	if err != nil {
		t.Fatal(err)
	}
	dom, _ := browse(t, page)
	markup := slices.ContainsFunc([]string{"<script", "<img"}, func(tag string) bool { return strings.Contains(dom, tag) })
	if markup || !strings.Contains(dom, "<title>fullrestrict explain<") || !strings.Contains(dom, "&lt;/code&gt;&lt;script&gt;") || !strings.Contains(dom, "é &lt;img src=x&gt;") {
		t.Error(dom[strings.Index(dom, "<body"):])
	}
}
