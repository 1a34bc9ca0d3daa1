package opt

// Stock LLVM carries the dialect's intrinsics through bitcode as calls of
// unknown functions. The two things that it has no syntax for become calls too:
//
//	load i32, ptr %p, ptr_provenance ptr %q    %g = call ptr @llvm.noalias.arg.guard.operand(ptr %p, ptr %q)
//	                                           load i32, ptr %g
//	ptr unknown_provenance                     call ptr @llvm.unknown.provenance()
//
// The guard means the same as the operand. Its suffix says that it stands for one.

import (
	"bytes"
	"fmt"
	"os/exec"
	"slices"
	"strings"

	"fullrestrict/internal/clang"
	"fullrestrict/ir"
)

const (
	operandGuard      = "llvm.noalias.arg.guard.operand"
	unknownProvenance = "llvm.unknown.provenance"
)

// isBitcode recognises plain bitcode, and the wrapper that Darwin puts around it.
func isBitcode(data string) bool {
	return strings.HasPrefix(data, "BC\xC0\xDE") || strings.HasPrefix(data, "\xDE\xC0\x17\x0B")
}

// Bitcode assembles the text of a module with the llvm-as of the user's clang.
func Bitcode(name string, text []byte) ([]byte, error) {
	m, err := ir.Parse(name, text)
	if err != nil {
		return nil, err
	}
	text, err = m.Rewrite(func(f *ir.Func) error {
		if !strings.Contains(f.Source(), "_provenance") {
			return nil
		}
		if err := f.Load(); err != nil {
			return err
		}
		encode(f)
		return nil
	})
	if err != nil {
		return nil, err
	}
	return llvm("llvm-as", name, text)
}

func encode(f *ir.Func) {
	m := f.Module
	for v := range f.Instrs() {
		for i, arg := range v.Args {
			if arg.IsUnknownProvenance() {
				entry := ir.Builder{Block: f.Entry(), Before: f.Entry().First()}
				v.SetArg(i, entry.Call(m.Declare(unknownProvenance, m.FuncOf(arg.Type, false), "nounwind")))
			}
		}
		if provenance := v.Provenance(); provenance != nil {
			addr := v.Addr()
			guard := m.Declare(operandGuard, m.FuncOf(addr.Type, false, addr.Type, provenance.Type), "nounwind")
			v.SetArg(v.AddrIndex(), ir.Before(v).Call(guard, addr, provenance))
			v.SetProvenance(nil)
		}
	}
}

func fromBitcode(name, data string) (*ir.Module, error) {
	text, err := llvm("llvm-dis", name, []byte(data))
	if err != nil {
		return nil, err
	}
	m, err := ir.Parse(name, text)
	if err != nil {
		return nil, err
	}
	standIns := slices.DeleteFunc(slices.Clone(m.Funcs), func(f *ir.Func) bool { return !named(f, operandGuard) && !named(f, unknownProvenance) })
	if len(standIns) == 0 {
		return m, nil
	}
	if err := Load(m); err != nil {
		return nil, err
	}
	kept := map[*ir.Func]bool{}
	for _, f := range m.Funcs {
		for v := range f.Instrs() {
			if !decode(v) {
				kept[v.CalledFunc()] = true
			}
		}
	}
	for _, f := range standIns {
		if !kept[f] {
			f.Remove()
		}
	}
	return ir.Parse(name, m.Bytes()) // so that faults are reported in the text that opt prints
}

func named(f *ir.Func, prefix string) bool { return f != nil && strings.HasPrefix(f.Name, prefix) }

// decode undoes [encode] for one call, and reports whether that call is gone.
func decode(v *ir.Value) bool {
	switch callee := v.CalledFunc(); {
	case named(callee, unknownProvenance) && v.Op == ir.OpCall && v.Type.IsPointer():
		v.Replace(callee.Module.Const(v.Type, "unknown_provenance"))
		return true
	case !named(callee, operandGuard) || v.Intrinsic() != ir.ArgGuard:
		return false
	}
	for _, use := range slices.Clone(v.Uses()) {
		if access := use.User; (access.Op == ir.OpLoad || access.Op == ir.OpStore) && int(use.Index) == access.AddrIndex() {
			access.SetArg(access.AddrIndex(), v.Args[0])
			access.SetProvenance(v.Args[1])
		}
	}
	if !v.Unused() { // some pass of LLVM's has found another use for it
		return false
	}
	v.Remove()
	return true
}

// llvm pipes data through an LLVM tool.
func llvm(tool, name string, data []byte) ([]byte, error) {
	c, err := clang.Find()
	if err != nil {
		return nil, fmt.Errorf("bitcode needs LLVM's %s: %w", tool, err)
	}
	path, err := c.Tool(tool)
	if err != nil {
		return nil, err
	}
	var stderr bytes.Buffer
	cmd := exec.Command(path, "-o", "-", "-")
	cmd.Stdin, cmd.Stderr = bytes.NewReader(data), &stderr
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("%s: %s of LLVM %d refuses it (%w):\n%s", name, tool, c.Major, err, bytes.TrimSpace(stderr.Bytes()))
	}
	return out, nil
}
