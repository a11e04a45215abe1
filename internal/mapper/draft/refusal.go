package draft

import "github.com/tf-inventory/tf-inventory/mapping"

// A refusal is a reason not to hand the inventory to Ansible. The build goes on, so that explain can describe it.
type refusal struct {
	topic string
	host  *Host // if set, it counts only while that host is included
	err   error
}

// Refuse records why the inventory would be wrong. Of several refusals on one topic, the first is reported.
func (d *Draft) Refuse(topic string, err error) { d.RefuseFor(nil, topic, err) }

// RefuseRule is Refuse for an error of the rule at a key of the config.
func (d *Draft) RefuseRule(key string, err error) {
	d.Refuse(key, &mapping.RuleError{Key: key, Err: err})
}

// RefuseFor is Refuse for an error of one host, which a filter may yet leave out.
func (d *Draft) RefuseFor(h *Host, topic string, err error) {
	d.refusals = append(d.refusals, refusal{topic, h, err})
}

// Refusals returns those that count.
func (d *Draft) Refusals() []error {
	var errs []error
	isReported := map[string]bool{}
	for _, r := range d.refusals {
		counts := r.host == nil || r.host.Included()
		if counts && !isReported[r.topic] {
			isReported[r.topic] = true
			errs = append(errs, r.err)
		}
	}
	return errs
}
