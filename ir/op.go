package ir

// An Op says what a [Value] is. The comments give the printed form, and say
// which fields of the Value hold which part of it.
type Op uint8

// The kinds of value.
const (
	OpInvalid Op = iota

	OpParam    // a parameter; Text holds its attributes
	OpGlobal   // @name; see Global
	OpInt      // 42, true; Int holds it, sign-extended
	OpNull     // null
	OpUndef    // undef
	OpPoison   // poison
	OpZero     // zeroinitializer
	OpConst    // any other constant, as Text; a vector's lanes are its Args
	OpAsm      // asm "code", "constraints", as Text; only ever a callee
	OpMetadata // !0 or !"text" as an operand; see Node
	OpArgList  // !DIArgList(Args...), an operand of a debug record

	OpRet         // ret Args[0], or ret void
	OpBr          // br Targets[0], or br Args[0], Targets[0], Targets[1]
	OpSwitch      // switch Args[0], Targets[0] [Args[i], Targets[i]...]
	OpIndirectBr  // indirectbr Args[0], [Targets...]
	OpInvoke      // as OpCall, then: to Targets[0] unwind Targets[1]
	OpCallBr      // as OpCall, then: to Targets[0] [Targets[1:]...]
	OpResume      // resume Args[0]
	OpCatchSwitch // catchswitch within Args[0] [Targets...] unwind (Text, or the last target)
	OpCatchRet    // catchret from Args[0] to Targets[0]
	OpCleanupRet  // cleanupret from Args[0] unwind (to caller, or Targets[0])
	OpUnreachable // unreachable

	OpAdd // add Flags Args[0], Args[1], and so on to OpXor
	OpFAdd
	OpSub
	OpFSub
	OpMul
	OpFMul
	OpUDiv
	OpSDiv
	OpFDiv
	OpURem
	OpSRem
	OpFRem
	OpShl
	OpLShr
	OpAShr
	OpAnd
	OpOr
	OpXor

	OpTrunc // trunc Flags Args[0] to Type, and so on to OpAddrSpaceCast
	OpZExt
	OpSExt
	OpFPTrunc
	OpFPExt
	OpFPToUI
	OpFPToSI
	OpUIToFP
	OpSIToFP
	OpPtrToInt
	OpPtrToAddr
	OpIntToPtr
	OpBitcast
	OpAddrSpaceCast

	OpFNeg           // fneg Flags Args[0]
	OpICmp           // icmp Flags Args[0], Args[1]; the predicate ends Flags
	OpFCmp           // fcmp Flags Args[0], Args[1]
	OpSelect         // select Flags Args[0], Args[1], Args[2]
	OpExtractElement // extractelement Args[0], Args[1]
	OpInsertElement  // insertelement Args[0], Args[1], Args[2]
	OpShuffleVector  // shufflevector Args[0], Args[1], Args[2]
	OpExtractValue   // extractvalue Args[0], Text; see Indices
	OpInsertValue    // insertvalue Args[0], Args[1], Text
	OpGEP            // getelementptr Flags Elem, Args[0], Args[1:]...

	OpFreeze     // freeze Args[0]
	OpPhi        // phi Flags Type [Args[i], Targets[i]]...
	OpAlloca     // alloca Flags Elem, Args[0] (a count, if any), align Align
	OpLoad       // load Flags Type, Args[0], ptr_provenance Args[1] (if any) Text, align Align
	OpStore      // store Flags Args[0], Args[1], ptr_provenance Args[2] (if any) Text, align Align
	OpFence      // fence Text
	OpCmpXchg    // cmpxchg Flags Args[0], Args[1], Args[2] Text, align Align
	OpAtomicRMW  // atomicrmw Flags Args[0], Args[1] Text, align Align
	OpCall       // Flags call; Args holds the arguments, bundle operands and callee; see Call
	OpVAArg      // va_arg Args[0], Type
	OpLandingPad // landingpad Type Flags, and a catch clause, or a filter for an array, for each of Args
	OpCatchPad   // catchpad within Args[0] [Args[1:]...]
	OpCleanupPad // cleanuppad within Args[0] [Args[1:]...]
	OpDebug      // #dbg_Text(Args...), or a call of llvm.dbg.Text if Call is set

	opCount
)

var opNames = [opCount]string{
	OpRet: "ret", OpBr: "br", OpSwitch: "switch", OpIndirectBr: "indirectbr", OpInvoke: "invoke", OpCallBr: "callbr",
	OpResume: "resume", OpCatchSwitch: "catchswitch", OpCatchRet: "catchret", OpCleanupRet: "cleanupret", OpUnreachable: "unreachable",
	OpAdd: "add", OpFAdd: "fadd", OpSub: "sub", OpFSub: "fsub", OpMul: "mul", OpFMul: "fmul", OpUDiv: "udiv", OpSDiv: "sdiv", OpFDiv: "fdiv",
	OpURem: "urem", OpSRem: "srem", OpFRem: "frem", OpShl: "shl", OpLShr: "lshr", OpAShr: "ashr", OpAnd: "and", OpOr: "or", OpXor: "xor",
	OpTrunc: "trunc", OpZExt: "zext", OpSExt: "sext", OpFPTrunc: "fptrunc", OpFPExt: "fpext", OpFPToUI: "fptoui", OpFPToSI: "fptosi",
	OpUIToFP: "uitofp", OpSIToFP: "sitofp", OpPtrToInt: "ptrtoint", OpPtrToAddr: "ptrtoaddr", OpIntToPtr: "inttoptr",
	OpBitcast: "bitcast", OpAddrSpaceCast: "addrspacecast",
	OpFNeg: "fneg", OpICmp: "icmp", OpFCmp: "fcmp", OpSelect: "select", OpExtractElement: "extractelement", OpInsertElement: "insertelement",
	OpShuffleVector: "shufflevector", OpExtractValue: "extractvalue", OpInsertValue: "insertvalue", OpGEP: "getelementptr",
	OpFreeze: "freeze", OpPhi: "phi", OpAlloca: "alloca", OpLoad: "load", OpStore: "store", OpFence: "fence", OpCmpXchg: "cmpxchg",
	OpAtomicRMW: "atomicrmw", OpCall: "call", OpVAArg: "va_arg", OpLandingPad: "landingpad", OpCatchPad: "catchpad", OpCleanupPad: "cleanuppad",
}

var opByName = func() map[string]Op {
	ops := map[string]Op{}
	for op, name := range opNames {
		if name != "" {
			ops[name] = Op(op)
		}
	}
	return ops
}()

// String returns an instruction's opcode.
func (op Op) String() string { return opNames[op] }

// IsTerminator reports whether the instruction ends a block.
func (op Op) IsTerminator() bool { return op >= OpRet && op <= OpUnreachable }

// IsBinary reports whether the instruction is arithmetic on two operands of its own type.
func (op Op) IsBinary() bool { return op >= OpAdd && op <= OpXor }

// IsCast reports whether the instruction converts its one operand.
func (op Op) IsCast() bool { return op >= OpTrunc && op <= OpAddrSpaceCast }

// IsPure reports whether the instruction's result depends on its operands alone.
func (op Op) IsPure() bool { return op >= OpAdd && op <= OpGEP }

// IsCall reports whether the instruction is a call, an invoke or a callbr.
func (op Op) IsCall() bool { return op == OpCall || op == OpInvoke || op == OpCallBr }

// IsPad reports whether the instruction receives an exception.
func (op Op) IsPad() bool {
	return op == OpLandingPad || op == OpCatchPad || op == OpCleanupPad || op == OpCatchSwitch
}
