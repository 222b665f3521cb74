package lsp_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"testing"
	"time"

	"github.com/sourcegraph/jsonrpc2"

	"whorl.example/whorl/internal/lsp"
)

// The client has its own types, so that it checks the names on the wire.
type (
	object   = map[string]any
	position struct{ Line, Character int }
	span     struct{ Start, End position }
	location struct {
		URI   string
		Range span
	}
	publication struct {
		URI         string
		Version     int
		Diagnostics []struct {
			Range              span
			Severity           int
			Code, Message      string
			RelatedInformation []struct{ Location location }
		}
	}
)

func (s span) String() string {
	return fmt.Sprintf("%d:%d-%d:%d", s.Start.Line, s.Start.Character, s.End.Line, s.End.Character)
}

func (l location) String() string { return path.Base(l.URI) + ":" + l.Range.String() }

// A client is an editor with a server of its own, and a folder.
type client struct {
	*testing.T
	conn      *jsonrpc2.Conn
	folder    string
	version   int
	published chan publication
	ended     chan error
}

func connect(t *testing.T) *client {
	c := &client{T: t, folder: filepath.Join(t.TempDir(), "my modèles"), published: make(chan publication, 1000), ended: make(chan error, 1)}
	near, far := net.Pipe()
	go func() { c.ended <- lsp.Serve(context.Background(), far, far) }()
	c.conn = jsonrpc2.NewConn(t.Context(), jsonrpc2.NewBufferedStream(near, jsonrpc2.VSCodeObjectCodec{}), c)
	return c
}

func start(t *testing.T, defines ...string) *client {
	c := connect(t)
	c.call("initialize", object{
		"initializationOptions": object{"defines": defines},
		"capabilities": object{"textDocument": object{
			"hover":          object{"contentFormat": []string{"markdown"}},
			"documentSymbol": object{"hierarchicalDocumentSymbolSupport": true},
		}},
	}, nil)
	c.notify("initialized", object{})
	return c
}

func (c *client) Handle(_ context.Context, _ *jsonrpc2.Conn, request *jsonrpc2.Request) {
	var p publication
	if request.Method == "textDocument/publishDiagnostics" && json.Unmarshal(*request.Params, &p) == nil {
		c.published <- p
	}
}

func (c *client) must(err error) {
	c.Helper()
	if err != nil {
		c.Fatal(err)
	}
}

func (c *client) want(got any, want string) {
	c.Helper()
	if text := fmt.Sprint(got); text != want {
		c.Errorf("got  %s\nwant %s", text, want)
	}
}

func (c *client) call(method string, params, result any) {
	c.Helper()
	c.must(c.conn.Call(c.Context(), method, params, result))
}

func (c *client) notify(method string, params any) {
	c.Helper()
	c.must(c.conn.Notify(c.Context(), method, params))
}

func (c *client) uri(name string) string {
	return (&url.URL{Scheme: "file", Path: filepath.ToSlash(filepath.Join(c.folder, name))}).String()
}

func (c *client) save(name, text string) {
	c.must(os.MkdirAll(c.folder, 0o755))
	c.must(os.WriteFile(filepath.Join(c.folder, name), []byte(text), 0o644))
}

func (c *client) open(name, text string) {
	c.version++
	c.notify("textDocument/didOpen", object{"textDocument": object{"uri": c.uri(name), "version": c.version, "text": text}})
}

func (c *client) change(name string, change object) {
	c.version++
	c.notify("textDocument/didChange", object{"textDocument": object{"uri": c.uri(name), "version": c.version}, "contentChanges": []object{change}})
}

// await waits until the diagnostics of a document read as want.
func (c *client) await(name string, want ...string) {
	c.Helper()
	var got []string
	for deadline := time.After(20 * time.Second); ; {
		select {
		case <-deadline:
			c.Fatalf("%s has %q, want %q", name, got, want)
		case p := <-c.published:
			if p.URI != c.uri(name) || p.Diagnostics == nil {
				continue
			}
			got = nil
			for _, d := range p.Diagnostics {
				got = append(got, fmt.Sprintf("%v %d %s %s %v", d.Range, d.Severity, d.Code, d.Message, d.RelatedInformation))
			}
			if fmt.Sprint(got) == fmt.Sprint(want) {
				return
			}
		}
	}
}

func (c *client) ask(method, name string, line, character int, result any) {
	c.Helper()
	c.call("textDocument/"+method, object{
		"textDocument": object{"uri": c.uri(name)}, "position": object{"line": line, "character": character},
		"context": object{"includeDeclaration": true},
	}, result)
}

func (c *client) places(method, name string, line, character int) (places []location) {
	c.Helper()
	c.ask(method, name, line, character, &places)
	return places
}
