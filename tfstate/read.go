package tfstate

import (
	"bufio"
	"cmp"
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tf-inventory/tf-inventory/internal/hint"
)

// Keep chooses the top-level attributes to hold on to.
type Keep struct {
	// Attribute is asked about each pair once or a few times, not for every instance. If it is nil, all stay.
	Attribute func(resourceType, attribute string) bool
	// Whole, if set, chooses resources of which every attribute stays. It is shown
	// a resource's Type, and its Name and Module if the document has given them by then.
	Whole func(header *Resource) bool
	// Sensitive also keeps the attributes that the state marks sensitive, so that their copies can be recognised.
	Sensitive bool
	// Plans reads the changes of a plan too, into State.Plans, and lets further plans follow it.
	Plans bool
}

// Read reads one document from r, which must hold nothing else. A nil keep keeps
// every attribute. No error quotes the input.
func Read(r io.Reader, keep *Keep) (*State, error) {
	in := bufio.NewReaderSize(r, headSize)
	head, err := in.Peek(headSize)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	head = slices.Clone(head)

	s := newScanner(in)
	state, err := readDocument(s, *cmp.Or(keep, &Keep{}))
	for err == nil && s.peek() == '{' {
		var next *State
		if next, err = readDocument(s, *keep); err == nil && next.Plans == nil {
			err = hint.Errorf("a document that is not a plan follows a plan").Hint("save only the output of show -json")
		}
		if err == nil {
			state.Plans = append(state.Plans, next.Plans...)
		}
	}
	if err = cmp.Or(s.err, err); err != nil {
		return nil, diagnose(err, head)
	}
	return state, nil
}

const moreAfterEnd = "there is more after the end of the JSON" + hint.Next + "give each document as its own source"

func readDocument(s *scanner, keep Keep) (*State, error) {
	d := &decoder{keep: keep, filters: map[string]*filter{}}
	var bare Value
	if s.peek() == '{' {
		d.document(s)
	} else {
		bare = d.take(s)
	}
	if next := s.peek(); s.pos < len(s.buf) && (next != '{' || !keep.Plans || !d.isPlan()) {
		s.fail(moreAfterEnd)
	}
	if s.err != nil {
		return nil, s.err
	}
	if bare.Exists() {
		return &State{Format: FormatValue, Outputs: []Output{{Value: bare}}}, nil
	}
	if err := d.finish(); err != nil {
		return nil, err
	}
	d.state.setAsideDeposed()
	d.state.Sort()
	d.listDropped()
	if d.state.Format == FormatPlan {
		d.finishPlan()
	}
	return &d.state, nil
}

// EncryptedError is what Read returns for a state that OpenTofu encrypted.
type EncryptedError struct {
	IsPlan bool  // it lacks what a state keeps in the clear
	Meta   Value // the key providers' parameters
	Data   Value // the ciphertext, in base64
}

func (e *EncryptedError) Error() string {
	if e.IsPlan {
		return "the plan is encrypted by OpenTofu"
	}
	return "the state is encrypted by OpenTofu"
}

// A decoder gathers one State. Keys may come in any order, and an output may
// be called "resources", so a section is streamed only once an earlier key has
// shown the document to be a state. Until then it is set aside.
type decoder struct {
	store
	keep    Keep
	whole   *filter
	shown   Resource
	filters map[string]*filter
	spare   []Attribute // the block that attribute lists are cut from
	state   State
	plan    Plan
	marked  map[string]*filter // see withMarked

	top      Resource // the top-level members that were set aside
	streamed []string // those that were not
	err      error    // from a value that was scanned a second time
}

func (d *decoder) document(s *scanner) {
	for key := range s.members("the document") {
		name := string(key)
		if read := d.section(name); read != nil {
			read(s)
			d.streamed = append(d.streamed, name)
		} else {
			d.top.Attributes = append(d.top.Attributes, Attribute{name, d.take(s)})
		}
	}
}

// header returns a top-level member that is among the first few, as a
// state's own are. A map of ten thousand hosts is not searched for each key.
func (d *decoder) header(name string) Value {
	first := Resource{Attributes: d.top.Attributes[:min(len(d.top.Attributes), 32)]}
	return first.Get(name)
}

// version takes 4.0 too, as some tools rewrite whole numbers.
func (d *decoder) version() (int, error) {
	return strconv.Atoi(strings.TrimSuffix(d.header("version").Text(), ".0"))
}

func (d *decoder) isShow() bool { return d.header("format_version").Kind() == String }

func (d *decoder) isPlan() bool {
	return d.isShow() && d.has("planned_values", "prior_state", "resource_changes", "output_changes", "errored")
}

func (d *decoder) isState() bool {
	return d.header("version").Kind() == Number || d.header("lineage").Kind() == String
}

