package random

// A Feature is a part of Promela, or a shape of model, that a model may use.
type Feature string

// The features. One that builds on another appears only with it.
const (
	always Feature = ""

	Assert      Feature = "assert"
	Fault       Feature = "run-time error"
	Else        Feature = "else"
	Timeout     Feature = "timeout"
	Goto        Feature = "goto"
	Atomic      Feature = "atomic"
	DStep       Feature = "d_step"
	Unless      Feature = "unless"
	For         Feature = "for"
	Select      Feature = "select"
	Inline      Feature = "inline"
	Late        Feature = "late declaration"
	EndLabel    Feature = "end label"
	OptionLabel Feature = "label on an option"

	Array   Feature = "array"
	Typedef Feature = "typedef"
	Mtype   Feature = "mtype"
	Wrap    Feature = "wrap"

	Buffered        Feature = "buffered channel"
	Rendezvous      Feature = "rendezvous"
	SortedSend      Feature = "sorted send"
	RandomReceive   Feature = "random receive"
	CopyReceive     Feature = "copy receive"
	Poll            Feature = "poll"
	Eval            Feature = "eval"
	LocalChannel    Feature = "local channel"
	ChannelArray    Feature = "channel array"
	ChannelVariable Feature = "channel variable"
	ChannelMessage  Feature = "channel in a message"

	Run          Feature = "run"
	Provided     Feature = "provided"
	Priority     Feature = "priority"
	Pid          Feature = "_pid"
	ProcessCount Feature = "_nr_pr"
	Last         Feature = "_last"
	Remote       Feature = "remote reference"
	Enabled      Feature = "enabled"

	// These give reductions something to do.
	Family     Feature = "identical processes"
	LocalSteps Feature = "local steps"
	Pipe       Feature = "one-to-one channel"
	Bystander  Feature = "irrelevant variable"
)

// These appear only on request.
const (
	AcceptLabel   Feature = "accept label"
	ProgressLabel Feature = "progress label"
	// Endless makes each process one loop that it never leaves.
	Endless Feature = "endless processes"
	// Ticker adds a process that can always move, so that no run stops. The others
	// may wait for a bit that it flips, which tells strong fairness from weak.
	Ticker Feature = "ticker"
)

// These combinations are not chosen, but reported when they come about.
const (
	NestedUnless       Feature = "nested unless"
	AtomicUnless       Feature = "unless with atomic"
	MessageUnless      Feature = "unless with a message"
	AtomicHandshake    Feature = "rendezvous send in atomic"
	AtomicReception    Feature = "rendezvous receive in atomic"
	JumpIntoAtomic     Feature = "goto into atomic"
	JumpFromAtomic     Feature = "goto or break in atomic"
	EscapeJump         Feature = "goto as an escape"
	MarkedJump         Feature = "label on a jump"
	ChannelLoop        Feature = "for over a channel"
	DStepLoop          Feature = "loop in d_step"
	RecordMessage      Feature = "typedef in a message"
	RecordParameter    Feature = "typedef as a parameter"
	ChannelAsParameter Feature = "channel as a parameter"
)

var (
	// common features are in about half of the models.
	common = []Feature{Assert, Else, Atomic, Buffered, Rendezvous, EndLabel}
	// optional features are each in a smaller share.
	optional = []Feature{
		Timeout, Goto, DStep, Unless, For, Select, Inline, Late, OptionLabel, Array, Typedef, Mtype, Wrap,
		SortedSend, RandomReceive, CopyReceive, Poll, Eval, LocalChannel, ChannelArray, ChannelVariable, ChannelMessage,
		Run, Provided, Priority, Pid, ProcessCount, Last, Remote, Enabled, Family, LocalSteps, Pipe, Bystander,
	}
)