// section returns the reader of a top-level member, if the format so far has one.
func (d *decoder) section(name string) func(*scanner) {
	version, _ := d.version()
	switch {
	case d.isShow():
		switch name {
		case "values":
			return d.showValues
		case "prior_state":
			return d.priorState
		case "planned_values", "resource_changes", "resource_drift":
			return d.planSection(name)
		case "configuration", "variables", "relevant_attributes", "checks":
			return (*scanner).skip
		}
	case d.isState() && version <= 4:
		switch name {
		case "resources":
			return d.resources
		case "modules":
			return d.legacyModules
		case "outputs":
			return d.outputs
		}
	}
	return nil
}

func (d *decoder) has(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		return d.top.Get(name).Exists() || slices.Contains(d.streamed, name)
	})
}

// again reads a value that was set aside.
func (d *decoder) again(v Value, read func(*scanner)) {
	s := rescan(v)
	read(s)
	var syntax *syntaxError
	if d.err == nil && errors.As(s.err, &syntax) {
		d.err = errors.New(syntax.cause) // its position is not the file's
	}
}

// finish decides what the document was, now that all its keys are known.
func (d *decoder) finish() error {
	if err := d.refuse(); err != nil {
		return err
	}
	switch {
	case d.isShow():
		show := tfjson.State{FormatVersion: d.header("format_version").Text()}
		if show.Validate() != nil {
			return hint.Errorf("its format_version is not one that this release reads (%s)", tfjson.StateFormatVersionConstraints).Hint("upgrade tf-inventory")
		}
		d.state.Format = FormatShow
		if d.isPlan() {
			d.state.Format = FormatPlan
		}
	case len(d.streamed) > 0, d.isState() && d.has("resources", "modules", "serial", "lineage"):
		version, err := d.version()
		if err != nil || version < 1 {
			return errors.New("it looks like a state but has no version number")
		}
		if version > 4 {
			return hint.Errorf("state version %d is newer than this release reads (1 to 4)", version).Hint("upgrade tf-inventory")
		}
		d.state.Version = version
		d.state.Lineage = d.header("lineage").Text()
		d.state.Serial, _ = strconv.ParseInt(d.header("serial").Text(), 10, 64)
	default:
		d.looseOutputs()
		return nil
	}
	for _, member := range d.top.Attributes {
		if read := d.section(member.Name); read != nil {
			d.again(member.Value, read)
		}
	}
	return d.err
}

// refuse recognises JSON that is often taken for a state and is none.
func (d *decoder) refuse() error {
	switch {
	case d.top.Get("encryption_version").Kind() == String && d.has("encrypted_data"):
		return &EncryptedError{Meta: d.top.Get("meta"), Data: d.top.Get("encrypted_data"), IsPlan: !d.has("lineage") && !d.has("serial")}
	case d.top.Get("sops").Get("mac").Exists():
		return errors.New(encryptedBy("SOPS", "sops decrypt FILE"))
	case d.isState() && d.top.Get("backend").Get("type").Exists(), d.isState() && d.top.Get("remote").Get("type").Exists():
		return errors.New("this is not a state but a record of the backend, as in .terraform/terraform.tfstate" + hint.Next +
			"give the Terraform directory as the source")
	}
	return nil
}

// looseOutputs reads a document that is not a state: every output, or one value.
func (d *decoder) looseOutputs() {
	members := d.top.Attributes
	isBare := slices.ContainsFunc(members, func(m Attribute) bool {
		return m.Value.Kind() != Object || (m.Value.Get("sensitive").Kind() != Bool && !m.Value.Get("type").Exists()) ||
			!m.Value.Get("value").Exists()
	})
	if !isBare {
		d.state.Format = FormatOutputs
		for _, m := range members {
			d.state.Outputs = append(d.state.Outputs, output(m.Name, m.Value))
		}
		return
	}
	var whole strings.Builder
	separator := "{"
	for _, m := range members {
		whole.WriteString(separator + quote(m.Name) + ":")
		whole.WriteString(m.Value.raw)
		separator = ","
	}
	whole.WriteString("}")
	d.state.Format, d.state.Outputs = FormatValue, []Output{{Value: Value{whole.String()}}}
}

func output(name string, described Value) Output {
	return Output{Name: name, Value: described.Get("value"), Sensitive: described.Get("sensitive").raw == "true"}
}

// outputs reads the outputs of a version 4 state or of "show -json".
func (d *decoder) outputs(s *scanner) {
	for name := range s.members(`"outputs"`) {
		out := Output{Name: string(name)}
		for key := range s.members("an output") {
			switch string(key) {
			case "value":
				out.Value = d.take(s)
			case "sensitive":
				out.Sensitive = string(s.raw()) == "true"
			default:
				s.skip()
			}
		}
		d.state.Outputs = append(d.state.Outputs, out)
	}
}
